"""Reads a table of anyone's translations: a source and a target, with perhaps a score and a sense."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import CORE_COLUMNS
from lexweave.errors import InputError
from lexweave.formats.limits import MAX_CELL
from lexweave.formats.streams import plain_name, text_blocks
from lexweave.formats.tables import delimited
from lexweave.formats.tables.grid import NOT_TEXT, Grid, grid_of_rows
from lexweave.formats.tables.headings import read_heading
from lexweave.progress import SILENT, Progress
from lexweave.store.checkpoints import json_digest
from lexweave.store.files import file_digest
from lexweave.text.columns import from_numpy, mapped, string, strings, take, to_numpy
from lexweave.text.languages import is_major, is_tag_in_use, language_code
from lexweave.text.pos import part_of_speech, recognise
from lexweave.text.spelling import normalise, normalise_column
from lexweave.text.spreadsheets import unprotected

MAX_ROWS = 3_000_000
_TITLE_ROWS = 10  # that may stand above the header
TEXT_COLUMNS = (*CORE_COLUMNS, "sense", "basis", "asked")
_HEADINGS = {name: name for name in TEXT_COLUMNS} | {"pos": "source_pos", "prediction": "target"}
_HEADINGS |= dict.fromkeys(("score", "confidence", "probability", "prob", "similarity", "cosine", "weight"), "score")
_HEADINGS |= dict.fromkeys(("rank", "distance", "cost"), "cost")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+| ?%)?", re.IGNORECASE)

Languages = tuple[str, str]


class OutsideTable(NamedTuple):
    """A file or a data frame of translations, which has not been read yet."""

    name: str
    grids: Callable[[], Iterable[Grid]]
    path: Path | None = None

    def digest(self) -> str:
        """Return a digest of its contents."""
        return (
            file_digest(_existing(self.path)) if self.path else json_digest([g.cells.to_pylist() for g in self.grids()])
        )


def outside_file(path: Path, progress: Progress = SILENT) -> OutsideTable:
    """Return the table in a text file, or in a workbook's first sheet."""

    def guessed(encoding: str) -> None:
        progress.note(f"{path}: read as {encoding}; if its letters come out wrong, save it as UTF-8")

    def grids() -> Iterator[Grid]:
        if _existing(path).suffix.lower() in (".xlsx", ".xlsm"):
            from lexweave.formats.xlsx.workbook import open_sheets  # slow to import

            with open_sheets(path) as sheets:
                rows = next((list(sheet.rows) for sheet in sheets if sheet.visible), [])
            yield grid_of_rows(range(1, len(rows) + 1), rows)
        elif first := next(blocks := text_blocks(path, None, guessed), None):
            dialect = delimited.find_dialect(path, first[1], None, plain_name(path).suffix.lower() != ".csv")
            yield from delimited.grids(path, chain([first], blocks), dialect)

    return OutsideTable(path.name, grids, path)


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(path, "there is no such file; it should be a table with the columns source and target")
    return path


def distinctly_named(tables: Iterable[OutsideTable], taken: Container[str] = ()) -> list[OutsideTable]:
    """Return the tables, with a number after any name that is in use."""
    named: dict[str, OutsideTable] = {}
    for table in tables:
        names = chain([table.name], (f"{table.name} ({number})" for number in count(2)))
        name = next(name for name in names if name not in named and name not in taken)
        named[name] = table._replace(name=name)
    return list(named.values())


def read_translations(table: OutsideTable, languages: Languages, known: Container[str] = ()) -> pa.Table:
    """Return the table's rows between the two languages, from the first to the second.

    The columns are TEXT_COLUMNS, which are "" where the table is silent, `line`, and `score`, which is higher for a
    better row and NaN where there is none. A table that does not name its languages is turned round if far more of its
    targets than of its sources are `known` words of the first language. Rows without a target are included.
    """
    rows = _read(table, languages)

    def running(source: str, target: str) -> pa.Table:
        sides = (("source_lang", source), ("target_lang", target))
        return rows.filter(pc.and_(*(pc.is_in(rows[name], strings([code, ""])) for name, code in sides)))

    if any(rows["source_lang"].unique().to_pylist() + rows["target_lang"].unique().to_pylist()):
        return pa.concat_tables([running(*languages), _turned(running(*languages[::-1]))])
    sources, targets = (sum(word in known for word in rows[side].unique().to_pylist()) for side in ("source", "target"))
    return _turned(rows) if targets > 2 * sources else rows


def best_first(rows: pa.Table) -> pa.Table:
    """Return the rows that have a target, by falling score and otherwise in the table's order.

    lexweave's own output, known by its `basis`, keeps its order: its usual translation need not be its surest.
    """
    rows = rows.filter(pc.not_equal(rows["target"], string("")))
    return rows if pc.min(rows["basis"]).as_py() else take(rows, np.argsort(-to_numpy(rows["score"]), kind="stable"))


def _turned(rows: pa.Table) -> pa.Table:
    """Swap the two sides. The senses were those of the other side's words, so they go."""
    other = {"source": "target", "target": "source"}
    names = [re.sub("source|target", lambda side: other[side[0]], name) for name in rows.column_names]
    turned = rows.rename_columns(names).select(rows.column_names)
    turned = turned.set_column(names.index("sense"), "sense", pa.repeat(string(""), len(rows)))
    return turned.filter(pc.not_equal(turned["source"], string("")))


def _read(table: OutsideTable, languages: Languages) -> pa.Table:
    place = table.path or table.name
    grids = (grid for whole in table.grids() if len(grid := whole.select(whole.filled() > 0)))
    if (first := next(grids, None)) is None:
        raise InputError(place, "it is empty; it should be a table with the columns source and target")
    body, columns = _layout(place, first, languages)
    parts, size = [], 0
    for grid in chain([first.select(slice(body, None))], grids):
        if (size := size + len(grid)) > MAX_ROWS:
            raise InputError(place, f"it has over {MAX_ROWS:,} rows, which is the limit; keep each word's best few")
        parts.append(_rows(place, grid, columns))
    return pa.concat_tables(parts)


def _layout(place: Path | str, grid: Grid, languages: Languages) -> tuple[int, dict[str, int | str]]:
    """Return the first row of translations, and for each column its index or its one value."""
    rows = [list(map(normalise, grid.row(index))) for index in range(min(len(grid), _TITLE_ROWS + 1))]
    start = next((index for index, row in enumerate(rows) if sum(map(bool, row)) > 1), None)
    if start is None:
        raise InputError(place, "it has one column; it needs two, source and target", int(grid.lines[0]))
    if len(row := rows[start]) == len(CORE_COLUMNS) and is_tag_in_use(row[2]) and is_tag_in_use(row[5]):
        return start, {name: at for at, name in enumerate(CORE_COLUMNS)}
    for index, row in enumerate(rows):
        named: dict[str, int | str] = {}
        for at, cell in enumerate(row):
            named.setdefault(_HEADINGS.get(cell.lower().lstrip("# ").replace(" ", "_"), ""), at)
        if index == start:
            named = _word_columns(row, languages) | named
        if {"source", "target"} <= named.keys():
            return index + 1, named
    columns: dict[str, int | str] = {"source": 0, "target": 1}
    for at, cell in enumerate(rows[start][2:], 2):
        role = "score" if _NUMBER.fullmatch(cell) else "source_pos" if recognise(cell) is not None else ""
        if not role or role in columns:
            problem = "its columns are not clear; give it a header with source and target, and perhaps score and sense"
            raise InputError(place, problem, int(grid.lines[start]))
        columns[role] = at
    return start, columns


def _word_columns(header: list[str], languages: Languages) -> dict[str, int | str]:
    """Find the two columns of words under such headings as `English` and `fra`, or `word` and `translation`."""
    words = {at: heading for at, heading in enumerate(map(read_heading, header)) if heading.role == "word"}
    named = {h.language: at for at, h in words.items() if h.language in languages or is_major(h.language or "und")}
    if len(named) > 1 and named.keys() & languages:
        source, target = languages if named.keys() >= set(languages) else list(named)[:2]
        return {"source": named[source], "target": named[target], "source_lang": source, "target_lang": target}
    sides: dict[str, int | str] = {heading.side: at for at, heading in words.items() if heading.side}
    return sides if len(sides) == 2 else {}


def _rows(place: Path | str, grid: Grid, columns: dict[str, int | str]) -> pa.Table:
    def cells(name: str) -> pa.Array:
        at = columns.get(name, "")
        column = pa.repeat(string(at), len(grid)) if isinstance(at, str) else grid.column(at)
        if (long := to_numpy(pc.binary_length(column)) > MAX_CELL).any():
            raise InputError(place, f"a cell is over the limit of {MAX_CELL:,} bytes", int(grid.lines[long.argmax()]))
        if (lost := to_numpy(pc.starts_with(column, NOT_TEXT))).any():
            raise InputError(place, f"the {name} is not text; put one word in a cell", int(grid.lines[lost.argmax()]))
        return normalise_column(column)

    meanings: dict[str, Callable[[str], str]] = {"pos": part_of_speech, "lang": language_code}
    texts = {name: mapped(cells(name), meanings.get(name.partition("_")[2], unprotected)) for name in TEXT_COLUMNS}
    written = cells("score" if "score" in columns else "cost").to_pylist()
    for text, line in zip(written, grid.lines.tolist(), strict=True):
        if text and not _NUMBER.fullmatch(text):
            raise InputError(place, f"the score {text[:40]!r} is not a number", line)
    scores = np.array([float(text.replace(",", ".").replace(" ", "").replace("%", "e-2") or "nan") for text in written])
    rows = pa.table(texts | {"score": from_numpy(scores if "score" in columns else -scores)})
    return rows.append_column("line", from_numpy(grid.lines)).filter(pc.not_equal(rows["source"], string("")))
