"""Writes review sheets: workbooks in which a speaker without lexweave rules on pairs."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from lexweave.dictionary.verdicts import rulings_on
from lexweave.errors import LexweaveError
from lexweave.export.listed import LISTED
from lexweave.export.untranslated import FILTERED, SUFFIX, glosses_of
from lexweave.formats.xlsx.workbook import MAX_ROWS, save_workbook, text_safe_cell
from lexweave.project.context import Context
from lexweave.project.verdicts import read_verdicts
from lexweave.releases.changes import output_rows
from lexweave.review.outputs import naming_damage, outputs_of
from lexweave.text.columns import strings
from lexweave.text.languages import parse_pair
from lexweave.text.spreadsheets import unprotected
from lexweave.workflow.run import pipeline_for

WIDTHS = {
    "source": 22,
    "source_pos": 12,
    "gloss": 36,
    "target": 22,
    "other_candidates": 30,
    "verdict": 10,
    "correction": 22,
    "note": 30,
    "confidence": 12,
    "basis": 12,
    "target_pos": 12,
    "source_lang": 12,
    "target_lang": 12,
}
OTHERS_SHOWN = 6
_FROM_UNTRANSLATED = {
    "source": "headword",
    "source_pos": "pos",
    "gloss": "gloss",
    "target": "guess",
    "other_candidates": "other_guesses",
}

Row = dict[str, Any]


def sheet_rows(context: Context, pair_name: str, limit: int | None = None) -> list[Row]:
    """The output's pairs that have no verdict yet, the least confident first; then the headwords that it lacks."""
    languages = parse_pair(pair_name)
    output = min(outputs_of(context.workspace, languages), key=lambda path: path.stem != pair_name, default=None)
    if output is None:
        raise LexweaveError(f"{context.workspace.root} has no {pair_name}.tsv to review; update or run that pair first")
    ruled = rulings_on(languages, read_verdicts(context.verdicts))
    rejected = {words for words, verdict in ruled.items() if not verdict.accepted}
    candidates, questions = defaultdict[str, dict[str, None]](dict), dict[tuple[str, str], Row]()
    with naming_damage(output):
        for row in output_rows(output):
            if (words := (row["source"], row["target"])) not in rejected:
                candidates[row["source"]][row["target"]] = None
            if words not in ruled and row.get("basis") != LISTED:
                questions.setdefault(words, {**row, "confidence": float(row["confidence"])})
    proposals = sorted(questions.values(), key=lambda row: row["confidence"])[:limit]
    glosses = _glosses(context, languages[0], [row["source"] for row in proposals if not row.get("definition")])
    for row in proposals:
        others = [word for word in candidates[row["source"]] if word != row["target"]]
        row["other_candidates"] = "; ".join(others[:OTHERS_SHOWN])
        gloss = glosses.get((row["source"], row.get("source_pos", ""))) or glosses.get((row["source"], ""), "")
        row["gloss"] = row.get("definition") or gloss
    answered = {source for (source, _), verdict in ruled.items() if verdict.accepted}
    guesses = _guesses(output.with_name(output.stem + SUFFIX), languages)
    guesses = [row for row in guesses if row["source"] not in answered and (row["source"], row["target"]) not in ruled]
    rows = [*proposals, *guesses][:limit]
    if len(rows) >= MAX_ROWS:
        raise LexweaveError(f"a sheet holds {MAX_ROWS - 1:,} pairs, not {len(rows):,}; give a --limit")
    return rows


def _guesses(path: Path, languages: tuple[str, str]) -> list[Row]:
    """The untranslated headwords, each with its best guess if it has one."""
    with naming_damage(path):
        rows = ({name: unprotected(cell) for name, cell in row.items()} for row in output_rows(path))
        return [
            {name: row[column] for name, column in _FROM_UNTRANSLATED.items()}
            | {"confidence": row["confidence"] and float(row["confidence"]), "basis": row["guess"] and "guess"}
            | {"source_lang": languages[0], "target_lang": languages[1]}
            for row in (rows if path.exists() else ())
            if row["reason"] != FILTERED
        ]


def _glosses(context: Context, language: str, headwords: list[str]) -> dict[tuple[str, str], str]:
    """By spelling and part of speech; under "", of any part of speech."""
    with suppress(LexweaveError):  # a sheet can do without them, if a source is gone
        inputs = [source.step.value().entries for source in pipeline_for(context.plan).inputs]
        glosses = glosses_of(inputs, language, strings(headwords))
        return {(word, ""): gloss for (word, _), gloss in glosses.items()} | glosses
    return {}


def write_sheet(rows: list[Row], path: Path) -> None:
    workbook, letters = Workbook(write_only=True), {name: get_column_letter(n) for n, name in enumerate(WIDTHS, 1)}
    sheet = workbook.create_sheet("Review")
    sheet.freeze_panes = "B2"
    for name, width in WIDTHS.items():
        sheet.column_dimensions[letters[name]].width = width
    for name in ("correction", "note"):  # what is typed there stays text
        sheet.column_dimensions[letters[name]].number_format = "@"
    verdicts = f"{letters['verdict']}2:{letters['verdict']}{MAX_ROWS}"
    sheet.data_validations.append(DataValidation("list", '"accept,reject"', allow_blank=True, sqref=verdicts))
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(WIDTHS))}{len(rows) + 1}"
    sheet.append(list(WIDTHS))
    for row in rows:
        sheet.append([text_safe_cell(sheet, row.get(name, "")) for name in WIDTHS])
    save_workbook(workbook, path)
