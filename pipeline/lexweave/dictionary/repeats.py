"""Drops the rows that say nothing new."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.model import CORE_COLUMNS, DETAIL_COLUMNS
from lexweave.text.columns import from_numpy, single, to_numpy

ROWS_PER_PART = 500_000


def without_repeats(batches: list[pa.Table]) -> Iterator[pa.Table]:
    """Yield the first of each set of rows that agree in every core and detail column, as plain strings.

    Empties `batches` as it goes, so that a large dictionary is never in memory twice.
    """
    first = _is_first_by_parts(batches)
    while batches:
        batch = batches.pop(0)
        kept, first = first[: len(batch)], first[len(batch) :]
        batch = batch if kept.all() else batch.filter(from_numpy(kept))
        columns = [single(column) for column in batch.columns]
        plain = [c.dictionary_decode() if isinstance(c, pa.DictionaryArray) else c for c in columns]
        yield pa.table(plain, names=batch.column_names)


def _is_first_by_parts(batches: list[pa.Table]) -> NDArray[np.bool_]:
    """Return which rows are first. Repeats share their source word, so a share of the words is compared at a time."""
    ends = np.cumsum([len(batch) for batch in batches])
    parts = 1 + int(ends[-1]) // ROWS_PER_PART
    if parts == 1:
        return _is_first(batches)
    part_of_row = numbered(batches, "source")[0] % parts
    first = np.zeros(len(part_of_row), np.bool_)
    for part in np.flatnonzero(np.bincount(part_of_row)):
        rows = part_of_row == part
        shares = zip(batches, np.split(rows, ends[:-1]), strict=True)
        first[rows] = _is_first([batch.filter(from_numpy(share)) for batch, share in shares])
    return first


def _is_first(batches: list[pa.Table]) -> NDArray[np.bool_]:
    key, size = np.zeros(sum(map(len, batches)), np.int64), 1
    for name in CORE_COLUMNS + DETAIL_COLUMNS:
        if any(name in batch.column_names for batch in batches):
            numbers, count = numbered(batches, name)
            if size * count >= 1 << 63:
                distinct, key = np.unique(key, return_inverse=True)
                size = len(distinct)
            key *= count
            key += numbers
            size *= count
    first = np.zeros(len(key), np.bool_)
    first[np.unique(key, return_index=True)[1]] = True
    return first


def numbered(batches: list[pa.Table], name: str) -> tuple[NDArray[Any], int]:
    """Return a number for each row, equal where the values are, and how many numbers there are."""
    pieces = [single(b[name]) if name in b.column_names else pa.nulls(len(b), pa.string()) for b in batches if len(b)]
    column = pa.chunked_array(pieces)
    if pa.types.is_dictionary(column.type):
        column = column.unify_dictionaries()
    else:
        column = pc.dictionary_encode(column, null_encoding="encode")
    return np.concatenate([to_numpy(piece.indices) for piece in column.chunks]), len(column.chunks[-1].dictionary)
