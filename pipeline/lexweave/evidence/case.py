"""Everything that is measured about the candidates of one language pair."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, find, fraction, pair_keys, scrambled, split_keys
from lexweave.candidates.propose import Candidates
from lexweave.compiled import Array, kernel
from lexweave.evidence import likeness, paths
from lexweave.evidence.correspondences import Correspondences, learn_correspondences, measure_correspondence
from lexweave.evidence.reliability import language_worth
from lexweave.graph.model import Graph
from lexweave.graph.view import Pairs, View
from lexweave.workers import Workers

SPELLING_EXAMPLES = 4000
WORTH_EXAMPLES = 12_000


class Party(NamedTuple):
    """The candidates as one of their two sides sees them."""

    name: str  # "source" or "target"
    words: Array
    group: Array  # the words, numbered from the first of their language
    score: Array  # of this side's label at the other word

    def best_rival(self, values: Array) -> Array:
        """For each candidate, the highest of these non-negative values among its word's other candidates."""
        best, rival = np.zeros((int(self.group.max(initial=0)) + 1, 2), np.float32), np.empty(len(values), np.float32)
        _best_rival(self.group, np.ascontiguousarray(values, np.float32), best, rival)
        return rival

    def total(self, values: Array) -> Array:
        """For each candidate, the sum over all its word's candidates."""
        result: Array = np.bincount(self.group, values).astype(np.float32)[self.group]
        return result


class Case(NamedTuple):
    view: View
    source: Party
    target: Party
    sure: Pairs  # what spelling is learnt from: see `_sure_pairs`
    is_sure: Array  # bool
    measured: dict[str, Array]
    shared_pos: Array

    @property
    def parties(self) -> tuple[Party, Party]:
        return self.source, self.target


@kernel
def _best_rival(group: Array, values: Array, best: Array, rival: Array) -> None:
    for c in range(len(group)):
        g = group[c]
        best[g, 1] = max(best[g, 1], min(best[g, 0], values[c]))
        best[g, 0] = max(best[g, 0], values[c])
    for c in range(len(group)):
        rival[c] = best[group[c], 1 if values[c] == best[group[c], 0] else 0]


class _Lessons(NamedTuple):
    """What the sure pairs teach about the two languages."""

    sure: Array  # sorted pair keys
    worth: Array
    forward: Correspondences
    backward: Correspondences


def _measure_block(job: tuple[View, paths.Standing, _Lessons], pairs: Pairs) -> tuple[Array, Array]:
    (view, standing, lessons), (source, target) = job, pairs
    by_paths, shared_pos = paths.measure_paths(view, standing, lessons.worth, source, target)
    forward = measure_correspondence(view, source, target, lessons.forward)
    backward = measure_correspondence(view, target, source, lessons.backward)
    return np.vstack([by_paths, likeness.measure_likeness(view, source, target), (forward + backward) / 2]), shared_pos


def examine(view: View, candidates: Candidates, workers: Workers) -> Case:
    a, b, forward, backward = candidates
    source = Party("source", a, a - np.int32(view.source.start), forward)
    target = Party("target", b, b - np.int32(view.target.start), backward)
    mutual_best = (forward > source.best_rival(forward)) & (backward > target.best_rival(backward))
    standing, lessons = workers.together(
        lambda: paths.standing_of(view, distinct(a), distinct(b)),
        lambda: _learn(view, _sure_pairs(view, pair_keys(a, b)[mutual_best])),
    )
    blocks = [(a[start:stop], b[start:stop]) for start, stop in workers.spans(len(a))]
    rows, shared_pos = zip(*workers.map(_measure_block, (view, standing, lessons), blocks), strict=True)
    measured = dict(zip((*paths.MEASURES, *likeness.MEASURES, "correspondence"), np.hstack(rows), strict=True))
    measured |= {"source_usual_support": standing.usual[a], "target_usual_support": standing.usual[b]}
    is_sure = find(lessons.sure, pair_keys(a, b)) >= 0
    return Case(view, source, target, split_keys(lessons.sure), is_sure, measured, np.concatenate(shared_pos))


def _sure_pairs(view: View, mutual_best: Array) -> Array:
    """The sorted keys of those pairs, and of the pairs with a pivot that has no other translation on either side."""
    links, partners = view.graph.links, np.full((2, len(view.degree)), -1, np.int32)
    for partner, (_, start, stop) in zip(partners, (view.source, view.target), strict=True):
        pivots = links.indices[links.indptr[start] : links.indptr[stop]]
        words = np.repeat(np.arange(start, stop, dtype=np.int32), view.degree[start:stop])
        partner[pivots] = words
        partner[pivots[partner[pivots] != words]] = -1
    return distinct(np.concatenate([mutual_best, pair_keys(*partners[:, (partners[0] >= 0) & (partners[1] >= 0)])]))


def pair_hashes(graph: Graph, source: Array, target: Array) -> Array:
    """A hash of each pair's two spellings, the same in both directions and whatever else the graph holds."""
    return scrambled(graph.shapes.digest[source] + graph.shapes.digest[target])


def _learn(view: View, sure: Array) -> _Lessons:
    source, target = split_keys(sure)
    draw = fraction(pair_hashes(view.graph, source, target)) * len(sure)
    spelt = source[draw < SPELLING_EXAMPLES], target[draw < SPELLING_EXAMPLES]
    worth = language_worth(view, source[draw < WORTH_EXAMPLES], target[draw < WORTH_EXAMPLES])
    return _Lessons(sure, worth, learn_correspondences(view, *spelt), learn_correspondences(view, *spelt[::-1]))
