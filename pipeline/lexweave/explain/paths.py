"""The paths between two words, other than a link of their own."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, ranges
from lexweave.compiled import Array
from lexweave.evidence.paths import HUB
from lexweave.graph.model import Graph, Links, Twins

FARTHEST = 6  # links in the longest dictionary path that is looked for
FARTHEST_BY_SPELLING = 4
FEW = 3  # paths shown of each of the weaker kinds

Path = tuple[int, ...]


class Connection(NamedTuple):
    pivots: Array  # the translations that the words share, the most specific first
    detours: Array  # (paths, 2): the inner words of the paths of three links, the most specific first
    distant: list[Path]  # a few of the shortest dictionary paths, if there is none of two or three links
    by_spelling: list[Path]  # if there is no pivot, a few short paths with a step between equally spelt words
    opposing: list[int]  # languages in which both words have translations but share none

    def best(self, source: int, target: int, most: int) -> list[Path]:
        short = [(source, pivot, target) for pivot in self.pivots[:most].tolist()]
        # A detour through a pivot is that pivot again, and must not crowd out the independent paths.
        order = np.argsort(np.isin(self.detours, self.pivots).any(1), kind="stable")
        room = max(most - len(self.by_spelling), 1)
        longer = [(source, *inner, target) for inner in self.detours[order[:room]].tolist()]
        return [*short, *longer, *self.by_spelling, *self.distant][:most]


def connection_of(graph: Graph, source: int, target: int) -> Connection:
    """Return the pivots, the paths of three links and the opposing languages between two words."""
    own, other = (distinct(np.setdiff1d(graph.neighbours(word), [source, target])) for word in (source, target))
    pivots = np.intersect1d(own, other)
    pivots = pivots[np.argsort(_degree(graph, pivots), kind="stable")]
    detours = _detours(graph, own, other)
    distant, by_spelling = [], []
    if not len(pivots):
        mixed = shortest_paths(graph, (graph.links, graph.twins), source, target, FARTHEST_BY_SPELLING)
        by_spelling = list(islice((path for path in islice(mixed, HUB) if not _all_linked(graph, path)), FEW))
        if not len(detours):
            distant = list(islice(shortest_paths(graph, (graph.links,), source, target, FARTHEST), FEW))
    language = graph.words.language
    opposing = np.setdiff1d(np.intersect1d(language[own], language[other]), language[pivots])
    return Connection(pivots, detours, distant, by_spelling, opposing.tolist())


def are_linked(graph: Graph, one: int, other: int) -> bool:
    """Return whether an input lists the two words as a pair."""
    return bool((graph.neighbours(one) == other).any())


def _all_linked(graph: Graph, path: Path) -> bool:
    return all(are_linked(graph, *step) for step in pairwise(path))


def _degree(graph: Graph, words: Array) -> Array:
    result: Array = graph.links.indptr[words + 1] - graph.links.indptr[words]
    return result


def _detours(graph: Graph, own: Array, other: Array) -> Array:
    own = own[_degree(graph, own) <= HUB]
    row, entry = ranges(graph.links.indptr[own], graph.links.indptr[own + 1])
    inner = np.column_stack([own[row], graph.links.indices[entry]])
    inner = inner[np.isin(inner[:, 1], other)]
    return inner[np.argsort(_degree(graph, inner).prod(1), kind="stable")]


def _next_to(steps: Sequence[Links | Twins], words: Array) -> Array:
    return distinct(np.concatenate([by.indices[ranges(by.indptr[words], by.indptr[words + 1])[1]] for by in steps]))


def shortest_paths(graph: Graph, steps: Sequence[Links | Twins], source: int, target: int, most: int) -> Iterator[Path]:
    """Return the shortest paths, if they take at most `most` steps. The words' own link is no step."""
    direct = not are_linked(graph, source, target)
    distance = np.full(len(graph.words.pos), -1, np.int8)
    distance[target], frontier = 0, np.array([target])
    for length in range(1, most + 1):
        frontier = _next_to(steps, frontier)
        frontier = frontier[(distance[frontier] < 0) & ((frontier != source) | (direct or length > 1))]
        distance[frontier] = length
        if distance[source] > 0:
            break

    def onward(path: Path) -> Iterator[Path]:
        if path[-1] == target:
            yield path
            return
        near = _next_to(steps, np.array(path[-1:]))
        for word in near[distance[near] == distance[path[-1]] - 1].tolist():
            yield from onward((*path, word))

    return onward((source,)) if distance[source] > 0 else iter(())
