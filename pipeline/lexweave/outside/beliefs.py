"""What the dictionaries alone make of any pair of words."""

import numpy as np

from lexweave.arrays import find, pair_keys, probability, run_starts, split_keys
from lexweave.compiled import Array
from lexweave.graph.view import Pairs


class Beliefs:
    """The confidence in each candidate, with 1 for a listed pair and 0 for any other."""

    def __init__(self, candidates: Pairs, log_odds: Array, listed: Pairs) -> None:
        keys = np.append(pair_keys(*listed), pair_keys(*candidates))
        self._keys, first = np.unique(keys, return_index=True)
        self._confidence = np.append(np.ones(len(listed[0])), probability(log_odds.astype(float)))[first]

    def of(self, source: Array, target: Array) -> Array:
        """Return the confidence in each pair."""
        result: Array = np.append(self._confidence, 0)[find(self._keys, pair_keys(source, target))]
        return result

    def best(self, words: Array, side: int = 0) -> tuple[Array, Array]:
        """Return the likeliest partner of each source word, or on `side` 1 of each target word, and its confidence."""
        own, partner = split_keys(self._keys)[:: -1 if side else 1]
        order = np.lexsort((-self._confidence, own))
        first = order[run_starts(own[order])]
        place = find(own[first], words)
        return np.append(partner[first], -1)[place], np.append(self._confidence[first], 0)[place]

    def plausible(self, least: float) -> dict[tuple[int, int], float]:
        """Return the pairs that have at least this confidence."""
        rows = self._confidence >= least
        source, target = (words.tolist() for words in split_keys(self._keys[rows]))
        return dict(zip(zip(source, target, strict=True), self._confidence[rows].tolist(), strict=True))
