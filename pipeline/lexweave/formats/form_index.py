"""Which articles a word of a text should find, for the apps that look words up as they are written."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.inflections import inflected_forms
from lexweave.formats.books import Book
from lexweave.text.columns import strings, to_numpy


class Index(NamedTuple):
    keys: pa.Array  # distinct: the headwords in the book's order, and then their other forms
    starts: NDArray[np.int64]  # key k finds articles[starts[k] : starts[k + 1]]
    articles: NDArray[np.int64]  # by their places in the book, the likeliest first. A headword's own leads


def index_of(book: Book) -> Index:
    """Return the book's headwords and inflected forms, with the articles of each."""
    headwords = strings(list(book.articles))
    forms, lemmas = inflected_forms(book.lemmas, book.source.code)
    owners = to_numpy(pc.index_in(strings([lemma.spelling for lemma in book.lemmas]), headwords))[lemmas]
    # At the start of a sentence, Bill may be bill.
    lower = pc.index_in(pc.utf8_lower(headwords), headwords)
    keys = pa.concat_arrays([headwords, forms, headwords.filter(lower.is_valid())]).dictionary_encode()
    articles = np.concatenate([np.arange(len(headwords)), owners, to_numpy(lower.drop_null())])
    key_of = to_numpy(keys.indices).astype(np.int64)
    distinct = np.sort(np.unique(key_of * len(headwords) + articles, return_index=True)[1])
    rows = distinct[np.argsort(key_of[distinct], kind="stable")]
    return Index(keys.dictionary, np.searchsorted(key_of[rows], np.arange(len(keys.dictionary) + 1)), articles[rows])
