"""What the confidences are worth: their calibration, and precision and recall at other thresholds."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import fsum

import numpy as np

from lexweave.compiled import Array
from lexweave.evaluation.answers import Answers, Gold, WordPair
from lexweave.evaluation.counts import judged_rows
from lexweave.evaluation.model import Bin, Point

BINS = 10
THRESHOLDS = (*(step / 20 for step in range(1, 20)), 0.97, 0.98, 0.99)


def calibration(pairs: Sequence[WordPair], answers: Answers, gold: Gold) -> list[Bin]:
    """Return the bins that hold one of the pairs."""
    members: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for pair in pairs:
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


def found_at_90(answers: Answers, gold: Gold) -> float:
    """Return the most right rows for each judged word that a cut by confidence gives, with 90% of its rows right."""
    rows = sorted(judged_rows(answers, gold), key=answers.__getitem__, reverse=True)
    taken = right = most = 0
    for _, equals in groupby(rows, answers.__getitem__):
        listed = [pair in gold.pairs for pair in equals]
        taken, right = taken + len(listed), right + sum(listed)
        most = right if 10 * right >= 9 * taken else most
    return most / max(len(gold.judged_words), 1)


def curve(candidates: Sequence[WordPair], kept_at: Mapping[float, Array], gold: Gold) -> list[Point]:
    """Return a point for each threshold that keeps a judged pair. `kept_at` marks the candidates that each keeps."""
    facts = [
        (
            pair[0] in gold.headwords and pair[1] in gold.targets,
            pair in gold.pairs,
            pair in gold.findable,
            pair[0] in gold.judged_words,
        )
        for pair in candidates
    ]
    judged, right, findable, is_row = np.array(facts, np.bool_).reshape(-1, 4).T
    headword = np.array([gold.headwords.get(left, -1) for left, _ in candidates])
    return [
        Point(
            threshold,
            precision=float(right[kept & judged].mean()),
            recall=int(findable[kept].sum()) / len(gold.findable),
            kept=int(kept.sum()),
            answered=len(np.unique(headword[kept & is_row])) / len(gold.judged_words),
            rows_right=int(right[kept & is_row].sum()) / max(int(is_row[kept].sum()), 1),
        )
        for threshold, kept in kept_at.items()
        if judged[kept].any()
    ]
