"""The propagate stage: which pairs are worth weighing."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, numbered
from lexweave.candidates.channels import channels_of
from lexweave.candidates.lookalikes import lookalikes
from lexweave.candidates.spread import Reached, spread, system_of
from lexweave.compiled import Array
from lexweave.graph.view import Pairs, View
from lexweave.propagation.system import System
from lexweave.workers import SERIAL, Workers


class Candidates(NamedTuple):
    """Sorted by source word, then target word."""

    source: Array  # int32
    target: Array  # int32
    forward: Array  # float32: the score of the source word's label at the target word; 0 outside its top few
    backward: Array  # float32


def propose(view: View, method: str, workers: Workers = SERIAL, also: Pairs | None = None) -> Candidates:
    """What each word reaches best or looks like, from both sides, with the pairs already listed and those in `also`."""
    back, sources, targets = view.flipped(), view.present(view.source), view.present(view.target)

    def by_links() -> tuple[Reached, Reached]:
        system = system_of(channels_of(view), (view.source[1:], view.target[1:]), method)
        return spread(view, system, sources, workers), spread(back, system, targets, workers)

    # The lookalikes keep the other core busy while the system is set up.
    (forward, backward), (ahead, behind) = workers.together(
        by_links, lambda: (lookalikes(view, sources), lookalikes(back, targets))
    )
    return _merged(forward, backward, [ahead, behind[::-1], view.listed(), *([also] if also else [])])


def propose_around(view: View, system: System, sources: Array, contested: Array) -> Candidates:
    """The candidates of a few source words, with the rivals for those target words that `contested` marks."""
    back = view.flipped()
    forward, ahead = spread(view, system, sources, SERIAL), lookalikes(view, sources)
    targets = distinct(np.concatenate([forward.other, ahead[1]]))
    targets = targets[contested[targets]]
    return _merged(forward, spread(back, system, targets, SERIAL), [ahead, lookalikes(back, targets)[::-1]])


def _merged(forward: Reached, backward: Reached, others: list[Pairs]) -> Candidates:
    pairs = [(forward.word, forward.other), (backward.other, backward.word), *others]
    source, target = (np.concatenate(words).astype(np.int64) for words in zip(*pairs, strict=True))
    size = int(target.max(initial=0)) + 1
    keys, place = numbered(source * size + target)
    scores = np.zeros((2, len(keys)), np.float32)
    scores[0, place[: len(forward.word)]] = forward.score
    scores[1, place[len(forward.word) :][: len(backward.word)]] = backward.score
    return Candidates((keys // size).astype(np.int32), (keys % size).astype(np.int32), *scores)
