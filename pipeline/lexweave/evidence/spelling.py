"""Evidence from spelling: how alike the two words look, and their translations."""

import numpy as np
import pyarrow.compute as pc

from lexweave.compiled import Array, kernel, subroutine
from lexweave.evidence.correspondences import correspondence, letter_odds
from lexweave.evidence.pool import Measures, Named, Pool, log_scaled, once
from lexweave.graph.likeness import likeness, set_masks, shared_bigrams
from lexweave.graph.model import Links, Shapes
from lexweave.graph.view import Pairs, View
from lexweave.graph.words import spellings_of
from lexweave.text.columns import to_numpy
from lexweave.text.romanised import SYMBOLS

GLOSSES = 12  # translations of a word whose spellings also stand for it
MEASURES = (
    "likeness",
    "common_prefix",
    "common_suffix",
    "source_like_gloss",  # the source word against the target's translations
    "target_like_gloss",
    "glosses_alike",  # the best two different translations, one of each word
    "glosses_matching",
    "source_usual_likeness",  # the word against its own translations
    "target_usual_likeness",
    "source_like_pivot",  # the word against the translations that it shares with the other
    "target_like_pivot",
)


@subroutine
def _nearest(pairs: int, bigrams: Array, words: Array, first: int, stop: int) -> int:
    """Return which of words[first:stop] has the greatest share of these letter pairs; -1 if there is none."""
    if first == stop:
        return -1
    best = 0
    for e in range(first, stop):
        best = max(best, int(shared_bigrams(pairs, bigrams[words[e]]) * 4096) << 8 | e - first)
    nearest: int = words[first + (best & 255)]
    return nearest


@kernel
def _measure(links: Links, shapes: Shapes, pairs: Pairs, scratch: Array, usual: Array, out: Array) -> None:
    """Fill in MEASURES for sorted pairs. `usual` remembers 1 + each word's likeness to its own translations."""
    indptr, indices, (source, target) = links.indptr, links.indices, pairs
    start, letters, bigrams, masks, other_masks = shapes.start, shapes.letters, shapes.bigrams, scratch[0], scratch[1]
    length = 0
    for c in range(len(source)):
        a, b = source[c], target[c]
        a0, a1, b0, b1 = start[a], start[a + 1], start[b], start[b + 1]
        a_stop, b_stop = min(indptr[a + 1], indptr[a] + GLOSSES), min(indptr[b + 1], indptr[b] + GLOSSES)
        if c == 0 or source[c - 1] != a:
            length = set_masks(letters, a0, a1, masks)
            gloss = _nearest(bigrams[a], bigrams, indices, indptr[a], a_stop)
            usual[a] = 1 + likeness(masks, length, letters, start[max(gloss, 0)], start[gloss + 1])
        other_length = set_masks(letters, b0, b1, other_masks)
        if not usual[b]:
            gloss = _nearest(bigrams[b], bigrams, indices, indptr[b], b_stop)
            usual[b] = 1 + likeness(other_masks, other_length, letters, start[max(gloss, 0)], start[gloss + 1])
        shorter, prefix, suffix = min(a1 - a0, b1 - b0), 0, 0
        while prefix < shorter and letters[a0 + prefix] == letters[b0 + prefix]:
            prefix += 1
        while suffix < shorter and letters[a1 - 1 - suffix] == letters[b1 - 1 - suffix]:
            suffix += 1
        alike = matching = like_pivot = pivot_like = 0.0
        for e in range(indptr[a], a_stop):
            mine, is_pivot = bigrams[indices[e]], False
            for f in range(indptr[b], b_stop):
                value = shared_bigrams(mine, bigrams[indices[f]])
                matching += value * value * value
                alike = max(alike, value * (indices[f] != indices[e]))
                is_pivot |= indices[f] == indices[e]
            like_pivot = max(like_pivot, is_pivot * shared_bigrams(mine, bigrams[a]))
            pivot_like = max(pivot_like, is_pivot * shared_bigrams(mine, bigrams[b]))
        out[0, c] = likeness(masks, length, letters, b0, b1)
        out[1, c], out[2, c] = prefix / max(shorter, 1), suffix / max(shorter, 1)
        gloss = _nearest(bigrams[a], bigrams, indices, indptr[b], b_stop)
        out[3, c] = likeness(masks, length, letters, start[max(gloss, 0)], start[gloss + 1])
        gloss = _nearest(bigrams[b], bigrams, indices, indptr[a], a_stop)
        out[4, c] = likeness(other_masks, other_length, letters, start[max(gloss, 0)], start[gloss + 1])
        out[5, c], out[6, c] = alike, matching / max(a_stop - indptr[a], b_stop - indptr[b], 1)
        out[7, c], out[8, c] = usual[a] - 1, usual[b] - 1
        out[9, c], out[10, c] = like_pivot, pivot_like


def measure_likeness(view: View, pairs: Pairs) -> tuple[Array]:
    """Return one row for each of MEASURES."""
    out, masks = np.empty((len(MEASURES), len(pairs[0])), np.float32), np.zeros((2, SYMBOLS), np.int64)
    _measure(view.graph.links, view.graph.shapes, pairs, masks, np.zeros(len(view.degree), np.float32), out)
    return (out,)


@once
def spelling_measures(pool: Pool) -> Measures:
    """Return the measures of every candidate's spelling, by name."""
    return dict(zip(MEASURES, pool.in_blocks(measure_likeness, pool.view)[0], strict=True))


def _identical(pool: Pool, same_letters: Array) -> Array:
    identical = same_letters.copy()
    identical[same_letters] = to_numpy(pc.equal(*(spellings_of(pool.view.graph, w[same_letters]) for w in pool.pairs)))
    return identical


def spelling(pool: Pool) -> Named:
    """Yield how alike the words and their translations look, and how regular the differences are."""
    measured = spelling_measures(pool)
    names = "likeness", "common_prefix", "common_suffix", "glosses_alike", "glosses_matching"
    yield from ((name, measured[name]) for name in (*names, "source_like_gloss", "target_like_gloss"))
    yield from ((f"{side.name}_like_pivot", measured[f"{side.name}_like_pivot"]) for side in pool.sides)
    yield "identical", _identical(pool, measured["likeness"] == 1)
    yield "same_letters", measured["likeness"] == 1
    yield "correspondence", (correspondence(pool) + 20) / 50
    yield "letter_odds", letter_odds(pool)
    lengths = [log_scaled(pool.lengths(side), 40) for side in pool.sides]
    yield "length_difference", 2 * np.abs(lengths[0] - lengths[1])
