"""Which articles a word of a text should find, for the apps that look words up as they are written."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.inflections import Lemma, inflected_forms
from lexweave.formats.books import Book
from lexweave.formats.values import items_in, values_of
from lexweave.text.columns import index_in, strings, to_numpy


class Index(NamedTuple):
    """Articles are numbered by their places in the book."""

    keys: pa.Array  # distinct: the headwords in the book's order, and then their other forms
    articles: NDArray[np.int64]  # the likeliest of each key. A headword's is its own
    further: dict[int, list[int]]  # the others, for the keys that have any, in the order of the keys


def index_of(book: Book) -> Index:
    """Return the book's headwords and inflected forms, with the articles of each."""
    words = dict.fromkeys(
        zip(*(values_of(book.rows, f"source{end}") for end in ("", "_pos", "_inflections")), strict=True)
    )
    lemmas = [Lemma(spelling, pos, items_in(stated)) for spelling, pos, stated in words]
    forms, owners = inflected_forms(lemmas, book.source.code)
    headwords = strings(list(book.articles))
    return index_forms(headwords, forms, index_in(strings([lemma.spelling for lemma in lemmas]), headwords)[owners])


def index_forms(headwords: pa.Array, forms: pa.Array, owners: NDArray[np.int64]) -> Index:
    """Return the index of distinct headwords, and of forms that may repeat. `owners` are the forms' articles."""
    lower = pc.index_in(pc.utf8_lower(headwords), headwords)  # at the start of a sentence, Bill may be bill
    keys = pa.concat_arrays([headwords, forms, headwords.filter(lower.is_valid())]).dictionary_encode()
    articles = np.concatenate([np.arange(len(headwords)), owners, to_numpy(lower.drop_null())])
    key_of = to_numpy(keys.indices)
    # Keys are numbered as they first appear, so the highest number so far rises at each new one.
    likeliest = articles[np.diff(np.maximum.accumulate(key_of), prepend=-1) > 0]
    others = np.flatnonzero(articles != likeliest[key_of])
    others = others[np.argsort(key_of[others], kind="stable")]
    further: dict[int, list[int]] = {}
    for key, article in dict.fromkeys(zip(key_of[others].tolist(), articles[others].tolist(), strict=True)):
        further.setdefault(key, []).append(article)
    return Index(keys.dictionary, likeliest, further)
