"""Kernels that say how alike two spellings are."""

import numpy as np

from lexweave.compiled import Array, subroutine
from lexweave.text.romanised import SYMBOLS

LONGEST = 62  # letters compared: one a bit


@subroutine
def set_masks(letters: Array, start: int, stop: int, masks: Array) -> int:
    """Prepare a spelling for `likeness`, and return its length."""
    for symbol in range(SYMBOLS):
        masks[symbol] = 0
    length = min(stop - start, LONGEST)
    for i in range(length):
        masks[letters[start + i]] |= 1 << i
    return length


@subroutine
def count_bits(bits: int) -> int:
    """Return the number of set bits. The compiler knows this form, and uses the processor's own instruction."""
    x = np.uint64(bits)
    x -= x >> np.uint64(1) & np.uint64(0x5555555555555555)
    x = (x & np.uint64(0x3333333333333333)) + (x >> np.uint64(2) & np.uint64(0x3333333333333333))
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64(x * np.uint64(0x0101010101010101) >> np.uint64(56)))


@subroutine
def likeness(masks: Array, length: int, letters: Array, start: int, stop: int) -> float:
    """Return twice the longest common subsequence over the two lengths, by the bit vectors of Crochemore et al."""
    stop = min(stop, start + LONGEST)
    full = row = (1 << length) - 1
    for i in range(start, stop):
        matched = row & masks[letters[i]]
        row = ((row + matched) | (row - matched)) & full
    return 2 * (length - count_bits(row)) / max(length + stop - start, 1)


@subroutine
def shared_bigrams(one: int, other: int) -> float:
    return count_bits(one & other) / max(count_bits(one | other), 1)
