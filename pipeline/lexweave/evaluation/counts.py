"""Counts for each headword of the gold. Every measure is a ratio of their sums, so any subset can be scored."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from lexweave.compiled import Array
from lexweave.evaluation.answers import Answers, Gold, WordPair

COUNTS = (
    *("gold", "findable", "answerable", "of_headwords", "judged", "right", "tiad_judged", "found", "covered"),
    *("judged_words", "answered", "first_right", "everyday", "usual_first", "rows", "rows_right"),
    *("words", "in_first_1", "in_first_5", "reciprocal_rank", "best_reciprocal_rank"),
)
# Reciprocal ranks are counted in so many parts, to be whole numbers. Every rank up to 16 divides it.
RANK_PARTS = 720_720_000

RATIOS = {
    "p_at_1": ("in_first_1", "words"),
    "p_at_5": ("in_first_5", "words"),
    "mrr": ("reciprocal_rank", "best_reciprocal_rank"),
    "precision": ("right", "judged"),
    "recall": ("found", "findable"),
    "source_precision": ("right", "of_headwords"),
    "overall_recall": ("right", "gold"),
    "tiad_precision": ("found", "tiad_judged"),
    "tiad_recall": ("found", "findable"),
    "tiad_coverage": ("covered", "answerable"),
    "answered": ("answered", "judged_words"),
    "first_right": ("first_right", "judged_words"),
    "usual_first": ("usual_first", "everyday"),
    "rows_right": ("rows_right", "rows"),
}


def judged_pairs(answers: Answers, gold: Gold) -> list[WordPair]:
    """Return the answers whose two words the gold knows. It cannot say whether the others are right."""
    return [pair for pair in answers if pair[0] in gold.headwords and pair[1] in gold.targets]


def judged_rows(answers: Answers, gold: Gold) -> list[WordPair]:
    """Return every answer for a judged word, whether the gold knows its translation or not."""
    return [pair for pair in answers if pair[0] in gold.judged_words]


def ranks(answers: Answers, gold: Gold) -> Array:
    """Return the place of each headword's first right answer, counted from 1, or 0 if it has none."""
    seen, found = Counter[str](), dict[str, int]()
    for pair in answers:
        seen[pair[0]] += 1
        if pair in gold.pairs:
            found.setdefault(pair[0], seen[pair[0]])
    return np.array([found.get(word, 0) for word in gold.headwords], np.int64)


def count(answers: Answers, gold: Gold) -> Array:
    """Return an int64 array of (headwords, COUNTS)."""

    def per_headword(pairs: Iterable[WordPair]) -> Array:
        numbers = np.fromiter((gold.headwords[left] for left, _ in pairs), np.int64)
        return np.bincount(numbers, minlength=len(gold.headwords))

    judged, rows = judged_pairs(answers, gold), judged_rows(answers, gold)
    first, rank = set(dict(reversed(rows)).items()), ranks(answers, gold)
    columns = {
        "words": np.ones_like(rank),
        "in_first_1": rank == 1,
        "in_first_5": (rank >= 1) & (rank <= 5),
        "reciprocal_rank": np.where(rank, RANK_PARTS // np.maximum(rank, 1), 0),
        "best_reciprocal_rank": np.full_like(rank, RANK_PARTS),
        "gold": per_headword(gold.pairs),
        "findable": per_headword(gold.findable),
        "of_headwords": per_headword(pair for pair in answers if pair[0] in gold.headwords),
        "judged": per_headword(judged),
        "right": per_headword(gold.pairs.intersection(judged)),
        "found": per_headword(gold.findable.intersection(judged)),
        "tiad_judged": per_headword(
            pair for pair in judged if pair[0] in gold.findable_headwords and pair[1] in gold.findable_targets
        ),
        "judged_words": np.array([word in gold.judged_words for word in gold.headwords]),
        "answered": per_headword(first),
        "first_right": per_headword(first & gold.pairs),
        "everyday": np.array([word in gold.everyday for word in gold.headwords]),
        "usual_first": per_headword(pair for pair in first & gold.agreed if pair[0] in gold.everyday),
        "rows": per_headword(rows),
        "rows_right": per_headword(gold.pairs.intersection(rows)),
    }
    columns |= {"answerable": columns["findable"] > 0, "covered": columns["tiad_judged"] > 0}
    return np.column_stack([columns[name] for name in COUNTS])


def measures(totals: Array) -> dict[str, Array]:
    """Return each measure, from sums whose last axis is COUNTS. A ratio of nothing is 0."""
    sums = dict(zip(COUNTS, np.moveaxis(totals, -1, 0), strict=True))
    values = {name: sums[part] / np.maximum(sums[whole], 1) for name, (part, whole) in RATIOS.items()}
    for prefix in ("", "tiad_"):
        values[f"{prefix}f1"] = harmonic_mean(values[f"{prefix}precision"], values[f"{prefix}recall"])
    return values


def harmonic_mean(precision: Array, recall: Array) -> Array:
    return np.asarray(2 * precision * recall / np.where(precision + recall, precision + recall, 1))
