"""What the confidences are worth: their calibration, and precision and recall at other thresholds."""

from math import fsum

import numpy as np

from lexweave.evaluation.answers import Answers, Gold
from lexweave.evaluation.counts import judged_pairs
from lexweave.evaluation.model import Bin, Point

BINS = 10
THRESHOLDS = tuple(step / 20 for step in range(1, 20))


def calibration(answers: Answers, gold: Gold) -> list[Bin]:
    """The bins that hold a judged pair."""
    members: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for pair in judged_pairs(answers, gold):
        members[min(int(answers[pair] * BINS), BINS - 1)].append((answers[pair], pair in gold.pairs))
    return [
        Bin(
            number / BINS,
            (number + 1) / BINS,
            len(held),
            *(fsum(column) / len(held) for column in zip(*held, strict=True)),
        )
        for number, held in enumerate(members)
        if held
    ]


def calibration_error(bins: list[Bin]) -> float:
    return fsum(bin.pairs * abs(bin.confidence - bin.right) for bin in bins) / max(sum(bin.pairs for bin in bins), 1)


def curve(candidates: Answers, gold: Gold) -> list[Point]:
    """A point for each threshold that a judged candidate reaches."""
    judged = judged_pairs(candidates, gold)
    confidence = np.array([candidates[pair] for pair in judged])
    right, found = (np.array([pair in pairs for pair in judged], np.bool_) for pairs in (gold.pairs, gold.findable))
    return [
        Point(threshold, float(right[kept].mean()), int(found[kept].sum()) / len(gold.findable))
        for threshold in THRESHOLDS
        if (kept := confidence >= threshold).any()
    ]
