"""Parses and writes verdicts.tsv. People edit the file too, so a rewrite moves their lines but keeps their wording.

Format 2 added the verdict `undecided`, and the apostrophe that keeps a spreadsheet from changing a cell. Format 3
adds FURTHER_COLUMNS, whose names no user's own column is likely to have, and the verdicts `usual` and `join`.

A merge that keeps both sides' lines brings deleted lines back. So a verdict that is withdrawn or replaced leaves a
`Withdrawal`, by which its line is known again.
"""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Subject, Verdict, subject_of
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.streams import read_text
from lexweave.store.checkpoints import json_digest
from lexweave.store.files import replacing
from lexweave.store.versions import require_format
from lexweave.text.languages import language_code
from lexweave.text.pos import known_part_of_speech
from lexweave.text.spelling import normalise
from lexweave.text.spreadsheets import FORMULA, FORMULA_OR_VALUE, protected, unprotected

FORMAT = 3
COLUMNS = ("source_lang", "target_lang", "source", "target", "verdict")
SENSE, POS, DATE, AUTHOR = "sense_key", "accepted_as", "recorded_on", "recorded_by"
FURTHER_COLUMNS = ("note", SENSE, POS, DATE, AUTHOR)
BOM = "\ufeff"
UNDECIDED = "undecided"  # the line holds a note alone

_FORMAT_LINE = re.compile(r'("?#\s*lexweave verdicts\W+format )(\d{1,9})', re.IGNORECASE)
_COMMENT = re.compile(r'\s*#.*|(\s*"#([^"\t]|"")*")?(\s|"")*')  # or a blank line; a spreadsheet quotes and pads them
_WITHDRAWN = re.compile(r'"?# withdrawn: ([0-9a-f]{8})\b(?: ([0-9a-f]{8})\b)?')
_CONFLICT = re.compile(r"(<{7}|={7}|>{7}|\|{7})(\s|$)")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
# A quoted cell with line breaks, or with a tab, as a spreadsheet saves it. It cannot hold another line's cells.
_BROKEN_CELL = re.compile(r'(?<=\t)"(?:[^"\t\r\n]|"")*+[\t\r\n](?:[^"\t]|"")*+"(?=[\t\r\n]|\Z)')
ACCEPTING = ("accept", "accepted", "yes", "y", "usual")
REJECTING = ("reject", "rejected", "no", "n")
_RISKY = dict.fromkeys(("source", "target", SENSE), FORMULA_OR_VALUE) | dict.fromkeys(("note", AUTHOR), FORMULA)


class Withdrawal(NamedTuple):
    """The digests that a `# withdrawn` comment holds."""

    subject: str  # by this, a guard tells a withdrawal from a loss
    line: str = ""  # of the verdict with its date. Format 2 has none


class Line(NamedTuple):
    verdict: Verdict  # in the direction in which it was written
    decided: bool  # False if the line holds only a note, and `verdict` only says what that is about
    date: str
    note: str
    text: str  # with its cells protected from a spreadsheet
    above: tuple[str, ...] = ()  # the comments and blank lines that move with it
    number: int = 0

    def withdrawal(self) -> Withdrawal:
        """Return the record that this line leaves when it is taken back."""
        return Withdrawal(subject_digest(self.verdict), json_digest([self.verdict, self.date])[:8])


def subject_digest(verdict: Verdict) -> str:
    """Return a short digest of a verdict's languages and words."""
    return json_digest(subject_of(verdict))[:8]


@dataclass
class VerdictFile:
    head: list[str] = field(default_factory=list)  # down to the header
    columns: tuple[str, ...] = ()
    lines: list[Line] = field(default_factory=list)
    foot: list[str] = field(default_factory=list)
    withdrawn: set[Withdrawal] = field(default_factory=set)
    encoding: str = "utf-8"
    newline: str = "\n"
    has_bom: bool = False

    def cells(self, text: str, format: int = FORMAT) -> dict[str, str]:
        """Return a line's values by column."""
        cells = dict(zip(self.columns, _split(text), strict=False))
        if format > 1:
            cells |= {name: unprotected(cells[name], _RISKY[name]) for name in _RISKY.keys() & cells.keys()}
        return cells

    def with_cells(self, text: str, values: Mapping[str, str]) -> str:
        """Return a line's text with other values in some columns."""
        cells = text.split("\t")
        for name, value in values.items():
            place = self.columns.index(name)
            cells += [""] * (place + 1 - len(cells))
            cells[place] = _quoted(protected(value, _RISKY[name]) if name in _RISKY else value)
        return "\t".join(cells)

    def amended(self, line: Line | None, values: Mapping[str, str]) -> Line:
        """Return a line with other values in some columns, or a new line with those values."""
        text, above = (line.text, line.above) if line else ("", ())
        old = self.cells(text)
        text = self.with_cells(text, {name: value for name, value in values.items() if value != old.get(name, "")})
        return _line_of(text, self.columns, FORMAT)._replace(above=above)

    def add_columns(self) -> None:
        """Add format 3's columns, after any cells without a heading. All come at once, so that branches agree."""
        if missing := [name for name in FURTHER_COLUMNS if name not in self.columns]:
            widest = max((line.text.count("\t") + 1 for line in self.lines), default=0)
            added = (*[""] * (widest - len(self.columns)), *missing)
            self.columns += added
            self.head[-1] = "\t".join((self.head[-1], *added))


def column_name(heading: str) -> str:
    """Return the name of the column that a heading stands for."""
    name = re.sub(r"[\s_-]+", "_", normalise(heading).lower()).replace("_language", "_lang")
    return "note" if name == "notes" else name


def require_columns(path: Path, names: tuple[str, ...], line: int) -> None:
    """Refuse a header that lacks or repeats one of COLUMNS."""
    if wrong := [name for name in COLUMNS if names.count(name) != 1]:
        raise InputError(path, f"the header must name each of these columns once: {', '.join(wrong)}", line)


def words_in(cells: Mapping[str, str]) -> Subject:
    """Return the languages and words in some cells, as a person typed them. A note on a headword has no target."""
    _require_filled(cells, COLUMNS[:3])
    languages = language_code(cells["source_lang"]), language_code(cells["target_lang"])
    if languages[0] == languages[1]:
        raise LexweaveError(f"both languages are {languages[0]}; a verdict joins two different ones")
    words = (*languages, normalise(cells["source"]), normalise(cells.get("target", "")))
    if re.search(r"[\x00-\x1f\ud800-\udfff]", "".join(words)):
        raise LexweaveError("a word holds a control character, or bytes that are not text; type it again")
    return words


def verdict_in(cells: Mapping[str, str]) -> Verdict:
    """Return the verdict in some cells, as a person typed it."""
    _require_filled(cells, COLUMNS)
    ruling, sense = normalise(cells["verdict"]).lower(), normalise(cells.get(SENSE, ""))
    if ruling == "join":
        _require_filled(cells, (SENSE,))
        return Verdict(*words_in(cells), True, sense, joins=True)
    if ruling in REJECTING:
        return Verdict(*words_in(cells), False, sense)
    if ruling not in ACCEPTING:
        raise LexweaveError(f"the verdict is {cells['verdict']!r}; write accept or reject")
    pos = known_part_of_speech(cells[POS]) if cells.get(POS) else ""
    return Verdict(*words_in(cells), True, sense, pos, usual=ruling == "usual")


def _require_filled(cells: Mapping[str, str], names: tuple[str, ...]) -> None:
    if empty := [name for name in names if not normalise(cells.get(name, ""))]:
        raise LexweaveError(f"a verdict needs its {', '.join(empty)}")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if text.startswith(('"', "#")) or _CONFLICT.match(text) else text


def _split(text: str) -> list[str]:
    """Return a line's cells. Spreadsheets quote a cell that holds a comma or a quotation mark."""
    cells = map(str.strip, text.split("\t"))
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def write_file(file: VerdictFile, path: Path) -> None:
    """Replace the file in one step. The caller holds the folder's lock."""
    lines = sorted(file.lines, key=lambda line: (*line.verdict[:4], line.verdict.sense))
    texts = [*file.head, *(text for line in lines for text in (*line.above, line.text)), *file.foot]
    texts += [f"# withdrawn: {' '.join(digests).strip()}" for digests in sorted(file.withdrawn)]
    if not any(map(_FORMAT_LINE.match, texts)):
        texts.insert(0, f"# lexweave verdicts format {FORMAT}")
    texts = [_FORMAT_LINE.sub(rf"\g<1>{FORMAT}", text) if _FORMAT_LINE.match(text) else text for text in texts]
    with replacing(path) as draft:
        draft.write_text(BOM * file.has_bom + "\n".join(texts) + "\n", file.encoding, newline=file.newline)
        if path.exists():
            shutil.copymode(path, draft)


def unicode_text(path: Path) -> tuple[str, str]:
    """Return a file's text and encoding, or no text if it is missing.

    A code page is refused: a few words are too few to tell one by, and a wrong guess would be written back.
    """
    if not path.exists() and path.is_symlink():
        raise InputError(path, "it links to a file that is gone; restore that, or remove the link")
    if not path.exists() or not path.stat().st_size:
        return "", "utf-8"
    text = read_text(path)
    if text.encoding.guessed:
        raise InputError(path, "it is not Unicode text; save it as UTF-8, or as Unicode Text in Excel")
    return text.content, text.encoding.name


def read_file(path: Path) -> VerdictFile:
    """Parse the file, without asking whether its lines agree. A missing file is an empty one."""
    text, encoding = unicode_text(path)
    file = VerdictFile(encoding=encoding, newline="\r\n" if "\r\n" in text else "\n", has_bom=text.startswith(BOM))
    if text := text.removeprefix(BOM):
        text = _BROKEN_CELL.sub(lambda cell: " ".join(cell[0].split()), text)
        texts = re.split(r"\r\n?|\n", text.rstrip("\r\n"))
        _parse(path, texts, _format_of(path, texts), file)
    if not file.columns:
        _start_table(file, COLUMNS, "\t".join(COLUMNS))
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


def _parse(path: Path, texts: list[str], format: int, file: VerdictFile) -> None:
    file.withdrawn = {Withdrawal(found[1], found[2] or "") for text in texts if (found := _WITHDRAWN.match(text))}
    headers = {text: names for text in texts if (names := _header(text))}
    for number, text in enumerate(texts, 1):
        if _WITHDRAWN.match(text):
            continue
        is_title = headers and not file.columns and text not in headers and sum(map(bool, _split(text))) < len(COLUMNS)
        if is_title or _COMMENT.fullmatch(text):
            file.foot.append(text)
        elif text not in headers:
            if not file.columns:
                _start_table(file, COLUMNS, "\t".join(COLUMNS))
            try:
                line = _line_of(text, file.columns, format)
            except LexweaveError as error:
                problem = str(error) if "\t" in text else f"put a tab between its {', '.join(COLUMNS)}"
                raise InputError(path, problem, number) from None
            # Only its date shows that a line is the very one that was withdrawn, and was not typed again.
            if not (line.date and file.withdrawn and _withdrawal_of(line) in file.withdrawn):
                file.lines.append(line._replace(above=tuple(file.foot), number=number))
                file.foot = []
        elif not file.columns:  # a merge may have left the header from before columns were added, and the new one
            longest = max(headers, key=lambda header: len(headers[header]))
            require_columns(path, headers[longest], number)
            _start_table(file, headers[longest], longest)
        if text in headers and not all(a == b or not b for a, b in zip(headers[text], file.columns, strict=False)):
            raise InputError(path, "it has two different headers; put all lines under one", number)
    if format < 3 and file.withdrawn:  # there, a line always outranked a withdrawal
        file.withdrawn -= {Withdrawal(subject_digest(line.verdict)) for line in file.lines if line.decided}


def _header(text: str) -> tuple[str, ...]:
    """Return the names of the columns if the line is a header."""
    if "verdict" not in text.lower() or _COMMENT.fullmatch(text):
        return ()
    names = tuple(map(column_name, _split(text)))
    is_ruled = not set(names).isdisjoint((*ACCEPTING, *REJECTING, UNDECIDED, "join"))  # on the word "verdict"
    return names if "verdict" in names and (set(names) >= set(COLUMNS) or not is_ruled) else ()


_withdrawal_of = lru_cache(maxsize=50_000)(Line.withdrawal)


@lru_cache(maxsize=50_000)  # the review page reads the file again at each key
def _line_of(text: str, columns: tuple[str, ...], format: int) -> Line:
    table = VerdictFile(columns=columns)
    cells = table.cells(text, format)
    risky = {name: cells[name] for name, pattern in _RISKY.items() if pattern.fullmatch(cells.get(name, ""))}
    decided = cells.get("verdict", "").lower() != UNDECIDED
    verdict = verdict_in(cells) if decided else Verdict(*words_in(cells), False, normalise(cells.get(SENSE, "")))
    return Line(verdict, decided, cells.get(DATE, ""), normalise(cells.get("note", "")), table.with_cells(text, risky))


def _start_table(file: VerdictFile, columns: tuple[str, ...], header: str) -> None:
    """Set the header. Of several columns of one name, the later ones are the user's own."""
    file.columns = tuple("" if name in columns[:place] else name for place, name in enumerate(columns))
    file.head, file.foot = [*file.foot, header], []
