"""Evidence from word families: beginnings and endings that go together in the pairs that are surest."""

from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.shapes import KEY_LETTERS, LETTER_BITS
from lexweave.graph.view import Pairs, View

SLOT_BITS = 18


class Affinity(NamedTuple):
    """For each candidate, how many other sure pairs have both its parts, its source's part and its target's part."""

    together: Array
    source: Array
    target: Array


def affinity(view: View, pairs: Pairs, sure: Pairs, is_sure: Array, letters: tuple[int, int]) -> Affinity:
    """`letters` is how many to take from the start of each word, or if negative from its end."""
    shapes = view.graph.shapes
    keys = [
        (shapes.prefix if count > 0 else shapes.suffix, LETTER_BITS * (KEY_LETTERS - abs(count))) for count in letters
    ]
    counts = np.empty((3, len(is_sure)), np.float32)
    _count(*keys[0], *keys[1], *sure, *pairs, is_sure, np.zeros((3, 1 << SLOT_BITS), np.int32), counts)
    return Affinity(*counts)


@kernel
def _slot(key: int) -> int:
    return ((key ^ key >> 21) * 0x2545F4914F6CDD1D >> 40) & ((1 << SLOT_BITS) - 1)


@kernel
def _count(
    source_key: Array,
    source_shift: int,
    target_key: Array,
    target_shift: int,
    sure_source: Array,
    sure_target: Array,
    source: Array,
    target: Array,
    is_sure: Array,
    seen: Array,
    counts: Array,
) -> None:
    for k in range(len(sure_source)):
        own, other = source_key[sure_source[k]] >> source_shift, target_key[sure_target[k]] >> target_shift
        seen[0, _slot(own * 1000003 + other)] += 1
        seen[1, _slot(own)] += 1
        seen[2, _slot(other)] += 1
    for c in range(len(source)):
        own, other = source_key[source[c]] >> source_shift, target_key[target[c]] >> target_shift
        counts[0, c] = seen[0, _slot(own * 1000003 + other)] - is_sure[c]
        counts[1, c] = seen[1, _slot(own)] - is_sure[c]
        counts[2, c] = seen[2, _slot(other)] - is_sure[c]
