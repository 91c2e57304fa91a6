"""What labels flow along: the links, and weaker channels between twins, which are words that are spelt the same."""

import numpy as np

from lexweave.candidates.agreement import lookalikes_agree
from lexweave.compiled import Array, kernel
from lexweave.graph.model import Links, Twins
from lexweave.graph.view import View
from lexweave.propagation.system import Edges

TWIN_WEIGHT = 0.5  # where a link has 1


def channels_of(view: View) -> Edges:
    """Return the links, with the twins that can be one part of speech in languages whose twins have proved to agree."""
    links, twins = view.graph.links, view.graph.twins
    words = np.repeat(np.arange(len(view.degree), dtype=np.int32), np.diff(twins.indptr))
    agree = lookalikes_agree(view, (words, twins.indices))
    size = len(links.indices) + len(twins.indices)
    edges = Edges(np.empty_like(links.indptr), np.empty(size, np.int32), np.empty(size, np.float32))
    # Any part of speech will do for an untagged word, and none for a word that no visible dictionary lists.
    pos = np.where(view.pos, view.pos, -(view.degree > 0).astype(np.int64))
    size = _merge(links, twins, agree, pos, edges)
    return Edges(edges.indptr, edges.indices[:size], edges.weights[:size])


@kernel
def _merge(links: Links, of_twins: Twins, agree: Array, pos: Array, merged: Edges) -> int:
    indptr, indices, weights, (twin_ptr, twins) = links.indptr, links.indices, links.weights, of_twins
    new_indptr, new_indices, new_weights = merged
    size = new_indptr[0] = 0
    for v in range(len(pos)):
        e, t = indptr[v], twin_ptr[v]
        while e < indptr[v + 1] or t < twin_ptr[v + 1]:
            linked = indices[e] if e < indptr[v + 1] else len(pos)
            twin = twins[t] if t < twin_ptr[v + 1] else len(pos)
            twinned = twin <= linked and agree[t] and pos[v] & pos[twin] != 0
            weight = (weights[e] if linked <= twin else 0.0) + TWIN_WEIGHT * twinned
            new_indices[size], new_weights[size] = min(linked, twin), weight
            size += weight > 0
            e += linked <= twin
            t += twin <= linked
        new_indptr[v + 1] = size
    return size
