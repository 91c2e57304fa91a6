"""Renews the drafts of a workbook's sheets. Only their XML is touched, since openpyxl drops what it does not know."""

import posixpath
import zipfile
from pathlib import Path

from lxml import etree
from openpyxl.utils.cell import column_index_from_string, get_column_letter

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.collect import Collector
from lexweave.formats.copies.columns import Cells, TableCopy
from lexweave.formats.copies.revision import Reviser
from lexweave.formats.xlsx.reader import Found, chosen_sheets, tables_in
from lexweave.formats.xlsx.workbook import open_sheets
from lexweave.formats.xml.reading import Element
from lexweave.formats.xml.writing import writable

_PARSER = etree.XMLParser(resolve_entities=False)


def write_copy(source: Path, options: SourceOptions, reviser: Reviser, tag: str, path: Path) -> None:
    with open_sheets(source) as sheets, zipfile.ZipFile(source) as original:
        parts, revised = _sheet_parts(original), {}
        for table in tables_in(Collector(source, options, "xlsx"), chosen_sheets(source, sheets, options.sheet), {}):
            revised[parts[table.name]] = _revised(original.read(parts[table.name]), table, reviser, tag)
        with zipfile.ZipFile(path, "w") as copy:
            for member in original.infolist():
                copy.writestr(member, revised.get(member.filename) or original.read(member))


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return each sheet's file in the archive, by the sheet's name."""
    book, links = (
        etree.fromstring(archive.read(name), _PARSER) for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target")))[1:] for link in links}
    return {sheet.get("name"): targets[sheet.xpath("@*[local-name() = 'id']")[0]] for sheet in book.iter("{*}sheet")}


def _revised(data: bytes, table: Found, reviser: Reviser, tag: str) -> bytes | None:
    """Return the sheet's new XML, or None if it needs none."""
    sheet, rows, number = etree.fromstring(data, _PARSER), {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
    # A cell without content is only formatted, as whole rows often are.
    width = 1 + max(column for row in rows.values() for column, cell in _cells(row).items() if len(cell))
    copy = TableCopy(table.head, table.layout, table.name, width, tag, reviser)
    changes = {
        line: cells
        for grid in table.grids
        for index, line in enumerate(grid.lines.tolist())
        if line in rows and (cells := copy.changes(line, grid.row(index)))
    }
    if not changes:
        return None
    for line, cells in changes.items():
        _write(rows[line], line, cells)
    last = max(column for row in rows.values() for column in _cells(row))
    for dimension in sheet.iterfind("{*}dimension"):
        dimension.set("ref", f"A1:{get_column_letter(last + 1)}{max(rows)}")
    result: bytes = etree.tostring(sheet, encoding="UTF-8", xml_declaration=True, standalone=True)
    return result


def _cells(row: Element) -> dict[int, Element]:
    """Return a row's cells by column, from 0. One without an address follows the one before it."""
    cells, column = {}, -1
    for cell in row.iterchildren("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        column = column_index_from_string(letters) - 1 if letters else column + 1
        cells[column] = cell
    return cells


def _write(row: Element, line: int, texts: Cells) -> None:
    """Set the text of some cells, which keep their formats. Excel refuses a row whose cells are out of order."""
    prefix, cells = row.tag.removesuffix("row"), _cells(row)
    for column, text in texts.items():
        cells.setdefault(column, etree.Element(f"{prefix}c"))
        cell = cells[column]
        del cell[:]
        cell.attrib.pop("t", None)
        if text:
            cell.set("t", "inlineStr")
            etree.SubElement(etree.SubElement(cell, f"{prefix}is"), f"{prefix}t").text = writable(text)
    row.attrib.pop("spans", None)
    for position, (column, cell) in enumerate(sorted(cells.items())):
        cell.set("r", f"{get_column_letter(column + 1)}{line}")
        row.insert(position, cell)
