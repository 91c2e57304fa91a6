"""Evidence from word families: beginnings and endings that go together in the pairs that are surest."""

import numpy as np

from lexweave.arrays import find, pair_keys, split_keys
from lexweave.compiled import Array, kernel, subroutine
from lexweave.evidence.pool import Named, Pool, log_scaled
from lexweave.evidence.sure_pairs import sure_pairs
from lexweave.graph.shapes import KEY_LETTERS, LETTER_BITS, keys_of
from lexweave.graph.view import Pairs

SLOT_BITS = 18


@subroutine
def _slot(key: int) -> int:
    return ((key ^ key >> 21) * 0x2545F4914F6CDD1D >> 40) & ((1 << SLOT_BITS) - 1)


@kernel
def _count(keys: Pairs, shifts: tuple[int, int], sure: Pairs, pairs: Pairs, seen: Array, counts: Array) -> None:
    (source_key, target_key), (source_shift, target_shift) = keys, shifts
    (sure_source, sure_target), (source, target) = sure, pairs
    for k in range(len(sure_source)):
        own, other = source_key[sure_source[k]] >> source_shift, target_key[sure_target[k]] >> target_shift
        seen[0, _slot(own * 1000003 + other)] += 1
        seen[1, _slot(own)] += 1
        seen[2, _slot(other)] += 1
    for c in range(len(source)):
        own, other = source_key[source[c]] >> source_shift, target_key[target[c]] >> target_shift
        counts[0, c] = seen[0, _slot(own * 1000003 + other)]
        counts[1, c] = seen[1, _slot(own)]
        counts[2, c] = seen[2, _slot(other)]


def word_families(pool: Pool) -> Named:
    """Yield how often each pair's endings, stems and heads go together among the sure pairs."""
    sides = pool.view.source, pool.view.target
    keys = [keys_of(pool.view.graph.shapes, np.arange(side.start, side.stop)) for side in sides]
    source, target = (words - np.int32(s.start) for words, s in zip(split_keys(sure_pairs(pool)), sides, strict=True))
    sure, pairs = (source, target), (pool.source.group, pool.target.group)
    is_sure = find(sure_pairs(pool), pair_keys(*pool.pairs)) >= 0

    def among_sure(letters: tuple[int, int]) -> Array:
        """Return how many other sure pairs have both of a candidate's parts, its source's part and its target's part.

        `letters` is how many to take from the start of each word, or if negative from its end.
        """
        own, other = (key.prefix if count > 0 else key.suffix for key, count in zip(keys, letters, strict=True))
        own_shift, other_shift = (LETTER_BITS * (KEY_LETTERS - abs(count)) for count in letters)
        counts = np.empty((3, len(is_sure)), np.float32)
        _count((own, other), (own_shift, other_shift), sure, pairs, np.zeros((3, 1 << SLOT_BITS), np.int32), counts)
        counts -= is_sure
        return counts

    total = float(f"{max(len(sure[0]), 1):.1e}")  # rounded, so that a small edit of a source seldom moves it
    for size in (1, 2, 3):
        together, own, other = among_sure((-size, -size))
        yield f"endings_{size}", np.log((together + 0.5) / (own * other / total + 0.5)) / 10 + 0.5
    # A compound's last part may be the first word of its translation.
    parts = {"stems": (4, 4), "long_stems": (6, 6), "heads": (-5, -5), "source_head": (-4, 4), "target_head": (4, -4)}
    for name, letters in parts.items():
        together, own, other = among_sure(letters)
        yield f"{name}_seen", log_scaled(together, 50)
        yield f"{name}_share", np.minimum(2 * together / (own + other + 1), 1) ** 0.5
