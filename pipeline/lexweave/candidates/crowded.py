"""Finds the pivots that join so many words that no label gets through them."""

import numpy as np

from lexweave.candidates.propose import Candidates
from lexweave.graph.view import View

CROWD = 30  # links


def crowded_pivot(view: View, candidates: Candidates) -> str:
    """Return a sentence on the pivot that leaves the most words without a candidate, or "" if none does."""
    graph, links = view.graph, view.graph.links
    without = np.ones(len(view.degree), np.bool_)
    without[candidates.source] = without[candidates.target] = False
    pivot, most = 0, 0
    for word in np.flatnonzero(view.degree >= CROWD).tolist():
        others = links.indices[links.indptr[word] : links.indptr[word + 1]]
        sides = [others[(side.start <= others) & (others < side.stop)] for side in (view.source, view.target)]
        if all(map(len, sides)) and (lost := sum(int(without[side].sum()) for side in sides)) > most:
            pivot, most = word, lost
    if most < CROWD:
        return ""
    return (
        f"the pivot {graph.spelling_of(pivot)!r} ({graph.languages[graph.words.language[pivot]]}) joins "
        f"{view.degree[pivot]:,} words, too many to tell apart, so {most:,} of them get no translation. "
        "Add dictionaries through another language, or give these words more exact translations"
    )
