"""Adds two columns to a table in a text file: the new glosses, and their status."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.copies.drafts import DRAFT, Draft, read_text, write_text
from lexweave.formats.streams import plain_name, text_blocks
from lexweave.formats.tables.delimited import find_dialect, grids
from lexweave.formats.tables.grid import Grid
from lexweave.formats.tables.layout import find_layout
from lexweave.formats.tables.preamble import read_preamble
from lexweave.formats.tables.table import read_head
from lexweave.text.spreadsheets import protected


def write_copy(source: Path, options: SourceOptions, drafts: Sequence[Draft], tag: str, path: Path) -> int:
    text = read_text(source, options.encoding)
    blocks = list(text_blocks(source, options.encoding, lambda _: None))
    start, options, _ = read_preamble(blocks[0][1], options)
    blocks[0] = 1, start
    tabbed = options.format == "tsv" or plain_name(source).suffix.lower() != ".csv"
    dialect, lines = find_dialect(source, start, options.delimiter, tabbed), text.lines
    if dialect.delimiter == " ":
        raise InputError(source, "its columns are split by spaces, so it cannot take another; save it with tabs")
    rows = list(grids(source, blocks, dialect))
    widths = {int(line): int(width) for grid in rows for line, width in zip(grid.lines, grid.widths, strict=True)}
    first, added = new_cells(source, options, rows, drafts, tag)
    widest = max(widths.values())
    for (line, width), following in zip(widths.items(), [*list(widths)[1:], len(lines) + 1], strict=True):
        if line >= first and lines[line - 1].strip() and width > 1:
            last = max(index for index in range(line - 1, following - 1) if lines[index].strip())
            cells = [""] * (1 + widest - width) + list(map(protected, added.get(line, ("", ""))))
            body = lines[last].rstrip("\r\n")
            lines[last] = body + _joined(cells, *dialect) + lines[last][len(body) :]
    write_text(text._replace(content="".join(lines)), path)
    return len({draft.line for draft in drafts})


def new_cells(
    source: Path, options: SourceOptions, rows: Iterable[Grid], drafts: Sequence[Draft], tag: str
) -> tuple[int, Mapping[int, tuple[str, str]]]:
    """The table's first line, and the two cells of each line that has any. The readers pass over these headings."""
    head, _ = read_head(Collector(source, options, options.format or "tsv"), rows)
    header = find_layout(head).header
    added = {draft.line: (draft.text, draft.status) for draft in reversed(drafts)}
    if header is not None:
        added[head.lines[header]] = (f"{tag} ({DRAFT})", f"status ({DRAFT})")
    return head.lines[header or 0], added


def _joined(cells: list[str], delimiter: str, quoted: bool) -> str:
    if not quoted:
        return delimiter.join(cells)
    row = io.StringIO()
    csv.writer(row, delimiter=delimiter, lineterminator="").writerow(cells)
    return row.getvalue()
