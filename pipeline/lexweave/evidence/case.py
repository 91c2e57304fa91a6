"""Everything that is measured about the candidates of one language pair."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, ordering, scrambled
from lexweave.compiled import Array, kernel
from lexweave.evidence import likeness, paths
from lexweave.evidence.candidates import Candidates
from lexweave.evidence.correspondences import Correspondences, learn_correspondences, measure_correspondence
from lexweave.evidence.view import View
from lexweave.graph.model import Graph
from lexweave.workers import Workers

SPELLING_EXAMPLES = 4000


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
    likely: Array  # bool: each word is the other's best by propagation alone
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


class _Job(NamedTuple):
    view: View
    standing: paths.Standing
    forward: Correspondences
    backward: Correspondences


def _measure_block(job: _Job, pairs: tuple[Array, Array]) -> tuple[Array, Array]:
    source, target = pairs
    by_paths, shared_pos = paths.measure_paths(job.view, job.standing, source, target)
    forward = measure_correspondence(job.view, source, target, job.forward)
    backward = measure_correspondence(job.view, target, source, job.backward)
    return np.vstack(
        [by_paths, likeness.measure_likeness(job.view, source, target), (forward + backward) / 2]
    ), shared_pos


def examine(view: View, candidates: Candidates, workers: Workers) -> Case:
    a, b, forward, backward = candidates
    source = Party("source", a, a - np.int32(view.source.start), forward)
    target = Party("target", b, b - np.int32(view.target.start), backward)
    likely = (forward > source.best_rival(forward)) & (backward > target.best_rival(backward))
    standing, edits = workers.together(
        lambda: paths.standing_of(view, distinct(a), distinct(b)), lambda: _correspondences(view, a[likely], b[likely])
    )
    blocks = [(a[start:stop], b[start:stop]) for start, stop in workers.spans(len(a))]
    rows, shared_pos = zip(*workers.map(_measure_block, _Job(view, standing, *edits), blocks), strict=True)
    measured = dict(zip((*paths.MEASURES, *likeness.MEASURES, "correspondence"), np.hstack(rows), strict=True))
    measured |= {"source_usual_support": standing.usual[a], "target_usual_support": standing.usual[b]}
    return Case(view, source, target, likely, measured, np.concatenate(shared_pos))


def pair_hashes(graph: Graph, source: Array, target: Array) -> Array:
    """A hash of each pair's two spellings, the same in both directions and whatever else the graph holds."""
    digest, spelling = graph.shapes.digest, graph.words.spelling
    return scrambled(digest[spelling[source]] + digest[spelling[target]])


def _correspondences(view: View, source: Array, target: Array) -> tuple[Correspondences, Correspondences]:
    chosen = ordering(pair_hashes(view.graph, source, target) >> np.uint64(32))[:SPELLING_EXAMPLES]
    source, target = source[chosen], target[chosen]
    return learn_correspondences(view, source, target), learn_correspondences(view, target, source)
