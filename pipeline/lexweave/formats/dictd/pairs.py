"""Turns a block of articles into pairs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import ranges
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, combined, grammar_in
from lexweave.dictionary.respelling import LATIN_1_FOR_HUNGARIAN
from lexweave.dictionary.sense_numbers import MEANING
from lexweave.errors import InputError
from lexweave.formats.collect import shared_columns
from lexweave.formats.dictd.columns import (
    Rows,
    Words,
    each_distinct,
    each_pair,
    matching,
    patched,
    read_heads,
    read_lists,
)
from lexweave.formats.dictd.database import Places
from lexweave.formats.dictd.layouts import Layout, wikdict_head
from lexweave.formats.dictd.senses import laid_out, wikdict_senses
from lexweave.formats.limits import MAX_CELL, PAIR_COST
from lexweave.formats.printed import SEPARATORS
from lexweave.formats.senses import SenseCollector, byte_lengths
from lexweave.text.columns import from_numpy, strings, take, to_numpy
from lexweave.text.languages import language_code

_PHRASE = r", | \S+ .*[.!?]$"  # a headword whose translation has commas of its own
_UNSPOKEN = r"\([a-z]{2,3}\)"  # eSpeak's change of language, in a word that it could not say
_ALL_CAPITALISED = 0.98


class Block:
    """Some articles, on their way to pairs. Those without a `layout` are WikDict's."""

    def __init__(self, collector: SenseCollector, layout: Layout | None, places: Places, articles: pa.Array) -> None:
        self._collector, self._layout = collector, layout
        split = pc.split_pattern(articles, "\n")
        lines, owner = split.flatten(), to_numpy(pc.list_parent_indices(split))
        kept = ~matching(lines, pc.match_substring_regex, r"^\s*$" + (f"|{layout.asides}" if layout else ""))
        lines, owner = pc.ascii_rtrim_whitespace(take(lines, kept)), owner[kept]
        is_head = np.diff(owner, prepend=-1) > 0
        self._start, self._lines, self._head_lines = places[0], places[owner[is_head], 2], take(lines, is_head)
        if (too_long := to_numpy(pc.utf8_length(self._head_lines)) > MAX_CELL).any():
            problem = f"the line of headwords is over the limit of {MAX_CELL:,} characters"
            raise InputError(collector.collector.path, problem, int(self._lines[too_long.argmax()]))
        self._heads = read_heads(self._head_lines, layout.head if layout else wikdict_head)
        body = take(lines, ~is_head), (np.cumsum(is_head) - 1)[~is_head]
        self._senses = laid_out(*body, self._heads, layout) if layout else wikdict_senses(*body)

    def collect(self, source_lang: str, target_lang: str) -> None:
        """Pair each sense's headwords with its translations."""
        senses, collector = self._senses, self._collector.collector
        stated, notes = each_distinct(self._heads.grammar, lambda note: grammar_in(note, "<") if note else NO_GRAMMAR)
        grammar, grammars = each_pair(senses.grammar, senses.grammars, stated[senses.article], notes, _overruled)
        pos = np.array([own.pos for own in grammars], object)[grammar]
        sense_of, spellings, sounds, inflections = self._headwords()
        sources = Words(np.arange(len(sense_of)), spellings, np.zeros(len(sense_of), np.int64), [NO_GRAMMAR])
        if self._layout:
            sources = read_lists(spellings, "", source_lang, pos[sense_of].tolist(), np.zeros(0, np.bool_))
        targets = self._translations(sense_of[sources.row], sources.spelling, target_lang, pos)
        source, target = self._joined(senses.list_of[sense_of[sources.row]], targets.row)
        head = sources.row[source]
        sense = sense_of[head]
        for article in np.flatnonzero(np.bincount(senses.article[sense], minlength=len(self._lines)) == 0).tolist():
            collector.skip(self._lines[article], "no-translation", self._head_lines[article].as_py().strip())
        if not len(sense):
            return
        left, lefts = each_pair(grammar[sense], grammars, sources.grammar[source], sources.grammars, combined)
        pair, described = each_pair(left, lefts, targets.grammar[target], targets.grammars, self._collector.described)
        columns = {
            "source": _mended(self._taken(sources.spelling, source), source_lang),
            "target": _mended(self._taken(targets.spelling, target), target_lang),
            "source_pronunciation": self._taken(sounds, head),
            "source_inflections": self._taken(inflections, head),
            "definition": self._taken(senses.definitions, sense),
            MEANING: from_numpy(self._start[0] + sense),  # a sense takes more than a byte, so none repeats
        }
        columns = {name: column for name, column in columns.items() if column.null_count < len(column)}
        columns |= {"source_lang": source_lang, "target_lang": target_lang, **shared_columns(described, pair)}
        collector.add_columns(self._lines[senses.article[sense]], columns)

    def _headwords(self) -> tuple[Rows, pa.Array, pa.Array, pa.Array]:
        """Return the sense, spelling, sounds and inflections of each headword of each sense."""
        heads, phrases = self._heads, self._senses.phrases
        sense, word = self._joined(self._senses.article, heads.article)
        replaced = np.isin(sense, list(phrases))
        words = patched(self._taken(heads.words, word), replaced, [phrases[row] for row in sense[replaced].tolist()])
        sounds, inflections = (
            patched(column, replaced, [""] * replaced.sum())
            for column in (self._taken(heads.sounds, word), self._taken(heads.inflections, heads.article[word]))
        )
        unspoken = matching(sounds, pc.match_substring_regex, _UNSPOKEN)
        return sense, words, patched(sounds, unspoken, [""] * unspoken.sum()), inflections

    def _translations(self, sense_of: Rows, headwords: pa.Array, language: str, pos: Rows) -> Words:
        """Return the words in each list. `sense_of` has the sense of each headword, and `pos` is by sense."""
        senses, separators = self._senses, self._collector.collector.options.split_on
        is_phrase, list_pos = np.zeros(len(senses.lists), np.bool_), np.empty(len(senses.lists), object)
        list_pos[senses.list_of] = pos
        if separators is None:
            is_phrase[senses.list_of[sense_of[matching(headwords, pc.match_substring_regex, _PHRASE)]]] = True
        separators = SEPARATORS if separators is None else separators
        return read_lists(senses.lists, separators, language, list_pos.tolist(), is_phrase)

    def _joined(self, left: Rows, right: Rows) -> tuple[Rows, Rows]:
        """Return the rows of `left` and of `right`, which is sorted, for every two that are equal."""
        first, last = np.searchsorted(right, left), np.searchsorted(right, left, "right")
        self._collector.allowance.spend(int((last - first).sum()) * PAIR_COST // 2, int(self._start[2]))
        return ranges(first, last)

    def _taken(self, texts: pa.Array, rows: Rows) -> pa.Array:
        """Return these rows of the texts, if the allowance has room for them."""
        self._collector.allowance.spend(int(byte_lengths(texts)[rows].sum()), int(self._start[2]))
        return take(texts, rows)


def _overruled(own: Grammar, stated: Grammar) -> Grammar:
    return own if own.pos else combined(stated, own)


def _mended(words: pa.Array, language: str) -> pa.Array:
    """Return the words without two habits of old lists: a capital on every word, and Latin-1's Hungarian."""
    for typed, meant in LATIN_1_FOR_HUNGARIAN.items() if language_code(language) == "hun" else ():
        words = pc.replace_substring(words, typed, meant)
    sample = take(words, np.arange(0, len(words), 1 + len(words) // 1000))
    capitalised = matching(sample, pc.match_substring_regex, r"^\p{Lu}").mean()
    if len(sample) > 100 and capitalised > _ALL_CAPITALISED and language_code(language) not in ("deu", "ltz"):
        return strings(
            [word[0].lower() + word[1:] if word[1:] == word[1:].lower() else word for word in words.to_pylist()]
        )
    return words
