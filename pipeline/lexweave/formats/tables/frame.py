"""Pandas data frames, read by the same rules as any other table."""

import re
from collections.abc import Iterator
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.varieties import with_scripts_in_languages
from lexweave.errors import InputError
from lexweave.formats.collect import BATCH, Collector
from lexweave.formats.tables.grid import NOT_TEXT, Grid, grid_of_rows
from lexweave.formats.tables.layout import find_layout
from lexweave.formats.tables.table import Table, read_head
from lexweave.formats.tables.tsv import table_columns

if TYPE_CHECKING:
    from pandas import DataFrame

_LOST_WORDS = "if pandas read it from a file, pass keep_default_na=False, or words such as 'null' and 'NA' become NaN"


def to_frame(entries: pa.Table) -> "DataFrame":
    """Return the columns that a TSV of these entries would have."""
    return with_scripts_in_languages(entries).select(table_columns(entries)).to_pandas()


def read_frame(frame: "DataFrame", name: str, options: SourceOptions) -> Reading:
    """Return a frame's entries. `name` does the work of a file's name, and lines are its rows, counted from 1."""
    frame = _with_index(frame)
    if frame.empty:
        raise InputError(name, "it is empty; replace it or leave it out")
    collector = Collector(Path(name), options, "a data frame")
    try:
        table, grids = _table(collector, frame)
        _require_text(frame, [column.index for column in table.layout.words], name)
        table.read(grids)
    except UnicodeEncodeError as error:
        raise InputError(name, f"a cell is not valid Unicode ({error.reason}); read its file again") from None
    needed = [at for column in table.layout.words for at in (column.index, column.language) if isinstance(at, int)]
    if missing := int(frame.iloc[:, needed].isna().to_numpy().sum()):
        collector.note(f"cells without a value were passed over ({missing:,}); {_LOST_WORDS}")
    return collector.finish(advice=table.wanted.advice())


def frame_grids(frame: "DataFrame") -> Iterator[Grid]:
    """Yield a frame's cells as text, after its column names if it has any."""
    frame = _with_index(frame)
    header = [_heading(label) for label in frame.columns]
    return _grids(frame, header if any(header) else None)


def _with_index(frame: "DataFrame") -> "DataFrame":
    is_named = any(level is not None for level in frame.index.names)
    return frame.reset_index(allow_duplicates=True) if is_named else frame


def _table(collector: Collector, frame: "DataFrame") -> tuple[Table, Iterator[Grid]]:
    """Return the frame as a table. Its column names are a header or nothing: never an entry, as a first row may be."""
    header = [_heading(label) for label in frame.columns]
    if any(header):
        head, grids = read_head(collector, _grids(frame, header))
        layout = find_layout(head)
        if layout.header is not None:
            return Table(collector, head, layout), grids
        collector.note(
            f"its column names ({', '.join(header[:6])}) were not understood, so the columns were taken in order; "
            "if those names are its first entry, read its file with header=None"
        )
    head, grids = read_head(collector, _grids(frame, None))
    return Table(collector, head, find_layout(head)), grids


def _heading(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(filter(None, map(_heading, label)))
    return label if isinstance(label, str) and not re.match(r"Unnamed: \d", label) else ""


def _grids(frame: "DataFrame", header: list[str] | None) -> Iterator[Grid]:
    for start in range(0, len(frame), BATCH):
        cells = frame.iloc[start : start + BATCH].astype(object)
        rows = [list(map(_text, row)) for row in cells.where(cells.notna(), "").to_numpy().tolist()]
        rows = [header, *rows] if header and not start else rows
        stop = start + len(cells) + 1
        yield grid_of_rows(range(stop - len(rows), stop), rows)


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    return str(cell).removesuffix(".0") if isinstance(cell, Real) and not isinstance(cell, bool) else NOT_TEXT


def _require_text(frame: "DataFrame", columns: list[int], name: str) -> None:
    for index in columns:
        for cell in frame.iloc[:, index].dropna().tolist():
            if not isinstance(cell, str) and _text(cell) == NOT_TEXT:
                advice = "with DataFrame.explode" if isinstance(cell, list | tuple | set) else "as text"
                raise InputError(
                    name,
                    f"the column {frame.columns[index]!r} holds a {type(cell).__name__} in place of a word; "
                    f"put one word in each cell, {advice}",
                )
