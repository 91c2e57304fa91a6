"""Finds the pairs whose every path changes its part of speech, as from a verb to a noun that is spelt like it."""

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.model import Links, entry_of, pos_bit
from lexweave.graph.view import Pairs, View

HUB = 512  # links. A word with more says little about any of them, so paths through it are not followed further
NOUN, NAME = pos_bit("noun"), pos_bit("properNoun")


def keeps_class(view: View, pairs: Pairs) -> Array:
    """Return whether a path joins each of the sorted pairs without a change in its part of speech.

    A change within one entry is that dictionary's own word, and does not count. Two words that no path of two or three
    links joins need only have a part of speech in common.
    """
    kept, size = np.zeros(len(pairs[0]), np.bool_), len(view.degree)
    scratch = np.full((size, 2), -1, np.int32), np.zeros(size, np.int64)
    _mark(view.graph.links, view.pos, view.graph.shapes.capital, pairs, scratch, kept)
    return kept


@kernel
def _classes(bits: int, capital: bool) -> int:
    """Return what a word with these tags can be: anything if it has none, and a name if it is a capitalised noun."""
    return -1 if bits == 0 else bits | NAME if capital and bits & NOUN else bits


@kernel
def _mark(links: Links, word_pos: Array, capital: Array, pairs: Pairs, scratch: Pairs, kept: Array) -> None:
    """Fill in `kept`. For a word v, seen[v] is its entry among the current source word's links, and the last source
    word that was two links from it; arriving[v] is the classes that those two links keep.
    """
    indptr, indices, pos, (source, target), (seen, arriving) = links.indptr, links.indices, links.pos, pairs, scratch
    marked = surrounded = -1
    for c in range(len(source)):
        a, b, joined = source[c], target[c], False
        if marked != a:
            marked = a
            for e in range(indptr[a], indptr[a + 1]):
                seen[indices[e], 0] = e
        for f in range(indptr[b], indptr[b + 1]):
            p = indices[f]
            if indptr[a] <= seen[p, 0] < indptr[a + 1]:
                joined = True
                if _classes(pos[seen[p, 0]], capital[a]) & _classes(pos[f], capital[b]) or (
                    pos[entry_of(indptr, indices, p, a)] & pos[entry_of(indptr, indices, p, b)]
                ):
                    kept[c] = True
                    break
        if kept[c]:
            continue
        if surrounded != a:
            surrounded = a
            for e in range(indptr[a], indptr[a + 1]):
                p, own = indices[e], _classes(pos[e], capital[a])
                for f in range(indptr[p], indptr[p + 1] if indptr[p + 1] - indptr[p] <= HUB else 0):
                    q = indices[f]
                    arriving[q] = (arriving[q] if seen[q, 1] == a else 0) | own & _classes(pos[f], capital[p])
                    seen[q, 1] = a
        for f in range(indptr[b], min(indptr[b + 1], indptr[b] + HUB)):
            if seen[indices[f], 1] == a and indices[f] != a:
                joined = True
                kept[c] |= arriving[indices[f]] & _classes(pos[f], capital[b]) != 0
        kept[c] |= not joined and _classes(word_pos[a], capital[a]) & _classes(word_pos[b], capital[b]) != 0
