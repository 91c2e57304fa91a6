"""The links and the senses of a graph as sparse matrices, whose rows can be compared many at a time."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lexweave.arrays import numbered, run_starts
from lexweave.compiled import Array
from lexweave.evidence.paths import HUB
from lexweave.graph.view import View
from lexweave.text.columns import ordered_by

Matrix = Any  # a scipy.sparse.csr_array


class Matrices(NamedTuple):
    view: View
    translations: Matrix  # words by words, without those of a hub
    onward: Matrix  # the same, each row adding up to 1
    sense_words: Matrix  # senses by words: 1 over the number of its word's senses that list the translation
    sense_pos: Array  # each sense's word classes
    word_senses: Matrix  # words by senses: those, of other words, that list it
    owners: Matrix  # senses by words: whose sense it is
    languages: Matrix  # words by languages, without the source language's words

    def shared_senses(self, one: Array, other: Array) -> Matrix:
        """Return the senses that list both of each two words."""
        return self.word_senses[one].multiply(self.word_senses[other])


def matrices_of(view: View) -> Matrices:
    links, start, size = view.graph.links, view.graph.senses.start, len(view.degree)
    shape, degree = (int(start[-1]), size), view.degree * (view.degree <= HUB)
    usable = np.repeat(view.degree <= HUB, view.degree)
    structure = links.indices[usable], np.cumsum(np.append(np.int32(0), degree), dtype=np.int32)
    translations, onward = (
        sparse.csr_array((values, *structure), (size, size))
        for values in (np.minimum(links.weights[usable], 1), np.repeat(1 / degree.clip(1).astype(np.float32), degree))
    )
    given = np.flatnonzero(usable & (links.senses != 0))
    entry, bit = np.nonzero(
        np.unpackbits(links.senses[given].astype("<u4").view(np.uint8).reshape(-1, 4), 1, bitorder="little")
    )
    entry = given[entry]
    sense = start[np.searchsorted(links.indptr, entry, "right") - 1] + bit.astype(np.int32)
    sense_pos = np.zeros(shape[0], np.int64)
    np.bitwise_or.at(sense_pos, sense, links.pos[entry])
    share = np.float32(1) / np.bitwise_count(links.senses[entry])
    sense_words = sparse.csr_array((share, (sense, links.indices[entry])), shape)
    owner = np.repeat(np.arange(size, dtype=np.int32), np.diff(start))
    owners = sparse.csr_array((np.ones(shape[0], np.float32), owner, np.arange(shape[0] + 1, dtype=np.int32)), shape)
    language, word_senses = view.graph.words.language, sense_words.T.tocsr().sign()
    is_foreign = (language != view.source.language).astype(np.float32)
    languages = sparse.csr_array((is_foreign, language.astype(np.int32), np.arange(size + 1, dtype=np.int32)))
    return Matrices(view, translations, onward, sense_words, sense_pos, word_senses, owners, languages)


def members_of(group: Array, size: int = 0) -> Matrix:
    """Return groups by members: 1 where a member is in a group."""
    shape = max(size, int(group.max(initial=-1)) + 1), len(group)
    cells = group.astype(np.int32), np.arange(len(group), dtype=np.int32)  # or a product would widen a whole graph's
    return sparse.csr_array((np.ones(len(group), np.float32), cells), shape)


def narrowed(matrix: Matrix) -> tuple[Matrix, Array]:
    """Return the matrix without its empty columns, and the columns that are left.

    Each of SciPy's products clears a row as wide as its result, which would cost as much as the whole graph is large.
    """
    columns, place = numbered(matrix.indices)
    parts = matrix.data, place.astype(matrix.indptr.dtype), matrix.indptr
    return sparse.csr_array(parts, (matrix.shape[0], len(columns))), columns


def best_columns(matrix: Matrix) -> Array:
    """Return the column of each row's greatest positive entry, the first among equals, or -1 if it has none."""
    cells, best = matrix.tocoo(), np.full(matrix.shape[0], -1)
    order = ordered_by(cells.row, -cells.data, cells.col)
    order = order[run_starts(cells.row[order]) & (cells.data[order] > 0)]
    best[cells.row[order]] = cells.col[order]
    return best


def overlap(one: Matrix, other: Matrix) -> Array:
    """Return the product of each row with its counterpart."""
    return np.asarray(one.multiply(other).sum(1))


def cosine(one: Matrix, other: Matrix) -> Array:
    result: Array = overlap(one, other) / np.sqrt(overlap(one, one) * overlap(other, other) + 1e-12)
    return result


def alike(view: View, one: Array, other: Array) -> Array:
    """Return the share of their letter pairs that each two words have in common."""
    first, second = (view.graph.shapes.bigrams[words].view(np.uint64) for words in (one, other))
    result: Array = np.bitwise_count(first & second) / np.maximum(np.bitwise_count(first | second), 1)
    return result
