"""Tab-separated tables."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.grid import grid_of_text
from lexweave.formats.model import CORE_COLUMNS, DETAIL_COLUMNS, ENTRY_SCHEMA, Dictionary, Reading, SourceOptions
from lexweave.formats.streams import text_blocks
from lexweave.text.columns import string

LEADING_COLUMNS = ("source", "target", "source_pos", "target_pos", "confidence", "source_lang", "target_lang")


def read(path: Path, options: SourceOptions) -> Reading:
    collector = Collector(path, options, "tsv")
    names = list(CORE_COLUMNS)
    for line, text in text_blocks(path, options.encoding):
        grid = grid_of_text(text, "\t", line)
        if line == 1 and grid.row(0)[:2] == ["source", "target"]:
            names, grid = grid.row(0), grid.select(slice(1, None))
        for row in np.flatnonzero(grid.widths != len(names)):
            if any(grid.row(row)):
                collector.skip(grid.lines[row], MALFORMED, f"{grid.widths[row]} columns instead of {len(names)}")
        grid = grid.select(grid.widths == len(names))
        known = CORE_COLUMNS + DETAIL_COLUMNS
        collector.add_columns(grid.lines, {name: grid.column(i) for i, name in enumerate(names) if name in known})
    return collector.finish()


def table_columns(entries: pa.Table) -> list[str]:
    """What a written table holds: the leading columns, then each other one that has a value."""
    further = [name for name in entries.column_names if name not in ENTRY_SCHEMA.names]
    return [*LEADING_COLUMNS, *(n for n in (*DETAIL_COLUMNS, *further) if entries[n].null_count < len(entries))]


def write(dictionary: Dictionary, path: Path) -> None:
    """Words are written exactly as they are, so `=1+1` gets no guard: XLSX is the format for spreadsheets."""
    names = table_columns(dictionary.entries)
    write_rows(dictionary.entries.select(names), path, header=True)


def write_rows(table: pa.Table, path: Path, header: bool) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        if header:
            stream.write("\t".join(table.column_names) + "\n")
        for batch in table.to_batches(max_chunksize=100_000):
            cells = [pc.replace_substring_regex(column.cast(pa.string()), r"[\t\r\n]", " ") for column in batch.columns]
            rows = pc.binary_join_element_wise(*cells, string("\t"), null_handling="replace")
            stream.writelines(f"{row}\n" for row in rows.to_pylist())
