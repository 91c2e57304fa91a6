"""Writes a dictionary as a workbook, with its credits on a second sheet."""

from pathlib import Path

from openpyxl import Workbook

from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.formats.tables.tsv import table_columns
from lexweave.formats.xlsx.workbook import MAX_ROWS, add_sheet, save_workbook, text_safe_cell

CREDITS_SHEET = "Sources"
CREDITS_HEADER = ["source dictionary", "licence"]


def write(dictionary: Dictionary, path: Path) -> None:
    entries = dictionary.entries.select(table_columns(dictionary.entries))
    if len(entries) >= MAX_ROWS:
        raise InputError(path, f"a sheet holds {MAX_ROWS - 1:,} pairs, not {len(entries):,}; filter them or write TSV")
    workbook = Workbook(write_only=True)
    sheet = add_sheet(workbook, "Dictionary", entries.column_names, widths=(30, 30))
    for batch in entries.to_batches(max_chunksize=10_000):
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            sheet.append([text_safe_cell(sheet, value) for value in row])
    sheet = add_sheet(workbook, CREDITS_SHEET, CREDITS_HEADER, widths=(60, 60))
    for credit in dictionary.credits:
        sheet.append([text_safe_cell(sheet, credit.title), text_safe_cell(sheet, credit.licence or "not stated")])
    save_workbook(workbook, path)
