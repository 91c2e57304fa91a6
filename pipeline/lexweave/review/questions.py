"""The candidates that a reviewer is asked about, the most useful first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lexweave.arrays import numbered
from lexweave.compiled import Array
from lexweave.graph.model import Graph, pos_bit, pos_names
from lexweave.graph.words import folded, spellings_of
from lexweave.scorer.score import BASES
from lexweave.text.spelling import normalise
from lexweave.workflow.inference import AcceptedByPair, Outcome

PLAUSIBLE = 0.1  # less likely candidates wait, however frequent their word
SHOWS = ("open", "kept", "dropped", "accepted", "rejected", "all")

Counter = Callable[[Sequence[str]], Sequence[int]]  # how often the user's text has each source word


class Query(NamedTuple):
    text: str = ""
    show: str = "open"  # one of SHOWS. The first three leave out what has a verdict
    basis: str = ""
    pos: str = ""


class _Side(NamedTuple):
    word: Array  # for each question: an index into the lists
    spellings: list[str]
    searchable: list[str]

    def matching(self, text: str) -> tuple[Array, Array]:
        """For each question, whether its word holds the text, and whether it is the text."""
        holds = np.array([text in word for word in self.searchable], np.bool_)
        equals = np.array([text == word for word in self.searchable], np.bool_)
        return holds[self.word], equals[self.word]


def _side(graph: Graph, words: Array) -> _Side:
    distinct, word = numbered(words)
    spellings = spellings_of(graph, distinct).to_pylist()
    return _Side(word, spellings, list(map(folded, spellings)))


class Questions:
    """A question's number is its place in the order, which no verdict changes."""

    def __init__(self, outcome: Outcome, count: Counter | None = None) -> None:
        graph = outcome.view.graph
        places = outcome.passing(np.flatnonzero(~outcome.listed[: len(outcome.scored.source)]))
        sides = [_side(graph, words[places]) for words in outcome.words]
        counts = np.array(count(sides[0].spellings), np.int64)[sides[0].word] if count else np.zeros(len(places), int)
        certainty = np.abs(outcome.decided.log_odds[places] - np.log(outcome.threshold / (1 - outcome.threshold)))
        plausible = outcome.favoured[places] | (outcome.confidence[places] >= PLAUSIBLE)
        order = np.lexsort((certainty, -counts * plausible))
        places = places[order]
        self._source, self._target = (side._replace(word=side.word[order]) for side in sides)
        self._counts = counts[order] if count else None
        self._confidence, self._kept = outcome.confidence[places], outcome.favoured[places]
        self._basis = outcome.scored.basis[places]
        own, other = (graph.words.pos[words[places]] for words in outcome.words)
        self._pos = np.where(own & other, own & other, own | other)
        self._numbers = {self.pair(number): number for number in range(len(places))}

    def __len__(self) -> int:
        return len(self._kept)

    def pair(self, number: int) -> tuple[str, str]:
        return self._source.spellings[self._source.word[number]], self._target.spellings[self._target.word[number]]

    def parts_of_speech(self) -> list[str]:
        return pos_names(int(np.bitwise_or.reduce(self._pos)))

    def answers(self, rulings: AcceptedByPair) -> Array:
        """For each question: +1 if accepted, -1 if rejected, else 0."""
        answers = np.zeros(len(self), np.int8)
        for pair in rulings.keys() & self._numbers.keys():
            answers[self._numbers[pair]] = 1 if rulings[pair] else -1
        return answers

    def matching(self, query: Query, answers: Array) -> tuple[Array, Array]:
        """The questions' ranks, rising, and their numbers. A word that is searched for comes before longer ones."""
        unanswered = answers == 0
        shows = unanswered, unanswered & self._kept, unanswered & ~self._kept, answers > 0, answers < 0
        wanted = (*shows, np.ones(len(self), np.bool_))[SHOWS.index(query.show)]
        if query.basis:
            wanted = wanted & (self._basis == BASES.index(query.basis))
        if query.pos:
            wanted = wanted & (self._pos & pos_bit(query.pos) != 0)
        ranks = np.arange(len(self))
        if text := folded(normalise(query.text)):
            holds, equals = np.logical_or(self._source.matching(text), self._target.matching(text))
            wanted, ranks = wanted & holds, ranks + len(self) * ~equals
        ranks = np.sort(ranks[wanted])
        return ranks, ranks % max(len(self), 1)

    def row(self, number: int) -> dict[str, object]:
        source, target = self.pair(number)
        return {
            "number": number,
            "source": source,
            "target": target,
            "pos": pos_names(int(self._pos[number])),
            "confidence": float(self._confidence[number]),
            "kept": bool(self._kept[number]),
            "count": None if self._counts is None else int(self._counts[number]),
        }
