"""The candidates without which a word, or one of its senses, would have no answer."""

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.model import Links, entry_of
from lexweave.graph.view import Pairs, View
from lexweave.text.columns import ordered_by

LEAST = -3.0  # log-odds; a less likely candidate is no first choice


def first_choices(view: View, pairs: Pairs, log_odds: Array) -> Array:
    """Mark the likeliest candidate of each source word and of each of its senses, unless an input translates it."""
    source, target = pairs
    order = np.flatnonzero((log_odds > LEAST) & ~np.isin(source, view.listed()[0]))
    order = order[ordered_by(source[order], -log_odds[order])]
    first = np.zeros(len(source), np.bool_)
    _mark(view.graph.links, source, target, order, first)
    return first


@kernel
def _mark(links: Links, source: Array, target: Array, order: Array, first: Array) -> None:
    """Mark the first candidate of each word and sense. A candidate answers the senses that list its pivots."""
    word, answered = -1, 0
    for c in order:
        senses = 0
        for e in range(links.indptr[source[c]], links.indptr[source[c] + 1]):
            pivot = links.indices[e]
            if links.senses[e] and links.indices[entry_of(links.indptr, links.indices, target[c], pivot)] == pivot:
                senses |= int(np.int64(links.senses[e]))
        if source[c] != word:
            word, answered, first[c] = source[c], 0, True
        first[c] |= senses != 0 and senses & answered == 0
        answered |= senses
