"""Tables in text files: TSV, CSV and MUSE lists."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import ENTRY_SCHEMA, Dictionary, Reading, SourceOptions
from lexweave.formats.collect import Collector
from lexweave.formats.streams import START, plain_name, text_blocks
from lexweave.formats.tables import wordnet
from lexweave.formats.tables.delimited import OWN_HEADER, Blocks, Dialect, find_dialect, grids
from lexweave.formats.tables.grid import Grid
from lexweave.formats.tables.header import Head
from lexweave.formats.tables.headings import TABLE_DETAILS
from lexweave.formats.tables.layout import Layout, find_layout
from lexweave.formats.tables.preamble import read_preamble
from lexweave.formats.tables.table import Table, read_head
from lexweave.formats.tiad import translation_sets
from lexweave.text.columns import joined_runs, rows_holding, string

LEADING_COLUMNS = (*OWN_HEADER.split("\t"), "source_lang", "target_lang")


def read(path: Path, options: SourceOptions) -> Reading:
    collector = Collector(path, options, options.format or "tsv")
    rest = text_blocks(path, options.encoding, collector.code_pages.add)
    first = next(rest, (1, ""))
    if translation_sets.is_translation_set(first[1]):
        return translation_sets.read(collector, first[1], chain([first], rest))
    if wordnet.is_wordnet(first[1]):
        return wordnet.read(collector, first[1], chain([first], rest))
    _, head, layout, rows = open_table(collector, first, rest)
    table = Table(collector, head, layout)
    table.read(rows)
    return collector.finish(advice=table.wanted.advice())


def open_table(
    collector: Collector, first: tuple[int, str], rest: Blocks
) -> tuple[Dialect, Head, Layout, Iterator[Grid]]:
    """Work out from a text's first block how to read it, and return that with all its rows."""
    path = collector.path
    # A last line without an end comes as a block of its own, and a short file cannot spare it.
    more = "".join(text for _, text in islice(rest, int(len(first[1]) < START)))
    start, options, program = read_preamble(first[1] + more, collector.options)
    collector.options = options
    blocks: Blocks = chain([(first[0], start)], rest)
    dialect = _dialect(path, options, start)
    if program == "anki":
        dialect = dialect._replace(quoted=True)
    collector.format = options.format or {"\t": "tsv", " ": "muse"}.get(dialect.delimiter, "csv")
    head, rows = read_head(collector, grids(path, blocks, dialect))
    layout = find_layout(head)
    has_notes = sum(len(row) == 3 for row in head.rows) > max(1, len(head.rows) // 10)  # too many for stray commas
    if program == "pyglossary":  # a third cell lists other forms of the headword
        layout = replace(layout, width=max(3, layout.width), details={})
    elif layout.width == 2 and (dialect.delimiter == "\t" or (has_notes and dialect.delimiter != " ")):
        layout = replace(layout, width=3, details={"target_label": 2})
    return dialect, head, layout, rows


def _dialect(path: Path, options: SourceOptions, start: str) -> Dialect:
    if options.format == "tiad" and re.match(r"([^\t\n]*\t){3}[\d.e-]+\n", start):  # as `write_rows` leaves it
        return Dialect("\t", quoted=False)
    expect_tabs = options.format == "tsv" or plain_name(path).suffix.lower() != ".csv"
    return find_dialect(path, start, options.delimiter or (" " if options.format == "muse" else None), expect_tabs)


def table_columns(entries: pa.Table) -> list[str]:
    """Return the leading columns and the details that have a value. An inference's own follow, then its senses."""
    further = [name for name in entries.column_names if name not in ENTRY_SCHEMA.names]
    filled = [name for name in TABLE_DETAILS if entries[name].null_count < len(entries)]
    if not further:
        return [*LEADING_COLUMNS, *filled]
    last = ["sense", "definition", *(name for name in further if name == "cue")]
    last += [name for name in filled if name.endswith(("homonym", "example", "pronunciation"))]
    unwritten = (*last, "direction", "source_inflections")
    return [
        *LEADING_COLUMNS,
        *(n for n in filled if n not in unwritten),
        "direction",
        *(n for n in further if n != "cue"),
        *last,
    ]


def write(dictionary: Dictionary, path: Path) -> None:
    """Write the words exactly as they are, so `=1+1` gets no guard: XLSX is the format for spreadsheets."""
    names = table_columns(dictionary.entries)
    write_rows(dictionary.entries.select(names), path, header=True)


def write_rows(table: pa.Table, path: Path, header: bool) -> None:
    with path.open("wb") as stream:
        if header:
            stream.write(("\t".join(table.column_names) + "\n").encode())
        for batch in table.to_batches(max_chunksize=100_000):
            cells = [_on_one_line(column.cast(pa.string())) for column in batch.columns]
            rows = pc.binary_join_element_wise(*cells, string("\t"), null_handling="replace")
            for text in joined_runs(rows, np.arange(len(rows)) == 0, "\n"):
                stream.writelines([text.as_buffer(), b"\n"])


def _on_one_line(cells: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(cells, r"[\t\r\n]", " ") if rows_holding(cells, "\t\r\n").any() else cells
