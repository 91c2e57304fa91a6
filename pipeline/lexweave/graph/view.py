"""The graph as one inference sees it: a source language, a target language, and perhaps some links hidden."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import find, pair_keys
from lexweave.compiled import Array, kernel
from lexweave.graph.model import Graph, Links

Pairs = tuple[Array, Array]  # source words and target words, int32


class Side(NamedTuple):
    language: int
    start: int  # the language's words are range(start, stop)
    stop: int


class View(NamedTuple):
    """Its graph's links and parts of speech say nothing that only a hidden link would say."""

    graph: Graph
    source: Side
    target: Side
    degree: Array  # int32
    pos: Array  # int64: each word's word classes in its visible links

    def flipped(self) -> "View":
        return self._replace(source=self.target, target=self.source)

    def present(self, side: Side) -> Array:
        """Return the side's words that some visible dictionary lists."""
        return (np.flatnonzero(self.degree[side.start : side.stop]) + side.start).astype(np.int32)

    def listed(self) -> Pairs:
        """Return the visible source-target dictionary, sorted."""
        return self.graph.links_between(self.source.language, self.target.language)

    def lists(self, source: Array, target: Array) -> Array:
        result: Array = find(pair_keys(*self.listed()), pair_keys(source, target)) >= 0
        return result


def view_of(graph: Graph, source: int, target: int, hidden: Pairs | None = None) -> View:
    """Return the graph between two languages. `hidden` gives links to leave out, each once."""
    if hidden is not None:
        size = len(graph.links.indices) - 2 * len(hidden[0])
        links = Links(np.empty_like(graph.links.indptr), *(np.zeros(size, kept.dtype) for kept in graph.links[1:]))
        _without(graph.links, np.sort(np.concatenate([pair_keys(*hidden), pair_keys(*hidden[::-1])])), links)
        graph = graph._replace(links=links)
    degree, pos = (np.zeros(len(graph.words.pos), kind) for kind in (np.int32, np.int64))
    _summarise(graph.links.indptr, graph.links.pos, degree, pos)
    return View(graph, Side(source, *graph.span(source)), Side(target, *graph.span(target)), degree, pos)


@kernel
def _summarise(indptr: Array, link_pos: Array, degree: Array, pos: Array) -> None:
    for v in range(len(pos)):
        degree[v] = indptr[v + 1] - indptr[v]
        for e in range(indptr[v], indptr[v + 1]):
            pos[v] |= link_pos[e]


@kernel
def _without(links: Links, hidden: Array, rest: Links) -> None:
    indptr, indices, weights, pos, senses = links
    size = passed = rest.indptr[0] = 0
    for v in range(len(indptr) - 1):
        for e in range(indptr[v], indptr[v + 1]):
            if passed < len(hidden) and hidden[passed] == v << 32 | indices[e]:
                passed += 1
            else:
                rest.indices[size], rest.weights[size] = indices[e], weights[e]
                rest.pos[size] = pos[e]
                if senses[e]:  # pages that are never written take no memory
                    rest.senses[size] = senses[e]
                size += 1
        rest.indptr[v + 1] = size
