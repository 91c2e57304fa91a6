"""Opens and saves workbooks, in which text stays text."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lexweave.errors import InputError
from lexweave.formats.tables.grid import NOT_TEXT
from lexweave.formats.xlsx.limits import Merge, check_workbook

MAX_ROWS = 1_048_576
_EPOCH = (1980, 1, 1, 0, 0, 0)  # the earliest time that a zip file can hold
_FIRST_SHEET = "xl/worksheets/sheet1.xml"


class Sheet(NamedTuple):
    name: str
    visible: bool
    rows: Iterator[list[str]]  # from A1, all of one width; loaded when the first is asked for


@contextmanager
def open_sheets(path: Path) -> Iterator[list[Sheet]]:
    """Open a workbook's sheets. One that is damaged or over the limits raises InputError, now or as it is read."""
    merges = check_workbook(path)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())) as workbook:
            yield [
                Sheet(sheet.name, sheet.visible == SheetVisibleEnum.Visible, _text_rows(workbook, sheet.name, merges))
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except CalamineError as error:
        raise InputError(path, f"the workbook is damaged ({error}); open it and save it again as .xlsx") from None


def _text_rows(workbook: CalamineWorkbook, name: str, merges: dict[str, list[Merge]] | None) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=merges is None)
    if sheet.start is not None:
        margin = [""] * sheet.start[1]  # calamine starts at the first row, but not at the first column
        for row in _sheet_rows(sheet, (sheet.merged_cell_ranges or []) if merges is None else merges.get(name, [])):
            yield margin + [cell if isinstance(cell, str) else _cell_text(cell) for cell in row]


def _sheet_rows(sheet: CalamineSheet, ranges: list[Merge]) -> Iterator[list[Any]]:
    """Yield the rows. A cell that is merged down a column, as a headword may be, belongs to each of its rows."""
    merges: dict[int, dict[int, int]] = {}  # first row -> column -> last row
    for (top, left), (bottom, right) in ranges:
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


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):  # the word that was typed depends on the language of the user's Excel
        return f"{NOT_TEXT}the truth value {str(cell).upper()}"
    if isinstance(cell, int | float):
        return repr(cell).removesuffix(".0")
    return f"{NOT_TEXT}the error {cell.value}" if isinstance(cell, CellError) else f"{NOT_TEXT}the date or time {cell}"


def add_sheet(workbook: Any, name: str, header: list[str], widths: tuple[int, int]) -> Any:
    sheet = workbook.create_sheet(name)
    sheet.freeze_panes = "A2"
    sheet.sheet_format.defaultColWidth = 14
    for letter, width in zip("AB", widths, strict=True):
        sheet.column_dimensions[letter].width = width
    sheet.append(header)
    return sheet


def escaped(text: str) -> str:
    """Return a text with the format's own escape for what XML cannot hold, and for what looks like that escape."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)", lambda m: f"_x{ord(m[0]):04X}_", text)


def text_safe_cell(sheet: Any, value: object) -> object:
    """Return a cell or a value to append, in which text stays text even after the user edits it."""
    from openpyxl.cell import WriteOnlyCell  # slow to import, and not needed for reading

    if not isinstance(value, str) or not value:
        return None if value == "" else value
    text = escaped(value)
    if text[0].isalpha() and text.lower() not in ("true", "false"):
        return text
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", "@"
    return cell


def save_workbook(workbook: Any, path: Path, rows: Iterable[bytes] = ()) -> None:
    """Save without the time, so that the same entries give the same bytes. `rows` are more XML for the first sheet."""
    from openpyxl.writer.excel import ExcelWriter

    workbook.properties.creator = "lexweave"
    workbook.properties.created = workbook.properties.modified = datetime(*_EPOCH)
    dated = io.BytesIO()
    ExcelWriter(workbook, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as draft, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as archive:
        for name in draft.namelist():
            start, *end = draft.read(name).partition(b"</sheetData>")
            with archive.open(name, "w") as part:  # which dates it at the epoch
                part.writelines(chain([start], rows if name == _FIRST_SHEET else (), end))
