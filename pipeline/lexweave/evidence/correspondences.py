"""Learns how spellings change between two languages, from pairs that the graph alone makes likely."""

from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.evidence.pool import Pool, once
from lexweave.evidence.sure_pairs import sample_of_sure_pairs
from lexweave.graph.model import Shapes
from lexweave.graph.view import Pairs, View
from lexweave.text.romanised import SYMBOLS

LONGEST = 30  # letters aligned
SMOOTHING = 4.0
EXAMPLES = 4000


class Correspondences(NamedTuple):
    """Log-odds of each edit, given the source letter x and the letter n after it. Symbol 0 is "no letter"."""

    change: Array  # [x, n, y]: x becomes y
    insert: Array  # [x, n, y]: y appears between x and n


@kernel
def _align(shapes: Shapes, pairs: Pairs, edits: Correspondences, scratch: Pairs, score: Array, counts: Array) -> None:
    """Score each pair's best alignment. If `counts` has room, add up the edits of those that beat chance."""
    start, letters, (source, target), (change, insert) = shapes.start, shapes.letters, pairs, edits
    table, word = scratch
    for c in range(len(source)):
        a, b = start[source[c]], start[target[c]]
        m, n = min(start[source[c] + 1] - a, LONGEST), min(start[target[c] + 1] - b, LONGEST)
        for i in range(m):
            word[i + 1] = letters[a + i]
        word[m + 1] = 0
        for j in range(n):
            table[0, j + 1] = table[0, j] + insert[0, word[1], letters[b + j]]
        for i in range(1, m + 1):
            x, after = word[i], word[i + 1]
            dropped = change[x, after, 0]
            best = table[i, 0] = table[i - 1, 0] + dropped
            for j in range(n):
                y = letters[b + j]
                above = max(table[i - 1, j] + change[x, after, y], table[i - 1, j + 1] + dropped)
                best = table[i, j + 1] = max(above, best + insert[x, after, y])
        score[c] = table[m, n]
        i, j = m, n
        while len(counts) and score[c] > 0 and (i or j):
            x, after, y = word[i], word[i + 1], letters[b + j - 1] if j else 0
            if i and j and table[i, j] == table[i - 1, j - 1] + change[x, after, y]:
                counts[0, x, after, y] += 1
                i, j = i - 1, j - 1
            elif i and (j == 0 or table[i, j] == table[i - 1, j] + change[x, after, 0]):
                counts[0, x, after, 0] += 1
                i -= 1
            else:
                counts[1, x, after, y] += 1
                j -= 1
        if len(counts) and score[c] > 0:
            counts[0, 0, word[1], 0] += 1


def _aligned(view: View, source: Array, target: Array, edits: Correspondences, counting: bool) -> tuple[Array, Array]:
    score, counts = np.empty(len(source), np.float32), np.zeros((2 * counting, SYMBOLS, SYMBOLS, SYMBOLS))
    scratch = np.zeros((LONGEST + 1, LONGEST + 1), np.float32), np.zeros(LONGEST + 2, np.int64)
    _align(view.graph.shapes, (source, target), edits, scratch, score, counts)
    return score, counts


def learn_correspondences(view: View, source: Array, target: Array) -> Correspondences:
    """Return the edits after two rounds of Viterbi training, from "letters tend to stay as they are"."""
    counts = np.zeros((2, SYMBOLS, SYMBOLS, SYMBOLS))
    for _ in range(2):
        _, counts = _aligned(view, source, target, _edits(counts), counting=True)
    return _edits(counts)


def _edits(counts: Array) -> Correspondences:
    changed, inserted = counts
    letter = counts.sum((0, 1, 2)) + 5
    letter[0] = 0
    letter /= letter.sum()
    expected = 0.65 * np.eye(SYMBOLS) + 0.25 * letter
    expected[:, 0] += 0.1
    seen = changed.sum(2, keepdims=True)
    by_letter = (changed.sum(1) + SMOOTHING * expected) / (seen.sum(1) + SMOOTHING)
    change = (changed + SMOOTHING * by_letter[:, None]) / (seen + SMOOTHING)
    chances = seen + inserted.sum(2, keepdims=True)
    by_next = (inserted.sum(0) + SMOOTHING * 0.1 * letter) / (chances.sum(0) + SMOOTHING)
    insert = (inserted + SMOOTHING * by_next) / (chances + SMOOTHING)
    letter[0] = 1
    stay = np.log(1 - insert.sum(2, keepdims=True))
    odds = np.log(change / letter) + stay, np.log(np.maximum(insert, 1e-9) / letter)
    return Correspondences(*(np.ascontiguousarray(table, np.float32) for table in odds))


def measure_correspondence(view: View, source: Array, target: Array, edits: Correspondences) -> Array:
    """Return the log-odds that the target's spelling came from the source's rather than by chance."""
    return _aligned(view, source, target, edits, counting=False)[0]


def _both_ways(job: tuple[View, Correspondences, Correspondences], pairs: Pairs) -> tuple[Array]:
    (view, forward, backward), (a, b) = job, pairs
    return ((measure_correspondence(view, a, b, forward) + measure_correspondence(view, b, a, backward)) / 2,)


@once
def correspondence(pool: Pool) -> Array:
    """Return the log-odds that each pair's spellings correspond, as the mean of both directions."""
    view, examples = pool.view, sample_of_sure_pairs(pool, EXAMPLES)
    job = view, learn_correspondences(view, *examples), learn_correspondences(view, *examples[::-1])
    return pool.in_blocks(_both_ways, job)[0]


@once
def letter_odds(pool: Pool) -> Array:
    """Return the correspondence for each letter, as a feature."""
    longer = np.maximum(np.maximum(*(pool.lengths(side) for side in pool.sides)), 1)
    result: Array = np.maximum(correspondence(pool) / longer + 2, 0) / 5
    return result
