"""Builds the graph from dictionary entries. The order of the entries makes no difference."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import numbered, offsets, ordering, pair_keys, run_starts, split_keys
from lexweave.compiled import Array, kernel
from lexweave.graph.model import Graph, Links, Shapes, Spellings, Twins, Words, pos_bit
from lexweave.graph.shapes import shapes_of
from lexweave.text.romanised import romanise
from lexweave.workers import SERIAL, Workers

# How many twins on each side a word is tied to, so that a name shared by 500 languages adds few links.
TWIN_REACH = 8


class _Encoded(NamedTuple):
    """A source column followed by its target column."""

    values: pa.Array  # distinct and sorted
    cells: Array  # each cell's place among them


def build_graph(entries: pa.Table, trust: Array | None = None, workers: Workers = SERIAL) -> Graph:
    """`trust` weighs each entry. A link that is listed many times, in either direction, still counts once."""
    texts, (codes, tags) = workers.together(
        lambda: _encode(entries, ""), lambda: (_encode(entries, "_lang"), _encode(entries, "_pos"))
    )
    trust = np.ones(len(entries), np.float32) if trust is None else trust.astype(np.float32)
    (words, links), (spellings, shapes) = workers.together(
        lambda: _connect(texts, codes, tags, trust), lambda: _describe(texts.values)
    )
    twins, dictionaries = workers.together(
        lambda: _twins(words, shapes), lambda: _dictionaries(words, links, len(codes.values))
    )
    return Graph(tuple(codes.values.to_pylist()), dictionaries, words, links, twins, spellings, shapes)


def _encode(entries: pa.Table, suffix: str) -> _Encoded:
    cells = pa.chunked_array(entries[f"source{suffix}"].chunks + entries[f"target{suffix}"].chunks, pa.string())
    encoded = cells.dictionary_encode().chunks
    values = encoded[-1].dictionary
    order = pc.array_sort_indices(values)
    place = np.empty(len(values), np.int32)
    place[np.from_dlpack(order)] = np.arange(len(values))
    return _Encoded(values.take(order), place[np.concatenate([np.from_dlpack(chunk.indices) for chunk in encoded])])


def _describe(texts: pa.Array) -> tuple[Spellings, Shapes]:
    _, pointer, data = texts.buffers()
    start = np.frombuffer(pointer, np.int32, len(texts) + 1).astype(np.int64)
    text = np.frombuffer(data, np.uint8, start[-1])
    lengths = np.from_dlpack(pc.utf8_length(texts))
    return Spellings(start, text), shapes_of(romanise(bytes(text).decode(), lengths))


def _connect(texts: _Encoded, codes: _Encoded, tags: _Encoded, trust: Array) -> tuple[Words, Links]:
    keys, word = numbered(codes.cells.astype(np.int64) * len(texts.values) + texts.cells)
    language, spelling = np.divmod(keys, len(texts.values))
    words = Words(language.astype(np.int16), spelling.astype(np.int32), np.zeros(len(keys), np.int64))
    bits = np.array([pos_bit(name) for name in tags.values.to_pylist()], np.int64)
    # Cells are sorted by their partner, then counted into their own word's row, which leaves each row sorted.
    order = ordering(np.roll(word, len(trust)))
    size = len(word)
    links = Links(
        offsets(word, len(keys)), np.empty(size, np.int32), np.zeros(size, np.float32), np.zeros(size, np.int64)
    )
    size = _fill(order, word, tags.cells, bits, trust, words.language, words.pos, links.indptr[:-1].copy(), *links)
    return words, Links(links.indptr, *(column[:size] for column in links[1:]))


@kernel
def _fill(
    order: Array,
    word: Array,
    tag: Array,
    bits: Array,
    trust: Array,
    language: Array,
    word_pos: Array,
    end: Array,
    indptr: Array,
    indices: Array,
    weights: Array,
    pos: Array,
) -> int:
    """Put each cell's partner in its word's row, merging repeats, then close the gaps. Returns the number of entries."""
    rows = len(trust)
    for cell in order:
        partner = cell + rows if cell < rows else cell - rows
        v, u = word[cell], word[partner]
        if language[v] != language[u]:
            if end[v] == indptr[v] or indices[end[v] - 1] != u:
                indices[end[v]] = u
                end[v] += 1
            e, own = end[v] - 1, bits[tag[cell]]
            weights[e] = max(weights[e], trust[min(cell, partner)])
            pos[e] |= own if own else bits[tag[partner]]
            word_pos[v] |= own
    size = 0
    for v in range(len(end)):
        first, indptr[v] = indptr[v], size
        for e in range(first, end[v]):
            indices[size], weights[size], pos[size] = indices[e], weights[e], pos[e]
            size += 1
    indptr[len(end)] = size
    return size


def _twins(words: Words, shapes: Shapes) -> Twins:
    lettered = np.flatnonzero(np.diff(shapes.start)[words.spelling])
    order = lettered[ordering(shapes.digest[words.spelling[lettered]])].astype(np.int32)
    group, language = np.cumsum(run_starts(shapes.digest[words.spelling[order]])), words.language[order]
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
