"""Cuts delimited text into cells, after working out what separates and quotes them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import InputError
from lexweave.formats.tables.grid import Grid, grid_of_rows, grid_of_text

Blocks = Iterable[tuple[int, str]]

SAMPLE_LINES = 80
_CELLS_PER_GRID = 500_000
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?=[\t\n])')
_SPACED_SIGNS = (" : ", " = ", " – ", " — ", " - ")
OWN_HEADER = "source\ttarget\tsource_pos\ttarget_pos\tconfidence"


class Dialect(NamedTuple):
    delimiter: str  # " " stands for any run of spaces and tabs. A sign between spaces cuts a line only once
    quoted: bool


def first_lines(text: str) -> list[str]:
    return [line[0] for line in islice(re.finditer(r"(?m)^.*\S.*", text), SAMPLE_LINES)]


def find_dialect(path: Path, text: str, delimiter: str | None, expect_tabs: bool) -> Dialect:
    """Return what separates and quotes the cells in `text`, which is the start of the file."""
    if delimiter:
        delimiter = _DELIMITER_NAMES.get(delimiter, delimiter)
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
            raise InputError(path, f"the delimiter must be one ASCII character, `tab` or `space`, not {delimiter!r}")
    elif declared := re.match(r'"?sep=([,;|\t])"?\s*\n', text):  # Excel's own hint
        delimiter = declared[1]
    else:
        delimiter = _likeliest_delimiter(path, first_lines(text), expect_tabs)
    return Dialect(delimiter, _tabs_are_quoted(text) if delimiter == "\t" else " " not in delimiter)


def _likeliest_delimiter(path: Path, lines: list[str], expect_tabs: bool) -> str:
    if not lines:
        raise InputError(path, "the file is empty; replace it or leave it out")
    with_tabs = sum("\t" in line.strip() for line in lines)
    if with_tabs * 2 >= len(lines):
        return "\t"
    for sign in _SPACED_SIGNS:  # as in `hundo : dog, hound`
        if sum(bool(re.match(f"[^,;|]+{sign}", line.replace("\xa0", " "))) for line in lines) > 0.8 * len(lines):
            return sign
    bare = [line for line in re.sub(r'"[^"]*"', "x", "\n".join(lines)).split("\n") if line.strip()]
    support = {delimiter: _support(line.count(delimiter) for line in bare) for delimiter in ",;|"}
    best, second = sorted(support, key=lambda delimiter: -support[delimiter])[:2]
    if support[best] * 2 < len(bare) or (with_tabs and expect_tabs and support[best] < len(bare)):
        if not with_tabs and sum(len(line.split()) == 2 for line in lines) * 2 > len(lines) + 2 * support[best]:
            return " "
        if with_tabs or not support[best]:
            return "\t"
    if support[best] == support[second]:
        raise InputError(path, f"both {best!r} and {second!r} could separate its columns; choose with --delimiter")
    return best


def _support(counts: Iterable[int]) -> int:
    """Return how many lines agree on how often a character occurs in them."""
    return max(Counter(filter(None, counts)).values(), default=0)


def _tabs_are_quoted(text: str) -> bool:
    """Say whether the text is quoted just as a spreadsheet or R would do it. If not, a quote is part of a word."""
    first = text.find('"')
    if first < 0 or text[first - 1 : first].strip("\t\n") or text.startswith(OWN_HEADER):
        return False
    cells, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if '"' in rest:
        return False
    if any("\n" in cell for cell in cells) and len({row.count("\t") for row in text.split("\n") if row}) == 1:
        return False  # two stray quotes in a table that is regular without them
    everything_is_quoted = not any(re.search(r"[^\W\d]", line) for line in rest.split("\n") if "\t" in line)
    return everything_is_quoted or all(re.search(r'[",;\n]', cell) for cell in cells)


def grids(path: Path, blocks: Blocks, dialect: Dialect) -> Iterator[Grid]:
    if dialect.quoted:
        yield from _quoted_grids(path, blocks, dialect.delimiter)
        return
    for line, text in blocks:
        if dialect.delimiter == " ":
            text = re.sub(r"[ \t]+", " ", text).replace(" \n", "\n").replace("\n ", "\n").removeprefix(" ")
        elif len(dialect.delimiter) > 1:
            text = "\n".join(row.replace(dialect.delimiter, "\t", 1) for row in text.replace("\xa0", " ").split("\n"))
        yield grid_of_text(text, "\t" if len(dialect.delimiter) > 1 else dialect.delimiter, line)


def _quoted_grids(path: Path, blocks: Blocks, delimiter: str) -> Iterator[Grid]:
    padding = re.compile(f'(?<!")" +(?=[{re.escape(delimiter)}\n])')
    text_lines = (line for _, text in blocks for line in lines_of(padding.sub('"', text)))
    lines: list[int] = []
    rows: list[list[str]] = []
    cells = 0
    for line, row in numbered_rows(path, text_lines, delimiter=delimiter, skipinitialspace=True):
        lines.append(line)
        rows.append(row)
        cells += len(row)
        if cells > _CELLS_PER_GRID:
            yield grid_of_rows(lines, rows)
            lines, rows, cells = [], [], 0
    yield grid_of_rows(lines, rows)


def lines_of(text: str) -> list[str]:
    """Return a block's lines. `splitlines` would also break at characters that may stand inside a cell."""
    return [f"{line}\n" for line in text.split("\n")[:-1]]


def numbered_rows(path: Path, lines: Iterable[str], **dialect: object) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows of quoted text, each with the line on which it starts. Empty lines are left out."""
    reader = csv.reader(lines, **{**dialect, "strict": True})  # type: ignore[arg-type]
    line = 1
    try:
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            problem = "a cell is far over the size limit, or its opening quote is never closed; mend that cell"
        else:
            problem = 'a quoted cell is cut short or has a stray quote; write a quote inside a word as "a ""b"" c"'
        raise InputError(path, problem, line) from None
