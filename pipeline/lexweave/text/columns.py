"""Moves values between Python, NumPy and Arrow through their buffers.

`pa.array`, `pa.scalar`, `to_numpy` and a Python literal in a compute function each import pandas, which takes longer
than reading most dictionaries. These functions, `to_pylist` and `as_py` do not.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def _bitmap(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def packed_strings(data: bytes, ends: NDArray[Any], present: NDArray[np.bool_] | None = None) -> pa.Array:
    """Return the strings that lie end to end in `data`, which is UTF-8 and under 2 GB."""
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
    """Return numbers or booleans as an Arrow array, null where `present` is false."""
    data = _bitmap(values) if values.dtype == np.bool_ else pa.py_buffer(np.ascontiguousarray(values))
    validity = None if present is None else _bitmap(present)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def to_numpy(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Return numbers or booleans without nulls as a NumPy array. Treat it as read-only."""
    if pa.types.is_boolean(column.type):
        return to_numpy(column.cast(pa.uint8())).view(np.bool_)
    return np.from_dlpack(single(column))


def single(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Return the column in one piece."""
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays(column.chunks or [pa.nulls(0, column.type)])


def rows_holding(column: pa.Array | pa.ChunkedArray, characters: Iterable[str]) -> NDArray[np.bool_]:
    """Say which strings hold one of the characters. Where these are rare, it is much quicker than a search by row."""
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
    """Return the rows with these numbers, or those that a mask marks. A table's empty columns cost nothing."""
    if rows.dtype == np.bool_ and rows.all():
        return column
    numbers = from_numpy(np.flatnonzero(rows) if rows.dtype == np.bool_ else rows)
    if not isinstance(column, pa.Table):
        return column.take(numbers)
    taken = {name: values.take(numbers) for name, values in filled_columns(column).items()}
    return table_of(column.schema, taken, len(numbers))


def filled_columns(table: pa.Table) -> dict[str, pa.ChunkedArray]:
    """Return the columns that have any value, by name."""
    return {name: table[name] for name in table.column_names if table[name].null_count < len(table)}


def table_of(schema: pa.Schema, columns: Mapping[str, object], rows: int) -> pa.Table:
    """Return a table with the given columns. The schema's others are null, and share their memory."""
    blank = {type: pa.nulls(rows, type) for type in {f.type for f in schema if f.name not in columns}}
    return pa.table({f.name: columns.get(f.name, blank.get(f.type)) for f in schema}, schema=schema)


def with_columns(table: pa.Table, **columns: pa.Array | pa.ChunkedArray) -> pa.Table:
    """Return the table with other values in some of its columns."""
    return table_of(table.schema, dict(zip(table.column_names, table.columns, strict=True)) | columns, len(table))


def table_of_rows(schema: pa.Schema, rows: Sequence[Mapping[str, Any]]) -> pa.Table:
    """Return a table of text, numbers and booleans. A value that a row lacks is null."""
    columns = {}
    for field in schema:
        values = [row.get(field.name) for row in rows]
        if values.count(None) == len(values):
            continue
        if pa.types.is_string(field.type):
            columns[field.name] = strings(values)
        else:
            present = np.array([value is not None for value in values])
            columns[field.name] = from_numpy(np.array([value or 0 for value in values]), present).cast(field.type)
    return table_of(schema, columns, len(rows))


def named(names: Sequence[str | None], numbers: NDArray[Any]) -> pa.Array:
    """Return the name of each number."""
    return take(strings(names), numbers.astype(np.int32, copy=False))


def mapped(column: pa.Array, change: Callable[[str], str]) -> pa.Array:
    """Return the strings changed, with one call for each distinct one."""
    distinct = pc.dictionary_encode(column)
    return strings(list(map(change, distinct.dictionary.to_pylist()))).take(distinct.indices)


def index_in(values: pa.Array | pa.ChunkedArray, known: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Return each value's first index among the known ones, or -1."""
    return to_numpy(pc.coalesce(pc.index_in(values, known), from_numpy(np.array([-1], np.int32))[0]))


def numbers_in(column: pa.Array | pa.ChunkedArray) -> NDArray[np.float64]:
    """Return a column of numbers or booleans as floats, with 0 for a null."""
    return to_numpy(pc.coalesce(single(column).cast(pa.float64()), from_numpy(np.zeros(1))[0]))


def codes_of(*columns: pa.Array | pa.ChunkedArray) -> NDArray[np.int64]:
    """Return a number for each row, equal where all the columns are, counted in the order in which they first occur."""
    codes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        encoded = pc.dictionary_encode(single(column), null_encoding="encode")
        keys = codes * len(encoded.dictionary) + to_numpy(encoded.indices)
        codes = to_numpy(from_numpy(keys).dictionary_encode().indices).astype(np.int64) if codes.any() else keys
    return codes


def ordered_by(*keys: NDArray[Any]) -> NDArray[np.int64]:
    """Return a stable argsort by the first key, then by the second, and so on. np.lexsort takes four times as long."""
    columns = pa.RecordBatch.from_arrays(list(map(from_numpy, keys)), list(map(str, range(len(keys)))))
    return to_numpy(pc.sort_indices(columns, [(name, "ascending") for name in columns.schema.names])).astype(np.int64)


def lookup(values: pa.Array | pa.ChunkedArray, numbers: NDArray[Any]) -> pa.Array:
    """Return the values with these indices, and null for a negative one."""
    return values.take(from_numpy(numbers, numbers >= 0))


def joined_runs(texts: pa.Array, first: NDArray[np.bool_], separator: str) -> pa.Array:
    """Return one text for each run of texts. `first` is true where a run starts."""
    bounds = from_numpy(np.append(np.flatnonzero(first), len(first)).astype(np.int32))
    return pc.binary_join(pa.ListArray.from_arrays(bounds, single(texts)), string(separator))
