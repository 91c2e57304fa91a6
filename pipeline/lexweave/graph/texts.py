"""Numbers the texts of a column."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.compiled import Array
from lexweave.graph.model import Spellings
from lexweave.text.columns import to_numpy


class Encoded(NamedTuple):
    values: pa.Array  # distinct and sorted
    cells: Array  # each cell's place among them


def encode(*columns: pa.ChunkedArray) -> Encoded:
    """The columns, which have no nulls, one after the other."""
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
    encoded = cells.dictionary_encode().chunks
    values = encoded[-1].dictionary
    order = pc.array_sort_indices(values)
    place = np.empty(len(values), np.int32)
    place[to_numpy(order)] = np.arange(len(values))
    return Encoded(values.take(order), place[np.concatenate([to_numpy(chunk.indices) for chunk in encoded])])


def packed(texts: pa.Array) -> Spellings:
    _, pointer, data = texts.buffers()
    start = np.frombuffer(pointer, np.int32, len(texts) + 1).astype(np.int64)
    return Spellings(start, np.frombuffer(data, np.uint8, start[-1]))


def unpacked(texts: Spellings) -> pa.Array:
    start, text = texts
    return pa.Array.from_buffers(pa.large_string(), len(start) - 1, [None, pa.py_buffer(start), pa.py_buffer(text)])
