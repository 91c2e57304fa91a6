"""Excel workbooks."""

import io
import re
import shutil
import zipfile
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lexweave.dictionary.model import Dictionary, Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.tables.grid import NOT_TEXT, Grid, grid_of_rows
from lexweave.formats.tables.header import Head
from lexweave.formats.tables.layout import Layout, find_layout
from lexweave.formats.tables.table import Table, read_head
from lexweave.formats.tables.tsv import table_columns
from lexweave.formats.xlsx.limits import check_workbook

CREDITS_SHEET = "Sources"
CREDITS_HEADER = ["source dictionary", "licence"]
MAX_ROWS = 1_048_576
_CELLS_PER_GRID = 500_000
_EPOCH = (1980, 1, 1, 0, 0, 0)  # the earliest time that a zip file can hold


class _Sheet(NamedTuple):
    name: str
    head: Head
    layout: Layout
    grids: Iterator[Grid]


def read(path: Path, options: SourceOptions) -> Reading:
    """The chosen sheet; or else each visible sheet with a header; or else the first that can be read."""
    check_workbook(path)
    collector = Collector(path, options, "xlsx")
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())) as workbook:
            names = _sheet_names(path, workbook, options.sheet)
            problems: dict[str, InputError] = {}
            read_names = []
            for sheet in _sheets_to_read(collector, workbook, names, problems):
                collector.place = f"sheet {sheet.name!r}: " if len(names) > 1 else ""
                Table(collector, sheet.head, sheet.layout).read(sheet.grids)
                read_names.append(sheet.name)
    except CalamineError as error:
        raise InputError(path, f"the workbook is damaged ({error}); open it and save it again") from None
    collector.place = ""
    if not read_names:
        raise next(iter(problems.values()), InputError(path, "the workbook is empty; replace it or leave it out"))
    if unread := [name for name in problems if name not in read_names]:
        collector.note(f"sheets not read: {', '.join(map(repr, unread))}; choose one with --sheet to learn why")
    return collector.finish()


def _sheet_names(path: Path, workbook: CalamineWorkbook, chosen: str | None) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if chosen is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    by_number = {str(number): sheet.name for number, sheet in enumerate(sheets, 1)}
    names = by_number | {sheet.name.strip().casefold(): sheet.name for sheet in sheets}
    if chosen.strip().casefold() not in names:
        raise InputError(path, f"it has no sheet {chosen!r}; choose from {', '.join(map(repr, by_number.values()))}")
    return [names[chosen.strip().casefold()]]


def _sheets_to_read(
    collector: Collector, workbook: CalamineWorkbook, names: list[str], problems: dict[str, InputError]
) -> Iterator[_Sheet]:
    headless, headed = None, False
    for name in names:
        cells = workbook.get_sheet_by_name(name, load_merged_cells=True)
        if cells.end is None or (name == CREDITS_SHEET and cells.to_python(nrows=1) == [CREDITS_HEADER]):
            continue
        try:
            head, grids = read_head(collector, _grids(cells))
            sheet = _Sheet(name, head, find_layout(head), grids)
        except InputError as error:
            problems[name] = InputError(error.path, f"sheet {name!r}: {error.problem}", error.line)
            continue
        if sheet.layout.header is None:
            problems[name] = InputError(collector.path, f"sheet {name!r} has no header")
            headless = headless or sheet
        else:
            headed = True
            yield sheet
    if headless and not headed:
        yield headless


def sheet_rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """A cell that is merged down a column, as a headword is beside its translations, belongs to each of its rows."""
    merges: dict[int, dict[int, int]] = {}  # first row -> column -> last row
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        column = left - (sheet.start or (0, 0))[1]
        if left == right and 0 <= column < sheet.width:
            merges.setdefault(top, {})[column] = bottom
    repeated: dict[int, tuple[Any, int]] = {}
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        if repeated or number in merges:
            repeated = {column: (cell, last) for column, (cell, last) in repeated.items() if last >= number}
            repeated |= {column: (row[column], last) for column, last in merges.get(number, {}).items()}
            for column, (cell, _) in repeated.items():
                row[column] = cell
        yield row


def _grids(sheet: CalamineSheet) -> Iterator[Grid]:
    rows, line = sheet_rows(sheet), 1
    margin = [""] * (sheet.start or (0, 0))[1]  # calamine starts at the first row, but not at the first column
    while batch := list(islice(rows, 1 + _CELLS_PER_GRID // (len(margin) + sheet.width))):
        if set(map(type, chain.from_iterable(batch))) != {str}:
            batch = [[cell if isinstance(cell, str) else cell_text(cell) for cell in row] for row in batch]
        yield grid_of_rows(range(line, line + len(batch)), [margin + row for row in batch] if margin else batch)
        line += len(batch)


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):  # the word that was typed depends on the language of the user's Excel
        return f"{NOT_TEXT}the truth value {str(cell).upper()}"
    if isinstance(cell, int | float):
        return repr(cell).removesuffix(".0")
    return f"{NOT_TEXT}the error {cell.value}" if isinstance(cell, CellError) else f"{NOT_TEXT}the date or time {cell}"


def write(dictionary: Dictionary, path: Path) -> None:
    from openpyxl import Workbook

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


def add_sheet(workbook: Any, name: str, header: list[str], widths: tuple[int, int]) -> Any:
    sheet = workbook.create_sheet(name)
    sheet.freeze_panes = "A2"
    sheet.sheet_format.defaultColWidth = 14
    for letter, width in zip("AB", widths, strict=True):
        sheet.column_dimensions[letter].width = width
    sheet.append(header)
    return sheet


def text_safe_cell(sheet: Any, value: object) -> object:
    """Text stays text, even after the user edits the cell."""
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    # The format's own escape: for characters that XML cannot hold, and for text that looks like that escape.
    text = re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)", lambda m: f"_x{ord(m[0]):04X}_", value)
    if text[0].isalpha() and text.lower() not in ("true", "false"):
        return text
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", "@"
    return cell


def save_workbook(workbook: Any, path: Path) -> None:
    """Without the time of writing, so that the same entries give the same bytes."""
    from openpyxl.writer.excel import ExcelWriter

    workbook.properties.creator = "lexweave"
    workbook.properties.created = workbook.properties.modified = datetime(*_EPOCH)
    dated = io.BytesIO()
    ExcelWriter(workbook, zipfile.ZipFile(dated, "w", zipfile.ZIP_DEFLATED, compresslevel=1)).save()
    with zipfile.ZipFile(dated) as draft, zipfile.ZipFile(path, "w") as archive:
        for name in draft.namelist():
            part = zipfile.ZipInfo(name, _EPOCH)
            part.compress_type = zipfile.ZIP_DEFLATED
            with draft.open(name) as source, archive.open(part, "w") as target:
                shutil.copyfileobj(source, target)
