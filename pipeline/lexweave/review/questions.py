"""Finds the rows of the entries that a reviewer is asked about, by their headword, the most useful first."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import offsets, ordering
from lexweave.compiled import Array
from lexweave.dictionary.entries import ACCEPTED, BLANK, DROPPED, KEPT, REJECTED, TRANSLATING
from lexweave.dictionary.verdicts import Verdict, WordPair, verdicts_on
from lexweave.review.standing import Standing
from lexweave.text.columns import single, string, strings, take, to_numpy
from lexweave.text.folding import folded
from lexweave.text.spelling import normalise

PLAUSIBLE = 0.1  # less likely candidates wait, however frequent their word
DOUBTFUL = 0.25  # how near its threshold a confidence must be for a verdict to be worth a reviewer's time

# How well a word matches a search. A headword comes before a translation that matches as well, and both come before
# any candidate that was left out.
SAME, ALIKE, STARTS, HOLDS, NO_MATCH = 0, 1, 4, 7, 20
AS_TRANSLATION, AS_CANDIDATE = 2, 10

Show = Literal["doubtful", "kept", "dropped", "untranslated", "all", "accepted", "rejected", "noted", "spot check"]
Counter = Callable[[Sequence[str]], Sequence[int]]  # how often the user's text has each headword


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
    done: int  # pairs, or in the list of untranslated senses, senses
    total: int
    is_exact: bool = False  # the first word is what was searched for, or is translated by it


class _Words:
    """A column of words, each row's as a number."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        encoded = single(column).dictionary_encode()
        self.of_row, self.spellings = to_numpy(encoded.indices), list[str](encoded.dictionary.to_pylist())
        self.numbers = {spelling: number for number, spelling in enumerate(self.spellings)}
        self._folded = strings(list(map(folded, self.spellings)))

    def match(self, query: Query) -> Array:
        """Return how well each word matches the search."""
        match, text = np.full(len(self.spellings), NO_MATCH), query.folded
        holding = np.flatnonzero(to_numpy(pc.match_substring(self._folded, text)))
        words = take(self._folded, holding)
        alike, starts = to_numpy(pc.equal(words, string(text))), to_numpy(pc.starts_with(words, text))
        match[holding] = np.select([alike, starts], [ALIKE, STARTS], HOLDS)
        if (same := self.numbers.get(normalise(query.text))) is not None:
            match[same] = SAME
        return match


class Questions:
    """An index of one build's rows. No later verdict changes the order of the words."""

    def __init__(self, rows: pa.Table, count: Counter | None = None) -> None:
        self._rows, self._sources, self._targets = rows, _Words(rows["source"]), _Words(rows["target"])
        source, spellings = self._sources.of_row, self._sources.spellings
        self._counts = np.array(count(spellings)) if count else np.zeros(len(spellings), int)
        self._by_word, self._starts = ordering(source), offsets(source, len(spellings))
        self._translates, self._blank = self._has("status", *TRANSLATING), self._has("status", BLANK)
        kept, dropped = self._has("status", KEPT), self._has("status", DROPPED)
        confidence, threshold = (to_numpy(rows[name].fill_null(0.0)) for name in ("confidence", "threshold"))
        # A likely candidate that was dropped all the same lost to a likelier one, on purpose.
        is_open = kept | (dropped & (confidence >= PLAUSIBLE) & (confidence < threshold))
        distance = np.where(is_open, np.abs(confidence - threshold), 1 - confidence / 2)
        doubtful = distance <= DOUBTFUL
        # A word's doubtful pairs are asked together, so each ranks by their mean.
        mean = np.bincount(source, distance * doubtful) / np.maximum(np.bincount(source, doubtful), 1)
        frequency = self._counts[source] * (is_open | self._blank)
        order = np.lexsort((np.where(doubtful, mean[source], distance), -frequency))
        self._rank = ordering(order)
        self._shown = {
            "doubtful": doubtful,
            "kept": self._has("status", KEPT, ACCEPTED),
            "dropped": self._has("status", DROPPED, REJECTED),
            "untranslated": self._blank,
            "all": np.ones(len(rows), np.bool_),
        }
        self._asked = self._shown["kept"] | self._shown["dropped"]
        self.bases, self.parts_of_speech = (
            sorted(filter(None, rows[name].unique().to_pylist())) for name in ("basis", "source_pos")
        )
        self._settled: dict[Verdict, Array] = {}

    def __len__(self) -> int:
        return int(np.count_nonzero(self._asked))

    def _has(self, column: str, *values: str) -> Array:
        return to_numpy(pc.is_in(self._rows[column], strings(values)))

    def pairs_with(self, *statuses: str) -> set[WordPair]:
        """Return the pairs of words that the build gave one of these statuses."""
        rows = self._rows.select(["source", "target"]).filter(self._has("status", *statuses))
        return set(zip(rows["source"].to_pylist(), rows["target"].to_pylist(), strict=True))

    def count_of(self, word: str) -> int:
        """Return how often the user's text has a headword."""
        return int(self._counts[self._sources.numbers[word]]) if word in self._sources.numbers else 0

    def matching(self, query: Query, standing: Standing, limit: int) -> Matches:
        """Return the first words of a list. Unless all are shown, a word needs a question without a verdict."""
        wanted, done = self._shown[query.show], np.zeros(len(self._rows), np.bool_)
        for verdict in verdicts_on(standing.languages, standing.all):
            done[self._settled_by(verdict)] = True
        if query.basis:
            wanted = wanted & self._has("basis", query.basis)
        if query.pos:
            wanted = wanted & (self._has("source_pos", query.pos) | self._has("target_pos", query.pos))
        match = np.zeros(len(self._rows), int)
        if query.folded:
            as_target = self._targets.match(query)[self._targets.of_row]
            as_target += np.where(self._translates, AS_TRANSLATION, AS_CANDIDATE)
            match = np.minimum(self._sources.match(query)[self._sources.of_row], as_target)
            wanted = wanted & (match < NO_MATCH)
        words = self._ranked(wanted, match) if limit else np.empty(0, int)
        if query.show != "all":  # ranked by all its rows, a word that is half done keeps its place
            words = words[np.bincount(self._sources.of_row[wanted & ~done], minlength=len(self._counts))[words] > 0]
        rows = [(self._sources.spellings[word], self._targets_of(word, wanted)) for word in words[:limit]]
        counted = wanted if query.show == "untranslated" else wanted & self._asked
        progress = int(np.count_nonzero(counted & done)), int(np.count_nonzero(counted))
        return Matches(rows, len(words), *progress, is_exact=bool((wanted & (match < STARTS)).any()))

    def _rows_of(self, word: int) -> Array:
        return self._by_word[self._starts[word] : self._starts[word + 1]]

    def _settled_by(self, verdict: Verdict) -> Array:
        """Return the rows that a verdict leaves no question about: its word's, and the blank one that it fills."""
        if verdict not in self._settled:
            word = self._sources.numbers.get(verdict.source)
            rows = np.empty(0, int) if word is None or verdict.joins else self._rows_of(word)
            own = self._targets.of_row[rows] == self._targets.numbers.get(verdict.target, -1)
            fits = np.array([self._rows["sense_key"][row].as_py() == verdict.sense for row in rows], np.bool_)
            fills = self._blank[rows] & verdict.accepted & (fits | (not verdict.sense and self._blank[rows].sum() == 1))
            self._settled[verdict] = rows[(own & fits if (own & fits).any() else own) | fills]
        return self._settled[verdict]

    def _ranked(self, wanted: Array, match: Array) -> Array:
        """Return the words that have a wanted row, by how well they match the search, and then by their first one."""
        rows, tier = np.flatnonzero(wanted), len(self._rows)
        rank = np.full(len(self._counts), NO_MATCH * tier)
        np.minimum.at(rank, self._sources.of_row[rows], match[rows] * tier + self._rank[rows])
        words = np.flatnonzero(rank < NO_MATCH * tier)
        return words[ordering(rank[words])]

    def _targets_of(self, word: int, wanted: Array) -> list[str]:
        rows = self._rows_of(word)
        targets = (self._targets.spellings[target] for target in self._targets.of_row[rows[wanted[rows]]])
        return list(dict.fromkeys(filter(None, targets)))
