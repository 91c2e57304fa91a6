"""The scores and decisions behind a pair's entries, for the commands that explain them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.decision.decide import SUGGESTED, UNPROPOSED, Decided
from lexweave.dictionary.entries import FILTERED, KEPT, has_status
from lexweave.dictionary.filters import Filters
from lexweave.graph.view import View
from lexweave.scorer.model import Model
from lexweave.scorer.score import Scored
from lexweave.text.columns import take

AcceptedByPair = Mapping[tuple[str, str], bool]  # (source spelling, target spelling) -> accepted


@dataclass(frozen=True)
class Outcome:
    """The decisions on a pair's candidates. A candidate's `place` indexes every array here and in `decided`."""

    view: View  # from the user's source language to their target language
    scored: Scored
    decided: Decided
    model: Model | None  # the baselines have none
    threshold: float
    one_to_one: bool
    filters: Filters
    entries: pa.Table

    @property
    def _flipped(self) -> bool:
        """Say whether the stages ran the other way: they work from the language that sorts first."""
        return self.view.source.language > self.view.target.language

    @property
    def thresholds(self) -> Array:
        """Return the confidence that each candidate needed."""
        return self.decided.threshold

    @cached_property
    def words(self) -> tuple[Array, Array]:
        """Return each candidate's source word and target word."""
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
        """Say which were kept or, where a verdict or an entry settled that, would be kept by their own evidence."""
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
    def filtered(self) -> set[int]:
        """Return the candidates that were kept, and that the filters leave out of the entries."""
        left_out, kept = (
            take(self.entries["candidate"], has_status(self.entries, s)).to_pylist() for s in (FILTERED, KEPT)
        )
        return {*left_out} - {*kept}


def status_of(outcome: Outcome | None, place: int | None, listed: bool, accepted: bool | None) -> str:
    """Return what became of two words of the graph. A verdict comes first, even one that no build has seen."""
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
    return "filtered" if place in outcome.filtered else "kept"
