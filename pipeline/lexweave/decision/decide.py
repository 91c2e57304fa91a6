"""The decide stage: keeps or drops every candidate at once, by the SDP.

With x = 1 for a kept candidate and 0 for a dropped one, and p for its probability by the scorer, it maximises

    sum_i (log-odds_i - log-odds of the threshold) x_i  +  sum_ij weight_ij (x_i - p_i) (x_j - p_j)

A tie counts only as far as a decision departs from what the scorer expected, since the scorer has seen the rivals too.
It has not seen the choices of outside tables, so keeping one is such a departure, and counts against its rivals.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lexweave.arrays import find, pair_keys, probability
from lexweave.compiled import Array
from lexweave.consistency.recover import recover
from lexweave.decision.rulings import Rulings
from lexweave.evidence.ties import Ties, sharing, ties_among
from lexweave.graph.view import View
from lexweave.scorer.score import Scored
from lexweave.text.columns import ordered_by
from lexweave.workers import SERIAL, Workers

# A decision is a guess, where a verdict is knowledge. Between two guesses a tie has this share of its weight.
BETWEEN_GUESSES = 0.25
# Lets a score that equals the threshold pass, whatever the rounding.
MARGIN = 1e-6
UNPROPOSED = -5.0  # the log-odds of a pair that was no candidate
SUGGESTED = -1  # the basis of a pair that the dictionaries alone would not keep
CHOICE_WEIGHT = -1.2  # of the tie between a fully trusted table's choice and another translation of its headword
CONTENDERS = 16  # likeliest candidates of a word that may become its one translation


class Choices(NamedTuple):
    """For each candidate, what the strong outside tables say."""

    trust: Array  # 0 unless one of them chose it
    before: Array  # its probability without them


class Decided(NamedTuple):
    """One value for each candidate, scored or suggested, and each other accepted pair; then what holds for all."""

    source: Array  # int32
    target: Array  # int32
    kept: Array  # bool
    log_odds: Array  # float32: the scorer's, plus what the decisions on its rivals and allies add
    proof: Array  # int8: a consistency.certificate.Proof
    clamp: Array  # int8: +1 or -1 where a verdict or an existing entry fixes the answer
    ties: Ties
    tie_weight: Array  # float32: for each tie
    gap: float
    gap_is_estimate: bool
    expected: Array  # float32: the probability from which its ties count a departure
    threshold: Array  # the confidence that it needed
    usual: Array  # this and the next two as in Scored, with any shifts
    basis: Array
    shared_pos: Array
    shifts: Array = np.empty((0, 0), np.float32)  # (causes, candidates): log-odds that were added to the scorer's
    causes: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()  # the outside tables that are trusted at all
    origins: Array = np.empty((0, 0), np.bool_)  # (tables, candidates): whether the table gave it or moved its score
    new_words: tuple[tuple[str, str, str], ...] = ()  # that the tables add to the graph; see outside/words.py
    reports: tuple[str, ...] = ()  # on each table, for the user

    def flipped(self) -> "Decided":
        """Return the same decisions from the other language."""
        return self._replace(source=self.target, target=self.source, usual=self.usual[::-1])


def decide(
    view: View,
    scored: Scored,
    tie_weights: Array,
    rulings: Rulings,
    threshold: float | Array,
    consistency: str,
    one_to_one: bool = False,
    workers: Workers = SERIAL,
    choices: Choices | None = None,
) -> Decided:
    """Return the decision on each candidate. `threshold` may give one for each."""
    scored, clamp = _clamped(view, scored, rulings)
    chance, size = probability(scored.log_odds.astype(float)), len(clamp)
    needed = np.resize(threshold, size)  # the accepted pairs that were added are clamped, so any will do for them
    gain = scored.log_odds - (np.log(needed / (1 - needed)) - MARGIN)
    ties, weight = Ties(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.int8)), np.empty(0)
    if consistency != "none":
        ties = ties_among(view, scored.source, scored.target, chance, clamp != 0, workers)
        known = (clamp[ties.first] != 0) | (clamp[ties.second] != 0)
        weight = tie_weights[ties.kind] * np.where(known, 1, BETWEEN_GUESSES)
    expected = chance
    if choices:
        trust, before = (np.pad(values, (0, size - len(values))) for values in choices)
        # Even a sure pair might not have been the one chosen. A verdict or an entry outranks the choice.
        expected, trust = np.where(trust > 0, before / np.where(clamp, 1, 2), chance), trust * (clamp == 0)
        one, other = trust[ties.first], trust[ties.second]
        are_rivals = (scored.source[ties.first] == scored.source[ties.second]) & (one * other == 0)
        weight = np.where(one + other > 0, CHOICE_WEIGHT * (one + other) * are_rivals, weight)
    coupling = _symmetric(ties.first, ties.second, weight, size)
    gain, everything, given = gain - coupling @ expected, coupling, clamp
    if one_to_one:
        exclusions, given = _exclusions(scored, chance, gain + coupling.maximum(0).sum(1), clamp)
        everything = coupling + exclusions
    if consistency == "none" and not one_to_one:
        kept, proof, gap, estimate = np.where(clamp, clamp > 0, gain > 0), np.zeros(size, np.int8), 0.0, False
    else:
        # With x = (y + 1) / 2, a coupling J becomes the edge J / 4 and adds J / 4 to the evidence of both its ends.
        form = "two-stage" if consistency == "two-stage" and not one_to_one else "joint"
        found = recover(everything / 4, gain / 2 + everything.sum(1) / 4, form=form, clamps=given, workers=workers)
        kept, proof, gap, estimate = found.labels > 0, found.proof, found.gap, found.gap_is_estimate
    log_odds = (scored.log_odds + coupling @ (kept - expected)).astype(np.float32)
    added = 0, size - len(scored.basis)
    usual = np.pad(scored.usual, [(0, 0), added], constant_values=UNPROPOSED)
    evidence = expected.astype(np.float32), needed, usual, np.pad(scored.basis, added), np.pad(scored.shared_pos, added)
    return Decided(*scored[:2], kept, log_odds, proof, clamp, ties, weight.astype(np.float32), gap, estimate, *evidence)


def _clamped(view: View, scored: Scored, rulings: Rulings) -> tuple[Scored, Array]:
    """Return the candidates with the accepted pairs that are not among them, and what is fixed about each."""
    place = places_in(pair_keys(scored.source, scored.target), pair_keys(rulings.source, rulings.target))
    clamp = view.lists(scored.source, scored.target).astype(np.int8)
    clamp[place[place >= 0]] = np.where(rulings.accepted[place >= 0], 1, -1)
    added = (place < 0) & rulings.accepted
    return scored._replace(
        source=np.append(scored.source, rulings.source[added]),
        target=np.append(scored.target, rulings.target[added]),
        log_odds=np.append(scored.log_odds, np.full(added.sum(), UNPROPOSED, np.float32)),
    ), np.append(clamp, np.ones(added.sum(), np.int8))


def places_in(keys: Array, wanted: Array) -> Array:
    """Return the index of each wanted key among distinct keys in any order, or -1."""
    order = np.argsort(keys if len(wanted) else keys[:0], kind="stable")
    places: Array = np.append(order, -1)[find(keys[order], wanted)]
    return places


def _symmetric(first: Array, second: Array, weight: Array, size: int) -> Any:
    ends = np.concatenate([first, second]), np.concatenate([second, first])
    return sparse.csr_array((np.tile(weight, 2), ends), shape=(size, size))


def _exclusions(scored: Scored, chance: Array, best_gain: Array, clamp: Array) -> tuple[Any, Array]:
    """Return couplings too costly for any word to keep two translations, and clamps on what cannot be kept."""
    contending = (best_gain > 0) & (clamp == 0)
    for words in (scored.source, scored.target):
        contending &= ~np.isin(words, words[clamp > 0])
        order = np.flatnonzero(contending)[ordered_by(words[contending], -chance[contending])]
        contending[order[np.arange(len(order)) - np.searchsorted(words[order], words[order]) >= CONTENDERS]] = False
    members = np.flatnonzero(contending)
    pairs = [sharing(words, chance, members, CONTENDERS) for words in (scored.source, scored.target)]
    first, second = map(np.concatenate, zip(*pairs, strict=True))
    penalty = np.minimum(best_gain[first], best_gain[second]) + 1
    return _symmetric(first, second, -penalty, len(clamp)), np.where(contending | (clamp != 0), clamp, -1).astype(
        np.int8
    )
