"""What outside tables do to the decisions. A strong answer moves the scores, and a weak one fills a blank."""

from typing import Any

import numpy as np

from lexweave.arrays import pair_keys, probability, split_keys
from lexweave.compiled import Array
from lexweave.decision.decide import SUGGESTED, UNPROPOSED, Choices, Decided, places_in
from lexweave.outside.suggestions import Outside, Suggestions
from lexweave.outside.trust import STRONG
from lexweave.scorer.score import Scored

DRAFT = 0.4  # the highest confidence of an answer that only fills a blank
LEADING = 9.0  # the log-odds of being usual that only a strong answer exceeds


def with_suggestions(scored: Scored, outside: Outside) -> tuple[Scored, dict[str, Array], Choices]:
    """Return the scores with every suggestion as a candidate, what each table adds to them, and the strong choices.

    A strong answer multiplies a pair's odds by those of its trust, and adds the odds that the dictionaries missed it.
    """
    known = pair_keys(outside.moved[scored.source], outside.moved[scored.target])
    suggested = [pair_keys(table.source, table.target) for table in outside.tables]
    keys = np.append(known, np.setdiff1d(np.concatenate([known[:0], *suggested]), known))
    added = 0, len(keys) - len(known)
    before = np.pad(scored.log_odds, added, constant_values=UNPROPOSED)
    usual = np.pad(scored.usual, [(0, 0), added], constant_values=UNPROPOSED)
    first_choice, (source, target) = np.pad(scored.first_choice, added), split_keys(keys)
    log_odds, shifts, trust, lead = before.copy(), {}, np.zeros(len(keys)), np.zeros(len(keys))
    for table in outside.tables:
        place, rank, own, odds, leads = (each[table.trust >= STRONG] for each in (_places(keys, table), *table[3:]))
        shift = shifts[table.name] = np.zeros(len(keys), np.float32)
        shift[place] = np.logaddexp(np.log(own / (1 - own)), np.log(odds) - log_odds[place])
        log_odds += shift
        trust[place] = np.maximum(trust[place], own)
        lead[place] += leads * own / (1 + rank) ** 2
    is_led = np.isin(source, source[lead > 0])
    usual[1] += log_odds - before
    usual[0, is_led] = np.where(lead > 0, LEADING + 0.1 + np.minimum(lead, 3), np.minimum(usual[0], LEADING))[is_led]
    is_sense = np.isin(source, source[trust > 0]) & np.isin(source, outside.view.graph.own_senses)
    first_choice[is_sense] = trust[is_sense] > 0
    basis, shared_pos = np.pad(scored.basis, added, constant_values=SUGGESTED), np.pad(scored.shared_pos, added)
    moved = Scored(source, target, log_odds, basis, shared_pos, scored.features, usual, first_choice)
    return moved, shifts, Choices(trust, probability(before.astype(float)))


def with_drafts(decided: Decided, before: Array, outside: Outside, threshold: float, one_to_one: bool) -> Decided:
    """Return the decisions with drafts for the words and senses that are still blank, and with the tables' traces.

    `before` are the log-odds without the tables. A blank takes its drafts from the most trusted table that has any.
    """
    keys, size = pair_keys(decided.source, decided.target), len(decided.kept)
    changing = ("kept", "log_odds", "threshold", "usual", "basis", "shifts")
    copies: dict[str, Any] = {name: np.array(getattr(decided, name)) for name in changing}
    new = decided._replace(
        **copies,
        tables=tuple(table.name for table in outside.tables),
        origins=np.zeros((len(outside.tables), size), np.bool_),
        new_words=outside.new_words,
        reports=outside.reports,
    )
    is_doubtful = probability(np.pad(before, (0, size - len(before)), constant_values=UNPROPOSED)) < decided.threshold
    for table, origin in zip(outside.tables, new.origins, strict=True):
        place, shift = _places(keys, table), new.shifts[new.causes.index(table.name)]
        # An accepted draft stays the draft that it was, beside its table's others.
        standing = new.kept.copy()
        standing[place] &= one_to_one | ~is_doubtful[place] | (new.clamp[place] == 0)
        rows = _filling(table, new, standing, outside, one_to_one)
        drafts, confidence = place[rows], np.minimum(table.trust[rows], DRAFT)
        raised = np.maximum(np.log(confidence / (1 - confidence)) - new.log_odds[drafts], 0)
        shift[drafts] += raised
        new.log_odds[drafts] += raised
        new.usual[0, drafts] = np.where(table.leads[rows], LEADING, -1) - 0.1 * table.rank[rows]
        new.threshold[drafts] = threshold
        new.kept[drafts] |= (confidence >= threshold) & (new.clamp[drafts] == 0)
        origin[place] = (shift[place] != 0) | (decided.basis[place] == SUGGESTED)
    new.basis[new.origins.any(0) & is_doubtful] = SUGGESTED
    return new


def _filling(table: Suggestions, decided: Decided, standing: Array, outside: Outside, one_to_one: bool) -> Array:
    """Return the table's rows that become drafts, given the `standing` translations."""
    listed, is_weak = outside.view.listed(), table.trust < STRONG

    def are_free(side: int, taken: Array) -> Array:
        return ~np.isin(
            (table.source, table.target)[side], np.append(listed[side], (decided.source, decided.target)[side][taken])
        )

    # A strong answer that was dropped is a last resort too, unless it would bring in a headword of its own.
    fills = are_free(0, standing) & (is_weak | np.isin(table.source, outside.moved))
    if one_to_one:
        rows = np.flatnonzero(fills & (table.rank == 0) & are_free(1, standing))
        return rows[np.unique(table.target[rows], return_index=True)[1]]
    is_settled = standing & ((decided.clamp > 0) | decided.origins.any(0))
    return np.flatnonzero(fills | (is_weak & table.leads & are_free(0, is_settled)))


def _places(keys: Array, table: Suggestions) -> Array:
    return places_in(keys, pair_keys(table.source, table.target))
