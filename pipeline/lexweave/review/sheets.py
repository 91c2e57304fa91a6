"""Writes review sheets: workbooks in which a speaker without lexweave corrects the senses of a dictionary."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from lexweave.dictionary.entries import ACCEPTED, BLANK, DROPPED, FILTERED, KEPT, LISTED, REJECTED, TRANSLATING, Row
from lexweave.errors import LexweaveError
from lexweave.formats.xlsx.workbook import MAX_ROWS, save_workbook, text_safe_cell
from lexweave.graph.words import word_at
from lexweave.review.entry import Entry
from lexweave.review.standing import Standing
from lexweave.review.typed import listed
from lexweave.workflow.inference import Inference

WIDTHS = {
    "source": 20,
    "homonym": 5,
    "sense": 5,
    "source_pos": 11,
    "gloss": 30,
    "example": 30,
    "target": 26,
    "other_candidates": 22,
    "verdict": 10,
    "correction": 24,
    "usual": 14,
    "note": 26,
    "checked": 18,
    "confidence": 11,
    "source_lang": 11,
    "target_lang": 11,
    "sense_key": 20,
    "proposed": 20,  # `target` again, by which an import sees that the speaker has typed over it
}
HELP = {
    "verdict": "Choose accept if every word under target is right for this sense, and reject if none is.",
    "correction": "Type all the right words, with ; between them. Proposed words that you leave out are rejected, "
    "unless you also choose accept.",
    "usual": "If one word is the usual translation, and is not first already, type it here.",
    "note": "Type any doubt or remark here.",
}
INSTRUCTIONS = [
    "Each row of the sheet Review is one sense of a word. Its meaning is under gloss, and the translations that a "
    "program proposes are under target. If that is empty, none was found.",
    *(f"Under {column}: {text}" for column, text in HELP.items()),
    "Leave a row alone if you are not sure. Words under checked have been confirmed before.",
    "You may sort and filter whole rows. Keep the headings, and the columns at the right.",
]
OTHERS_SHOWN = 4
LEAST_SHOWN = 0.05  # the confidence below which a candidate would only distract

_WRAPPED = Alignment(wrap_text=True)
_READ = "source homonym sense source_pos pos_guessed definition cue gloss example target status confidence sense_key"


def sheet_rows(inference: Inference, standing: Standing, by_doubt: bool, limit: int | None = None) -> list[Row]:
    """Return a row for each sense that has more than listed or filtered words.

    By doubt, the senses with the least confident proposal come first, then the blank ones, then those that are done.
    """
    languages = {"source_lang": inference.source_lang, "target_lang": inference.target_lang}
    rows = [row | languages for entry in _entries(inference, standing) for row in _sense_rows(entry)]
    if by_doubt:
        rows.sort(key=lambda row: row["confidence"] if row["confidence"] != "" else 3 if row["target"] else 2)
    if len(rows[:limit]) >= MAX_ROWS:
        raise LexweaveError(f"a sheet holds {MAX_ROWS - 1:,} senses, not {len(rows):,}; give a --limit")
    return [row | {"gloss": row["gloss"] or _pivots(inference, row["source"])} for row in rows[:limit]]


def _pivots(inference: Inference, headword: str) -> str:
    """Return some of a headword's translations into other languages, for a sense that nothing else describes."""
    graph = inference.graph
    given = (other for word in graph.find_all(inference.source_lang, headword) for other in graph.neighbours(word))
    words = (word_at(graph, other) for other in given)
    return listed(islice((word.spelling for word in words if word.language != inference.target_lang), OTHERS_SHOWN))


def _entries(inference: Inference, standing: Standing) -> Iterator[list[Row]]:
    """Yield each headword's rows, with the verdicts that are newer than the build."""
    assert inference.entries is not None
    table = inference.entries.rows
    table = table.select(_READ.split()).filter(
        pc.or_kleene(pc.not_equal(table["status"], DROPPED), pc.greater_equal(table["confidence"], LEAST_SHOWN))
    )
    seen = set()
    for headword, own in groupby(table.to_pylist(), itemgetter("source")):
        rows = list(own)
        seen.add(headword)
        is_ruled = headword in standing.verdicts or any(row["status"] in (ACCEPTED, REJECTED) for row in rows)
        yield Entry(inference, standing, headword).rows if is_ruled else rows
    yield from (Entry(inference, standing, headword).rows for headword in sorted(standing.verdicts.keys() - seen))


def _sense_rows(entry: list[Row]) -> Iterator[Row]:
    guesses = [row for row in entry if row["status"] == DROPPED and (row["confidence"] or 0) >= LEAST_SHOWN]
    is_filtered = {row["sense_key"] for row in entry if row["status"] == FILTERED}
    # A headword without translations may have no senses, but a blank row for each part of speech.
    for _, own in groupby(entry, lambda row: row["sense_key"] or (row["status"], row["source_pos"])):
        first, *_ = rows = list(own)
        key, statuses = first["sense_key"], {row["status"] for row in rows}
        is_blank = BLANK in statuses and not (key in is_filtered if key else is_filtered)
        if not (is_blank or statuses & {KEPT, ACCEPTED}):
            continue
        targets = listed(_words(rows, *TRANSLATING))
        others = _words((row for row in guesses if not key or row["sense_key"] in (key, None)), DROPPED)
        meanings = dict.fromkeys(filter(None, (first["definition"] or first["cue"], first["gloss"])))
        yield {name: first[name] or "" for name in ("source", "homonym", "sense_key", "example")} | {
            "sense": int(first["sense"]) if key else "",
            "source_pos": "" if first["pos_guessed"] else first["source_pos"],
            "gloss": " | ".join(meanings),
            "target": targets,
            "proposed": targets,
            "other_candidates": listed(others[:OTHERS_SHOWN]),
            "checked": listed(_words(rows, LISTED, ACCEPTED)),
            "confidence": min((round(row["confidence"], 3) for row in rows if row["status"] == KEPT), default=""),
        }


def _words(rows: Iterable[Row], *statuses: str) -> list[str]:
    return list(dict.fromkeys(row["target"] for row in rows if row["status"] in statuses))


def write_sheet(rows: list[Row], path: Path) -> None:
    """Write the rows, with the columns to fill in marked, and the instructions on a sheet of their own."""
    workbook, letters = Workbook(write_only=True), {name: get_column_letter(n) for n, name in enumerate(WIDTHS, 1)}
    sheet = workbook.create_sheet("Review")
    sheet.freeze_panes = "B2"
    for name, width in WIDTHS.items():
        column = sheet.column_dimensions[letters[name]]
        column.width = width
        column.hidden = name == "proposed" or not (name in (*HELP, "target") or any(row.get(name) for row in rows))
    for name, text in HELP.items():
        sheet.column_dimensions[letters[name]].number_format = "@"  # what is typed there stays text
        choice = ("list", '"accept,reject"') if name == "verdict" else ()
        cells = f"{letters[name]}2:{letters[name]}{MAX_ROWS}"
        hint = {"showInputMessage": True, "promptTitle": name, "prompt": text}
        sheet.data_validations.append(DataValidation(*choice, allow_blank=True, sqref=cells, **hint))
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(WIDTHS))}{len(rows) + 1}"
    fill = PatternFill("solid", fgColor="FFF2CC")
    sheet.append([_cell(sheet, name, font=Font(bold=True), fill=fill if name in HELP else None) for name in WIDTHS])
    for row in rows:
        sheet.append([_body_cell(sheet, name, row.get(name, "")) for name in WIDTHS])
    instructions = workbook.create_sheet("Instructions")
    instructions.column_dimensions["A"].width = 100
    for text in INSTRUCTIONS:
        instructions.append([_cell(instructions, text, alignment=_WRAPPED)])
    save_workbook(workbook, path)


def _body_cell(sheet: Any, name: str, value: object) -> object:
    """Return a cell that shows all of a long text. A style takes time to write, so short ones get none."""
    is_long = name in ("source", "gloss", "example", "target", "other_candidates") and len(str(value)) > WIDTHS[name]
    return _cell(sheet, value, alignment=_WRAPPED) if is_long else text_safe_cell(sheet, value)


def _cell(sheet: Any, value: object, **styles: object) -> object:
    cell = text_safe_cell(sheet, value)
    cell = WriteOnlyCell(sheet, cell) if isinstance(cell, str) else cell
    for name, style in styles.items():
        if style:
            setattr(cell, name, style)
    return cell
