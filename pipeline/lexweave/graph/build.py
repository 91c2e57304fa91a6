"""Builds the graph from dictionary entries. The order of the entries makes no difference."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import numbered, offsets, ordering, pair_keys, run_starts, split_keys
from lexweave.compiled import Array, kernel
from lexweave.graph.model import Graph, Links, Senses, Shapes, Spellings, Twins, Words, pos_bit
from lexweave.graph.senses import find_senses
from lexweave.graph.shapes import select_shapes, shapes_of
from lexweave.graph.texts import Encoded, encode, packed
from lexweave.text.columns import to_numpy
from lexweave.text.pos import word_class
from lexweave.text.romanised import romanise
from lexweave.workers import SERIAL, Workers

# How many twins on each side a word is tied to, so that a name shared by 500 languages adds few links.
TWIN_REACH = 3
REGION_RADIUS = 3
REGION_BITS = 28


class _Cells(NamedTuple):
    """The source cells of the entries, followed by their target cells."""

    word: Array
    tag: Array
    trust: Array  # one for each entry
    sense: Array  # likewise: the bit of its source word's sense


def build_graph(
    entries: pa.Table, trust: Array | None = None, workers: Workers = SERIAL, origin: Array | None = None
) -> Graph:
    """`trust` weighs each entry, and `origin` numbers its input. A link that is listed many times counts once."""
    labels, texts = workers.together(
        lambda: [_encode(entries, "_lang"), _encode(entries, "_pos")], lambda: _encode(entries, "")
    )
    codes, tags = labels
    (keys, word), (spellings, shapes) = workers.together(
        lambda: numbered(codes.cells.astype(np.int64) * len(texts.values) + texts.cells),
        lambda: _describe(texts.values),
    )
    words = _arranged(*np.divmod(keys, len(texts.values)), word, shapes)
    trust = np.ones(len(entries), np.float32) if trust is None else trust.astype(np.float32)

    origin = np.zeros(len(entries), np.int32) if origin is None else origin

    def connect() -> tuple[Links, Senses, Array]:
        cells = words.alphabetical[word]
        senses, bits = find_senses(entries, cells, origin, len(words.pos))
        links = _links(words, _Cells(cells, tags.cells, trust, bits), tags.values.to_pylist())
        return links, senses, _dictionaries(words, links, len(codes.values))

    def compare() -> tuple[Shapes, Twins]:
        own = select_shapes(shapes, words.spelling)
        return own, _twins(words, own)

    (links, senses, dictionaries), (own_shapes, twins) = workers.together(connect, compare)
    return Graph(tuple(codes.values.to_pylist()), dictionaries, words, links, twins, spellings, own_shapes, senses)


def _encode(entries: pa.Table, suffix: str) -> Encoded:
    return encode(entries[f"source{suffix}"], entries[f"target{suffix}"])


def _describe(texts: pa.Array) -> tuple[Spellings, Shapes]:
    spellings = packed(texts)
    return spellings, shapes_of(romanise(bytes(spellings.text).decode(), to_numpy(pc.utf8_length(texts))))


def _arranged(language: Array, spelling: Array, word: Array, shapes: Shapes) -> Words:
    """Number the words, which come in alphabetical order. A region depends only on the words nearby."""
    region = shapes.digest[spelling]
    for _ in range(REGION_RADIUS):
        _lower(word, region.copy(), region)
    order = ordering(language << REGION_BITS | region & ((1 << REGION_BITS) - 1))
    alphabetical = np.empty(len(order), np.int32)
    alphabetical[order] = np.arange(len(order))
    language, spelling = language.astype(np.int16), spelling[order].astype(np.int32)
    return Words(language, spelling, np.zeros(len(order), np.int64), region[order], alphabetical)


@kernel
def _lower(word: Array, before: Array, after: Array) -> None:
    rows = len(word) // 2
    for row in range(rows):
        v, u = word[row], word[rows + row]
        after[v], after[u] = min(after[v], before[u]), min(after[u], before[v])


def _links(words: Words, cells: _Cells, tags: list[str]) -> Links:
    """Also fills in the words' parts of speech."""
    bits = np.array([(pos_bit(name), pos_bit(word_class(name))) for name in tags], np.int64)
    # Cells are sorted by their partner, then counted into their own word's row, which leaves each row sorted.
    order = ordering(np.roll(cells.word, len(cells.trust)))
    columns = (np.zeros(len(order), kind) for kind in (np.int32, np.float32, np.int64, np.uint32))
    links = Links(offsets(cells.word, len(words.pos)), *columns)
    size = _fill(order, cells, bits, words, links)
    return Links(links.indptr, *(column[:size] for column in links[1:]))


@kernel
def _fill(order: Array, cells: _Cells, bits: Array, words: Words, links: Links) -> int:
    """Put each cell's partner in its word's row, merging repeats, and close the gaps. Returns how many are left."""
    (word, tag, trust, sense), (indptr, indices, weights, pos, senses) = cells, links
    language, word_pos, rows, end = words.language, words.pos, len(trust), indptr[:-1].copy()
    for cell in order:
        partner = cell + rows if cell < rows else cell - rows
        v, u = word[cell], word[partner]
        if language[v] != language[u]:
            if end[v] == indptr[v] or indices[end[v] - 1] != u:
                indices[end[v]] = u
                end[v] += 1
            e, own = end[v] - 1, bits[tag[cell], 1]
            weights[e] = max(weights[e], trust[min(cell, partner)])
            pos[e] |= own if own else bits[tag[partner], 1]
            senses[e] |= sense[cell] if cell < rows else 0
            word_pos[v] |= bits[tag[cell], 0]
    size = 0
    for v in range(len(end)):
        first, indptr[v] = indptr[v], size
        for e in range(first, end[v]):
            indices[size], weights[size], pos[size], senses[size] = indices[e], weights[e], pos[e], senses[e]
            size += 1
    indptr[len(end)] = size
    return size


def _twins(words: Words, shapes: Shapes) -> Twins:
    lettered = np.flatnonzero(np.diff(shapes.start))
    order = lettered[ordering(shapes.digest[lettered])].astype(np.int32)
    group, language = np.cumsum(run_starts(shapes.digest[order])), words.language[order]
    keys = []
    for step in range(1, TWIN_REACH + 1):
        tied = np.flatnonzero((group[step:] == group[:-step]) & (language[step:] != language[:-step]))
        keys += [pair_keys(order[tied], order[tied + step]), pair_keys(order[tied + step], order[tied])]
    rows, indices = split_keys(np.sort(np.concatenate(keys)))
    return Twins(offsets(rows, len(words.language)), indices)


def _dictionaries(words: Words, links: Links, languages: int) -> Array:
    own, other = np.repeat(words.language, np.diff(links.indptr)), words.language[links.indices]
    keys = np.sort((own.astype(np.int32) * languages + other)[own < other])
    first = np.flatnonzero(run_starts(keys))
    return np.column_stack([*np.divmod(keys[first], languages), np.diff(first, append=len(keys))]).astype(np.int64)
