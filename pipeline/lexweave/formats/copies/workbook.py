"""Renews the drafts of a workbook's sheets. Only their XML is touched, since openpyxl drops what it does not know."""

import posixpath
import re
import zipfile
from pathlib import Path

from lxml import etree
from openpyxl.utils.cell import column_index_from_string, get_column_letter

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.collect import Collector
from lexweave.formats.copies.columns import Cells, TableCopy
from lexweave.formats.copies.revision import Reviser
from lexweave.formats.xlsx.reader import Found, chosen_sheets, tables_in
from lexweave.formats.xlsx.workbook import escaped, open_sheets
from lexweave.formats.xml.reading import Element

_PARSER = etree.XMLParser(resolve_entities=False)


def write_copy(source: Path, options: SourceOptions, reviser: Reviser, tag: str, path: Path) -> None:
    with open_sheets(source) as sheets, zipfile.ZipFile(source) as original:
        parts, revised = _sheet_parts(original), dict[str, Element]()
        for table in tables_in(Collector(source, options, "xlsx"), chosen_sheets(source, sheets, options.sheet), {}):
            revised |= _revised(original, parts[table.name], table, reviser, tag)
        with zipfile.ZipFile(path, "w") as copy:
            for member in original.infolist():
                if (tree := revised.get(member.filename)) is None:
                    copy.writestr(member, original.read(member))
                else:
                    copy.writestr(member, etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True))


def _parsed(archive: zipfile.ZipFile, part: str) -> Element:
    return etree.fromstring(archive.read(part), _PARSER)


def _linked_parts(archive: zipfile.ZipFile, part: str, name: str) -> dict[Element, str]:
    """Return the file in the archive that each of a part's elements of this name points to."""
    elements, (folder, file) = _parsed(archive, part).iter(f"{{*}}{name}"), posixpath.split(part)
    links = {link.get("Id"): link.get("Target") for link in _parsed(archive, f"{folder}/_rels/{file}.rels")}
    targets = {element: links[element.xpath("@*[local-name() = 'id']")[0]] for element in elements}
    return {element: posixpath.normpath(posixpath.join("/", folder, target))[1:] for element, target in targets.items()}


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    return {sheet.get("name"): part for sheet, part in _linked_parts(archive, "xl/workbook.xml", "sheet").items()}


def _revised(archive: zipfile.ZipFile, part: str, table: Found, reviser: Reviser, tag: str) -> dict[str, Element]:
    """Return the new XML of a sheet and of its Excel tables, by their files, if anything changes."""
    sheet, rows, number = _parsed(archive, part), {}, 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
    # A cell without content is only formatted, as whole rows often are.
    width = 1 + max(column for row in rows.values() for column, cell in _cells(row).items() if len(cell))
    copy, revised = TableCopy(table.head, table.layout, table.name, width, tag, reviser), {}
    for grid in table.grids:
        for index, line in enumerate(grid.lines.tolist()):
            if line in rows and (cells := copy.changes(line, grid.row(index))):
                _write(rows[line], line, cells)
                revised[part] = sheet
    last = max(column for row in rows.values() for column in _cells(row))
    for dimension in sheet.iterfind("{*}dimension"):
        dimension.set("ref", f"A1:{get_column_letter(last + 1)}{max(rows)}")
    if copy.headings and table.layout.header is not None:
        header = table.head.lines[table.layout.header]
        has_tables = sheet.find("{*}tableParts/{*}tablePart") is not None
        files = _linked_parts(archive, part, "tablePart").values() if has_tables else ()
        for file, tree in {part: sheet, **{file: _parsed(archive, file) for file in files}}.items():
            if _widen(tree, header, copy.headings):
                revised[file] = tree
    return revised


def _widen(tree: Element, header: int, headings: Cells) -> bool:
    """Take the new columns into a filter or an Excel table beside them. Sorting would leave them behind otherwise."""
    old, new = (get_column_letter(column) for column in (min(headings), max(headings) + 1))
    beside = re.compile(rf"([A-Z]+{header}:){old}(\d+)")
    ranges = [
        element for element in (tree, *tree.iterfind("{*}autoFilter")) if beside.fullmatch(element.get("ref", ""))
    ]
    for element in ranges:
        element.set("ref", beside.sub(rf"\g<1>{new}\g<2>", element.get("ref")))
    for columns in tree.iterfind("{*}tableColumns") if ranges else ():
        for number, heading in enumerate(headings.values(), 1 + max(int(column.get("id")) for column in columns)):
            etree.SubElement(columns, columns[0].tag, id=str(number), name=heading)
        columns.set("count", str(len(columns)))
    return bool(ranges)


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
            etree.SubElement(etree.SubElement(cell, f"{prefix}is"), f"{prefix}t").text = escaped(text)
    row.attrib.pop("spans", None)
    for position, (column, cell) in enumerate(sorted(cells.items())):
        cell.set("r", f"{get_column_letter(column + 1)}{line}")
        row.insert(position, cell)
