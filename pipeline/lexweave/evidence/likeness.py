"""How alike words look: proposes pairs by their spelling, and measures the spelling of any pair."""

import numpy as np

from lexweave.arrays import offsets, ordering, ranges
from lexweave.compiled import Array, kernel
from lexweave.graph.view import Pairs, View
from lexweave.text.romanised import SYMBOLS

WINDOW = 5  # words compared on each side of a spelling's place in an alphabetical list
KEPT = 2  # lookalikes that one search proposes for a word
LEAST = 0.7  # the likeness that they need
OTHER_POS = 0.2  # and how much more, if they share no part of speech
GLOSSES = 12  # translations of a word whose spellings also stand for it
FEW = 3  # a word with more translations has paths enough, so their lookalikes are not sought
LONGEST = 62  # letters compared: one a bit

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


@kernel
def _set_masks(letters: Array, start: int, stop: int, masks: Array) -> int:
    for symbol in range(SYMBOLS):
        masks[symbol] = 0
    length = min(stop - start, LONGEST)
    for i in range(length):
        masks[letters[start + i]] |= 1 << i
    return length


@kernel
def _count_bits(bits: int) -> int:
    """The compiler knows this form, and uses the processor's own instruction."""
    x = np.uint64(bits)
    x -= x >> np.uint64(1) & np.uint64(0x5555555555555555)
    x = (x & np.uint64(0x3333333333333333)) + (x >> np.uint64(2) & np.uint64(0x3333333333333333))
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64(x * np.uint64(0x0101010101010101) >> np.uint64(56)))


@kernel
def _likeness(masks: Array, length: int, letters: Array, start: int, stop: int) -> float:
    """Twice the longest common subsequence over the two lengths, by the bit-vector method of Crochemore et al."""
    stop = min(stop, start + LONGEST)
    full = row = (1 << length) - 1
    for i in range(start, stop):
        matched = row & masks[letters[i]]
        row = ((row + matched) | (row - matched)) & full
    return 2 * (length - _count_bits(row)) / max(length + stop - start, 1)


@kernel
def _search(
    start: Array,
    letters: Array,
    bigrams: Array,
    pos: Array,
    words: Array,
    asked_ptr: Array,
    asked: Array,
    place: Array,
    listed: Array,
    listed_bigrams: Array,
    masks: Array,
    found: Array,
    quality: Array,
) -> None:
    for w in range(len(words)):
        own = pos[words[w]]
        for q in range(asked_ptr[w], asked_ptr[w + 1]):
            length, pairs = -1, bigrams[asked[q]]
            for k in range(max(place[q] - WINDOW, 0), min(place[q] + WINDOW + 1, len(listed))):
                if 3 * _count_bits(pairs & listed_bigrams[k]) < _count_bits(pairs | listed_bigrams[k]):
                    continue
                if length < 0:
                    length = _set_masks(letters, start[asked[q]], start[asked[q] + 1], masks)
                other = listed[k]
                value = _likeness(masks, length, letters, start[other], start[other + 1])
                if value >= LEAST and own and pos[other] and not own & pos[other]:
                    value -= OTHER_POS
                if value < LEAST:
                    continue
                slot = 0
                for j in range(KEPT):
                    if found[w, j] == other:
                        slot = j
                        break
                    if quality[w, j] < quality[w, slot]:
                        slot = j
                if value > quality[w, slot]:
                    found[w, slot], quality[w, slot] = other, value


def _places(keys: Array, wanted: Array) -> Array:
    """np.searchsorted, which is several times faster when what it looks for is sorted too."""
    order, place = ordering(wanted >> 20), np.empty(len(wanted), np.int64)
    place[order] = np.searchsorted(keys, wanted[order])
    return place


def lookalikes(view: View, words: Array) -> Pairs:
    """Target words that look like the source `words` or like their translations. A pair may be repeated."""
    shapes, links = view.graph.shapes, view.graph.links
    first = links.indptr[words]
    asker, entry = ranges(first, first + view.degree[words] * (view.degree[words] <= FEW))
    own, glosses = (np.arange(len(words) + 1), words), (offsets(asker, len(words)), links.indices[entry])
    targets = view.graph.words.alphabetical[view.target.start : view.target.stop]
    found, targets = [], targets[view.degree[targets] > 0]
    for key, searches in ((shapes.prefix, (own, glosses)), (shapes.skeleton, (own,))):
        listed = targets[ordering(key[targets])]
        for pointer, asked in searches:
            found.append(np.full((len(words), KEPT), -1, np.int32))
            _search(
                shapes.start, shapes.letters, shapes.bigrams, view.pos, words, pointer, asked,
                _places(key[listed], key[asked]), listed, shapes.bigrams[listed], np.zeros(SYMBOLS, np.int64),
                found[-1], np.zeros((len(words), KEPT)),
            )  # fmt: skip
    others = np.hstack(found)
    return words[np.nonzero(others >= 0)[0]], others[others >= 0]


@kernel
def _shared_pairs(one: int, other: int) -> float:
    return _count_bits(one & other) / max(_count_bits(one | other), 1)


@kernel
def _nearest(pairs: int, bigrams: Array, words: Array, first: int, stop: int) -> int:
    """Which of words[first:stop] has the greatest share of these letter pairs; -1 if there is none."""
    if first == stop:
        return -1
    best = 0
    for e in range(first, stop):
        best = max(best, int(_shared_pairs(pairs, bigrams[words[e]]) * 4096) << 8 | e - first)
    nearest: int = words[first + (best & 255)]
    return nearest


@kernel
def _measure(
    indptr: Array,
    indices: Array,
    start: Array,
    letters: Array,
    bigrams: Array,
    source: Array,
    target: Array,
    masks: Array,
    other_masks: Array,
    usual: Array,
    out: Array,
) -> None:
    """`usual` remembers 1 + each word's likeness to its own translations."""
    length = 0
    for c in range(len(source)):
        a, b = source[c], target[c]
        a0, a1, b0, b1 = start[a], start[a + 1], start[b], start[b + 1]
        a_stop, b_stop = min(indptr[a + 1], indptr[a] + GLOSSES), min(indptr[b + 1], indptr[b] + GLOSSES)
        if c == 0 or source[c - 1] != a:
            length = _set_masks(letters, a0, a1, masks)
            gloss = _nearest(bigrams[a], bigrams, indices, indptr[a], a_stop)
            usual[a] = 1 + _likeness(masks, length, letters, start[max(gloss, 0)], start[gloss + 1])
        other_length = _set_masks(letters, b0, b1, other_masks)
        if not usual[b]:
            gloss = _nearest(bigrams[b], bigrams, indices, indptr[b], b_stop)
            usual[b] = 1 + _likeness(other_masks, other_length, letters, start[max(gloss, 0)], start[gloss + 1])
        shorter, prefix, suffix = min(a1 - a0, b1 - b0), 0, 0
        while prefix < shorter and letters[a0 + prefix] == letters[b0 + prefix]:
            prefix += 1
        while suffix < shorter and letters[a1 - 1 - suffix] == letters[b1 - 1 - suffix]:
            suffix += 1
        alike = matching = like_pivot = pivot_like = 0.0
        for e in range(indptr[a], a_stop):
            mine, is_pivot = bigrams[indices[e]], False
            for f in range(indptr[b], b_stop):
                value = _shared_pairs(mine, bigrams[indices[f]])
                matching += value * value * value
                alike = max(alike, value * (indices[f] != indices[e]))
                is_pivot |= indices[f] == indices[e]
            like_pivot = max(like_pivot, is_pivot * _shared_pairs(mine, bigrams[a]))
            pivot_like = max(pivot_like, is_pivot * _shared_pairs(mine, bigrams[b]))
        out[0, c] = _likeness(masks, length, letters, b0, b1)
        out[1, c], out[2, c] = prefix / max(shorter, 1), suffix / max(shorter, 1)
        gloss = _nearest(bigrams[a], bigrams, indices, indptr[b], b_stop)
        out[3, c] = _likeness(masks, length, letters, start[max(gloss, 0)], start[gloss + 1])
        gloss = _nearest(bigrams[b], bigrams, indices, indptr[a], a_stop)
        out[4, c] = _likeness(other_masks, other_length, letters, start[max(gloss, 0)], start[gloss + 1])
        out[5, c], out[6, c] = alike, matching / max(a_stop - indptr[a], b_stop - indptr[b], 1)
        out[7, c], out[8, c] = usual[a] - 1, usual[b] - 1
        out[9, c], out[10, c] = like_pivot, pivot_like


def measure_likeness(view: View, source: Array, target: Array) -> Array:
    """One row for each of MEASURES."""
    links, shapes = view.graph.links, view.graph.shapes
    out, masks = np.empty((len(MEASURES), len(source)), np.float32), np.zeros((2, SYMBOLS), np.int64)
    _measure(
        links.indptr, links.indices, shapes.start, shapes.letters, shapes.bigrams, source, target, masks[0], masks[1],
        np.zeros(len(view.degree), np.float32), out,
    )  # fmt: skip
    return out
