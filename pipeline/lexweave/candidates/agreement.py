"""Tells a likeness of spelling that is worth following from one that is chance."""

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.model import Links
from lexweave.graph.view import Pairs, View

SHORT = 5  # letters; shorter words often look alike by chance
DOUBT = 5  # unconfirmed pairs that are added to each class, so that a few cases earn little
AGREEING = 0.3  # of the pairs. Unrelated languages reach about 0.03, and related ones 0.4 or more
ENOUGH = 1000  # pairs of a class that are checked. Words are numbered by a hash, so the first are a fair sample
COMPARED = 64  # translations of each word


def lookalikes_agree(view: View, pairs: Pairs) -> Array:
    """Return, for each pair of lookalikes, whether the dictionaries confirm enough of the pairs in its class.

    Each two languages have four classes: of short words or long ones, and of names or other words.
    """
    shapes, count = view.graph.shapes, len(view.graph.languages)
    traits = 2 * (np.diff(shapes.start) >= SHORT).astype(np.int8) + shapes.capital
    kind, counts = np.empty(len(pairs[0]), np.int32), np.zeros((2, 4 * count * count), np.int32)
    _count(view.graph.links, view.graph.words.language, traits, count, pairs, kind, counts)
    agree: Array = counts[1][kind] >= AGREEING * (counts[0][kind] + DOUBT)
    return agree


@kernel
def _count(links: Links, language: Array, traits: Array, count: int, pairs: Pairs, kind: Array, counts: Array) -> None:
    """Count in each class the pairs that a dictionary could confirm, and those that are linked or share a pivot."""
    indptr, indices = links.indptr, links.indices
    for c in range(len(kind)):
        a, b = pairs[0][c], pairs[1][c]
        kind[c] = 4 * (count * min(language[a], language[b]) + max(language[a], language[b])) + (traits[a] & traits[b])
        if counts[0, kind[c]] == ENOUGH:
            continue
        a_stop, b_stop = min(indptr[a + 1], indptr[a] + COMPARED), min(indptr[b + 1], indptr[b] + COMPARED)
        checked = confirmed = False
        for e in range(indptr[a], a_stop):
            checked |= language[indices[e]] == language[b]
            confirmed |= indices[e] == b
        for f in range(indptr[b], b_stop):
            checked |= language[indices[f]] == language[a]
        e, f = indptr[a], indptr[b]
        while e < a_stop and f < b_stop and not confirmed:
            p, q = indices[e], indices[f]
            checked |= language[p] == language[q]
            confirmed = p == q
            e += p <= q
            f += q <= p
        counts[0, kind[c]] += checked
        counts[1, kind[c]] += confirmed
