"""Which of a word's translations is its default, in each direction."""

from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

DIRECTIONS = ("both", "LR", "RL", "neither")


def choose_directions(
    source_ids: ArrayLike,
    target_ids: ArrayLike,
    priority: ArrayLike,
    source_taken: ArrayLike | None = None,
    target_taken: ArrayLike | None = None,
    handicaps: tuple[ArrayLike, ArrayLike] = (0, 0),
) -> NDArray[np.int8]:
    """For each pair, the index in DIRECTIONS of the directions in which it is the default translation.

    Every argument has one value a pair. A word's default is its pair of highest priority, the earliest of equals.
    A pair that is `taken` on one side, where another dictionary already translates the word, is no default from there.
    `handicaps` come off the priority, from the source and from the target.

    >>> [DIRECTIONS[code] for code in choose_directions([0, 0, 1], [7, 8, 7], [0.9, 0.5, 0.6])]
    ['both', 'RL', 'LR']
    """
    forward, backward = (np.subtract(priority, handicap) for handicap in handicaps)
    return direction_codes(defaults(source_ids, forward, source_taken), defaults(target_ids, backward, target_taken))


def defaults(word_ids: ArrayLike, priority: ArrayLike, taken: ArrayLike | None = None) -> NDArray[np.bool_]:
    """True for the best pair of each word, among those that are not taken. A priority of NaN is the lowest."""
    words = np.asarray(word_ids)
    best_first = np.argsort(-np.asarray(priority, dtype=np.float64), kind="stable")
    if taken is not None:
        best_first = best_first[~np.asarray(taken, dtype=bool)[best_first]]
    _, first = np.unique(words[best_first], return_index=True)
    chosen = np.zeros(len(words), dtype=bool)
    chosen[best_first[first]] = True
    return chosen


def weight_in(text: str | None) -> float:
    """An entry's weight as lt-comp takes it: 0 if it has none. The lowest is preferred."""
    try:
        weight = float(text or 0)
    except ValueError:
        return 0
    return weight if isfinite(weight) else 0


def direction_codes(left_to_right: NDArray[Any], right_to_left: NDArray[Any]) -> NDArray[np.int8]:
    """Indices in DIRECTIONS, from whether each pair is the default in each direction."""
    return np.asarray(2 * ~left_to_right + ~right_to_left, dtype=np.int8)
