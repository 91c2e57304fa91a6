"""Spreads each word of one language through the graph as a label of its own."""

from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.evidence.view import View
from lexweave.propagation.push import Seeds, push
from lexweave.propagation.system import Edges, System, Walk, adsorption_system, mad_system, walk_from_entropy
from lexweave.workers import Workers

MU = (1.0, 0.1, 0.03)
TOLERANCE = 0.01  # of a label's first score
TOP = 10
TWIN_WEIGHT = 0.5  # of a link's


class Reached(NamedTuple):
    word: Array  # int32: where the label started
    other: Array  # int32: a word of the other language
    score: Array  # relative to the label's first score at its own word


def channels(view: View) -> Edges:
    """What labels flow along: the links, and weaker ties between words that are spelt alike in any two languages."""
    links, twins = view.graph.links, view.graph.twins
    size = len(links.indices) + len(twins.indices)
    edges = Edges(np.empty_like(links.indptr), np.empty(size, np.int32), np.empty(size))
    size = _merge(links.indptr, links.indices, links.weights, *twins, view.degree, *edges)
    return Edges(edges.indptr, edges.indices[:size], edges.weights[:size])


@kernel
def _merge(
    indptr: Array,
    indices: Array,
    weights: Array,
    twin_ptr: Array,
    twins: Array,
    degree: Array,
    new_indptr: Array,
    new_indices: Array,
    new_weights: Array,
) -> int:
    size = new_indptr[0] = 0
    for v in range(len(degree)):
        e, t = indptr[v], twin_ptr[v]
        while e < indptr[v + 1] or (degree[v] and t < twin_ptr[v + 1]):
            linked = indices[e] if e < indptr[v + 1] else len(degree)
            twin = twins[t] if t < twin_ptr[v + 1] else len(degree)
            weight = 0.0
            if linked <= twin:
                weight += weights[e]
                e += 1
            if twin <= linked:
                weight += TWIN_WEIGHT if degree[twin] else 0.0
                t += 1
            if weight:
                new_indices[size], new_weights[size] = min(linked, twin), weight
                size += 1
        new_indptr[v + 1] = size
    return size


def spread(view: View, edges: Edges, words: Array, method: str, workers: Workers) -> Reached:
    """The target words that each of the source `words` reaches best.

    Every source word is a seed, so each absorbs the labels of the others. That is what keeps senses apart.
    """
    system = _system(view, edges, method)
    wanted = np.zeros(len(view.degree), np.bool_)
    wanted[view.target.start : view.target.stop] = True
    seeds = Seeds(np.arange(len(words) + 1), words, system.diagonal[words] / system.injection[words])
    pushed = push(system, seeds, TOLERANCE, wanted, TOP, workers)
    return Reached(words[pushed.label], pushed.node, pushed.score)


def _system(view: View, edges: Edges, method: str) -> System:
    # With the paper's entropy, a word with one translation would inject nothing. ln(degree + 1) is never 0.
    kind = np.diff(edges.indptr)
    degrees = int(kind.max()) + 1
    table = walk_from_entropy(np.tile(np.log1p(np.arange(degrees)), 2), np.arange(2 * degrees) >= degrees)
    kind[view.source.start : view.source.stop] += degrees
    walk = Walk(*(column.take(kind) for column in table))
    return adsorption_system(edges, walk) if method == "adsorption" else mad_system(edges, walk, *MU)
