"""Adds two columns to a workbook's sheets. Only their XML is touched, since openpyxl drops what it does not know."""

import posixpath
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lxml import etree
from openpyxl.utils.cell import column_index_from_string, get_column_letter

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.copies.drafts import Draft
from lexweave.formats.copies.table import new_cells
from lexweave.formats.tables.grid import grid_of_rows
from lexweave.formats.xlsx.workbook import open_sheets
from lexweave.formats.xml.writing import writable
from lexweave.text.spelling import normalise

_PARSER = etree.XMLParser(resolve_entities=False)


def write_copy(source: Path, options: SourceOptions, drafts: Sequence[Draft], tag: str, path: Path) -> int:
    with open_sheets(source) as sheets:
        chosen = (options.sheet or "").strip().casefold()
        tables = {
            sheet.name: list(sheet.rows)
            for number, sheet in enumerate(sheets, 1)
            if (chosen in (str(number), sheet.name.strip().casefold()) if chosen else sheet.visible)
        }
    added, count = {}, 0
    for name, rows in tables.items():
        # A line number does not say which sheet it is in, but the headword does.
        texts = dict(enumerate((normalise(" ".join(row)) for row in rows), 1))
        own = [draft for draft in drafts if len(tables) == 1 or draft.headword in texts.get(draft.line, "")]
        with suppress(InputError):  # a sheet that holds no table
            if own:
                added[name] = new_cells(source, options, [grid_of_rows(list(texts), rows)], own, tag)[1]
                count += len({draft.line for draft in own})
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(path, "w") as copy:
        parts = {part: added[name] for name, part in _sheet_parts(original).items() if name in added}
        for member in original.infolist():
            data = original.read(member)
            copy.writestr(member, _with_cells(data, parts[member.filename]) if member.filename in parts else data)
    return count


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's name, and its file in the archive."""
    book, links = (
        etree.fromstring(archive.read(name), _PARSER) for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target")))[1:] for link in links}
    return {sheet.get("name"): targets[sheet.xpath("@*[local-name() = 'id']")[0]] for sheet in book.iter("{*}sheet")}


def _with_cells(data: bytes, added: Mapping[int, tuple[str, str]]) -> bytes:
    sheet = etree.fromstring(data, _PARSER)
    prefix = sheet.tag.removesuffix("worksheet")
    rows, number, width = {}, 0, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
        letters = row[-1].get("r", "").rstrip("0123456789") if len(row) else ""
        width = max(width, column_index_from_string(letters) if letters else len(row))
    for number in added.keys() & rows.keys():
        rows[number].attrib.pop("spans", None)
        for column, text in enumerate(added[number], width + 1):
            cell = etree.SubElement(rows[number], f"{prefix}c", r=f"{get_column_letter(column)}{number}", t="inlineStr")
            etree.SubElement(etree.SubElement(cell, f"{prefix}is"), f"{prefix}t").text = writable(text)
    for dimension in sheet.iterfind("{*}dimension"):
        dimension.set("ref", f"A1:{get_column_letter(width + 2)}{max(rows)}")
    result: bytes = etree.tostring(sheet, encoding="UTF-8", xml_declaration=True, standalone=True)
    return result
