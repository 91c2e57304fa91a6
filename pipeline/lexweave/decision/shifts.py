"""Adds to the scorer's log-odds what it does not see, such as the note of a gloss."""

import numpy as np

from lexweave.compiled import Array
from lexweave.scorer.score import Scored
from lexweave.text.columns import ordered_by

NOTE = "the gloss's note"


def shifted(scored: Scored, shift: Array) -> Scored:
    """Return the scores with `shift` added.

    Where a headword's best candidate is lowered, the lower threshold passes to whichever is then its best.
    """
    if not shift.any():
        return scored
    headword, log_odds = scored.source, scored.log_odds + shift
    moved = np.flatnonzero(np.isin(headword, headword[scored.first_choice & (shift < 0)]))
    moved = moved[ordered_by(headword[moved], -log_odds[moved])]
    first_choice = scored.first_choice & (shift >= 0)
    first_choice[moved[np.unique(headword[moved], return_index=True)[1]]] = True
    return scored._replace(log_odds=log_odds, usual=scored.usual + shift, first_choice=first_choice)
