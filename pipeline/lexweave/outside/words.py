"""Adds to a graph the words that only an outside table has. They have no links, so nothing is scored again."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from lexweave.compiled import Array
from lexweave.graph.model import Graph, Shapes, Twins, Words, pos_bit
from lexweave.graph.shapes import digests_of, romanised_spellings, shapes_of
from lexweave.graph.texts import packed, unpacked
from lexweave.text.columns import strings, take
from lexweave.workers import SERIAL

NewWord = tuple[str, str, str]  # its language, spelling and part of speech


def with_languages(graph: Graph, languages: Iterable[str]) -> Graph:
    """Return the graph with these languages too. Its words keep their numbers."""
    if (codes := tuple(sorted({*graph.languages, *languages}))) == graph.languages:
        return graph
    moved = np.array([codes.index(code) for code in graph.languages], np.int16)
    dictionaries = np.column_stack([moved[graph.dictionaries[:, :2]], graph.dictionaries[:, 2]])
    words = graph.words._replace(language=moved[graph.words.language])
    return graph._replace(languages=codes, dictionaries=dictionaries, words=words)


def with_words(graph: Graph, new: Sequence[NewWord]) -> tuple[Graph, Array]:
    """Return the graph with the new words, and the number in it of each old word and then of each new one.

    The new words are sorted, and the graph has their languages. They follow their language's old words, so whatever
    was sorted by word stays sorted.
    """
    size, words, old = len(graph.words.pos), graph.words, unpacked(graph.spellings)
    if not new:
        return graph, np.arange(size, dtype=np.int32)
    language = np.array([graph.languages.index(code) for code, _, _ in new], np.int16)
    spans = {number: graph.span(number) for number in set(language.tolist())}
    texts = {number: old[start:stop].to_pylist() for number, (start, stop) in spans.items()}
    at = np.array([spans[number][1] for number in language.tolist()])
    spelt_at = np.array(
        [spans[n][0] + bisect_left(texts[n], word[1]) for n, word in zip(language.tolist(), new, strict=True)]
    )
    added, numbers = strings([word[1] for word in new]).cast(pa.large_string()), np.arange(size, size + len(new))
    order, spelling_order = (np.insert(np.arange(size), places, numbers) for places in (at, spelt_at))
    moved, respelt = (np.argsort(each).astype(np.int32) for each in (order, spelling_order))

    def rows(start: Array) -> Array:
        return np.insert(start, at, start[at])

    return graph._replace(
        words=Words(
            np.insert(words.language, at, language),
            respelt[np.insert(words.spelling, at, numbers)],
            np.insert(words.pos, at, [pos_bit(pos) for _, _, pos in new]),
            np.insert(words.region, at, 0),
            moved[np.insert(words.alphabetical, spelt_at, numbers)],
        ),
        links=graph.links._replace(indptr=rows(graph.links.indptr), indices=moved[graph.links.indices]),
        twins=Twins(rows(graph.twins.indptr), moved[graph.twins.indices]),
        spellings=packed(take(pa.concat_arrays([old, added]), spelling_order)),
        shapes=_with_shapes(graph.shapes, at, added),
        senses=graph.senses._replace(start=rows(graph.senses.start)),
        own_senses=moved[graph.own_senses],
    ), moved


def _with_shapes(old: Shapes, at: Array, spellings: pa.Array) -> Shapes:
    romanised = romanised_spellings(packed(spellings), SERIAL)
    new = shapes_of(romanised, np.arange(len(at), dtype=np.int32), digests_of(romanised))
    start = np.append(0, np.cumsum(np.insert(np.diff(old.start), at, np.diff(new.start))))
    letters = np.insert(old.letters, np.repeat(old.start[at], np.diff(new.start)), new.letters)
    return Shapes(start, letters, *(np.insert(own, at, more) for own, more in zip(old[2:], new[2:], strict=True)))
