"""verdicts.tsv, the file of the user's verdicts.

People edit the file too, so a rewrite moves their lines but never rewords them.
"""

import json
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Subject, Verdict, describe, ruling_word, subject_of
from lexweave.errors import InputError, LexweaveError
from lexweave.store.files import remove_drafts, replacing, taking_turns
from lexweave.store.versions import require_format
from lexweave.text.languages import language_code
from lexweave.text.spelling import normalise

VERDICTS_FILE = "verdicts.tsv"
FORMAT = 1
COLUMNS = ("source_lang", "target_lang", "source", "target", "verdict")

_FORMAT_LINE = re.compile(r'"?#\s*lexweave verdicts\W+format (\d{1,9})', re.IGNORECASE)
_CONFLICT = re.compile(r"(<{7}|={7}|>{7}|\|{7})(\s|$)")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_ACCEPTING = ("accept", "accepted", "yes", "y")
_REJECTING = ("reject", "rejected", "no", "n")


class _Row(NamedTuple):
    verdict: Verdict
    text: str
    above: tuple[str, ...] = ()  # the comments and blank lines that move with it


@dataclass
class _Document:
    head: list[str] = field(default_factory=list)  # down to the header
    columns: tuple[str, ...] = ()
    rows: list[_Row] = field(default_factory=list)
    foot: list[str] = field(default_factory=list)
    encoding: str = "utf-8"
    newline: str = "\n"


def column_name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", normalise(heading).lower()).replace("_language", "_lang")


def verdict_in(cells: Mapping[str, str]) -> Verdict:
    """From the text under each of COLUMNS, as a person typed it."""
    if empty := [name for name in COLUMNS if not normalise(cells.get(name, ""))]:
        raise LexweaveError(f"a verdict needs its {', '.join(empty)}")
    ruling = normalise(cells["verdict"]).lower()
    if ruling not in _ACCEPTING + _REJECTING:
        raise LexweaveError(f"the verdict is {cells['verdict']!r}; write accept or reject")
    languages = language_code(cells["source_lang"]), language_code(cells["target_lang"])
    if languages[0] == languages[1]:
        raise LexweaveError(f"both languages are {languages[0]}; a verdict joins two different ones")
    words = normalise(cells["source"]), normalise(cells["target"])
    if re.search(r"[\x00-\x1f\ud800-\udfff]", "".join((*languages, *words))):
        raise LexweaveError("a word holds a control character, or bytes that are not text; type it again")
    return Verdict(*languages, *words, ruling in _ACCEPTING)


def read_verdicts(path: Path) -> list[Verdict]:
    """Sorted, one for each pair of words, each in the direction in which it was written. A missing file has none."""
    return sorted({subject_of(row.verdict): row.verdict for row in _read(path).rows}.values())


def record_verdicts(path: Path, add: Iterable[Verdict], withdraw: Iterable[Verdict] = ()) -> None:
    """Withdraw whatever is ruled on some pairs, then rule on others, in place of any earlier ruling.

    Writers take turns, and the change is on disk when this returns.
    """
    checked = (verdict_in(_cells_of(verdict)) for verdict in add)
    added = {subject_of(verdict): verdict for verdict in checked}
    withdrawn = set(map(subject_of, withdraw)) - added.keys()
    path = path.resolve()  # a link to a shared file stays a link
    with taking_turns(path.parent):
        document = _read(path)
        before = list(document.rows)
        _amend(document, added, withdrawn)
        if document.rows != before:
            _write(document, path)


def _amend(document: _Document, added: dict[Subject, Verdict], withdrawn: set[Subject]) -> None:
    rows, orphans, new = [], list[str](), dict(added)
    for row in document.rows:
        subject = subject_of(row.verdict)
        if subject in withdrawn:
            orphans += row.above
            continue
        if subject in added and added[subject].accepted != row.verdict.accepted:
            cells = row.text.split("\t")
            cells[document.columns.index("verdict")] = ruling_word(added[subject])
            row = _Row(row.verdict._replace(accepted=added[subject].accepted), "\t".join(cells), row.above)
        new.pop(subject, None)
        rows.append(row._replace(above=(*orphans, *row.above)))
        orphans = []
    for verdict in new.values():
        values = _cells_of(verdict)
        rows.append(_Row(verdict, "\t".join(_quoted(values.get(name, "")) for name in document.columns).rstrip("\t")))
    document.rows, document.foot = rows, orphans + document.foot


def _cells_of(verdict: Verdict) -> dict[str, str]:
    return dict(zip(COLUMNS, (*verdict[:4], ruling_word(verdict)), strict=True))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if text.startswith(('"', "#")) or _CONFLICT.match(text) else text


def _unquoted(cell: str) -> str:
    """Spreadsheets quote a cell that holds a comma or a quotation mark."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _write(document: _Document, path: Path) -> None:
    body = [line for row in sorted(document.rows) for line in (*row.above, row.text)]
    lines = [*document.head, *body, *document.foot]
    if not any(map(_FORMAT_LINE.match, lines)):
        lines.insert(0, f"# lexweave verdicts format {FORMAT}")
    remove_drafts(path.parent, path.name)
    with replacing(path) as draft:
        draft.write_text("\n".join(lines) + "\n", document.encoding, newline=document.newline)
        if path.exists():
            shutil.copymode(path, draft)


def _read(path: Path) -> _Document:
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
    document = _Document(encoding=encoding, newline="\r\n" if "\r\n" in text else "\n")
    _parse(path, re.split(r"\r\n?|\n", text.rstrip("\r\n")) if text else [], document)
    if not document.columns:
        _start_table(document, COLUMNS, "\t".join((*COLUMNS, "note")))
    return document


def _parse(path: Path, lines: list[str], document: _Document) -> None:
    _require_readable(path, lines)
    first: dict[Subject, tuple[int, bool]] = {}
    for number, line in enumerate(lines, 1):
        cells = [_unquoted(cell.strip()) for cell in line.split("\t")]
        if not any(cells) or line.lstrip().startswith("#") or (cells[0].startswith("#") and not any(cells[1:])):
            document.foot.append(line)
            continue
        if not document.columns:
            if "verdict" in (names := tuple(map(column_name, cells))):
                require_columns(path, names, number)
                _start_table(document, names, line)
                continue
            _start_table(document, COLUMNS, "\t".join(COLUMNS))
        try:
            verdict = verdict_in(dict(zip(document.columns, cells, strict=False)))
        except LexweaveError as error:
            problem = str(error) if len(cells) > 1 else f"put a tab between its {', '.join(COLUMNS)}"
            raise InputError(path, problem, number) from None
        earlier, accepted = first.setdefault(subject_of(verdict), (number, verdict.accepted))
        if accepted != verdict.accepted:
            raise InputError(path, f"{describe(verdict)} contradicts line {earlier}; delete one of the two", number)
        document.rows.append(_Row(verdict, line, tuple(document.foot)))
        document.foot = []


def _require_readable(path: Path, lines: list[str]) -> None:
    for number, line in enumerate(lines, 1):
        if stated := _FORMAT_LINE.match(line):
            require_format(path, int(stated[1]), FORMAT)
        if _CONFLICT.match(line):
            problem = "a merge conflict is unresolved; keep the verdicts of both sides, and delete the marker lines"
            raise InputError(path, problem, number)


def require_columns(path: Path, names: tuple[str, ...], line: int) -> None:
    if wrong := [name for name in COLUMNS if names.count(name) != 1]:
        raise InputError(path, f"the header must name each of these columns once: {', '.join(wrong)}", line)


def _start_table(document: _Document, columns: tuple[str, ...], header: str) -> None:
    document.columns, document.head, document.foot = columns, [*document.foot, header], []
