"""Signed evidence between candidates that share a word: rivals exclude each other, and allies stand together."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import ordering, pair_keys
from lexweave.compiled import Array, kernel
from lexweave.evidence.paths import HUB
from lexweave.graph.view import View
from lexweave.workers import SERIAL, Workers

# By how the two other words are related: 1 if they share translations, plus 2 if they are spelt nearly alike.
KINDS = ("unrelated", "synonym", "lookalike", "variant")
LEAST_TIED = 0.03  # less likely candidates have no ties
MOST = 8  # likeliest candidates of a word that are tied to each other
ALIKE = 0.6  # share of letter pairs
SHARED = 0.25  # Dice's coefficient of the translations


class Ties(NamedTuple):
    first: Array  # int32: candidates
    second: Array
    kind: Array  # int8: index into KINDS


@kernel
def _overlap(indptr: Array, indices: Array, left: Array, right: Array, out: Array) -> None:
    for k in range(len(left)):
        e, f, shared = indptr[left[k]], indptr[right[k]], 0
        e_stop, f_stop = min(indptr[left[k] + 1], e + HUB), min(indptr[right[k] + 1], f + HUB)
        total = e_stop - e + f_stop - f
        while e < e_stop and f < f_stop:
            u, v = indices[e], indices[f]
            shared += u == v
            e += u <= v
            f += v <= u
        out[k] = 2 * shared / max(total, 1)


def sharing(words: Array, chance: Array, members: Array, most: int) -> tuple[Array, Array]:
    """Return every two of `members` that have the same word, among the `most` likeliest of that word."""
    doubt = ((1 - chance[members]) * 65535).astype(np.int64)
    order = members[ordering(pair_keys(words[members], doubt))]
    ordered = words[order]
    order = order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < most]
    first, second = [members[:0]], [members[:0]]
    for step in range(1, most):
        same = np.flatnonzero(words[order[step:]] == words[order[:-step]])
        if not len(same):
            break
        first.append(order[same])
        second.append(order[same + step])
    return np.concatenate(first), np.concatenate(second)


def ties_among(
    view: View, source: Array, target: Array, chance: Array, judged: Array | None = None, workers: Workers = SERIAL
) -> Ties:
    """Return the ties among likely candidates, and among those that `judged` marks as having a known answer."""
    graph, priority = view.graph, chance if judged is None else np.where(judged, 1, chance)
    members = np.flatnonzero(priority >= LEAST_TIED).astype(np.int32)

    def through(shared: Array, other: Array) -> Ties:
        first, second = sharing(shared, priority, members, MOST)
        overlap = np.empty(len(first))
        _overlap(graph.links.indptr, graph.links.indices, other[first], other[second], overlap)
        one, two = (graph.shapes.bigrams[other[ends]].view(np.uint64) for ends in (first, second))
        alike = np.bitwise_count(one & two) > ALIKE * np.bitwise_count(one | two)
        return Ties(first, second, ((overlap >= SHARED) + 2 * alike).astype(np.int8))

    sides = workers.together(lambda: through(source, target), lambda: through(target, source))
    return Ties(*map(np.concatenate, zip(*sides, strict=True)))


def surprises(ties: Ties, surprise: Array) -> Array:
    """Return (candidates, kinds): by how much each candidate's tied candidates turned out better than expected."""
    own, other = np.concatenate([ties.first, ties.second]), np.concatenate([ties.second, ties.first])
    cells = own.astype(np.int64) * len(KINDS) + np.tile(ties.kind, 2)
    return np.bincount(cells, surprise[other], len(surprise) * len(KINDS)).reshape(-1, len(KINDS))
