"""A candidate's log-odds as a sum: one term for each kind of evidence, and one for its rivals and allies."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lexweave.decision.decide import UNPROPOSED
from lexweave.evidence.ties import KINDS
from lexweave.explain.paths import Connection
from lexweave.graph.model import Graph, pos_names
from lexweave.graph.words import language_of, translations_into, word_at
from lexweave.scorer.score import shares_of
from lexweave.text.lists import some
from lexweave.workflow.inference import Inference
from lexweave.workflow.outcome import AcceptedByPair, Outcome, status_of

START = "a typical candidate"
NOT_FOUND = "a pair that the dictionaries do not lead to"
SUGGESTS = "this outside table suggests it"
TIES = "decisions on its ties"
NAMED = 6  # words that a fact lists
UNTIED = 5  # kept rivals shown that had no tie to the candidate


@dataclass(frozen=True)
class Term:
    kind: str
    log_odds: float
    fact: str = ""


@dataclass(frozen=True)
class Tied:
    """Another candidate with the same source word or the same target word."""

    source: str
    target: str
    role: str  # "rival" or "ally"
    relation: str  # between the two other words: one of ties.KINDS, or "" without a tie
    status: str
    confidence: float
    log_odds: float  # what its decision adds to the pair that is being explained


def terms_of(outcome: Outcome, place: int, facts: Mapping[str, str]) -> list[Term]:
    """Return the terms that add up to the candidate's final log-odds."""
    own = outcome.own_log_odds(place)
    shifts = [
        Term(cause, shift, SUGGESTS if cause in outcome.decided.tables else "")
        for cause, shift in outcome.shifts_of(place).items()
    ]
    ties = Term(TIES, float(outcome.decided.log_odds[place]) - own)
    if place >= len(outcome.scored.source):
        return [Term(NOT_FOUND, UNPROPOSED), *shifts, ties]
    if outcome.model is None:
        return [Term("shared pivots", float(outcome.scored.log_odds[place]), facts["shared pivots"]), *shifts]
    features = outcome.scored.features
    typical, shares = shares_of(outcome.model, features, place)
    kinds = np.array(features.kinds)
    terms = [
        Term(kind, float(shares[kinds == kind].sum()), facts.get(kind, "")) for kind in dict.fromkeys(features.kinds)
    ]
    terms += shifts
    terms.sort(key=lambda term: -abs(term.log_odds))
    return [Term(START, typical), *terms, ties]


def tied_to(outcome: Outcome, place: int, verdicts: AcceptedByPair) -> list[Tied]:
    """Return a candidate's rivals and allies, the likeliest first."""
    decided, (sources, targets) = outcome.decided, outcome.words
    ties = np.flatnonzero((decided.ties.first == place) | (decided.ties.second == place))
    tie_with = {int(decided.ties.first[tie] + decided.ties.second[tie]) - place: tie for tie in ties}
    kept = np.flatnonzero(decided.kept & ((sources == sources[place]) != (targets == targets[place])))
    best = kept[np.argsort(-outcome.confidence[kept], kind="stable")][:UNTIED].tolist()

    def described(other: int) -> Tied:
        source, target = (outcome.view.graph.spelling_of(words[other]) for words in (sources, targets))
        tie = tie_with.get(other)
        weight, relation = (0.0, "") if tie is None else (float(decided.tie_weight[tie]), KINDS[decided.ties.kind[tie]])
        status = status_of(outcome, other, outcome.listed[other], verdicts.get((source, target)))
        added = weight * (int(decided.kept[other]) - float(decided.expected[other]))
        role = "ally" if relation and weight >= 0 else "rival"
        return Tied(source, target, role, relation, status, float(outcome.confidence[other]), added)

    return sorted(map(described, sorted({*tie_with, *best})), key=lambda tied: -tied.confidence)


def facts_about(inference: Inference, source: int, target: int, connection: Connection) -> dict[str, str]:
    """Return what anyone could check in the dictionaries, by the kind of evidence that it bears on."""
    graph, ends = inference.graph, (source, target)
    pivots = [str(word_at(graph, pivot)) for pivot in connection.pivots]
    listed = [_listed(graph, word, other) for word, other in (ends, ends[::-1])]
    degrees = [len(graph.neighbours(word)) for word in ends]
    return {
        "shared pivots": _named(pivots),
        "opposing languages": _named([graph.languages[language] for language in connection.opposing]),
        "longer paths": f"paths of three links: {len(connection.detours):,}",
        "spelling": "spelt the same" if graph.spelling_of(source) == graph.spelling_of(target) else "",
        "part of speech": " / ".join(", ".join(pos_names(graph.words.pos[word])) or "untagged" for word in ends),
        "existing dictionary": "; ".join(filter(None, listed)) or "lists neither word",
        "the words themselves": f"{degrees[0]:,} and {degrees[1]:,} translations in the inputs",
    }


def _listed(graph: Graph, word: int, other: int) -> str:
    partners = [graph.spelling_of(partner) for partner in translations_into(graph, word, language_of(graph, other))]
    return f"{graph.spelling_of(word)}: {_named(partners)}" if partners else ""


def _named(names: list[str]) -> str:
    return some(names, NAMED) or "none"
