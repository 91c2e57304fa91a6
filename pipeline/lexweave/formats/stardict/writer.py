"""Writes StarDict 3.0.0: the .ifo, with the articles in .dict, their index in .idx, and inflected forms in .syn.

Readers differ about a key that leads to several articles. sdcv before 0.5.3 shows one, lets a form hide a headword,
and ignores case in the .syn. So each key here leads to one page, which holds all of its words' articles.
"""

from collections.abc import Sequence
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.formats.books import Book, Entry, Sense, Side, credit_line, description, only_book
from lexweave.formats.form_index import Index, index_of
from lexweave.formats.html import markup
from lexweave.formats.imprint import Imprint, imprint_of
from lexweave.formats.xml.writing import escape
from lexweave.text.columns import from_numpy, index_in, joined_runs, packed_strings, string, strings, take, to_numpy

LONGEST_KEY = 255  # bytes

Page = tuple[int, ...]  # the numbers of its articles


def write(dictionary: Dictionary, path: Path) -> None:
    if path.suffix != ".ifo":
        raise InputError(path, "e-readers find a StarDict dictionary only if its name ends in .ifo")
    book, imprint = only_book(dictionary, path), imprint_of(dictionary)
    articles = ["".join([_entry(word, entry, book) for entry in own]) for word, own in book.articles.items()]
    foot = f'<small class="credit">{escape(credit_line(imprint))}</small>'
    counts = write_companions(index_of(book), articles, foot, path)
    path.write_text(_info(book, imprint, counts), "utf-8", newline="\n")


def write_companions(index: Index, articles: Sequence[str], foot: str, path: Path) -> dict[str, int]:
    """Write the .dict, .idx and .syn beside an .ifo, and return the counts that it must state."""
    keys = _within_limits(index.keys)
    pages, page_of = _pages(index, len(articles))
    encoded, end = [article.encode() for article in articles], foot.encode()
    texts = [b"<hr>\n".join([encoded[own] for own in page]) if page[1:] else encoded[page[0]] for page in pages]
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(end)
    if sizes.sum() >= 1 << 32:
        raise InputError(path, "its articles take more than the 4 GB that StarDict can hold; filter the dictionary")

    # Each page has a key in the .idx: its headword, or else its first form.
    is_listed = ~_fit_synonyms(keys, page_of)
    first_key = np.full(len(pages), len(keys))
    np.minimum.at(first_key, page_of, np.arange(len(keys)))
    is_listed[first_key] = True
    order = _sorted(keys)
    listed, synonyms = order[is_listed[order]], order[~is_listed[order]]
    places = np.zeros(len(order), np.int64)
    places[listed] = np.arange(len(listed))

    spans = np.column_stack([sizes.cumsum() - sizes, sizes])
    with path.with_suffix(".dict").open("wb", buffering=1 << 18) as stream:
        stream.writelines(chain.from_iterable(zip(texts, repeat(end))))
    size = path.with_suffix(".idx").write_bytes(_records(take(keys, listed), spans[page_of[listed]]))
    if len(synonyms):
        targets = places[first_key[page_of[synonyms]], None]
        path.with_suffix(".syn").write_bytes(_records(take(keys, synonyms), targets))
    counts = {"wordcount": len(listed), "idxfilesize": size}
    return counts | {"synwordcount": len(synonyms)} if len(synonyms) else counts


def _info(book: Book, imprint: Imprint, counts: dict[str, int]) -> str:
    fields = {
        "version": "3.0.0",
        "bookname": imprint.title,
        **counts,
        "sametypesequence": "h",
        "lang": f"{book.source.tag}-{book.target.tag}" if "-" not in book.source.tag + book.target.tag else "",
        "author": imprint.maintainer,
        "date": imprint.date,
        "description": "<br>".join(map(escape, description(imprint, [book]))),
    }
    return "StarDict's dict ifo file\n" + "".join(f"{name}={value}\n" for name, value in fields.items() if value != "")


def _pages(index: Index, articles: int) -> tuple[list[Page], NDArray[np.int64]]:
    """Return the pages, and each key's page. A form takes a headword's page if that holds all of its words."""
    pages: list[Page] = [(article,) for article in range(articles)]
    shared: dict[frozenset[int], int] = {}
    page_of = index.articles.copy()
    for key, others in index.further.items():
        own = (int(page_of[key]), *others)
        if key < articles:
            pages[key] = own
            continue
        words = frozenset(own)
        page = next((article for article in own if words.issubset(pages[article])), None)
        page_of[key] = page = shared.setdefault(words, len(pages)) if page is None else page
        if page == len(pages):
            pages.append(own)
    return pages, page_of


def _entry(headword: str, entry: Entry, book: Book) -> str:
    """Return the entry with each sense on a line of its own, since sdcv prints markup as it is."""
    head = f'<big class="headword"{markup.language_attributes(book.source)}>{escape(headword)}</big>'
    head += f"<sup>{entry.homonym}</sup>" if entry.homonym else ""
    lines, number = [], 0
    for part in entry.parts:
        lines.append(f"<div>{head}{markup.grammar(part)}</div>\n")
        head = ""
        for sense in part.senses:
            number += 1
            lines.append(f"<div>{f'{number}. ' * entry.is_divided}{_sense(sense, book.target)}</div>\n")
    return "".join(lines)


def _sense(sense: Sense, side: Side) -> str:
    text = markup.translations(sense, "b", side)
    if sense.label:
        text = f'<i class="label">{escape(sense.label)}</i> {text}'
    if sense.meaning:
        text += f' <span class="definition" dir="auto">({escape(sense.meaning)})</span>'
    return text + f'<br><i class="example" dir="auto">{escape(sense.example)}</i>' if sense.example else text


def _within_limits(keys: pa.Array) -> pa.Array:
    """Return the keys, cut to the length that the format allows and without the byte that would end one."""
    unfit = from_numpy((to_numpy(pc.binary_length(keys)) > LONGEST_KEY) | to_numpy(pc.match_substring(keys, "\0")))
    cut = [
        key.replace("\0", " ").encode()[:LONGEST_KEY].decode(errors="ignore") for key in keys.filter(unfit).to_pylist()
    ]
    return pc.replace_with_mask(keys, unfit, strings(cut)) if cut else keys


def _fit_synonyms(keys: pa.Array, page_of: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Return which keys are safe in the .syn: those whose other cases, if any, lead to the same page.

    The old sdcv also loses its place in the file after a key whose length changes with its case, such as İ or ΐ.
    """
    together = joined_runs(keys, np.arange(len(keys)) == 0, "\0").to_pylist()  # only Python can fold case fully
    folded = "".join(together).casefold().encode()
    caseless = pc.split_pattern(packed_strings(folded, np.array([len(folded)])), "\0").flatten()[: len(keys)]
    changed = np.flatnonzero(to_numpy(pc.not_equal(keys, caseless)))
    cased = take(caseless, changed).dictionary_encode()
    groups = index_in(keys, cased.dictionary).copy()
    groups[changed] = to_numpy(cased.indices)
    some_page, is_mixed = np.zeros(len(keys) + 1, np.int64), np.zeros(len(keys) + 1, np.bool_)
    some_page[groups] = page_of
    is_mixed[groups[some_page[groups] != page_of]] = True
    is_mixed[-1] = False  # the group of the keys that have no other case
    fits: NDArray[np.bool_] = ~is_mixed[groups] & to_numpy(pc.equal(pc.binary_length(keys), pc.binary_length(caseless)))
    return fits


def _sorted(keys: pa.Array) -> NDArray[np.int64]:
    """Return the order in which readers search: by bytes without the case of ASCII, and then with it."""
    return to_numpy(pc.sort_indices(pc.binary_join_element_wise(pc.ascii_lower(keys), keys, string("\0")))).astype(
        np.int64
    )


def _records(keys: pa.Array, numbers: NDArray[np.int64]) -> pa.Buffer | bytes:
    """Return each key, a zero byte and its row of 32-bit numbers."""
    if not len(keys):
        return b""
    packed = pa.py_buffer(np.ascontiguousarray(numbers, ">u4"))
    tails = pa.Array.from_buffers(pa.binary(4 * numbers.shape[1]), len(keys), [None, packed]).cast(pa.binary())
    records = pc.binary_join_element_wise(keys.cast(pa.binary()), tails, string("\0").cast(pa.binary()))
    return records.buffers()[2][: records.total_values_length]
