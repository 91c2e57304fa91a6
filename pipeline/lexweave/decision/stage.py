"""The decide stage for one pair: its scores, moved by the glosses' notes and by outside tables, and then the SDP."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.decision.decide import Decided, decide
from lexweave.decision.rulings import rulings_in
from lexweave.decision.shifts import NOTE, shifted
from lexweave.decision.suggested import with_drafts, with_suggestions
from lexweave.dictionary.verdicts import Verdict
from lexweave.graph.view import View
from lexweave.lexicons.notes import note_shifts
from lexweave.lexicons.senses import OwnSenses
from lexweave.outside.suggestions import Outside
from lexweave.scorer.score import Scored
from lexweave.workers import Workers


class Rules(NamedTuple):
    """How the candidates are decided."""

    threshold: float
    first_choice_threshold: float
    consistency: str
    one_to_one: bool
    tie_weights: Array
    reads_notes: bool


def decide_pair(
    view: View,
    scored: Scored,
    own: OwnSenses,
    outside: Outside | None,
    verdicts: Iterable[Verdict],
    rules: Rules,
    workers: Workers,
) -> Decided:
    """Return the decisions on a pair, whose view runs from the headwords' language.

    The scores run that way too. The decisions run from the language that sorts first, as every checkpoint does.
    """
    shifts = {}
    if rules.reads_notes and len(own.senses):
        shifts[NOTE] = note_shifts(view.graph, own, (scored.source, scored.target), scored.log_odds)
        scored = shifted(scored, shifts[NOTE])
    before, choices = scored.log_odds, None
    if outside:
        view = outside.view
        scored, more, choices = with_suggestions(scored, outside)
        shifts |= more
    languages = view.graph.languages[view.source.language], view.graph.languages[view.target.language]
    rulings = rulings_in(view.graph, languages, verdicts, own.senses)
    needed = np.where(scored.first_choice, rules.first_choice_threshold, rules.threshold)
    decided = decide(
        view, scored, rules.tie_weights, rulings, needed, rules.consistency, rules.one_to_one, workers, choices
    )
    table = np.zeros((len(shifts), len(decided.kept)), np.float32)
    for row, shift in zip(table, shifts.values(), strict=True):
        row[: len(shift)] = shift
    decided = decided._replace(shifts=table, causes=tuple(shifts))
    if outside:
        decided = with_drafts(decided, before, outside, rules.first_choice_threshold, rules.one_to_one)
    return decided.flipped() if view.source.language > view.target.language else decided
