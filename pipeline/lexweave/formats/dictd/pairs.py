"""Turns a block of articles into pairs."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, combined, grammar_in
from lexweave.dictionary.respelling import LATIN_1_FOR_HUNGARIAN
from lexweave.dictionary.sense_numbers import MEANING
from lexweave.errors import InputError
from lexweave.formats.collect import shared_columns
from lexweave.formats.dictd import layouts
from lexweave.formats.dictd.columns import (
    Heads,
    Rows,
    Words,
    chosen,
    each_distinct,
    each_pair,
    matching,
    patched,
    read_heads,
    read_lists,
)
from lexweave.formats.dictd.database import Places
from lexweave.formats.limits import MAX_CELL, PAIR_COST
from lexweave.formats.printed import SEPARATORS
from lexweave.formats.senses import SenseCollector
from lexweave.text.columns import from_numpy, rows_holding, strings, take, to_numpy
from lexweave.text.languages import language_code

_PHRASE = r", | \S+ .*[.!?]$"  # a headword whose translation has commas of its own
_ALL_CAPITALISED = 0.98


class Block:
    """Some articles, on their way to pairs. Their senses are rows of `article`, `lists`, `definitions`, `grammar`."""

    def __init__(
        self,
        senses: SenseCollector,
        languages: tuple[str, ...],
        layout: layouts.Layout,
        places: Places,
        articles: pa.Array,
    ) -> None:
        self.senses, self.languages, self.layout = senses, languages, layout
        split = pc.split_pattern(articles, "\n")
        lines, owner = split.flatten(), to_numpy(pc.list_parent_indices(split))
        kept = ~matching(lines, pc.match_substring_regex, rf"^\s*$|{layout.asides}")
        lines, owner = pc.ascii_rtrim_whitespace(chosen(lines, kept)), owner[kept]
        is_head = np.diff(owner, prepend=-1) > 0
        self.places, self.head_lines = places[owner[is_head]], chosen(lines, is_head)
        if (too_long := to_numpy(pc.utf8_length(self.head_lines)) > MAX_CELL).any():
            problem = f"the line of headwords is over the limit of {MAX_CELL:,} characters"
            raise InputError(senses.collector.path, problem, int(self.places[too_long.argmax(), 2]))
        self.heads = read_heads(self.head_lines, layout.head)
        self._find_senses(chosen(lines, ~is_head), (np.cumsum(is_head) - 1)[~is_head])

    def _find_senses(self, lines: pa.Array, article: Rows) -> None:
        counts = np.bincount(article, minlength=len(self.places))
        regular = (counts[article] == 1) & ~matching(lines, pc.match_substring_regex, self.layout.irregular)
        others, texts = np.unique(article[~regular]), chosen(lines, ~regular).to_pylist()
        headwords = take(self.heads.words, np.searchsorted(self.heads.article, others)).to_pylist()
        parts: list[layouts.Part] = []
        ends, start = [0], 0
        for headword, end in zip(headwords, np.cumsum(counts[others]).tolist(), strict=True):
            parts += self.layout.parts(headword, texts[start:end])
            ends.append(len(parts))
            start = end
        owners = np.concatenate([article[regular], np.repeat(others, np.diff(ends))])
        order = np.argsort(owners, kind="stable")
        self.article, from_parts = owners[order], order >= regular.sum()
        lists, grammars, definitions, phrases = zip(*parts, strict=True) if parts else ((),) * 4
        self.lists = take(pa.concat_arrays([chosen(lines, regular), strings(lists)]), order)
        self.definitions = patched(pa.nulls(len(order), pa.string()), from_parts, definitions * any(definitions))
        numbers = {grammar: number for number, grammar in enumerate(dict.fromkeys([NO_GRAMMAR, *grammars]))}
        own = np.zeros(len(order), np.int64)
        own[from_parts] = [numbers[grammar] for grammar in grammars]
        stated, notes = each_distinct(self.heads.grammar, lambda note: grammar_in(note, "<") if note else NO_GRAMMAR)
        self.grammar, self.grammars = each_pair(own, list(numbers), stated[self.article], notes, _overruled)
        rows = np.flatnonzero(from_parts).tolist()
        self.phrases = {sense: phrase for sense, phrase in zip(rows, phrases, strict=True) if phrase}

    def _headwords(self) -> Heads:
        """Return the headwords of each sense, with the sense in place of the article."""
        sense, word = _joined(self.article, self.heads.article)
        replaced = np.isin(sense, list(self.phrases))
        words = patched(take(self.heads.words, word), replaced, [self.phrases[row] for row in sense[replaced].tolist()])
        sounds, inflections = (
            patched(column, replaced, [""] * replaced.sum())
            for column in (take(self.heads.sounds, word), take(self.heads.inflections, self.article[sense]))
        )
        unspoken = rows_holding(sounds, "(") & matching(sounds, pc.match_substring_regex, r"\([a-z]{2,3}\)")
        sounds = patched(sounds, unspoken, [""] * unspoken.sum())  # eSpeak's, for a word that it could not say
        return Heads(sense, words, sounds, self.heads.grammar, inflections)

    def collect(self) -> None:
        """Pair each sense's headwords with its translations."""
        heads, collector = self._headwords(), self.senses.collector
        pos = np.array([grammar.pos for grammar in self.grammars], object)[self.grammar]
        if self.layout is layouts.WIKDICT:  # a page's title, which has no notes
            count = len(heads.words)
            sources = Words(np.arange(count), heads.words, np.zeros(count, np.int64), [NO_GRAMMAR])
        else:
            sources = read_lists(heads.words, "", self.languages[0], pos[heads.article].tolist(), np.zeros(0, np.bool_))
        targets = self._translations(heads.article[sources.row], sources.spelling, pos.tolist())
        source, target = _joined(heads.article[sources.row], targets.row, self._spend)
        head, sense = sources.row[source], targets.row[target]
        for article in np.flatnonzero(np.bincount(self.article[sense], minlength=len(self.places)) == 0).tolist():
            collector.skip(self.places[article, 2], "no-translation", self.head_lines[article].as_py().strip())
        if not len(sense):
            return
        left, lefts = each_pair(self.grammar[sense], self.grammars, sources.grammar[source], sources.grammars, combined)
        pair, described = each_pair(left, lefts, targets.grammar[target], targets.grammars, self.senses.described)
        columns = {
            "source": _mended(take(sources.spelling, source), self.languages[0]),
            "target": _mended(take(targets.spelling, target), self.languages[1]),
            "source_pronunciation": take(heads.sounds, head),
            "source_inflections": take(heads.inflections, head),
            "definition": take(self.definitions, sense),
        }
        columns = {name: column for name, column in columns.items() if column.null_count < len(column)}
        columns[MEANING] = from_numpy(self.places[0, 0] + sense)  # a sense takes more than a byte, so none repeats
        languages = {"source_lang": self.languages[0], "target_lang": self.languages[1]}
        collector.add_columns(
            self.places[self.article[sense], 2], columns | languages | shared_columns(described, pair)
        )

    def _translations(self, senses: Rows, headwords: pa.Array, pos: list[str]) -> Words:
        separators, phrase = self.senses.collector.options.split_on, np.zeros(len(self.lists), np.bool_)
        if separators is None:
            phrase[senses[matching(headwords, pc.match_substring_regex, _PHRASE)]] = True
        return read_lists(self.lists, SEPARATORS if separators is None else separators, self.languages[1], pos, phrase)

    def _spend(self, pairs: int) -> None:
        self.senses.allowance.spend(pairs * PAIR_COST, int(self.places[0, 2]))


def _overruled(own: Grammar, stated: Grammar) -> Grammar:
    return own if own.pos else combined(stated, own)


def _joined(left: Rows, right: Rows, spend: Callable[[int], None] = lambda _: None) -> tuple[Rows, Rows]:
    """Return the rows of `left` and of `right`, which is sorted, for every two that are equal."""
    first, last = np.searchsorted(right, left), np.searchsorted(right, left, "right")
    spend(int((last - first).sum()))
    rows = np.repeat(np.arange(len(left)), last - first)
    return rows, np.arange(len(rows)) + (last - np.cumsum(last - first))[rows]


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
