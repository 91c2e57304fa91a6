"""Renews the drafts of a table in a text file. Every other cell keeps its bytes, and every row its place."""

import re
from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.copies.columns import TableCopy
from lexweave.formats.copies.revision import Reviser, lines_in
from lexweave.formats.streams import read_text, text_blocks
from lexweave.formats.tables.delimited import Dialect
from lexweave.formats.tables.tsv import open_table
from lexweave.text.spreadsheets import protected


def write_copy(source: Path, options: SourceOptions, reviser: Reviser, tag: str, path: Path) -> None:
    blocks = text_blocks(source, options.encoding, lambda _: None)
    dialect, head, layout, grids = open_table(Collector(source, options, "tsv"), next(blocks), blocks)
    if dialect.delimiter == " " or len(dialect.delimiter) > 1:
        raise InputError(source, "its columns are split by spaces, so it cannot take another; save it with tabs")
    rows = {int(grid.lines[index]): grid.row(index) for grid in grids for index in range(len(grid))}
    copy = TableCopy(head, layout, "", max(map(len, rows.values())), tag, reviser)
    text = read_text(source, options.encoding)
    lines = lines_in(text.content)
    for (line, row), following in zip(rows.items(), [*list(rows)[1:], len(lines) + 1], strict=True):
        if line >= head.lines[layout.header or 0] and len(row) > 1:
            whole = "".join(lines[line - 1 : following - 1])
            body = whole.rstrip("\r\n")
            cells = _written_cells(body, dialect)
            cells += [""] * (copy.width - len(cells))
            for index, cell in copy.changes(line, row).items():
                cells[index] = _written(protected(cell), dialect)
            lines[line - 1 : following - 1] = [""] * (following - line)
            lines[line - 1] = dialect.delimiter.join(cells) + whole[len(body) :]
    path.write_bytes(text.encoded("".join(lines)))


def _written_cells(row: str, dialect: Dialect) -> list[str]:
    """Return a row's cells as the file has them, with their quotes and padding."""
    if not dialect.quoted:
        return row.split(dialect.delimiter)
    delimiter = re.escape(dialect.delimiter)
    return re.findall(f'((?:\ufeff? *"(?:[^"]|"")*+")?[^{delimiter}]*){delimiter}', row + dialect.delimiter)


def _written(cell: str, dialect: Dialect) -> str:
    """Return a cell in quotes if it holds anything that could be taken for the delimiter."""
    needs_quotes = dialect.quoted and re.search(f'[",;|\n{re.escape(dialect.delimiter)}]', cell)
    return '"{}"'.format(cell.replace('"', '""')) if needs_quotes else cell
