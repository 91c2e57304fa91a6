"""Finds the entries of a dictionary that the rest of the graph contradicts.

A share of the entries is hidden at a time, and inferred again as any pair would be. Being dropped is not enough, since
that also befalls a right entry for a rare word. An entry is contradicted when its words keep other partners instead.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexweave.arrays import find, pair_keys, probability
from lexweave.candidates.hiding import hide_and_propose
from lexweave.compiled import Array
from lexweave.decision.decide import Decided, decide
from lexweave.decision.rulings import Rulings
from lexweave.evidence.spelling import MEASURES, measure_likeness
from lexweave.graph.model import pair_hashes
from lexweave.graph.view import View
from lexweave.progress import SILENT, Progress
from lexweave.scorer.model import Model
from lexweave.scorer.score import score
from lexweave.workers import SERIAL, Workers

ROUNDS = 3  # most of the dictionary stays in view, to speak for and against the hidden entries
BLOCK = 500  # pairs whose surroundings are in memory at once
LEAST_SUSPICION = 0.03  # that is reported

# What each sign adds to the log-odds that an entry is wrong, from scripts/fit_audit.py. The scorer says how unlikely a
# dictionary is to list a pair, which is as true of a loose synonym as of a mistake. The other signs tell them apart.
WEIGHTS = {
    "base": -9.1,
    "log-odds": -1.9,
    "path": -8.7,
    "resemblance": -5.6,
    "partner": 3.3,
    "new partner": 0.8,
    "both new": 0.4,
    "long path": -2.8,
}


class Partners(NamedTuple):
    """For each entry, the best other partner that one of its words keeps."""

    word: Array  # int32; -1 if it keeps none that is likelier than the entry
    confidence: Array


class Audited(NamedTuple):
    """One value for each entry, in the order of the words."""

    source: Array
    target: Array
    confidence: Array  # with the entry left out
    supported: Array  # bool: it was inferred again, or the user has accepted it
    suspicion: Array  # from 0 to 1; 0 unless it is contradicted
    better_target: Partners
    better_source: Partners
    signs: Array  # (entries, WEIGHTS)


def audit(
    view: View,
    model: Model,
    method: str,
    threshold: float,
    rulings: Rulings,
    workers: Workers = SERIAL,
    progress: Progress = SILENT,
) -> Audited:
    """Judge each entry between the view's two languages."""
    languages, (source, target) = (view.source.language, view.target.language), view.listed()
    turn = pair_hashes(view.graph, source, target) % np.uint64(ROUNDS)
    numbers, flags = np.zeros((4, len(source))), np.zeros(len(source), np.bool_)
    better = [Partners(np.empty(len(source), np.int32), confidence) for confidence in numbers[2:]]
    audited = Audited(
        source, target, numbers[0], flags, numbers[1], better[0], better[1], np.zeros((len(source), len(WEIGHTS)))
    )
    with progress.task("Inferring each entry without itself", ROUNDS) as advance:
        for entries in (np.flatnonzero(turn == number) for number in range(ROUNDS)):
            if len(entries):
                hidden = source[entries], target[entries]
                rest, candidates, *_ = hide_and_propose(view.graph, languages, hidden, method, workers=workers)
                scored = score(rest, candidates, model, workers)
                decided = decide(rest, scored, model.tie_weights, rulings, threshold, "sdp", workers=workers)
                places = find(pair_keys(scored.source, scored.target), pair_keys(*hidden))
                _judge(audited, entries, rest, decided, places, scored.basis[places] > 0, threshold)
            advance()
    return audited


def _judge(
    audited: Audited, entries: Array, rest: View, decided: Decided, places: Array, joined: Array, threshold: float
) -> None:
    """Fill in the hidden entries, which are the candidates at `places`. `joined` marks those with a short path."""
    chance = probability(decided.log_odds.astype(float))
    is_new = find(pair_keys(audited.source, audited.target), pair_keys(decided.source, decided.target)) < 0
    # An entry in view is kept whatever its evidence, but only evidence makes it a better partner.
    upheld = decided.kept & (is_new | (chance >= threshold))
    best, best_new = np.zeros(len(entries)), []
    sides = (
        (decided.source, decided.target, audited.better_target),
        (decided.target, decided.source, audited.better_source),
    )
    for own, other, partners in sides:
        rival = _likeliest(own, chance, upheld, len(rest.degree))[own[places]]
        strength = np.where((rival >= 0) & (chance[rival] > chance[places]), chance[rival], 0)
        partners.word[entries], partners.confidence[entries] = np.where(strength, other[rival], -1), strength
        new = _likeliest(own, chance, upheld & is_new, len(rest.degree))[own[places]]
        best = np.maximum(best, strength)
        best_new.append(np.where(new >= 0, chance[new], 0))
    words, near = (decided.source[places], decided.target[places]), joined.copy()
    near[~joined] = _within_five_links(rest, words[0][~joined], words[1][~joined])
    own_signs = np.ones(len(entries)), decided.log_odds[places], joined, _resemblance(rest, *words)
    signs = np.column_stack([*own_signs, best, np.max(best_new, 0), np.min(best_new, 0), near])
    suspicion = probability(np.sum(signs * list(WEIGHTS.values()), 1))
    audited.signs[entries] = signs
    audited.confidence[entries], audited.supported[entries] = chance[places], decided.kept[places]
    audited.suspicion[entries] = np.where(
        ~decided.kept[places] & (best > 0) & (suspicion >= LEAST_SUSPICION), suspicion, 0
    )


def _likeliest(words: Array, chance: Array, eligible: Array, size: int) -> Array:
    """Return each word's likeliest eligible candidate, or -1."""
    members = np.flatnonzero(eligible)
    members = members[np.argsort(-chance[members], kind="stable")]
    present, first = np.unique(words[members], return_index=True)
    likeliest = np.full(size, -1)
    likeliest[present] = members[first]
    return likeliest


def _within_five_links(view: View, source: Array, target: Array) -> Array:
    """Return whether a path of up to five links joins each pair. Loose synonyms have one more often than mistakes."""
    links, size, near = view.graph.links, len(view.degree), np.zeros(len(source), np.bool_)
    step = sparse.csr_array((np.ones(len(links.indices), np.bool_), links.indices, links.indptr), (size, size))
    step += sparse.eye_array(size, dtype=np.bool_, format="csr")
    for start in range(0, len(source), BLOCK):
        left, right = (step[words[start : start + BLOCK]] @ step for words in (source, target))
        near[start + (left @ step).multiply(right).nonzero()[0]] = True
    return near


def _resemblance(view: View, source: Array, target: Array) -> Array:
    """Return how much either word of each pair looks like the other, or like one of the other's translations."""
    rows = [MEASURES.index(name) for name in ("likeness", "source_like_gloss", "target_like_gloss")]
    best: Array = measure_likeness(view, (source, target))[0][rows].max(0)
    return best
