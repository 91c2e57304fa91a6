"""What outside tables do to the decisions. A strong answer moves the scores, and a weak one fills a blank."""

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
        place, rank, own, odds = (each[table.trust >= STRONG] for each in (_places(keys, table), *table[3:]))
        shift = shifts[table.name] = np.zeros(len(keys), np.float32)
        shift[place] = np.logaddexp(np.log(own / (1 - own)), np.log(odds) - log_odds[place])
        log_odds += shift
        trust[place] = np.maximum(trust[place], own)
        lead[place] += own / (1 + rank) ** 2
    chosen = np.flatnonzero(trust)
    usual += log_odds - before
    is_answered = np.isin(source, source[chosen])
    usual[0, is_answered] = np.minimum(usual[0, is_answered], LEADING)
    usual[0, chosen] = LEADING + 0.1 + np.minimum(lead[chosen], 3)
    is_sense = is_answered & np.isin(source, outside.view.graph.own_senses)
    first_choice[is_sense] = trust[is_sense] > 0
    basis, shared_pos = np.pad(scored.basis, added, constant_values=SUGGESTED), np.pad(scored.shared_pos, added)
    moved = Scored(source, target, log_odds, basis, shared_pos, scored.features, usual, first_choice)
    return moved, shifts, Choices(trust, probability(before.astype(float)))


def with_drafts(decided: Decided, before: Scored, outside: Outside, threshold: float, one_to_one: bool) -> Decided:
    """Return the decisions with drafts for the words and senses that are still blank, and the tables' traces.

    `before` are the scores without the tables. A blank takes its drafts from the most trusted table that has any.
    """
    keys, size = pair_keys(decided.source, decided.target), len(decided.kept)
    kept, log_odds, needed, usual, basis = (
        np.array(each) for each in (decided.kept, decided.log_odds, decided.threshold, decided.usual, decided.basis)
    )
    is_doubtful = (
        probability(np.pad(before.log_odds, (0, size - len(before.log_odds)), constant_values=UNPROPOSED)) < needed
    )
    is_answered, shifts = np.zeros(len(outside.view.pos), np.bool_), np.array(decided.shifts)
    origins = np.zeros((len(outside.tables), size), np.bool_)
    for table, origin in zip(outside.tables, origins, strict=True):
        place, shift = _places(keys, table), shifts[decided.causes.index(table.name)]
        # An accepted draft stays the draft that it was, beside its table's others.
        answering = kept.copy()
        answering[place] &= (decided.clamp[place] == 0) | ~is_doubtful[place] | one_to_one
        is_answered[np.concatenate([*outside.view.listed()[: 1 + one_to_one], decided.source[answering]])] = True
        is_answered[decided.target[answering]] = one_to_one
        # A strong answer that was dropped is a last resort too, unless it would bring in a headword of its own.
        is_known = np.isin(table.source, outside.moved)
        rows = np.flatnonzero(((table.trust < STRONG) | is_known) & ~is_answered[table.source])
        if one_to_one:
            rows = rows[(table.rank[rows] == 0) & ~is_answered[table.target[rows]]]
            rows = rows[np.unique(table.target[rows], return_index=True)[1]]
        drafts, confidence = place[rows], np.minimum(table.trust[rows], DRAFT)
        shift[drafts] = np.maximum(np.log(confidence / (1 - confidence)) - log_odds[drafts], 0)
        log_odds[drafts] += shift[drafts]
        usual[:, drafts] = -1 - 0.1 * table.rank[rows]
        needed[drafts] = threshold
        kept[drafts] |= (confidence >= threshold) & (decided.clamp[drafts] == 0)
        origin[place] = (shift[place] != 0) | (basis[place] == SUGGESTED)
    basis[origins.any(0) & is_doubtful] = SUGGESTED
    return decided._replace(
        kept=kept,
        log_odds=log_odds,
        threshold=needed,
        usual=usual,
        basis=basis,
        shifts=shifts,
        tables=tuple(table.name for table in outside.tables),
        origins=origins,
        new_words=outside.new_words,
        reports=outside.reports,
    )


def _places(keys: Array, table: Suggestions) -> Array:
    return places_in(keys, pair_keys(table.source, table.target))
