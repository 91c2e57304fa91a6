"""Finds the pairs whose every path changes its part of speech, as from a verb to a noun that is spelt like it."""

import numpy as np

from lexweave.candidates.agreement import SHORT
from lexweave.candidates.lookalikes import LEAST
from lexweave.compiled import Array, kernel, subroutine
from lexweave.graph.likeness import likeness, set_masks
from lexweave.graph.model import Links, Shapes, entry_of, pos_bit
from lexweave.graph.view import Pairs, View
from lexweave.text.romanised import SYMBOLS

HUB = 512  # links. A word with more says little about any of them, so paths through it are not followed further
NOUN, NAME, VERB = pos_bit("noun"), pos_bit("properNoun"), pos_bit("verb")
NOMINAL = NOUN | pos_bit("adjective")  # many languages use one word as both, and a dictionary may tag either
UNLIKE = 0.08  # of a class's links. Homonyms and gaps give up to 0.05, and a language without adjectives 0.18
FEWEST = 10  # links that show a class to be drawn otherwise


def with_related_classes(view: View) -> View:
    """Return the view with more classes on the links where a language draws its classes otherwise than its pivots.

    A language without adjectives calls "quick" a noun. That shows in how many of its nouns lead to a pivot that no
    other dictionary knows as a noun. No other class stands for a verb, and a verb never for a noun.
    """
    links, pos, word_pos = view.graph.links, view.graph.links.pos, view.pos
    for _, start, stop in (view.source, view.target):
        entries, onward = np.arange(links.indptr[start], links.indptr[stop]), np.zeros(len(view.degree), np.int64)
        _onward_classes(links, start, stop, onward)
        own, other = links.pos[entries], onward[links.indices[entries]]
        apart = np.flatnonzero((own != 0) & (other != 0) & (own & other == 0))
        for one in np.unique(own[apart]).tolist():
            among = apart[own[apart] == one]
            if len(among) >= max(UNLIKE * np.sum((own == one) & (other != 0)), FEWEST):
                related = other[among] & ~(NOUN if one & VERB else VERB)
                pos, word_pos = (pos.copy(), word_pos.copy()) if pos is links.pos else (pos, word_pos)
                pos[entries[among]] |= related
                np.bitwise_or.at(word_pos, np.searchsorted(links.indptr, entries[among], "right") - 1, related)
    return view._replace(graph=view.graph._replace(links=links._replace(pos=pos)), pos=word_pos)


@kernel
def _onward_classes(links: Links, start: int, stop: int, onward: Array) -> None:
    """Fill in each word's classes in its links to words outside range(start, stop)."""
    for word in range(len(onward)):
        for e in range(links.indptr[word], links.indptr[word + 1]):
            if not start <= links.indices[e] < stop:
                onward[word] |= links.pos[e]


def keeps_class(view: View, pairs: Pairs) -> Array:
    """Return whether a path joins each of the sorted pairs without a change in its part of speech.

    A change within one entry is that dictionary's own word, and does not count. Two words that no path of two or three
    links joins need only have a part of speech in common. So do long lookalikes that a path joins, since those have two
    ties; and there a noun may meet an adjective.
    """
    kept, size = np.zeros(len(pairs[0]), np.bool_), len(view.degree)
    scratch = np.full((size, 2), -1, np.int32), np.zeros(size, np.int64), np.zeros(SYMBOLS, np.int64)
    _mark(view.graph.links, view.pos, view.graph.shapes, pairs, scratch, kept)
    return kept


@subroutine
def _classes(bits: int, capital: bool) -> int:
    """Return what a word with these tags can be: anything if it has none, and a name if it is a capitalised noun."""
    return -1 if bits == 0 else bits | NAME if capital and bits & NOUN else bits


@kernel
def _mark(links: Links, word_pos: Array, shapes: Shapes, pairs: Pairs, scratch: tuple[Array, ...], kept: Array) -> None:
    """Fill in `kept`. For a word v, seen[v] is its entry among the current source word's links, and the last source
    word that was two links from it; arriving[v] is the classes that those two links keep.
    """
    indptr, indices, pos, (source, target) = links.indptr, links.indices, links.pos, pairs
    start, letters, capital, (seen, arriving, masks) = shapes.start, shapes.letters, shapes.capital, scratch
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
        own, other = _classes(word_pos[a], capital[a]), _classes(word_pos[b], capital[b])
        if not joined:
            kept[c] = own & other != 0
        elif not kept[c] and (own & other or (own & NOMINAL and other & NOMINAL)):
            length = set_masks(letters, start[a], start[a + 1], masks)
            kept[c] = length >= SHORT and likeness(masks, length, letters, start[b], start[b + 1]) >= LEAST
