"""The propagate stage: which pairs are worth weighing."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, numbered
from lexweave.candidates.lookalikes import lookalikes
from lexweave.candidates.spread import Reached, spread, system_of
from lexweave.candidates.word_classes import keeps_class, with_related_classes
from lexweave.compiled import Array
from lexweave.graph.view import Pairs, View
from lexweave.workers import SERIAL, Workers


class Candidates(NamedTuple):
    """The pairs that are worth weighing, sorted by source word and then by target word."""

    source: Array  # int32
    target: Array  # int32
    forward: Array  # float32: the score of the source word's label at the target word; 0 outside its top few
    backward: Array  # float32


def propose(view: View, method: str, workers: Workers = SERIAL, also: Pairs | None = None) -> Candidates:
    """Return what each word reaches best or looks like, from both sides, with the listed pairs and those in `also`."""
    back, sources, targets = view.flipped(), view.present(view.source), view.present(view.target)

    def by_links() -> tuple[Reached, Reached]:
        system = system_of(view, method)
        return spread(view, system, sources, workers), spread(back, system, targets, workers)

    # The lookalikes keep the other core busy while the system is set up.
    reached, others = workers.together(
        by_links, lambda: (lookalikes(view, sources), lookalikes(back, targets), with_related_classes(view))
    )
    ahead, behind, related = others
    return _merged(related, reached, [ahead, behind[::-1]], [view.listed(), *([also] if also else [])], workers)


def propose_around(view: View, method: str, sources: Array) -> Candidates:
    """Return the candidates of a few source words, with their rivals for the same target words."""
    back, system, listed = view.flipped(), system_of(view, method), view.listed()
    forward, ahead = spread(view, system, sources, SERIAL), lookalikes(view, sources)
    targets = distinct(np.concatenate([forward.other, ahead[1]]))
    near = np.isin(listed[0], sources) | np.isin(listed[1], targets)
    backward, behind = spread(back, system, targets, SERIAL), lookalikes(back, targets)
    given = listed[0][near], listed[1][near]
    return _merged(with_related_classes(view), (forward, backward), [ahead, behind[::-1]], [given], SERIAL)


def _merged(
    view: View, reached: tuple[Reached, Reached], alike: list[Pairs], given: list[Pairs], workers: Workers
) -> Candidates:
    """Return each pair once. Only a pair that is `given` can do without a path that keeps its part of speech."""
    forward, backward = reached
    pairs = [(forward.word, forward.other), (backward.other, backward.word), *alike, *given]
    source, target = (np.concatenate(words).astype(np.int64) for words in zip(*pairs, strict=True))
    size = int(target.max(initial=0)) + 1
    keys, place = numbered(source * size + target)
    source, target = (keys // size).astype(np.int32), (keys % size).astype(np.int32)
    scores = np.zeros((2, len(keys)), np.float32)
    scores[0, place[: len(forward.word)]] = forward.score
    scores[1, place[len(forward.word) :][: len(backward.word)]] = backward.score
    blocks = [(source[start:stop], target[start:stop]) for start, stop in workers.local().spans(len(keys))]
    kept = np.concatenate(workers.local().map(keeps_class, view, blocks))
    kept[place[len(place) - sum(len(words) for words, _ in given) :]] = True
    return Candidates(source[kept], target[kept], scores[0, kept], scores[1, kept])
