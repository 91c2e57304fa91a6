"""Review sheets: workbooks in which someone without lexweave rules on pairs."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from lexweave.dictionary.verdicts import Subject, Verdict, describe, rulings_on, subject_of
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.tables.grid import NOT_TEXT
from lexweave.formats.xlsx.limits import check_workbook
from lexweave.formats.xlsx.workbook import MAX_ROWS, add_sheet, cell_text, save_workbook, sheet_rows, text_safe_cell
from lexweave.project.context import Context
from lexweave.project.verdict_file import COLUMNS, column_name, require_columns, verdict_in
from lexweave.project.verdicts import read_verdicts
from lexweave.store.files import replacing
from lexweave.text.languages import parse_pair

HEADER = [
    "source",
    "target",
    "verdict",
    "confidence",
    "source_pos",
    "target_pos",
    "basis",
    "source_lang",
    "target_lang",
]
_LISTED = 20


def write_sheet(context: Context, pair_name: str, path: Path, limit: int | None = None) -> int:
    """The output's pairs that have no verdict yet, the least confident first. Returns how many."""
    from openpyxl import Workbook
    from openpyxl.worksheet.datavalidation import DataValidation

    if os.path.lexists(path):
        raise InputError(path, "it exists already, and may hold verdicts; import it, move it, or name another file")
    if path.suffix.lower() != ".xlsx":
        raise InputError(path, "a review sheet is a workbook; end its name in .xlsx")
    rows = sorted(_open_questions(context, pair_name), key=lambda row: row["confidence"])[:limit]
    if len(rows) >= MAX_ROWS:
        raise LexweaveError(f"a sheet holds {MAX_ROWS - 1:,} pairs, not {len(rows):,}; give a --limit")
    workbook = Workbook(write_only=True)
    sheet = add_sheet(workbook, "Review", HEADER, widths=(30, 30))
    choices = DataValidation(type="list", formula1='"accept,reject"', allow_blank=True, sqref=f"C2:C{MAX_ROWS}")
    sheet.data_validations.append(choices)
    sheet.auto_filter.ref = f"A1:I{len(rows) + 1}"
    for row in rows:
        sheet.append([text_safe_cell(sheet, row.get(name, "")) for name in HEADER])
    with replacing(path) as draft:
        save_workbook(workbook, draft)
    return len(rows)


def _open_questions(context: Context, pair_name: str) -> list[dict[str, Any]]:
    languages = parse_pair(pair_name)
    ruled, rows = rulings_on(languages, read_verdicts(context.verdicts)), dict[tuple[str, str], dict[str, Any]]()
    with _output_of(context, pair_name).open(encoding="utf-8", newline="\n") as stream:
        header = next(stream, "").rstrip("\n").split("\t")
        try:
            for line in stream:
                row = dict(zip(header, line.rstrip("\n").split("\t"), strict=True))
                if (words := (row["source"], row["target"])) not in ruled:
                    rows.setdefault(words, {**row, "confidence": float(row["confidence"])})
        except (ValueError, KeyError):
            raise InputError(stream.name, "it is not as lexweave wrote it; update or run again") from None
    return list(rows.values())


def _output_of(context: Context, pair_name: str) -> Path:
    """However the pair is spelt."""
    for path in sorted(context.workspace.root.glob("*-*.tsv"), key=lambda path: path.stem != pair_name):
        try:
            if not path.name.endswith(".tiad.tsv") and parse_pair(path.stem) == parse_pair(pair_name):
                return path
        except LexweaveError:
            continue
    raise LexweaveError(f"{context.workspace.root} has no {pair_name}.tsv to review; update or run that pair first")


def read_sheet(path: Path) -> list[Verdict]:
    """The verdicts of every sheet that has a verdict column. One bad row refuses them all."""
    found: dict[Subject, tuple[str, Verdict]] = {}
    problems = []
    for place, cells in _filled_rows(path):
        try:
            if odd := next((text for text in cells.values() if text.startswith(NOT_TEXT)), None):
                raise LexweaveError(f"a cell holds {odd.removeprefix(NOT_TEXT)}; type the text again, after a '")
            verdict = verdict_in(cells)
        except LexweaveError as error:
            problems.append(f"{place}: {error}")
            continue
        earlier, first = found.setdefault(subject_of(verdict), (place, verdict))
        if first.accepted != verdict.accepted:
            problems.append(f"{place}: {describe(verdict)} contradicts {earlier}")
    if problems:
        raise InputError(path, f"nothing was imported; correct these rows:{listing(problems)}")
    return [verdict for _, verdict in found.values()]


def listing(lines: list[str]) -> str:
    more = [f"and {len(lines) - _LISTED:,} more"] if lines[_LISTED:] else []
    return "".join(f"\n  {line}" for line in lines[:_LISTED] + more)


def _filled_rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    has_header = False
    for sheet, rows in _sheets(path):
        names: tuple[str, ...] = ()
        for number, row in enumerate(rows, 1):
            cells = [cell if isinstance(cell, str) else cell_text(cell) for cell in row]
            if names and cells[names.index("verdict")].strip():
                yield f"sheet {sheet!r}, row {number}", {name: cells[names.index(name)] for name in COLUMNS}
            elif not names and "verdict" in map(column_name, cells):
                names, has_header = tuple(map(column_name, cells)), True
                require_columns(path, names, number)
    if not has_header:
        raise InputError(path, "no sheet has a column headed verdict; write one with `lexweave verdicts sheet`")


def _sheets(path: Path) -> Iterator[tuple[str, Iterator[list[Any]]]]:
    if not path.is_file():
        raise InputError(path, "there is no such file")
    check_workbook(path)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())) as workbook:
            for name in (sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
                if (sheet := workbook.get_sheet_by_name(name, load_merged_cells=True)).end is not None:
                    yield name, sheet_rows(sheet)
    except CalamineError as error:
        raise InputError(path, f"the workbook is damaged ({error}); open it and save it again as .xlsx") from None


def reversals(verdicts: list[Verdict], standing: list[Verdict]) -> list[Verdict]:
    """The standing verdicts that the others would overturn."""
    rulings = {subject_of(verdict): verdict.accepted for verdict in verdicts}
    return [verdict for verdict in standing if rulings.get(subject_of(verdict), verdict.accepted) != verdict.accepted]
