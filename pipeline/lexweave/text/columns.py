"""Moves values between Python, NumPy and Arrow through their buffers.

`pa.array`, `pa.scalar`, `to_numpy` and a Python literal in a compute function each import pandas, which takes longer
than reading most dictionaries. These functions, `to_pylist` and `as_py` do not.
"""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def _bitmap(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def packed_strings(data: bytes, ends: NDArray[Any], present: NDArray[np.bool_] | None = None) -> pa.Array:
    """The strings that lie end to end in `data`, which is UTF-8 and under 2 GB."""
    offsets = np.zeros(len(ends) + 1, np.int32)
    offsets[1:] = ends
    validity = None if present is None else _bitmap(present)
    return pa.Array.from_buffers(pa.string(), len(ends), [validity, pa.py_buffer(offsets), pa.py_buffer(data)])


def strings(values: Sequence[str | None]) -> pa.Array:
    present = np.array([value is not None for value in values]) if None in values else None
    texts = cast("Sequence[str]", values) if present is None else [value or "" for value in values]
    data = "".join(texts).encode()
    ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
    if not data.isascii():  # from characters to bytes: each character has one byte that is no continuation
        starts = np.flatnonzero(np.frombuffer(data + b" ", np.uint8) & 0xC0 != 0x80)
        ends = starts[ends]
    return packed_strings(data, ends, present)


def string(value: str) -> pa.Scalar:
    return strings([value])[0]


def from_numpy(values: NDArray[Any], present: NDArray[np.bool_] | None = None) -> pa.Array:
    """Numbers or booleans, null where `present` is false."""
    data = _bitmap(values) if values.dtype == np.bool_ else pa.py_buffer(np.ascontiguousarray(values))
    validity = None if present is None else _bitmap(present)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def to_numpy(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Numbers or booleans without nulls. Treat the result as read-only."""
    if pa.types.is_boolean(column.type):
        return to_numpy(column.cast(pa.uint8())).view(np.bool_)
    return np.from_dlpack(single(column))


def single(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """The column in one piece."""
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays(column.chunks or [pa.nulls(0, column.type)])


def rows_holding(column: pa.Array | pa.ChunkedArray, characters: Iterable[str]) -> NDArray[np.bool_]:
    """Which strings hold one of the characters. Where these are rare, it is many times quicker than a search by row."""
    column, found = single(column), np.zeros(len(column), np.bool_)
    if not len(column):
        return found
    _, offsets, buffer = column.buffers()
    starts = np.frombuffer(offsets, np.int32)[column.offset : column.offset + len(column) + 1]
    data = bytes(memoryview(buffer or b"")[starts[0] : starts[-1]])
    codes = np.frombuffer(data + b"\0\0\0", np.uint8)
    for needle in (character.encode() for character in characters):
        if needle[0] in data:
            places = np.flatnonzero(codes == needle[0])
            for step, code in enumerate(needle[1:], 1):
                places = places[codes[places + step] == code]
            found[np.searchsorted(starts, places + starts[0], side="right") - 1] = True
    return found


def take(column: pa.Array | pa.ChunkedArray | pa.Table, rows: NDArray[Any]) -> Any:
    return column.take(from_numpy(rows))
