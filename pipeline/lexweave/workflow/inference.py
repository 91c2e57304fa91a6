"""What was built for one language pair, read from the side that the user named first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.decision.decide import SUGGESTED, UNPROPOSED, Decided
from lexweave.dictionary.entries import ENTRIES_SCHEMA, LISTED, Row
from lexweave.dictionary.filters import Filters, apply_filters
from lexweave.dictionary.model import entry_table
from lexweave.dictionary.respelling import current_verdicts
from lexweave.dictionary.verdicts import Verdict
from lexweave.entries.parts_of_speech import pos_rows
from lexweave.entries.result import Entries, VerdictsByHeadword, verdicts_by_headword
from lexweave.entries.ruling import Ruled
from lexweave.entries.stage import definitions_in
from lexweave.graph.model import Graph, pos_names
from lexweave.graph.view import View, view_of
from lexweave.graph.words import spellings_of, translations_into
from lexweave.scorer.model import Model
from lexweave.scorer.score import Scored
from lexweave.text.columns import from_numpy, string, table_of_rows, take, to_numpy
from lexweave.workflow.citations import Citations

AcceptedByPair = Mapping[tuple[str, str], bool]  # (source spelling, target spelling) -> accepted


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

    @property
    def _flipped(self) -> bool:
        """The stages work from the language that sorts first."""
        return self.view.source.language > self.view.target.language

    @property
    def thresholds(self) -> Array:
        """Return the confidence that each candidate needed."""
        return self.decided.threshold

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
        """Return a scored candidate's log-odds before the decisions on its rivals and allies."""
        own = self.scored.log_odds[place] if place < len(self.scored.source) else UNPROPOSED
        return float(own + sum(self.shifts_of(place).values()))

    def shifts_of(self, place: int) -> dict[str, float]:
        """Return the log-odds that were added to the scorer's, by their cause."""
        shifts = zip(self.decided.causes, self.decided.shifts, strict=True)
        return {cause: float(shift[place]) for cause, shift in shifts if shift[place]}

    def place(self, source: int, target: int) -> int | None:
        found = np.flatnonzero((self.words[0] == source) & (self.words[1] == target))
        return int(found[0]) if len(found) else None

    def was_scored(self, place: int) -> bool:
        """Tell whether the scorer or an outside table gave it log-odds. An accepted pair may have neither."""
        return place < len(self.scored.source) or bool(self.decided.basis[place] == SUGGESTED)

    @cached_property
    def passes(self) -> Array:
        """For each scored candidate, whether the output's filters let it through."""
        places = np.arange(len(self.decided.kept))
        if self.filters == Filters():
            return np.ones(len(places), np.bool_)
        source, target = (words[places] for words in self.words)
        row, source_pos, target_pos = pos_rows(self.view, source, target, self.decided.shared_pos[places])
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
    outcome: Outcome | None  # this and the next are None if this pair was not inferred from this graph
    entries: Entries | None = None

    def verdicts_by_headword(self, verdicts: Iterable[Verdict]) -> VerdictsByHeadword:
        """Return the verdicts that bear on this pair, on the words as the inputs spell them now."""
        current = current_verdicts(verdicts, lambda *word: self.graph.find(*word) is not None)
        return verdicts_by_headword((self.source_lang, self.target_lang), current)

    def entry(self, headword: str, verdicts: VerdictsByHeadword) -> Ruled:
        """Return a headword's rows as they stand with these verdicts, whether or not a build has seen them."""
        entries = self.entries or self._listed(headword)
        return entries.entry(
            headword, verdicts.get(headword, ()), definitions_in(self.graph, self.source_lang, headword)
        )

    def built_rows(self, headword: str) -> list[Row]:
        """Return a headword's rows as the build left them."""
        if self.entries is None:
            return []
        rows = self.entries.rows
        return list(take(rows, to_numpy(pc.equal(rows["source"], string(headword)))).to_pylist())

    def _listed(self, headword: str) -> Entries:
        """Return an entry that has only what the inputs list."""
        words = self.graph.find_all(self.source_lang, headword)
        targets = [other for word in words for other in translations_into(self.graph, word, self.target_lang)]
        row = {"source": headword, "source_pos": "", "status": LISTED, "basis": LISTED, "priority": 0}
        rows = [
            row | {"target": self.graph.spelling_of(other), "target_pos": pos}
            for other in targets
            for pos in pos_names(self.graph.words.pos[other]) or [""]
        ]
        return Entries(table_of_rows(ENTRIES_SCHEMA, rows), table_of_rows(ENTRIES_SCHEMA, []))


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
