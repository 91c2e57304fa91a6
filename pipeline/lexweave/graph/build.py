"""Builds the graph from dictionary entries. The order of the entries makes no difference."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexweave.arrays import offsets, ordering
from lexweave.compiled import Array, kernel
from lexweave.graph.model import Graph, Links, Senses, Shapes, Twins, Words, pos_bit
from lexweave.graph.numbering import TAGS, Numbered
from lexweave.graph.senses import find_senses
from lexweave.graph.shapes import digests_of, romanised_spellings, shapes_of
from lexweave.memory import release_memory
from lexweave.text.pos import word_class
from lexweave.workers import SERIAL, Workers

# How many twins on each side a word is paired with, so that a name shared by 500 languages adds few links.
TWIN_REACH = 3
REGION_RADIUS = 3
REGION_BITS = 28


class _Cells(NamedTuple):
    """The source cells of the entries, followed by their target cells."""

    word: Array
    tag: Array
    trust: Array  # one for each entry
    sense: Array  # likewise: the bit of its source word's sense


def build_graph(entries: Numbered, workers: Workers = SERIAL) -> Graph:
    """Return the graph of the entries, in which a link that is listed many times counts once."""
    romanised = romanised_spellings(entries.spellings, workers.local())
    language = np.repeat(np.arange(len(entries.languages), dtype=np.int16), entries.sizes)
    digest = digests_of(romanised)
    words = _arranged(language, entries.word, digest.copy())
    digest = digest[words.spelling]
    release_memory()

    def connect() -> tuple[Links, Senses, Array]:
        cells = words.alphabetical[entries.word]
        senses, bits = find_senses(entries.senses, cells, entries.origin, len(language))
        links = _links(words, _Cells(cells, entries.tag, entries.trust, bits))
        return links, senses, _dictionaries(words, links, len(entries.languages))

    def compare() -> tuple[Shapes, Twins]:
        twins = _twins(language, digest)
        return shapes_of(romanised, words.spelling, digest), twins

    (links, senses, dictionaries), (shapes, twins) = workers.together(connect, compare)
    return Graph(entries.languages, dictionaries, words, links, twins, entries.spellings, shapes, senses)


def _arranged(language: Array, word: Array, region: Array) -> Words:
    """Number the words, which come in alphabetical order. `region` starts as their digests."""
    for _ in range(REGION_RADIUS):
        _lower(word, region.copy(), region)
    region = (region & ((1 << REGION_BITS) - 1)).astype(np.int32)
    order = ordering(language.astype(np.int64) << REGION_BITS | region).astype(np.int32)
    alphabetical = np.empty_like(order)
    alphabetical[order] = np.arange(len(order), dtype=np.int32)
    return Words(language, order, np.zeros(len(order), np.int64), region[order], alphabetical)


@kernel
def _lower(word: Array, before: Array, after: Array) -> None:
    rows = len(word) // 2
    for row in range(rows):
        v, u = word[row], word[rows + row]
        after[v], after[u] = min(after[v], before[u]), min(after[u], before[v])


def _links(words: Words, cells: _Cells) -> Links:
    """Return the links, and fill in the words' parts of speech."""
    bits = np.array([(pos_bit(name), pos_bit(word_class(name))) for name in TAGS], np.int64)
    # Cells are sorted by their partner, then counted into their own word's row, which leaves each row sorted.
    indptr, order = offsets(cells.word, len(words.pos)), np.arange(len(cells.word), dtype=np.int32)
    for shift in (len(cells.trust), 0):
        order, before = np.empty_like(order), order
        _sort_cells(cells.word, shift, before, indptr[:-1].copy(), order)
    del before
    links = Links(indptr, *(np.zeros(len(order), kind) for kind in (np.int32, np.float32, np.int64, np.uint32)))
    size = _fill(order, cells, bits, words, links)
    return Links(links.indptr, *(column[:size] for column in links[1:]))


@kernel
def _sort_cells(word: Array, shift: int, before: Array, place: Array, order: Array) -> None:
    """Sort cells stably by the word of the cell that lies `shift` further on, going round at the end."""
    for cell in before:
        v = word[cell + shift - len(word) * (cell + shift >= len(word))]
        order[place[v]] = cell
        place[v] += 1


@kernel
def _fill(order: Array, cells: _Cells, bits: Array, words: Words, links: Links) -> int:
    """Put each cell's partner in its word's row, merging repeats. Return how many entries that makes."""
    (word, tag, trust, sense), (indptr, indices, weights, pos, senses) = cells, links
    language, word_pos, rows, size = words.language, words.pos, len(trust), 0
    for v in range(len(word_pos)):
        first, indptr[v] = indptr[v], size
        for k in range(first, indptr[v + 1]):
            cell = order[k]
            partner = cell + rows if cell < rows else cell - rows
            u, own = word[partner], bits[tag[cell], 1]
            if language[v] != language[u]:
                size += size == indptr[v] or indices[size - 1] != u
                e = size - 1
                indices[e], weights[e] = u, max(weights[e], trust[min(cell, partner)])
                pos[e] |= own if own else bits[tag[partner], 1]
                if cell < rows and sense[cell]:  # pages that are never written take no memory
                    senses[e] |= sense[cell]
                word_pos[v] |= bits[tag[cell], 0]
    indptr[len(word_pos)] = size
    return size


def _twins(language: Array, digest: Array) -> Twins:
    order = ordering(digest).astype(np.int32)
    indptr = np.zeros(len(order) + 1, np.int64)
    _pair_twins(order, digest, language, indptr, order[:0])
    indices = np.empty(np.cumsum(indptr, out=indptr)[-1], np.int32)
    _pair_twins(order, digest, language, indptr, indices)
    return Twins(indptr, indices)


@kernel
def _pair_twins(order: Array, digest: Array, language: Array, indptr: Array, indices: Array) -> None:
    """Write each word's twins, or without room in `indices` count them. `order` sorts the words by their digests."""
    first = 0
    for stop in range(1, len(order) + 1):
        if stop < len(order) and digest[order[stop]] == digest[order[first]]:
            continue
        if stop - first > 1 and digest[order[first]]:  # a word without letters has the digest 0
            for i in range(first, stop):
                v, count = order[i], 0
                for j in range(max(first, i - TWIN_REACH), min(stop, i + TWIN_REACH + 1)):
                    if language[order[j]] != language[v]:
                        if len(indices):
                            indices[indptr[v] + count] = order[j]
                        count += 1
                if not len(indices):
                    indptr[v + 1] = count
        first = stop


def _dictionaries(words: Words, links: Links, languages: int) -> Array:
    bounds = links.indptr[np.searchsorted(words.language, np.arange(languages + 1, dtype=np.int16))]
    rows = []
    for own, (start, stop) in enumerate(pairwise(bounds)):
        counts = np.bincount(words.language[links.indices[start:stop]])
        rows += [(own, other, counts[other]) for other in np.flatnonzero(counts) if other > own]
    return np.array(rows, np.int64).reshape(-1, 3)
