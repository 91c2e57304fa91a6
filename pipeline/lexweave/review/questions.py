"""The candidates that a reviewer is asked about, by their source word, the most useful first."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pyarrow.compute as pc

from lexweave.arrays import offsets, ordering
from lexweave.compiled import Array
from lexweave.graph.model import Graph, pos_bit, pos_names
from lexweave.graph.view import Side
from lexweave.graph.words import spellings_of
from lexweave.review.order import DOUBTFUL, doubt, priority
from lexweave.scorer.score import BASES
from lexweave.text.columns import string, strings, take, to_numpy
from lexweave.text.folding import folded
from lexweave.text.spelling import normalise
from lexweave.workflow.inference import Outcome

PLAUSIBLE = 0.1  # less likely candidates wait, however frequent their word
NO_MATCH = 6

Show = Literal["doubtful", "kept", "dropped", "untranslated", "all", "accepted", "rejected", "noted", "spot check"]
WordPair = tuple[str, str]
Counter = Callable[[Sequence[str]], Sequence[int]]  # how often the user's text has each source word


class Query(NamedTuple):
    show: Show = "doubtful"
    text: str = ""
    basis: str = ""
    pos: str = ""

    @property
    def folded(self) -> str:
        return folded(normalise(self.text))


class Matches(NamedTuple):
    rows: list[tuple[str, list[str]]]  # the first words, each with the targets that it is asked about
    words: int
    done: int  # pairs
    total: int


class _Vocabulary:
    """A language's words, numbered from 0."""

    def __init__(self, graph: Graph, side: Side) -> None:
        self.spellings: list[str] = spellings_of(graph, np.arange(side.start, side.stop)).to_pylist()
        self.numbers = {spelling: number for number, spelling in enumerate(self.spellings)}
        self._folded = strings(list(map(folded, self.spellings)))

    def match(self, text: str) -> Array:
        """For each word: 0 if it is the text, 2 if it starts with it, 4 if it holds it, and otherwise NO_MATCH."""
        match = np.full(len(self.spellings), NO_MATCH, np.int8)
        holding = np.flatnonzero(to_numpy(pc.match_substring(self._folded, text)))
        words = take(self._folded, holding)
        match[holding] = 4 - 2 * to_numpy(pc.starts_with(words, text)) - 2 * to_numpy(pc.equal(words, string(text)))
        return match


class Questions:
    """The candidates that no input lists and the filters allow. Their order is their index; no verdict changes it."""

    def __init__(self, outcome: Outcome, count: Counter | None = None) -> None:
        view = outcome.view
        self._sources, self._targets = (_Vocabulary(view.graph, side) for side in (view.source, view.target))
        self._counts = np.array(count(self._sources.spellings)) if count else np.zeros(len(self._sources.numbers), int)
        places = np.flatnonzero(outcome.passes & ~outcome.listed[: len(outcome.passes)])
        source, kept, confidence = outcome.words[0] - view.source.start, outcome.favoured, outcome.confidence
        doubts, frequency = (
            doubt(confidence, outcome.thresholds),
            self._counts[source] * (kept | (confidence >= PLAUSIBLE)),
        )
        doubts = np.where(confidence < PLAUSIBLE, confidence, doubts)
        if outcome.one_to_one:  # a likely pair that lost to a likelier one was dropped on purpose
            doubts[~kept & (confidence >= outcome.thresholds)] = 0
        places = places[np.lexsort((-priority(source[places], doubts[places]), -frequency[places]))]
        self._source, self._target = source[places], outcome.words[1][places] - view.target.start
        self._basis = outcome.scored.basis[places]
        own, other = (view.graph.words.pos[words[places]] for words in outcome.words)
        self._pos = np.where(own & other, own & other, own | other)
        self._untranslated = np.ones(len(self._counts), np.bool_)
        self._untranslated[np.append(self._source[kept[places]], view.listed()[0] - view.source.start)] = False
        self._shown = {
            "doubtful": doubts[places] >= DOUBTFUL,
            "kept": kept[places],
            "dropped": ~kept[places],
            "untranslated": self._untranslated[self._source],
            "all": np.ones(len(places), np.bool_),
        }
        self._by_word, self._starts = ordering(self._source), offsets(self._source, len(self._counts))
        self._numbers = {self.pair(number): number for number in range(len(places))}

    def __len__(self) -> int:
        return len(self._source)

    def pair(self, number: int) -> WordPair:
        return self._sources.spellings[self._source[number]], self._targets.spellings[self._target[number]]

    def kept(self) -> set[WordPair]:
        return set(map(self.pair, np.flatnonzero(self._shown["kept"]).tolist()))

    def parts_of_speech(self) -> list[str]:
        return pos_names(int(np.bitwise_or.reduce(self._pos)))

    def count_of(self, word: str) -> int:
        """How often the user's text has it."""
        return int(self._counts[self._sources.numbers[word]]) if word in self._sources.numbers else 0

    def matching(self, query: Query, answered: Iterable[WordPair], limit: int) -> Matches:
        """A word takes the place of its first question. Unless all are shown, it needs one without a verdict."""
        wanted, done = self._shown[query.show], np.zeros(len(self), np.bool_)
        done[[self._numbers[pair] for pair in answered if pair in self._numbers]] = True
        if query.basis:
            wanted = wanted & (self._basis == BASES.index(query.basis))
        if query.pos:
            wanted = wanted & (self._pos & pos_bit(query.pos) != 0)
        word_match, match = np.zeros(len(self._counts), np.int8), np.zeros(len(self), np.int8)
        if text := query.folded:  # of two equal matches, a source word's comes before a target's
            word_match = self._sources.match(text)
            match = np.minimum(word_match[self._source], self._targets.match(text)[self._target] + 1)
            wanted = wanted & (match < NO_MATCH)
        words = self._ranked(query, wanted, done, match, word_match) if limit else np.empty(0, int)
        rows = [(self._sources.spellings[word], self._targets_of(word, wanted)) for word in words[:limit]]
        return Matches(rows, len(words), int(np.count_nonzero(wanted & done)), int(np.count_nonzero(wanted)))

    def _ranked(self, query: Query, wanted: Array, done: Array, match: Array, word_match: Array) -> Array:
        """The words to list, by how well they match the search, and then by their first wanted question."""
        numbers, tier = np.flatnonzero(wanted), np.int64(len(self) + 1)
        rank = np.full(len(self._counts), NO_MATCH * tier)
        np.minimum.at(rank, self._source[numbers], match[numbers] * tier + numbers)
        if query.show != "all":
            rank[np.bincount(self._source[wanted & ~done], minlength=len(rank)) == 0] = NO_MATCH * tier
        if query.show in ("all", "untranslated") and not (query.basis or query.pos):
            # A word without any candidate is listed too, so that it can be given a translation.
            bare = (np.diff(self._starts) == 0) & (self._untranslated | (query.show == "all"))
            rank[bare] = word_match[bare] * tier + len(self)
        words = np.flatnonzero(rank < NO_MATCH * tier)
        return words[ordering(rank[words])]

    def _targets_of(self, word: int, wanted: Array) -> list[str]:
        numbers = self._by_word[self._starts[word] : self._starts[word + 1]]
        return [self._targets.spellings[target] for target in self._target[numbers[wanted[numbers]]]]
