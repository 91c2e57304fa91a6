"""TIAD's submission format: source, target, part of speech and confidence. Its languages are in the file's name."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import Dictionary, Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.tables import tsv
from lexweave.text.columns import from_numpy, string

_COLUMNS = ("source", "target", "pos", "confidence")


def read(path: Path, options: SourceOptions) -> Reading:
    """Read a submission, or a translation set in any of its dialects."""
    settings = replace(options, format="tiad", columns=options.columns or _COLUMNS, split_on=options.split_on or "")
    return tsv.read(path, settings)


def write(dictionary: Dictionary, path: Path) -> None:
    entries = dictionary.entries
    if any(len(pc.unique(entries[side])) > 1 for side in ("source_lang", "target_lang")):
        raise InputError(path, "a TIAD submission holds one language pair; choose one with --pair")
    pos = pc.if_else(pc.equal(entries["source_pos"], string("")), entries["target_pos"], entries["source_pos"])
    confidence = pc.coalesce(entries["confidence"], from_numpy(np.ones(1))[0])  # an attested pair is certain
    table = pa.table([entries["source"], entries["target"], pos, confidence], names=_COLUMNS)
    # The format has no room for the senses and tags that tell such rows apart.
    first: dict[tuple[str, ...], int] = {}
    for row, pair in enumerate(zip(*(column.to_pylist() for column in table.columns[:3]), strict=True)):
        first.setdefault(pair, row)
    tsv.write_rows(table.take(from_numpy(np.fromiter(first.values(), np.int64))), path, header=False)
