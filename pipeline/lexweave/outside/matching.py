"""Finds the senses and words of the graph that an outside table's rows mean."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexweave.arrays import ranges
from lexweave.compiled import Array
from lexweave.dictionary.sense_keys import find_sense, text_key
from lexweave.glosses.language import MOST
from lexweave.graph.model import pos_bit
from lexweave.graph.view import Side, View
from lexweave.graph.words import spellings_of
from lexweave.outside.beliefs import Beliefs
from lexweave.outside.table import best_first
from lexweave.outside.words import NewWord
from lexweave.text.lemmas import lemmatiser

PLAUSIBLE = 0.05  # the confidence from which a candidate can settle what a row means
LONGEST_ITEM = 3  # words; commas between longer parts belong to a phrase
SHORTEST_COPY = 4  # letters of a word that counts as left untranslated
_REMARK = re.compile(r"\s*\([^()]*\)")
_APOSTROPHE = re.compile("['’ʼ]")
_COLUMNS = ("source", "target", "source_pos", "target_pos", "sense", "asked", "line")


class Answers(NamedTuple):
    """A table's pairs, each once. A word that the graph lacks has a number beyond the graph's."""

    source: Array
    target: Array
    rank: Array  # among the source word's answers, from 0
    length: Array  # the target's, in words
    score: Array  # NaN where the table has none
    is_sense: Array  # the source word is a lexicon's sense
    is_partial: Array  # and the dictionaries know at most a part of its glosses, as `bird` of `a species of white bird`
    is_copy: Array  # it has a word of the gloss or headword that the target language is not known to have
    is_verb: Array  # the dictionaries know its first word, as the table has it, as a verb


class _Sense(NamedTuple):
    number: str
    key: str
    pos: str
    gloss: str


class Matcher:
    """Matches any number of tables with one view, and numbers the words that are new to it."""

    def __init__(self, view: View, senses: pa.Table, beliefs: Beliefs) -> None:
        self._view, self._plausible = view, beliefs.plausible(PLAUSIBLE)
        columns = (senses[name].to_pylist() for name in ("sense", "sense_key", "source_pos", "gloss"))
        self._senses = dict(zip(view.graph.own_senses.tolist(), map(_Sense, *columns), strict=True))
        self._partial = _partly_known(view)
        self._headwords: dict[str, list[int]] = {}
        for spelling, word in self._words_of(view.source):
            self._headwords.setdefault(spelling, []).append(word)
        self._targets = dict(self._words_of(view.target))
        self._numbers: dict[tuple[str, str], int] = {}
        self.new_words: list[NewWord] = []

    def __contains__(self, text: object) -> bool:
        """Tell whether a text is a headword, or the gloss of a sense."""
        return text in self._headwords or _plain(str(text)) in self._by_gloss

    def answers(self, rows: pa.Table, mends_verbs: bool = False) -> tuple[Answers, list[int]]:
        """Return the pairs of a table from `read_translations`, and the lines of its rows whose sense is gone.

        With `mends_verbs`, the answer for a verb is put into its dictionary form.
        """
        rows, lost = best_first(rows), []
        found: dict[int, dict[int, tuple[int, float, bool, bool]]] = defaultdict(dict)
        columns = (rows[name].to_pylist() for name in (*_COLUMNS, "score"))
        for source, cell, source_pos, target_pos, sense, asked, line, score in zip(*columns, strict=True):
            words = self._sources(source, sense, asked, items := self._items(cell))
            if words is None:
                lost.append(line)
                continue
            for word in words or [self._new(self._view.source, source, source_pos)]:
                question = self._senses[word].gloss if word in self._senses else self._spelt(word, source)
                for text in (self._spelling(item, word, question) for item in items):
                    first, space, rest = text.partition(" ")
                    is_verb = self._is_verb(first)
                    if mends_verbs and not is_verb and self._only_verb(word):
                        text = lemma + space + rest if self._is_verb(lemma := self._lemma_of(first) or "") else text
                    if (target := self._targets.get(text)) is None:
                        target = self._new(self._view.target, text, target_pos)
                    facts = self._is_copy(text, question), is_verb
                    found[word].setdefault(target, (text.count(" ") + 1, score, *facts))
        pairs = [
            (word, target, rank, length, score, word in self._senses, word in self._partial, *facts)
            for word, own in found.items()
            for rank, (target, (length, score, *facts)) in enumerate(own.items())
        ]
        values = np.array(pairs, float).reshape(-1, len(Answers._fields)).T
        return Answers(*values[:4].astype(np.int32), values[4], *values[5:] > 0), sorted(lost)  # type: ignore[call-arg]

    def _words_of(self, side: Side) -> list[tuple[str, int]]:
        words = np.arange(side.start, side.stop)
        return list(zip(spellings_of(self._view.graph, words).to_pylist(), words.tolist(), strict=True))

    def _new(self, side: Side, spelling: str, pos: str) -> int:
        graph = self._view.graph
        if (key := (graph.languages[side.language], spelling)) not in self._numbers:
            self._numbers[key] = len(graph.words.pos) + len(self.new_words)
            self.new_words.append((*key, pos))
        return self._numbers[key]

    def _sources(self, source: str, sense: str, asked: str, items: list[str]) -> list[int] | None:
        """Return the words that a row translates: none for a new headword, and None if its sense is gone."""
        source = next((form for form in (source, *_apostrophes(source)) if form in self._headwords), source)
        words = (
            self._headwords.get(source) or self._by_gloss.get(_plain(source)) or self._headwords.get(source.lower(), [])
        )
        own = {word: self._senses[word] for word in words if word in self._senses}
        if not own:
            return None if sense and self._senses and not words else words
        if source not in self._headwords and _plain(source) in self._by_gloss:
            return words
        if sense:
            return _named_senses(own, sense, asked) or None
        if len(words) == 1:
            return words
        targets = [self._targets.get(text, -1) for item in items for text in (item, item.lower())]
        fit = {word: max((self._plausible.get((word, t), 0) for t in targets), default=0) for word in words}
        best = [word for word in words if fit[word] == max(fit.values()) > 0]
        return best or [word for word in words if word not in own]

    @cached_property
    def _by_gloss(self) -> dict[str, list[int]]:
        """Return the senses by their glosses, which a table made by pasting them into a translator has as sources."""
        found = defaultdict(list)
        for word, sense in self._senses.items():
            for gloss in set(map(_plain, [sense.gloss, *sense.gloss.split(" / ")])):
                found[gloss].append(word)
        return found

    def _items(self, cell: str) -> list[str]:
        """Return the translations that a cell lists."""
        if cell in self._targets:
            return [cell]
        items = []
        for part in re.split(r"[;；؛](?![^()]*\))", cell):
            listed = re.split(r"(?:,(?!\d)|[，、،])(?![^()]*\))", part)
            is_list = all(len(_REMARK.sub("", item).split()) <= LONGEST_ITEM for item in listed)
            items += listed if is_list and part.strip() not in self._targets else [part]
        return list(filter(None, map(str.strip, items)))

    def _spelling(self, text: str, source: int, question: str) -> str:
        """Return an answer as the dictionaries spell it: in their case, without a remark or an infinitive's `to`."""
        first, _, rest = text.partition(" ")
        is_marked = first.lower() == "to" or (question.startswith("to ") and not self._is_verb(first.lower()))
        if is_marked and text not in self._targets and self._is_verb(rest.partition(" ")[0]):
            text = rest
        bare = _REMARK.sub("", text).strip(" .") or text
        lower, capital = bare[0].lower() + bare[1:], bare[0].upper() + bare[1:]
        known = [form for form in (text, bare, lower, capital, *_apostrophes(bare)) if form in self._targets]
        if likely := [form for form in known if (source, self._targets[form]) in self._plausible]:
            return likely[0]
        return next((form for form in known if form[0] == bare[0] or (form == lower and question[:1].islower())), text)

    def _is_verb(self, text: str) -> bool:
        return text in self._targets and bool(self._view.pos[self._targets[text]] & pos_bit("verb"))

    def _spelt(self, word: int, otherwise: str) -> str:
        return self._view.graph.spelling_of(word) if word < len(self._view.pos) else otherwise

    def _only_verb(self, word: int) -> bool:
        return word < len(self._view.pos) and bool(self._view.pos[word] == pos_bit("verb"))

    def _is_copy(self, text: str, question: str) -> bool:
        if text in self._targets:
            return False
        shared = set(re.findall(r"\w+", text)).intersection(re.findall(r"\w+", question))
        strange = (w for w in shared if len(w) >= SHORTEST_COPY and w.islower() and w not in self._targets)
        return any(self._lemma_of(word) is None for word in strange)

    @cached_property
    def _lemma_of(self) -> Callable[[str], str | None]:
        return lemmatiser(self._view.graph.languages[self._view.target.language]) or (lambda _: None)


def _partly_known(view: View) -> set[int]:
    """Return the lexicons' senses of which no other dictionary has a whole gloss."""
    links, senses = view.graph.links, view.graph.own_senses
    sense, link = ranges(links.indptr[senses], links.indptr[senses + 1])
    glosses, is_whole = links.indices[link], links.weights[link] > MOST * links.weights[link].max(initial=0)
    leads_on = view.degree[glosses] > np.bincount(glosses, minlength=len(view.degree))[glosses]
    return set(np.setdiff1d(senses, senses[sense[is_whole & leads_on]]).tolist())


def _named_senses(senses: dict[int, _Sense], name: str, asked: str) -> list[int]:
    """Return the senses of a headword that have this key, gloss or number, unless they have lost the gloss `asked`."""
    if asked:
        senses = {word: sense for word, sense in senses.items() if _parts(asked) <= _parts(sense.gloss)}
    key = find_sense(name, {sense.key: text_key(sense.pos, sense.gloss) for sense in senses.values()})
    return (
        [word for word, sense in senses.items() if sense.key == name]
        or [word for word, sense in senses.items() if _plain(sense.gloss) == _plain(asked or name)]
        or [word for word, sense in senses.items() if sense.key == key]
        or (list(senses) if asked and len(senses) == 1 else [])
        or [word for word, sense in senses.items() if sense.number == name.rstrip(".")]
    )


def _apostrophes(text: str) -> list[str]:
    """Return the ways in which a word with an apostrophe is typed."""
    return [_APOSTROPHE.sub(mark, text) for mark in "'’ʼ"] if _APOSTROPHE.search(text) else []


def _plain(gloss: str) -> str:
    return " ".join(re.findall(r"\w+", gloss.casefold()))


def _parts(gloss: str) -> set[str]:
    return set(map(_plain, re.split("[;/]", gloss)))
