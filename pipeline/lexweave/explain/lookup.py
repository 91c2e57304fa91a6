"""A word's translations: those that the inputs give, and those that were inferred."""

from dataclasses import dataclass, field

import numpy as np

from lexweave.graph.model import pos_names
from lexweave.graph.words import Word, near_spellings, translations_into, word_at
from lexweave.workflow.citations import Citation
from lexweave.workflow.inference import AcceptedByPair, Inference, status_of

STATUSES = ("listed", "accepted", "kept", "filtered", "rejected", "dropped")  # in the order shown
TRANSLATES = STATUSES[:4]


@dataclass(frozen=True)
class Translation:
    target: str
    status: str  # one of STATUSES
    pos: list[str] = field(default_factory=list)
    confidence: float | None = None
    listed_in: list[Citation] = field(default_factory=list)
    sense: int | None = None  # as in the output
    definition: str | None = None


@dataclass(frozen=True)
class Lookup:
    word: Word
    known: bool  # some dictionary has it
    translations: list[Translation]
    dismissed: list[Translation]  # its dropped and rejected candidates
    other_languages: list[Word]  # what the inputs give for it there
    near_spellings: list[str]  # if it has no translation


def look_up(inference: Inference, spelling: str, verdicts: AcceptedByPair) -> Lookup:
    graph, word = inference.graph, inference.graph.find(inference.source_lang, spelling)
    pairs = pairs_of(inference, spelling, verdicts)
    translations = [pair for pair in pairs if pair.status in TRANSLATES]
    given = [] if word is None else [word_at(graph, other) for other in graph.neighbours(word)]
    return Lookup(
        Word(inference.source_lang, spelling),
        word is not None,
        translations,
        pairs[len(translations) :],
        [other for other in given if other.language != inference.target_lang],
        [] if translations else near_spellings(graph, inference.source_lang, spelling),
    )


def pairs_of(inference: Inference, spelling: str, verdicts: AcceptedByPair) -> list[Translation]:
    """The word's listed pairs, candidates and pairs with a verdict, by status."""
    word = inference.graph.find(inference.source_lang, spelling)
    ruled = {target: accepted for (source, target), accepted in verdicts.items() if source == spelling}
    found = {target: Translation(target, "accepted" if yes else "rejected") for target, yes in ruled.items()}
    found |= {} if word is None else {pair.target: pair for pair in _in_graph(inference, word, ruled)}
    return sorted(
        (pair for pair in found.values() if pair.status in STATUSES),
        key=lambda pair: (STATUSES.index(pair.status), -(pair.confidence or 0), pair.target),
    )


def _in_graph(inference: Inference, word: int, ruled: dict[str, bool]) -> list[Translation]:
    graph, outcome = inference.graph, inference.outcome
    given = translations_into(graph, word, inference.target_lang).tolist()
    rows = inference.citations.of(graph, [(word, other) for other in given])
    places: dict[int, int | None] = dict.fromkeys(given)
    if outcome:
        places |= {int(outcome.words[1][place]): int(place) for place in np.flatnonzero(outcome.words[0] == word)}
    pairs = []
    for other, place in places.items():
        target, listed, confidence = graph.spelling_of(other), (word, other) in rows, None
        if outcome and place is not None and outcome.was_scored(place) and not listed:
            confidence = float(outcome.confidence[place])
        status, pos = status_of(outcome, place, listed, ruled.get(target)), pos_names(graph.words.pos[other])
        pairs.append(Translation(target, status, pos, confidence, rows.get((word, other), [])))
    return pairs
