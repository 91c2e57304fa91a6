"""Numbers the texts of a column."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.compiled import Array
from lexweave.graph.model import Spellings
from lexweave.text.columns import to_numpy


class Encoded(NamedTuple):
    values: pa.Array  # distinct and sorted, as large strings, which may exceed 2 GB
    cells: Array  # each cell's place among them


def encode(chunks: Sequence[pa.Array]) -> Encoded:
    """Number the texts of the chunks, which have no nulls, one after the other."""
    encoded = pa.chunked_array([chunk.cast(pa.large_string()) for chunk in chunks]).dictionary_encode().chunks
    values = encoded[-1].dictionary
    order = pc.array_sort_indices(values)
    place = np.empty(len(values), np.int32)
    place[to_numpy(order)] = np.arange(len(values), dtype=np.int32)
    return Encoded(values.take(order), np.concatenate([place[to_numpy(chunk.indices)] for chunk in encoded]))


def packed(texts: pa.Array) -> Spellings:
    _, pointer, data = texts.buffers()
    start = np.frombuffer(pointer, np.int64, len(texts) + 1)
    return Spellings(start, np.frombuffer(data, np.uint8, start[-1]))


def unpacked(texts: Spellings) -> pa.Array:
    start, text = texts
    return pa.Array.from_buffers(pa.large_string(), len(start) - 1, [None, pa.py_buffer(start), pa.py_buffer(text)])
