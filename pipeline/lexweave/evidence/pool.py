"""The candidates of one language pair, as each kind of evidence is given them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, wraps
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from lexweave.candidates.propose import Candidates
from lexweave.candidates.word_classes import with_related_classes
from lexweave.compiled import Array, kernel
from lexweave.graph.view import Pairs, View
from lexweave.workers import Workers

Named = Iterator[tuple[str, Array]]  # features by name, each from 0 to 1 for every candidate
Measures = dict[str, Array]  # raw values by name
Shared = TypeVar("Shared")
Result = TypeVar("Result")


@dataclass(frozen=True)
class ByWord:
    """The candidates, grouped by their source word or by their target word."""

    name: str  # "source" or "target"
    words: Array
    group: Array  # the words, numbered from the first of their language
    score: Array  # of this side's label at the other word

    def best_rival(self, values: Array) -> Array:
        """Return for each candidate the highest of these non-negative values among its word's other candidates."""
        best, rival = np.zeros((int(self.group.max(initial=0)) + 1, 2), np.float32), np.empty(len(values), np.float32)
        _best_rival(self.group.astype(np.int32, copy=False), np.ascontiguousarray(values, np.float32), best, rival)
        return rival

    def total(self, values: Array) -> Array:
        """Return for each candidate the sum over all its word's candidates."""
        result: Array = np.bincount(self.group, values).astype(np.float32)[self.group]
        return result

    @cached_property
    def relative_score(self) -> Array:
        """Return each score over the best of its word."""
        result: Array = self.score / np.maximum(np.maximum(self.best_rival(self.score), self.score), np.float32(1e-9))
        return result


class Pool:
    def __init__(self, view: View, candidates: Candidates, workers: Workers) -> None:
        source, target, forward, backward = candidates
        self.view, self.workers, self.pairs = with_related_classes(view), workers, (source, target)
        self.source = ByWord("source", source, source - np.int32(view.source.start), forward)
        self.target = ByWord("target", target, target - np.int32(view.target.start), backward)
        self.sides = self.source, self.target
        self.results: dict[object, Any] = {}
        self.locks: dict[object, Lock] = {}

    def in_blocks(self, measure: Callable[[Shared, Pairs], tuple[Array, ...]], shared: Shared) -> list[Array]:
        """Call `measure(shared, pairs)` for blocks of the candidates on all the workers, and join its arrays."""
        (source, target), wholes = self.pairs, list[Array]()
        spans = self.workers.spans(len(source))
        found = self.workers.stream(
            measure, shared, [(source[start:stop], target[start:stop]) for start, stop in spans]
        )
        for (start, stop), parts in zip(spans, found, strict=True):
            wholes = wholes or [np.empty((*part.shape[:-1], len(source)), part.dtype) for part in parts]
            for whole, part in zip(wholes, parts, strict=True):
                whole[..., start:stop] = part
        return wholes

    def lengths(self, side: ByWord) -> Array:
        start = self.view.graph.shapes.start
        result: Array = (start[side.words + 1] - start[side.words]).astype(np.float32)
        return result


def once(measure: Callable[[Pool], Result]) -> Callable[[Pool], Result]:
    """Make a measurement run once for each pool, though several kinds of evidence ask for it on their own threads."""

    @wraps(measure)
    def remembered(pool: Pool) -> Result:
        with pool.locks.setdefault(measure, Lock()):
            result: Result | None = pool.results.get(measure)  # read once, as another thread may empty the results
            if result is None:
                result = pool.results[measure] = measure(pool)
        return result

    return remembered


def log_scaled(values: Array, many: float) -> Array:
    """Return the values on a logarithmic scale that reaches 1 at `many`."""
    result: Array = np.log1p(values, dtype=np.float32) * np.float32(1 / np.log1p(many))
    return result


@kernel
def _best_rival(group: Array, values: Array, best: Array, rival: Array) -> None:
    for c in range(len(group)):
        g = group[c]
        best[g, 1] = max(best[g, 1], min(best[g, 0], values[c]))
        best[g, 0] = max(best[g, 0], values[c])
    for c in range(len(group)):
        rival[c] = best[group[c], 1 if values[c] == best[group[c], 0] else 0]
