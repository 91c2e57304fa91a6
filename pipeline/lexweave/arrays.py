"""Small array operations that several stages share."""

import numpy as np

from lexweave.compiled import Array


def run_starts(ordered: Array) -> Array:
    """Mark the first of each run of equal values."""
    first = np.ones(len(ordered), np.bool_)
    first[1:] = ordered[1:] != ordered[:-1]
    return first


def distinct(values: Array) -> Array:
    """Return the sorted distinct values. np.unique hashes integers, which is several times slower."""
    ordered = np.sort(values)
    result: Array = ordered[run_starts(ordered)]
    return result


def ordering(values: Array) -> Array:
    """Return a stable argsort of non-negative integers. Sorting them with their positions packed in is much faster."""
    shift = max(len(values).bit_length(), 1)
    spare, order = 63 - shift, None
    for low in range(0, max(int(values.max(initial=0)).bit_length(), 1), spare):
        keys = (values if order is None else values[order]).astype(np.int64, copy=order is None)
        keys >>= low
        keys &= (1 << spare) - 1
        keys <<= shift
        keys |= np.arange(len(values), dtype=np.min_scalar_type(-len(values) - 1))
        keys.sort()
        keys &= (1 << shift) - 1
        order = keys if order is None else order[keys]
    assert order is not None
    return order


def numbered(values: Array) -> tuple[Array, Array]:
    """Return the sorted distinct values among non-negative integers, and each value's place among them."""
    order = ordering(values)
    ordered = values[order]
    first = run_starts(ordered)
    place = np.empty(len(values), np.int32)
    place[order] = np.cumsum(first, dtype=np.int32) - 1
    return ordered[first], place


def pair_keys(left: Array, right: Array) -> Array:
    """Return one int64 for each pair of non-negative int32, ordered as the pairs are."""
    keys: Array = left.astype(np.int64) << 32 | right
    return keys


def split_keys(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def find(ordered: Array, values: Array) -> Array:
    """Return each value's index in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(values), -1)
    place = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[place] == values, place, -1)


def offsets(rows: Array, size: int) -> Array:
    """Return the CSR pointer of entries with these row numbers."""
    pointer = np.zeros(size + 1, np.int64)
    np.cumsum(np.bincount(rows, minlength=size), out=pointer[1:])
    return pointer


def ranges(start: Array, stop: Array) -> tuple[Array, Array]:
    """Return all the integers of several ranges, each with the number of its range: (numbers, integers)."""
    sizes = stop - start
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (start - (np.cumsum(sizes) - sizes))[owner]


def scrambled(values: Array) -> Array:
    """Return a fixed, well-mixed uint64 for each integer (the SplitMix64 finaliser)."""
    x = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    result: Array = x ^ (x >> np.uint64(31))
    return result


def fraction(hashes: Array) -> Array:
    """Return hashes as numbers in [0, 1)."""
    result: Array = (hashes >> np.uint64(11)) / float(1 << 53)
    return result


def probability(log_odds: Array) -> Array:
    result: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return result
