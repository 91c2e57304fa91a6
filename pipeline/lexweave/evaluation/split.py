"""Which entries are hidden from an evaluation's inference. Every kind of split hides whole headwords."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.text.columns import from_numpy, string, to_numpy

Hides = Callable[[str], bool]  # whether a source word's translations into the target language are hidden


class Split(NamedTuple):
    visible: list[pa.Table]  # one for each table of entries; it may be empty
    hidden: list[pa.Table]  # likewise


def in_share(headword: str, share: float) -> bool:
    """Tell by its spelling alone whether a word is in the share, so shares are nested and outlast edits."""
    return int.from_bytes(hashlib.sha256(headword.encode()).digest()[:8]) < share * 2**64


def split_entries(tables: Sequence[pa.Table], source: str, target: str, hides: Hides) -> Split:
    visible, hidden = [], []
    for entries in tables:
        rows = np.zeros(len(entries), np.bool_)
        for side, other in (("source", "target"), ("target", "source")):
            paired = pc.and_(is_language(entries, side, source), is_language(entries, other, target))
            rows[to_numpy(paired)] = [hides(word) for word in entries[side].filter(paired).to_pylist()]
        visible.append(entries.filter(from_numpy(~rows)) if rows.any() else entries)
        hidden.append(entries.filter(from_numpy(rows)))
    return Split(visible, hidden)


def is_language(entries: pa.Table, side: str, language: str) -> pa.ChunkedArray:
    return pc.equal(entries[f"{side}_lang"], string(language))
