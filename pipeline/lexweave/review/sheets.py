"""Writes review sheets: workbooks in which a speaker without lexweave rules on pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from lexweave.dictionary.verdicts import rulings_on
from lexweave.errors import LexweaveError
from lexweave.export.listed import LISTED
from lexweave.formats.xlsx.workbook import MAX_ROWS, save_workbook, text_safe_cell
from lexweave.project.context import Context
from lexweave.project.verdicts import read_verdicts
from lexweave.review.outputs import outputs_of, rows_of
from lexweave.text.languages import parse_pair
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
SHOWN = 6  # glosses, and other candidates

Row = dict[str, Any]


def sheet_rows(context: Context, pair_name: str, limit: int | None = None) -> list[Row]:
    """The output's pairs that have no verdict yet, the least confident first."""
    languages = parse_pair(pair_name)
    output = min(outputs_of(context.workspace, languages), key=lambda path: path.stem != pair_name, default=None)
    if output is None:
        raise LexweaveError(f"{context.workspace.root} has no {pair_name}.tsv to review; update or run that pair first")
    ruled = rulings_on(languages, read_verdicts(context.verdicts))
    rejected = {words for words, verdict in ruled.items() if not verdict.accepted}
    candidates, questions = defaultdict[str, dict[str, None]](dict), dict[tuple[str, str], Row]()
    for row in rows_of(output):
        if (words := (row["source"], row["target"])) not in rejected:
            candidates[row["source"]][row["target"]] = None
        if words not in ruled and row.get("basis") != LISTED:
            questions.setdefault(words, {**row, "confidence": float(row["confidence"] or 0)})
    rows = sorted(questions.values(), key=lambda row: row["confidence"])[:limit]
    if len(rows) >= MAX_ROWS:
        raise LexweaveError(f"a sheet holds {MAX_ROWS - 1:,} pairs, not {len(rows):,}; give a --limit")
    glosses = _glosses(context, languages[0], {row["source"] for row in rows})
    for row in rows:
        others = [word for word in candidates[row["source"]] if word != row["target"]]
        row["other_candidates"] = "; ".join(others[:SHOWN])
        row["gloss"] = row.get("definition") or glosses.get(row["source"], "")
    return rows


def _glosses(context: Context, language: str, headwords: set[str]) -> dict[str, str]:
    """Each headword's translations as a source words them, in the language that glosses most headwords."""
    found = defaultdict[str, dict[str, dict[str, None]]](lambda: defaultdict(dict))
    with suppress(LexweaveError):  # a sheet can do without them, if a source is gone
        for source in pipeline_for(context.plan).inputs:
            for headword, gloss_language, gloss in _translations(source.step.value().entries, language, headwords):
                found[headword][gloss_language][gloss] = None
    counts = Counter(name for by_language in found.values() for name in by_language)
    return {
        headword: "; ".join(list(by_language[max(sorted(by_language), key=counts.__getitem__)])[:SHOWN])
        for headword, by_language in found.items()
    }


def _translations(entries: pa.Table, language: str, headwords: set[str]) -> Iterator[tuple[str, str, str]]:
    for side, other in (("source", "target"), ("target", "source")):
        wanted = (pc.field(f"{side}_lang") == language) & pc.field(side).isin(pa.array(headwords, pa.string()))
        rows = entries.filter(wanted)
        yield from zip(*(rows[name].to_pylist() for name in (side, f"{other}_lang", other)), strict=True)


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
