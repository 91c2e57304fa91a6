"""Reads the heads and lists of many articles at once. Arrow takes the regular ones, and Python the others."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.notes import Grammar, read_notes
from lexweave.formats.dictd.layouts import Head
from lexweave.formats.printed import infinitive_mark, listed_word, split_phrases, split_translations
from lexweave.text.columns import from_numpy, rows_holding, string, strings, take, to_numpy

Rows = NDArray[Any]
T = TypeVar("T")

# These patterns match bytes and never have two ways to go on, which is when RE2 extracts groups quickly.
_REGULAR_HEAD = r"^(?P<word>[^/(\[{<,~ ][^/(\[{<,~]*)(?:/+(?P<sound>[^/ <\[\\][^/<]*)/+ ?)?(?:<(?P<grammar>[^<>]*)>)?$"
_REGULAR_ITEM = (
    r"^ *(?P<before>(?:\[[^\[\]]*\] +)*)(?P<word>[0-9A-Za-z\xc3-\xe1\xe3-\xed][^(\[{<.~`\xef]*)"
    r"(?P<after>(?:(?:<[^<> /][^<>]*>|\[[^\[\]]*\]) *)*)$"
)
_CUT = "\x1f"


class Heads(NamedTuple):
    article: Rows  # for each headword, in order
    words: pa.Array
    sounds: pa.Array
    grammar: pa.Array  # for each article
    inflections: pa.Array


class Words(NamedTuple):
    row: Rows  # the list that each word stands in, in order
    spelling: pa.Array
    grammar: Rows  # places in `grammars`
    grammars: list[Grammar]


def read_heads(lines: pa.Array, read_head: Callable[[str], Head]) -> Heads:
    """Return the headwords in the articles' first lines, as `read_head` finds them."""
    regular, (words, sounds, grammar) = _groups(lines, _REGULAR_HEAD)
    regular &= matching(words, pc.ends_with, " ") | to_numpy(pc.equal(words, lines))
    others = [read_head(text) for text in take(lines, ~regular).to_pylist()]
    counts = np.ones(len(lines), np.int64)
    counts[~regular] = [len(head.words) for head in others]
    article = np.repeat(np.arange(len(lines)), counts)
    words, sounds = (
        patched(take(column, article), ~regular[article], [word[side] for head in others for word in head.words])
        for side, column in enumerate((words, sounds))
    )
    inflections = patched(pa.nulls(len(lines), pa.string()), ~regular, [head.inflections for head in others])
    grammar = patched(grammar, ~regular, [head.grammar for head in others])
    return Heads(article, pc.ascii_trim_whitespace(words), sounds, grammar, inflections)


def read_lists(texts: pa.Array, separators: str, language: str, pos: Sequence[str], phrases: Rows) -> Words:
    """Return the words in each list, as `listed_words` finds them. `pos` has one for each list.

    `phrases` marks the lists that translate a phrase, and so have commas inside their items.
    """
    row, items = _items(texts, separators, phrases) if separators else (np.arange(len(texts)), texts)
    regular, (before, spelling, after) = _groups(items, _REGULAR_ITEM)
    regular &= matching(spelling, pc.ends_with, " ") | ~to_numpy(pc.binary_length(after)).astype(np.bool_)
    if mark := infinitive_mark(language):
        regular &= ~matching(spelling, pc.starts_with, mark)
    grammar, grammars = each_distinct(
        pc.binary_join_element_wise(before, after, string("word ")), lambda notes: read_notes(notes)[1]
    )
    others = [
        listed_word(item, language, pos[place])
        for item, place in zip(take(items, ~regular).to_pylist(), row[~regular].tolist(), strict=True)
    ]
    places = {told: place for place, told in enumerate(dict.fromkeys(told for _, told in others), len(grammars))}
    grammar[~regular] = [places[told] for _, told in others]
    spelling = patched(pc.ascii_trim_whitespace(spelling), ~regular, [word for word, _ in others])
    kept = to_numpy(pc.binary_length(spelling)) > 0
    return Words(row[kept], take(spelling, kept), grammar[kept], [*grammars, *places])


def _items(texts: pa.Array, separators: str, phrases: Rows) -> tuple[Rows, pa.Array]:
    """Return the row of each item, and the items. Only a separator in brackets or in a number needs Python."""
    listed = "".join(f"\\x{{{ord(separator):x}}}" for separator in separators)
    hard = matching(texts, pc.match_substring_regex, rf"[(\[{{<（](?:[^)\]}}>]*[{listed}(\[{{<])|\d,\d|&#?\w+;|{_CUT}")
    hard = hard | phrases
    split = [
        _CUT.join(split_phrases(text) if is_phrase else split_translations(text, separators))
        for text, is_phrase in zip(take(texts, hard).to_pylist(), phrases[hard].tolist(), strict=True)
    ]
    for separator in separators:
        if rows_holding(texts, separator).any():
            texts = pc.replace_substring(texts, separator, _CUT)
    lists = pc.split_pattern(patched(texts, hard, split), _CUT)
    return to_numpy(pc.list_parent_indices(lists)), lists.flatten()


def _groups(texts: pa.Array, pattern: str) -> tuple[NDArray[np.bool_], list[pa.Array]]:
    """Return which texts match, and a column for each group, which is empty where they do not."""
    found = pc.extract_regex(texts.view(pa.binary()), pattern)
    columns = [pc.coalesce(column.view(pa.string()), string("")) for column in found.flatten()]
    return to_numpy(found.is_valid()).copy(), columns


def matching(texts: pa.Array, test: Callable[[pa.Array, str], pa.Array], pattern: str) -> NDArray[np.bool_]:
    """Return the outcome of one of Arrow's tests on strings."""
    return to_numpy(test(texts, pattern))


def patched(column: pa.Array, rows: NDArray[np.bool_], values: Sequence[str]) -> pa.Array:
    """Return the column with these values in the marked rows."""
    return pc.replace_with_mask(column, from_numpy(rows), strings(values)) if values else column


def each_distinct(texts: pa.Array, function: Callable[[str], T]) -> tuple[Rows, list[T]]:
    """Return a number for each text, and the function's value for each number."""
    encoded = pc.dictionary_encode(texts)
    return to_numpy(encoded.indices).astype(np.int64), list(map(function, encoded.dictionary.to_pylist()))


def each_pair(
    first: Rows, firsts: Sequence[Grammar], second: Rows, seconds: Sequence[Grammar], function: Callable[..., T]
) -> tuple[Rows, list[T]]:
    """Return a number for each row of two numbered columns, and the function's value for each number."""
    encoded = pc.dictionary_encode(from_numpy(first * len(seconds) + second))
    pairs = (divmod(key, len(seconds)) for key in encoded.dictionary.to_pylist())
    return to_numpy(encoded.indices).astype(np.int64), [function(firsts[a], seconds[b]) for a, b in pairs]
