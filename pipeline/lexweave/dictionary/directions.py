"""Which of a word's translations is its default, in each direction."""

from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

DIRECTIONS = ("both", "LR", "RL", "neither")


def defaults(word_ids: ArrayLike, priority: ArrayLike, taken: ArrayLike | None = None) -> NDArray[np.bool_]:
    """Mark the best pair of each word, among those that are not taken. A priority of NaN is the lowest."""
    words = np.asarray(word_ids)
    best_first = np.argsort(-np.asarray(priority, dtype=np.float64), kind="stable")
    if taken is not None:
        best_first = best_first[~np.asarray(taken, dtype=bool)[best_first]]
    _, first = np.unique(words[best_first], return_index=True)
    chosen = np.zeros(len(words), dtype=bool)
    chosen[best_first[first]] = True
    return chosen


def weight_in(text: str | None) -> float:
    """Return an entry's weight as lt-comp takes it: 0 if it has none. The lowest is preferred."""
    try:
        weight = float(text or 0)
    except ValueError:
        return 0
    return weight if isfinite(weight) else 0


def direction_codes(left_to_right: NDArray[Any], right_to_left: NDArray[Any]) -> NDArray[np.int8]:
    """Return indices in DIRECTIONS, from whether each pair is the default in each direction."""
    return np.asarray(2 * ~left_to_right + ~right_to_left, dtype=np.int8)
