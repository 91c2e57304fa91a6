"""The text of verdicts.tsv. People edit the file too, so a rewrite moves their lines but keeps their wording.

Format 2 adds the verdict `undecided`, and the apostrophe that keeps a spreadsheet from changing a cell.
A file in format 1 stays in it until a line needs one of the two.
"""

import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Subject, Verdict, describe, subject_of
from lexweave.errors import InputError, LexweaveError
from lexweave.store.files import replacing
from lexweave.store.versions import require_format
from lexweave.text.languages import language_code
from lexweave.text.spelling import normalise
from lexweave.text.spreadsheets import FORMULA, FORMULA_OR_VALUE, protected, unprotected

FORMAT = 2
COLUMNS = ("source_lang", "target_lang", "source", "target", "verdict")
UNDECIDED = "undecided"  # the line holds a note alone

_FORMAT_LINE = re.compile(r'("?#\s*lexweave verdicts\W+format )(\d{1,9})', re.IGNORECASE)
_COMMENT = re.compile(r'\s*#.*|(\s*"#([^"\t]|"")*")?(\s|"")*')  # or a blank line; a spreadsheet quotes and pads them
_WITHDRAWN = re.compile(r'"?# withdrawn: ([0-9a-f]{8})\b')
_CONFLICT = re.compile(r"(<{7}|={7}|>{7}|\|{7})(\s|$)")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_ACCEPTING = ("accept", "accepted", "yes", "y")
REJECTING = ("reject", "rejected", "no", "n")
_RISKY = {"source": FORMULA_OR_VALUE, "target": FORMULA_OR_VALUE, "note": FORMULA}


class Line(NamedTuple):
    words: Subject  # in the direction in which they were written
    accepted: bool | None
    text: str  # in format 2
    above: tuple[str, ...] = ()  # the comments and blank lines that move with it


@dataclass
class VerdictFile:
    head: list[str] = field(default_factory=list)  # down to the header
    columns: tuple[str, ...] = ()
    lines: list[Line] = field(default_factory=list)
    foot: list[str] = field(default_factory=list)
    withdrawn: set[str] = field(default_factory=set)  # digests, by which a guard tells a withdrawal from a loss
    format: int = FORMAT
    encoding: str = "utf-8"
    newline: str = "\n"

    def cells(self, text: str, format: int = FORMAT) -> dict[str, str]:
        """A line's values by column."""
        cells = dict(zip(self.columns, _split(text), strict=False))
        if format > 1:
            cells |= {name: unprotected(cells[name], _RISKY[name]) for name in _RISKY.keys() & cells.keys()}
        return cells

    def with_cells(self, text: str, values: Mapping[str, str]) -> str:
        """A line with other values in some columns. The first note adds its column."""
        cells = text.split("\t")
        for name, value in values.items():
            if name not in self.columns:
                self._add_column(name)
            place = self.columns.index(name)
            cells += [""] * (place + 1 - len(cells))
            cells[place] = _quoted(protected(value, _RISKY[name]) if name in _RISKY else value)
        return "\t".join(cells)

    def _add_column(self, name: str) -> None:
        """After any cells that have no heading."""
        widest = max((line.text.count("\t") + 1 for line in self.lines), default=0)
        added = (*[""] * (widest - len(self.columns)), name)
        self.columns += added
        self.head[-1] = "\t".join((self.head[-1], *added))


def column_name(heading: str) -> str:
    name = re.sub(r"[\s_-]+", "_", normalise(heading).lower()).replace("_language", "_lang")
    return "note" if name == "notes" else name


def require_columns(path: Path, names: tuple[str, ...], line: int) -> None:
    if wrong := [name for name in COLUMNS if names.count(name) != 1]:
        raise InputError(path, f"the header must name each of these columns once: {', '.join(wrong)}", line)


def words_in(cells: Mapping[str, str]) -> Subject:
    """From the text under the first four COLUMNS, as a person typed it. A note on a headword has no target."""
    _require_filled(cells, COLUMNS[:3])
    languages = language_code(cells["source_lang"]), language_code(cells["target_lang"])
    if languages[0] == languages[1]:
        raise LexweaveError(f"both languages are {languages[0]}; a verdict joins two different ones")
    words = (*languages, normalise(cells["source"]), normalise(cells.get("target", "")))
    if re.search(r"[\x00-\x1f\ud800-\udfff]", "".join(words)):
        raise LexweaveError("a word holds a control character, or bytes that are not text; type it again")
    return words


def verdict_in(cells: Mapping[str, str]) -> Verdict:
    """From the text under each of COLUMNS, as a person typed it."""
    _require_filled(cells, COLUMNS)
    ruling = normalise(cells["verdict"]).lower()
    if ruling not in _ACCEPTING + REJECTING:
        raise LexweaveError(f"the verdict is {cells['verdict']!r}; write accept or reject")
    return Verdict(*words_in(cells), ruling in _ACCEPTING)


def _require_filled(cells: Mapping[str, str], names: tuple[str, ...]) -> None:
    if empty := [name for name in names if not normalise(cells.get(name, ""))]:
        raise LexweaveError(f"a verdict needs its {', '.join(empty)}")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if text.startswith(('"', "#")) or _CONFLICT.match(text) else text


def _split(text: str) -> list[str]:
    """Spreadsheets quote a cell that holds a comma or a quotation mark."""
    cells = map(str.strip, text.split("\t"))
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def write_file(file: VerdictFile, path: Path) -> None:
    """The caller holds the folder's lock."""
    if file.format == 1 and any(_needs_format_2(file, line) for line in file.lines):
        file.format = 2
    body = [text for line in sorted(file.lines, key=lambda line: line.words) for text in (*line.above, line.text)]
    texts = [*file.head, *body, *file.foot, *(f"# withdrawn: {digest}" for digest in sorted(file.withdrawn))]
    if not any(map(_FORMAT_LINE.match, texts)):
        texts.insert(0, f"# lexweave verdicts format {file.format}")
    texts = [_FORMAT_LINE.sub(rf"\g<1>{file.format}", text) if _FORMAT_LINE.match(text) else text for text in texts]
    with replacing(path) as draft:
        draft.write_text("\n".join(texts) + "\n", file.encoding, newline=file.newline)
        if path.exists():
            shutil.copymode(path, draft)


def _needs_format_2(file: VerdictFile, line: Line) -> bool:
    return line.accepted is None or ("'" in line.text and file.cells(line.text, 1) != file.cells(line.text, 2))


def read_file(path: Path) -> VerdictFile:
    """A missing file is an empty one."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        if path.is_symlink():
            raise InputError(path, "it links to a file that is gone; restore that, or remove the link") from None
        data = b""
    # Unicode only: a few words are too few to tell a code page by, and a wrong guess would be written back.
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(path, "it is not Unicode text; save it as UTF-8, or as Unicode Text in Excel", line) from None
    file = VerdictFile(encoding=encoding, newline="\r\n" if "\r\n" in text else "\n")
    if text:
        texts = re.split(r"\r\n?|\n", text.rstrip("\r\n"))
        file.format = _format_of(path, texts)
        _parse(path, texts, file)
    if not file.columns:
        _start_table(file, (*COLUMNS, "note"), "\t".join((*COLUMNS, "note")))
    return file


def _format_of(path: Path, texts: list[str]) -> int:
    format = 1
    for number, text in enumerate(texts, 1):
        if stated := _FORMAT_LINE.match(text):
            format = max(format, int(stated[2]))
            require_format(path, format, FORMAT)
        if _CONFLICT.match(text):
            problem = "a merge conflict is unresolved; keep the verdicts of both sides, and delete the marker lines"
            raise InputError(path, problem, number)
    return format


def _parse(path: Path, texts: list[str], file: VerdictFile) -> None:
    first: dict[Subject, tuple[int, bool]] = {}
    for number, text in enumerate(texts, 1):
        if withdrawal := _WITHDRAWN.match(text):
            file.withdrawn.add(withdrawal[1])
            continue
        if _COMMENT.fullmatch(text):
            file.foot.append(text)
            continue
        if not file.columns:
            if "verdict" in (names := tuple(map(column_name, _split(text)))):
                require_columns(path, names, number)
                _start_table(file, names, text)
                continue
            _start_table(file, COLUMNS, "\t".join(COLUMNS))
        try:
            line = _line_of(text, file.columns, file.format)
        except LexweaveError as error:
            problem = str(error) if "\t" in text else f"put a tab between its {', '.join(COLUMNS)}"
            raise InputError(path, problem, number) from None
        if line.accepted is not None:
            earlier, accepted = first.setdefault(subject_of(line.words), (number, line.accepted))
            if accepted != line.accepted:
                problem = f"{describe(Verdict(*line.words, line.accepted))} contradicts line {earlier}"
                raise InputError(path, f"{problem}; delete one of the two", number)
        file.lines.append(line._replace(above=tuple(file.foot)) if file.foot else line)
        file.foot = []


@lru_cache(maxsize=50_000)  # the review page reads the file again at each key
def _line_of(text: str, columns: tuple[str, ...], format: int) -> Line:
    table = VerdictFile(columns=columns)
    cells = table.cells(text, format)
    risky = {name: cells[name] for name, pattern in _RISKY.items() if pattern.fullmatch(cells.get(name, ""))}
    text = table.with_cells(text, risky)
    if cells.get("verdict", "").lower() == UNDECIDED:
        return Line(words_in(cells), None, text)
    verdict = verdict_in(cells)
    return Line(verdict[:4], verdict.accepted, text)


def _start_table(file: VerdictFile, columns: tuple[str, ...], header: str) -> None:
    """Of several columns of one name, the later ones are the user's own."""
    file.columns = tuple("" if name in columns[:place] else name for place, name in enumerate(columns))
    file.head, file.foot = [*file.foot, header], []
