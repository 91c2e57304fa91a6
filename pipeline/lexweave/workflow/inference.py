"""What was built for one language pair, read from the side that the user named first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.decision.decide import Decided
from lexweave.dictionary.filters import Filters, apply_filters
from lexweave.dictionary.model import entry_table
from lexweave.dictionary.respelling import current_verdicts
from lexweave.dictionary.verdicts import Verdict, rulings_on
from lexweave.export.entries import pos_rows, ranked
from lexweave.graph.model import Graph
from lexweave.graph.view import View, view_of
from lexweave.graph.words import spellings_of
from lexweave.scorer.model import Model
from lexweave.scorer.score import Scored
from lexweave.text.columns import from_numpy, to_numpy
from lexweave.workflow.citations import Citations

AcceptedByPair = Mapping[tuple[str, str], bool]  # (source spelling, target spelling) -> accepted


class Sense(NamedTuple):
    number: int
    definition: str | None


@dataclass(frozen=True)
class Outcome:
    """The decisions on a pair's candidates. A candidate's `place` indexes every array here and in `decided`."""

    view: View  # from the user's source language to their target language
    scored: Scored
    decided: Decided
    model: Model | None  # the baselines have none
    threshold: float
    first_choice_threshold: float
    one_to_one: bool
    filters: Filters
    _senses: dict[int, dict[int, Sense]] = field(default_factory=dict)

    @property
    def _flipped(self) -> bool:
        """The stages work from the language that sorts first."""
        return self.view.source.language > self.view.target.language

    @property
    def _stages_view(self) -> View:
        return self.view.flipped() if self._flipped else self.view

    @cached_property
    def thresholds(self) -> Array:
        first_choice = np.pad(self.scored.first_choice, (0, len(self.decided.kept) - len(self.scored.source)))
        return np.where(first_choice, self.first_choice_threshold, self.threshold)

    @cached_property
    def words(self) -> tuple[Array, Array]:
        """Each candidate's source word and target word."""
        source, target = self.decided.source, self.decided.target
        return (target, source) if self._flipped else (source, target)

    @cached_property
    def confidence(self) -> Array:
        return probability(self.decided.log_odds.astype(float))

    @cached_property
    def listed(self) -> Array:
        return self.view.lists(*self.words)

    @cached_property
    def favoured(self) -> Array:
        """Whether it was kept or, where a verdict or an entry settled that, whether its own evidence would keep it."""
        return np.where(self.decided.clamp, self.confidence >= self.thresholds, self.decided.kept)

    def own_log_odds(self, place: int) -> float:
        """Of a scored candidate, before the decisions on its rivals and allies."""
        return float(self.scored.log_odds[place])

    def senses_of(self, word: int) -> dict[int, Sense]:
        """By place, the word's pairs that the output has, in its order."""
        if word not in self._senses:
            self.find_senses(np.array([word]))
        return self._senses[word]

    def find_senses(self, words: Array) -> None:
        """Most of the cost is the same for one word as for all."""
        places = np.flatnonzero(self.decided.kept & ~self.listed & np.isin(self.words[0], words))
        self._senses.update({word: {} for word in words.tolist()})
        if not len(places):
            return
        rows = ranked(self._stages_view, self.scored, self.decided, self._flipped, places)
        for place, word, number, definition in zip(
            rows.place.tolist(), rows.source.tolist(), rows.sense.tolist(), rows.definition.to_pylist(), strict=True
        ):
            if self.decided.clamp[place] or self.passes[place]:
                self._senses[word][place] = Sense(number, definition)

    def place(self, source: int, target: int) -> int | None:
        found = np.flatnonzero((self.words[0] == source) & (self.words[1] == target))
        return int(found[0]) if len(found) else None

    def was_scored(self, place: int) -> bool:
        """False for an accepted pair that was no candidate."""
        return place < len(self.scored.source)

    @cached_property
    def passes(self) -> Array:
        """For each scored candidate, whether the output's filters let it through."""
        places = np.arange(len(self.scored.source))
        if self.filters == Filters():
            return np.ones(len(places), np.bool_)
        source, target = (words[places] for words in self.words)
        row, source_pos, target_pos = pos_rows(self.view, source, target, self.scored.shared_pos[places])
        columns = {
            "source": spellings_of(self.view.graph, source[row]),
            "target": spellings_of(self.view.graph, target[row]),
            "source_pos": source_pos,
            "target_pos": target_pos,
            "confidence": from_numpy(self.confidence[places[row]].round(3)),
        }
        rows = entry_table(columns, len(row)).append_column("candidate", from_numpy(places[row]))
        return np.isin(places, to_numpy(apply_filters(rows, self.filters)["candidate"]))


class Inference(NamedTuple):
    source_lang: str
    target_lang: str
    graph: Graph
    citations: Citations
    outcome: Outcome | None  # None if this pair was not inferred from this graph

    def accepted_by_pair(self, verdicts: Iterable[Verdict]) -> AcceptedByPair:
        current = current_verdicts(verdicts, lambda *word: self.graph.find(*word) is not None)
        ruled = rulings_on((self.source_lang, self.target_lang), current)
        return {words: verdict.accepted for words, verdict in ruled.items()}


def view_between(graph: Graph, source_lang: str, target_lang: str) -> View:
    return view_of(graph, graph.languages.index(source_lang), graph.languages.index(target_lang))


def status_of(outcome: Outcome | None, place: int | None, listed: bool, accepted: bool | None) -> str:
    """What became of two words of the graph. A verdict comes first, even one that no build has seen yet."""
    if accepted is not None:
        return "accepted" if accepted else "rejected"
    if listed:
        return "listed"
    if outcome is None:
        return "not inferred"
    if place is None or not outcome.was_scored(place):
        return "never proposed"
    if not outcome.favoured[place]:
        return "dropped"
    return "kept" if outcome.passes[place] else "filtered"
