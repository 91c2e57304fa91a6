"""Proposes pairs by their spelling."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import offsets, ordering, ranges
from lexweave.candidates.agreement import lookalikes_agree
from lexweave.compiled import Array, kernel
from lexweave.graph.likeness import count_bits, likeness, set_masks
from lexweave.graph.model import Shapes
from lexweave.graph.shapes import keys_of
from lexweave.graph.view import Pairs, View
from lexweave.text.romanised import SYMBOLS

WINDOW = 5  # words compared on each side of a spelling's place in an alphabetical list
KEPT = 2  # lookalikes that one search proposes for a word
LEAST = 0.7  # the likeness that they need
GRADES = (LEAST, 0.8, 0.9, 1.0)  # of likeness: where each begins
OTHER_POS = 0.2  # and how much more, if they share no part of speech
FEW = 3  # a word with more translations has paths enough, so their lookalikes are not sought


class _Search(NamedTuple):
    """Words, and the spellings that stand for each, to be looked up in a sorted list of target words."""

    words: Array
    pointer: Array  # word w is asked for as asked[pointer[w]:pointer[w + 1]]
    asked: Array
    place: Array  # where each of those would stand in the list
    listed: Array
    listed_bigrams: Array


@kernel
def _search(shapes: Shapes, pos: Array, search: _Search, masks: Array, found: Array, quality: Array) -> None:
    """Put each word's best lookalikes in found[0], and in found[1] the spellings that they look like."""
    start, letters, bigrams = shapes.start, shapes.letters, shapes.bigrams
    words, asked_ptr, asked, place, listed, listed_bigrams = search
    for w in range(len(words)):
        own = pos[words[w]]
        for q in range(asked_ptr[w], asked_ptr[w + 1]):
            length, pairs = -1, bigrams[asked[q]]
            for k in range(max(place[q] - WINDOW, 0), min(place[q] + WINDOW + 1, len(listed))):
                if 3 * count_bits(pairs & listed_bigrams[k]) < count_bits(pairs | listed_bigrams[k]):
                    continue
                if length < 0:
                    length = set_masks(letters, start[asked[q]], start[asked[q] + 1], masks)
                other = listed[k]
                value = likeness(masks, length, letters, start[other], start[other + 1])
                if value >= LEAST and own and pos[other] and not own & pos[other]:
                    value -= OTHER_POS
                if value < LEAST:
                    continue
                slot = 0
                for j in range(KEPT):
                    if found[0, w, j] == other:
                        slot = j
                        break
                    if quality[w, j] < quality[w, slot]:
                        slot = j
                if value > quality[w, slot]:
                    found[0, w, slot], found[1, w, slot], quality[w, slot] = other, asked[q], value


def _places(keys: Array, wanted: Array) -> Array:
    """Return what np.searchsorted would, which is several times faster when what it looks for is sorted too."""
    order, place = ordering(wanted >> 20), np.empty(len(wanted), np.int64)
    place[order] = np.searchsorted(keys, wanted[order])
    return place


def lookalikes(view: View, words: Array) -> Pairs:
    """Return the target words that look like the source `words` or like their translations, with those source words.

    A likeness counts only where the two languages' lookalikes of its own grade have proved to agree. Names that are
    equal nearly always do, and names that differ by a letter hardly ever. A pair may be repeated.
    """
    shapes, links = view.graph.shapes, view.graph.links
    first = links.indptr[words]
    asker, entry = ranges(first, first + view.degree[words] * (view.degree[words] <= FEW))
    glosses, targets = links.indices[entry], view.graph.words.alphabetical[view.target.start : view.target.stop]
    found, likenesses, targets, each = [], [], targets[view.degree[targets] > 0], np.arange(len(words) + 1)
    own_keys, gloss_keys, target_keys = (keys_of(shapes, group) for group in (words, glosses, targets))
    by_prefix = (each, words, own_keys.prefix), (offsets(asker, len(words)), glosses, gloss_keys.prefix)
    for key, searches in ((target_keys.prefix, by_prefix), (target_keys.skeleton, ((each, words, own_keys.skeleton),))):
        order = ordering(key)
        listed = targets[order]
        for pointer, asked, wanted in searches:
            found.append(np.full((2, len(words), KEPT), -1, np.int32))
            likenesses.append(np.zeros((len(words), KEPT)))
            search = _Search(words, pointer, asked, _places(key[order], wanted), listed, shapes.bigrams[listed])
            _search(shapes, view.pos, search, np.zeros(SYMBOLS, np.int64), found[-1], likenesses[-1])
    (others, alike), grade = np.concatenate(found, 2), np.digitize(np.concatenate(likenesses, 1), GRADES)
    agree = np.zeros(grade.shape, np.bool_)
    for members in (grade == number + 1 for number in range(len(GRADES))):
        agree[members] = lookalikes_agree(view, (alike[members], others[members]))
    return words[np.nonzero(agree)[0]], others[agree]
