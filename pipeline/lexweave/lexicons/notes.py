"""Lets the note of a gloss choose its meaning, as in `nail (of a finger or toe)`.

A translation fits a note if the dictionaries tie it to one of the note's words: by a definition under which they list
it, by another translation of it, such as `fingernail`, or by a translation of the note's word that starts as it does
(`rivière`, `rive`) or that stands in its own definition.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from statistics import mean

import numpy as np

from lexweave.arrays import offsets, ordering
from lexweave.compiled import Array
from lexweave.glosses.items import remarks_in
from lexweave.glosses.language import LIGHT_WORDS, commonest_words
from lexweave.graph.model import Graph
from lexweave.graph.view import Pairs
from lexweave.graph.words import language_of, translations_into
from lexweave.lexicons.senses import OwnSenses
from lexweave.text.columns import rows_holding, take

FITTING, UNFITTING = 1.0, -2.5  # log-odds, where some of a sense's candidates fit its note and others do not
CONTENDING = -3.0  # the log-odds from which a candidate is compared with the note
SHORTEST = 3  # letters of a word that counts
KINDRED = 3  # letters with which words of one family start
STEM = 5  # letters by which a word and its inflections are taken for the same


def note_shifts(graph: Graph, own: OwnSenses, pairs: Pairs, log_odds: Array) -> Array:
    """Return what the notes add to the log-odds of each pair of a sense and a word."""
    shifts = np.zeros(len(log_odds), np.float32)
    contenders = np.flatnonzero(log_odds > CONTENDING)
    contenders = contenders[ordering(pairs[0][contenders])]
    start, words = offsets(pairs[0][contenders], len(graph.words.pos)), _Words(graph)
    for (number, language), note in _notes(own).items():
        sense = graph.own_senses[number]
        if len(rivals := contenders[start[sense] : start[sense + 1]]) > 1:
            glosses = translations_into(graph, sense, language).tolist()
            plain = words.commonest(language).union(*map(words.stems, glosses))
            note_words = {word for word in note if not _stems(word) <= plain}
            telling = _stems(" ".join(note_words))
            targets = pairs[1][rivals].tolist()
            translated = words.translated(note_words, language, language_of(graph, targets[0]))
            fits = np.array(
                [words.fit(telling, language, glosses, own) + words.echo(translated, own) for own in targets]
            )
            if fits.max() > fits.min():
                shifts[rivals] = np.where(fits >= fits.max() / 2, FITTING, UNFITTING)
    return shifts


def _notes(own: OwnSenses) -> dict[tuple[int, str], set[str]]:
    """Return the words in the notes of each sense, by its number and the language of its glosses."""
    noted = take(own.glosses.select(["number", "target_lang", "target"]), rows_holding(own.glosses["target"], "([（"))
    notes: dict[tuple[int, str], set[str]] = defaultdict(set)
    for number, language, gloss in zip(*(column.to_pylist() for column in noted.columns), strict=True):
        notes[number, language] |= set(re.findall(r"\w+", " ".join(remarks_in(gloss))))
    return notes


def _stems(text: str) -> set[str]:
    words = (word for word in re.findall(r"\w+", text.casefold()) if len(word) >= SHORTEST)
    return {word[:STEM].removesuffix("s") for word in words}


class _Words:
    """What the dictionaries say about the words of a graph."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.stems = cache(lambda word: _stems(graph.spelling_of(word)))
        self.commonest = cache(lambda language: _stems(" ".join(commonest_words(language, LIGHT_WORDS))))
        self._senses = cache(lambda word: list(map(_stems, graph.definitions_of(word))))

    def fit(self, note: set[str], language: str, glosses: list[int], target: int) -> float:
        """Return how well a candidate fits the note of its sense's glosses, from 0."""
        if not note:
            return 0
        translations = translations_into(self._graph, target, language).tolist()
        named = set().union(*(self._parts(word, glosses) for word in translations if word not in glosses))
        defined = sum(self._defined(note, gloss, target) for gloss in glosses)
        return len(note & named) + defined

    def translated(self, words: Iterable[str], language: str, into: str) -> set[str]:
        """Return the stems of the words' translations, directly or through one pivot."""
        graph = self._graph
        known = [word for text in words if (word := graph.find(language, text)) is not None]
        near = [*known, *(pivot for word in known for pivot in graph.neighbours(word).tolist())]
        return set().union(
            *(self.stems(other) for word in near for other in translations_into(graph, word, into).tolist())
        )

    def echo(self, translated: set[str], target: int) -> float:
        """Return 1 if a candidate starts as a translation of the note does, or its definition has one, and else 0."""
        starts = {stem[:KINDRED] for stem in translated} & {stem[:KINDRED] for stem in self.stems(target)}
        return float(bool(starts) or any(translated & stems for stems in self._senses(target)))

    def _parts(self, word: int, glosses: Iterable[int]) -> set[str]:
        """Return the stems of a word, with `finger` for `fingernail` where a gloss is `nail`."""
        text = self._graph.spelling_of(word).casefold()
        for gloss in glosses:
            text = text.replace(self._graph.spelling_of(gloss).casefold(), " ")
        return _stems(text)

    def _defined(self, note: set[str], gloss: int, target: int) -> float:
        """Return how many of the note's words are in the definitions under which the gloss leads to the target."""
        if not any(shared := [len(note & stems) for stems in self._senses(gloss)]):
            return 0
        links = self._graph.links
        row = slice(links.indptr[gloss], links.indptr[gloss + 1])
        on_way = np.isin(links.indices[row], np.append(self._graph.neighbours(target), target))
        ways = [bits for bits in links.senses[row][on_way].tolist() if bits]
        return mean(max(count * (bits >> bit & 1) for bit, count in enumerate(shared)) for bits in ways) if ways else 0
