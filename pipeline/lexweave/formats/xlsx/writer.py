"""Writes a dictionary as a workbook, with its credits on a second sheet."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.cell import get_column_letter

from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.formats.tables.tsv import table_columns
from lexweave.formats.xlsx import CREDITS_HEADER, CREDITS_SHEET
from lexweave.formats.xlsx.workbook import MAX_ROWS, add_sheet, escaped, save_workbook, text_safe_cell
from lexweave.formats.xml.writing import escape
from lexweave.text.columns import from_numpy, single, string, strings

_NEEDS_ESCAPE = r"[&<>\x00-\x1f\x{fffe}\x{ffff}]|_x[0-9A-Fa-f]{4}_"
_MAY_BE_CONVERTED = r"(?i)^(\PL|(true|false)$)"  # by a spreadsheet, once the user edits the cell


def write(dictionary: Dictionary, path: Path) -> None:
    entries = dictionary.entries.select(table_columns(dictionary.entries))
    if len(entries) >= MAX_ROWS:
        raise InputError(path, f"a sheet holds {MAX_ROWS - 1:,} pairs, not {len(entries):,}; filter them or write TSV")
    workbook = Workbook(write_only=True)
    as_text = WriteOnlyCell(add_sheet(workbook, "Dictionary", entries.column_names, widths=(30, 30)))
    as_text.number_format = "@"
    sheet = add_sheet(workbook, CREDITS_SHEET, CREDITS_HEADER, widths=(60, 60))
    for credit in dictionary.credits:
        sheet.append([text_safe_cell(sheet, credit.title), text_safe_cell(sheet, credit.licence or "not stated")])
    save_workbook(workbook, path, _rows(entries, as_text.style_id))


def _rows(entries: pa.Table, text_style: int) -> Iterator[bytes]:
    """Yield the XML of the rows below the header. It is built by columns, many times faster than openpyxl's cells."""
    first = 2
    for batch in entries.to_batches(max_chunksize=20_000):
        numbers = from_numpy(np.arange(first, first + len(batch))).cast(pa.string())
        cells = (
            _joined(f'<c r="{get_column_letter(index)}', numbers, _cell_ends(single(column), text_style))
            for index, column in enumerate(batch.columns, 1)
        )
        rows = _joined('<row r="', numbers, '">', *cells, "</row>", nulls="replace")
        yield "".join(rows.to_pylist()).encode()
        first += len(batch)


def _cell_ends(column: pa.Array, text_style: int) -> pa.Array:
    """Return each cell's XML from the end of its address, or null for an empty cell."""
    if pa.types.is_boolean(column.type):
        return _joined('" t="b"><v>', column.cast(pa.int8()).cast(pa.string()), "</v></c>")
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        finite = pc.if_else(pc.is_finite(column), column, pa.nulls(len(column), column.type))
        return _joined('"><v>', finite.cast(pa.string()), "</v></c>")
    encoded = pc.dictionary_encode(column.cast(pa.string()))
    texts = encoded.dictionary
    style = pc.if_else(pc.match_substring_regex(texts, _MAY_BE_CONVERTED), string(f'" s="{text_style}'), string(""))
    odd = pc.match_substring_regex(texts, _NEEDS_ESCAPE)
    texts = pc.replace_with_mask(texts, odd, strings([escape(escaped(text)) for text in texts.filter(odd).to_pylist()]))
    texts = pc.if_else(pc.binary_length(texts).cast(pa.bool_()), texts, pa.nulls(len(texts), pa.string()))
    return _joined(style, '" t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>").take(encoded.indices)


def _joined(*parts: pa.Array | str, nulls: str = "emit_null") -> pa.Array:
    columns = (string(part) if isinstance(part, str) else part for part in parts)
    return pc.binary_join_element_wise(*columns, string(""), null_handling=nulls)
