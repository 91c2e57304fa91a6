"""What labels flow along: the links, and weaker ties between twins that can be the same part of speech."""

from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.model import Links, Twins, entry_of
from lexweave.graph.view import Pairs, View
from lexweave.propagation.system import Edges

TWIN_WEIGHT = 0.5  # where a link has 1


class Channels(NamedTuple):
    edges: Edges
    twinned: Array  # bool: for each entry, whether part of its weight is a tie between twins
    degree: Array  # int32: how many channels each word has

    def without(self, hidden: Pairs) -> "Channels":
        """Much faster than making them again for a view that hides these links."""
        edges, count = self.edges._replace(weights=self.edges.weights.copy()), self.degree.copy()
        _close(edges, self.twinned, count, np.concatenate(hidden), np.concatenate(hidden[::-1]))
        return Channels(edges, self.twinned, count)


def channels_of(view: View) -> Channels:
    links, twins = view.graph.links, view.graph.twins
    size = len(links.indices) + len(twins.indices)
    edges, twinned = (
        Edges(np.empty_like(links.indptr), np.empty(size, np.int32), np.empty(size, np.float32)),
        np.empty(size, np.bool_),
    )
    # Any part of speech will do for an untagged word, and none for a word that no visible dictionary lists.
    pos = np.where(view.pos, view.pos, -(view.degree > 0).astype(np.int64))
    size = _merge(links, twins, pos, edges, twinned)
    degree = np.diff(edges.indptr).astype(np.int32)
    return Channels(Edges(edges.indptr, edges.indices[:size], edges.weights[:size]), twinned[:size], degree)


@kernel
def _merge(links: Links, of_twins: Twins, pos: Array, merged: Edges, twinned: Array) -> int:
    indptr, indices, weights, (twin_ptr, twins) = links.indptr, links.indices, links.weights, of_twins
    new_indptr, new_indices, new_weights = merged
    size = new_indptr[0] = 0
    for v in range(len(pos)):
        e, t = indptr[v], twin_ptr[v]
        while e < indptr[v + 1] or t < twin_ptr[v + 1]:
            linked = indices[e] if e < indptr[v + 1] else len(pos)
            twin = twins[t] if t < twin_ptr[v + 1] else len(pos)
            tied = twin <= linked and pos[v] & pos[twin] != 0
            weight = (weights[e] if linked <= twin else 0.0) + TWIN_WEIGHT * tied
            new_indices[size], new_weights[size], twinned[size] = min(linked, twin), weight, tied
            size += weight > 0
            e += linked <= twin
            t += twin <= linked
        new_indptr[v + 1] = size
    return size


@kernel
def _close(edges: Edges, twinned: Array, count: Array, left: Array, right: Array) -> None:
    for k in range(len(left)):
        entry = entry_of(edges.indptr, edges.indices, left[k], right[k])
        edges.weights[entry] = TWIN_WEIGHT * twinned[entry]
        count[left[k]] -= not twinned[entry]
