"""Finds the senses among the lines below the heads of many articles. `article` says whose each line is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar
from lexweave.formats.dictd.columns import Heads, Rows, matching
from lexweave.formats.dictd.layouts import Layout, Part
from lexweave.text.columns import from_numpy, rows_holding, strings, take, to_numpy

_WIKI_LINK = r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|(\pL)#\pL[^,;]*"  # or the section that it points to


class Senses(NamedTuple):
    article: Rows  # for each sense, in order
    lists: pa.Array  # of translations, which several senses may share
    list_of: Rows
    definitions: pa.Array
    grammar: Rows  # places in `grammars`, which hold what a sense says beside its headwords
    grammars: Sequence[Grammar]
    phrases: dict[int, str]  # by sense, what takes the place of its headwords


def laid_out(lines: pa.Array, article: Rows, heads: Heads, layout: Layout) -> Senses:
    """Return the senses that a layout finds. It is not asked about an article with one regular line."""
    counts = np.bincount(article)
    regular = (counts[article] == 1) & ~matching(lines, pc.match_substring_regex, layout.irregular)
    others, texts = np.unique(article[~regular]), take(lines, ~regular).to_pylist()
    headwords = take(heads.words, np.searchsorted(heads.article, others)).to_pylist()
    parts: list[Part] = []
    ends, start = [0], 0
    for headword, end in zip(headwords, np.cumsum(counts[others]).tolist(), strict=True):
        parts += layout.parts(headword, texts[start:end])
        ends.append(len(parts))
        start = end
    owners = np.concatenate([article[regular], np.repeat(others, np.diff(ends))])
    order = np.argsort(owners, kind="stable")
    rows = np.flatnonzero(order >= regular.sum())
    lists, grammars, phrases = zip(*parts, strict=True) if parts else ((),) * 3
    numbers = {grammar: number for number, grammar in enumerate(dict.fromkeys([NO_GRAMMAR, *grammars]))}
    grammar = np.zeros(len(order), np.int64)
    grammar[rows] = [numbers[own] for own in grammars]
    return Senses(
        owners[order],
        pa.concat_arrays([take(lines, regular), strings(lists)]),
        order,
        pa.nulls(len(order), pa.string()),
        grammar,
        list(numbers),
        {sense: phrase for sense, phrase in zip(rows.tolist(), phrases, strict=True) if phrase},
    )


def wikdict_senses(lines: pa.Array, article: Rows) -> Senses:
    """Return a sense for each definition below a list of translations, and for each list that has none.

    Several lists are numbered from `1. `. Several definitions are numbered from ` 2.`, at the end of the line before.
    """
    is_first = np.diff(article, prepend=-1) > 0
    is_number = matching(lines, pc.match_substring_regex, r"^ \d+\.$") & ~is_first
    is_awaited = np.roll(is_number | matching(lines, pc.ends_with, " 2."), 1) & ~is_first
    numbered = np.flatnonzero(matching(lines, pc.match_substring_regex, r"^[1-9]\d{0,2}\. ") & ~is_awaited)
    stated = to_numpy(pc.replace_substring_regex(take(lines, numbered), r"\..*", "").cast(pa.int32()))
    has_number, last = np.zeros(len(lines), np.bool_), np.full(article.max(initial=0) + 1, len(lines))
    for number in range(1, stated.max(initial=0) + 1):  # a definition may start with a number too, but out of turn
        rows = numbered[stated == number]
        rows = rows[is_first[rows] if number == 1 else rows > last[article[rows]]]
        rows = rows[np.diff(article[rows], prepend=-1) > 0]
        last[:] = len(lines)
        has_number[rows], last[article[rows]] = True, rows
    is_list = is_first | has_number
    lists = pc.replace_substring_regex(take(lines, is_list), r" 2\.$", "")
    unnumbered = pc.replace_substring_regex(take(lists, has_number[is_list]), r"^\d+\. ", "", max_replacements=1)
    lists = pc.replace_with_mask(lists, from_numpy(has_number[is_list]), unnumbered)
    if rows_holding(lists, "[#").any():
        lists = pc.replace_substring_regex(lists, _WIKI_LINK, r"\1\2")
    list_of, is_definition = np.cumsum(is_list) - 1, ~is_list & ~is_number
    is_sense = is_definition | (is_list & ~np.isin(list_of, list_of[is_definition]))
    definitions = pc.ascii_ltrim(take(lines, is_sense), "} ")
    definitions = pc.if_else(from_numpy(is_definition[is_sense]), definitions, pa.nulls(len(definitions), pa.string()))
    no_grammar = np.zeros(len(definitions), np.int64)
    return Senses(article[is_sense], lists, list_of[is_sense], definitions, no_grammar, [NO_GRAMMAR], {})
