"""Keeps Arrow tables in checkpoints."""

import json
from pathlib import Path

import pyarrow as pa

from lexweave.dictionary.entries import ENTRIES_SCHEMA
from lexweave.dictionary.verdicts import Verdict
from lexweave.entries.result import Entries
from lexweave.text.columns import filled_columns, table_of
from lexweave.workflow.step import Codec

_TABLES = ("rows.arrow", "drafts.arrow")
_REMARKS = "remarks.json"


def save_table(table: pa.Table, path: Path) -> None:
    """Write the columns that have any value."""
    stored, options = pa.table(filled_columns(table)), pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with path.open("wb") as file, pa.ipc.new_stream(file, stored.schema, options=options) as writer:
        writer.write_table(stored)


def load_table(schema: pa.Schema, path: Path) -> pa.Table:
    """Return what `save_table` wrote, with the schema's other columns null."""
    with path.open("rb") as file:
        stored = pa.ipc.open_stream(file, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()
    return table_of(schema, filled_columns(stored), len(stored))


def _save_entries(entries: Entries, folder: Path) -> None:
    for table, name in zip(entries[:2], _TABLES, strict=True):
        save_table(table, folder / name)
    (folder / _REMARKS).write_text(json.dumps([entries.problems, entries.advice]), "utf-8")


def _load_entries(folder: Path) -> Entries:
    rows, drafts = (load_table(ENTRIES_SCHEMA, folder / name) for name in _TABLES)
    problems, advice = json.loads((folder / _REMARKS).read_bytes())
    return Entries(rows, drafts, [(Verdict(*verdict), why) for verdict, why in problems], advice)


ENTRIES = Codec(_save_entries, _load_entries)
