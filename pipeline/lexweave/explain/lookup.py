"""A word's translations: those that the inputs give, and those that were inferred."""

from dataclasses import dataclass, field, replace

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
    threshold: float | None = None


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
    """The word's listed pairs, then those of the output in its order, and then the others by status."""
    word = inference.graph.find(inference.source_lang, spelling)
    ruled = {target: accepted for (source, target), accepted in sorted(verdicts.items()) if source == spelling}
    known = [] if word is None else _in_graph(inference, word, ruled)
    # In the output, an accepted word that no input has comes first, as a sense of its own.
    pairs = [
        Translation(target, "accepted", sense=-place) if accepted else Translation(target, "rejected")
        for place, (target, accepted) in enumerate(ruled.items(), 1)
        if all(pair.target != target for pair in known)
    ] + [pair for pair in known if pair.status in STATUSES]
    numbers = {sense: number for number, sense in enumerate(dict.fromkeys(p.sense for p in pairs if p.sense), 1)}
    pairs = [replace(pair, sense=numbers.get(pair.sense or 0)) for pair in pairs]

    def rank(pair: Translation) -> tuple[int, float]:
        if pair.sense and pair.status in TRANSLATES:
            return 1, -2
        return STATUSES.index(pair.status), -(pair.confidence or 0)

    return sorted(pairs, key=rank)


def _in_graph(inference: Inference, word: int, ruled: dict[str, bool]) -> list[Translation]:
    graph, outcome = inference.graph, inference.outcome
    given = translations_into(graph, word, inference.target_lang).tolist()
    rows = inference.citations.of(graph, [(word, other) for other in given])
    places: dict[int, int | None] = dict.fromkeys(given)
    senses = outcome.senses_of(word) if outcome else {}
    if outcome:
        own = [*senses, *np.flatnonzero(outcome.words[0] == word).tolist()]
        places |= {int(outcome.words[1][place]): place for place in own}
    pairs = []
    for other, place in places.items():
        target, listed = graph.spelling_of(other), (word, other) in rows
        status, pos = status_of(outcome, place, listed, ruled.get(target)), pos_names(graph.words.pos[other])
        pair = Translation(target, status, pos, listed_in=rows.get((word, other), []))
        if outcome and place is not None and outcome.was_scored(place) and not listed:
            pair = replace(
                pair, confidence=float(outcome.confidence[place]), threshold=float(outcome.thresholds[place])
            )
        if place is not None and place in senses:
            pair = replace(pair, sense=senses[place].number, definition=senses[place].definition)
        pairs.append(pair)
    return pairs
