"""Finds each word's senses among the entries. Dictionaries share a sense where they give it the same definition."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import numbered, offsets, pair_keys, split_keys
from lexweave.compiled import Array
from lexweave.graph.model import Senses, Spellings
from lexweave.graph.texts import encode, packed
from lexweave.text.columns import from_numpy, string, to_numpy

MOST_SENSES = 32  # of a word, one a bit; any smaller ones count as unknown


def find_senses(stated: pa.Table, word: Array, origin: Array, words: int) -> tuple[Senses, Array]:
    """Return the senses, and each entry's bit or 0. `word` is each entry's source word, and `origin` its input."""
    bits = np.zeros(len(stated), np.uint32)
    is_stated = pc.or_(*map(pc.is_valid, stated.columns))
    rows = np.flatnonzero(to_numpy(is_stated))
    if not len(rows):
        nothing = Spellings(np.zeros(1, np.int64), np.empty(0, np.uint8))
        return Senses(np.zeros(words + 1, np.int32), np.empty(0, np.int32), nothing), bits
    stated = stated.filter(is_stated)
    texts = encode(pc.fill_null(stated["definition"], string("")).chunks)
    bare = encode([pc.replace_substring_regex(pc.utf8_lower(texts.values), r"[\pP\pZ]+", "")])
    is_defined = to_numpy(pc.binary_length(bare.values))[bare.cells[texts.cells]] > 0
    # A sense's number means nothing outside its own input, nor in one that defines most of its senses.
    is_known = is_defined | (np.bincount(origin[rows], is_defined * 2 - 1) <= 0)[origin[rows]]
    rows, is_defined, texts = rows[is_known], is_defined[is_known], texts._replace(cells=texts.cells[is_known])
    stated = stated.filter(from_numpy(is_known))
    numbers = encode(pc.if_else(from_numpy(is_defined), string(""), pc.fill_null(stated["sense"], string(""))).chunks)
    local = len(bare.values) + numbered(pair_keys(numbers.cells, origin[rows]))[1]
    keys, sense = numbered(pair_keys(word[rows], np.where(is_defined, bare.cells[texts.cells], local)))
    owner, definition = split_keys(keys)[0], np.full(len(keys), len(texts.values), np.int32)
    np.minimum.at(definition, sense, texts.cells)
    order = np.lexsort((-np.bincount(sense), owner))
    rank = np.empty(len(keys), np.uint32)
    rank[order] = np.arange(len(keys)) - np.searchsorted(owner, owner)
    bits[rows] = np.where(rank < MOST_SENSES, np.uint32(1) << rank, 0)[sense]
    order = order[rank[order] < MOST_SENSES]
    return Senses(offsets(owner[order], words).astype(np.int32), definition[order], packed(texts.values)), bits
