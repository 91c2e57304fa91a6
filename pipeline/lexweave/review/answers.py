"""Reads the verdicts, corrections and notes of a filled-in review sheet."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Subject, Verdict, describe, subject_of
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.tables.grid import NOT_TEXT
from lexweave.formats.xlsx.workbook import open_sheets
from lexweave.project.verdict_file import COLUMNS, REJECTING, column_name, require_columns, verdict_in, words_in
from lexweave.text.spelling import normalise

_ANSWERS = ("verdict", "correction", "note")
_LISTED = 20


class Answers(NamedTuple):
    verdicts: list[Verdict]
    notes: dict[Subject, str]  # by the words of a row, in its direction


def read_sheet(path: Path, earlier_notes: Mapping[Subject, str]) -> Answers:
    """Of every sheet that has a verdict column. One bad row refuses them all. A new note follows an earlier one."""
    found: dict[Subject, tuple[str, Verdict]] = {}
    notes, problems = dict[Subject, str](), []
    for place, cells in _filled_rows(path):
        try:
            verdicts = list(_verdicts_in(cells))
            noted = [verdict[:4] for verdict in verdicts] or [words_in(cells)]
        except LexweaveError as error:
            problems.append(f"{place}: {error}")
            continue
        for verdict in verdicts:
            earlier, first = found.setdefault(subject_of(verdict), (place, verdict))
            if first.accepted != verdict.accepted:
                problems.append(f"{place}: {describe(verdict)} contradicts {earlier}")
        for words in noted if cells["note"] else ():
            note = notes.get(words) or earlier_notes.get((*subject_of(words), ""), "")
            notes[words] = note if f"; {cells['note']}; " in f"; {note}; " else _joined([note, cells["note"]])
    if problems:
        raise InputError(path, f"nothing was imported; correct these rows:{listing(problems)}")
    return Answers([verdict for _, verdict in found.values()], {(*words, ""): note for words, note in notes.items()})


def _verdicts_in(cells: dict[str, str]) -> Iterator[Verdict]:
    """A correction is accepted, and rejects the proposal unless that has a verdict of its own."""
    if odd := next((cells[name] for name in (*COLUMNS, "correction") if NOT_TEXT in cells[name]), None):
        raise LexweaveError(f"a cell holds {odd.replace(NOT_TEXT, '')}; type the text again, after a '")
    corrections = [word for word in map(normalise, cells["correction"].split(";")) if word]
    yield from (verdict_in(cells | {"target": word, "verdict": "accept"}) for word in corrections)
    if not cells["target"] and (corrections or cells["verdict"].lower() in REJECTING):
        return  # a headword without a guess has nothing to reject
    if cells["verdict"]:
        yield verdict_in(cells)
    elif corrections and cells["target"] not in corrections:
        yield verdict_in(cells | {"verdict": "reject"})


def _joined(texts: Iterable[str]) -> str:
    return "; ".join(filter(None, texts))


def listing(lines: list[str]) -> str:
    more = [f"and {len(lines) - _LISTED:,} more"] if lines[_LISTED:] else []
    return "".join(f"\n  {line}" for line in lines[:_LISTED] + more)


def _filled_rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    if not path.is_file():
        raise InputError(path, "there is no such file")
    has_header = False
    with open_sheets(path) as sheets:
        for sheet in sheets:
            names: tuple[str, ...] = ()
            for number, row in enumerate(sheet.rows, 1):
                if not names and "verdict" in map(column_name, row):
                    names, has_header = tuple(map(column_name, row)), True
                    require_columns(path, names, number)
                elif any(cell.strip() for name, cell in zip(names, row, strict=False) if name in _ANSWERS):
                    yield f"sheet {sheet.name!r}, row {number}", _cells(names, row)
    if not has_header:
        raise InputError(path, "no sheet has a column headed verdict; write one with `lexweave verdicts sheet`")


def _cells(names: tuple[str, ...], row: list[str]) -> dict[str, str]:
    """Several columns of notes, or of corrections, count as one."""
    cells = dict.fromkeys((*COLUMNS, *_ANSWERS), "")
    for name, cell in zip(names, map(normalise, row), strict=True):
        if name in cells:
            cells[name] = _joined([cells[name], cell.removeprefix(NOT_TEXT) if name == "note" else cell])
    return cells


def reversals(verdicts: list[Verdict], standing: list[Verdict]) -> list[Verdict]:
    """The standing verdicts that the others would overturn."""
    rulings = {subject_of(verdict): verdict.accepted for verdict in verdicts}
    return [verdict for verdict in standing if rulings.get(subject_of(verdict), verdict.accepted) != verdict.accepted]
