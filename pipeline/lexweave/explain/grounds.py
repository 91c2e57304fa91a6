"""The evidence on a pair, in a lexicographer's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA

from lexweave.arrays import probability
from lexweave.explain.paths import Connection
from lexweave.explain.terms import NAMED, SUGGESTS, Term, Tied
from lexweave.graph.model import Graph, pos_names
from lexweave.graph.words import NEAR, word_at
from lexweave.text.lists import some

NOTABLE = 0.5  # log-odds
# What a notable term says, for and against. Its sign compares the pair with a typical candidate, so a kind has a
# sentence only where that comparison means something to a reader.
SENTENCES = {
    "word frequency": ("The words' frequencies speak for it.", "The words' frequencies speak against it."),
    "word families": ("Words with the same stems or endings translate each other.", ""),
    "existing dictionary": ("", "Your dictionary of these two languages gives one of them other translations."),
}


@dataclass(frozen=True)
class Ground:
    favours: bool
    text: str


def grounds_of(
    graph: Graph, words: tuple[int, int], connection: Connection, terms: Sequence[Term], ties: Sequence[Tied]
) -> list[Ground]:
    """Return the grounds for and against a pair, those in favour first."""
    grounds = [*_paths(graph, connection), *_senses(graph, words, connection), *_parts_of_speech(graph, words)]
    grounds += _rivals(graph, words, terms, ties)
    if any(term.kind in ("spelling", "cognates") and term.log_odds > 0 for term in terms) and _look_alike(graph, words):
        grounds.append(Ground(True, "They are spelt alike."))
    grounds += [Ground(True, f"{term.kind} suggests it.") for term in terms if term.fact == SUGGESTS]
    for term in terms:
        if abs(term.log_odds) >= NOTABLE and (text := SENTENCES.get(term.kind, ("", ""))[term.log_odds < 0]):
            grounds.append(Ground(term.log_odds > 0, text))
    return sorted(grounds, key=lambda ground: not ground.favours)


def _look_alike(graph: Graph, words: tuple[int, int]) -> bool:
    start, letters = graph.shapes.start, graph.shapes.letters
    one, other = (letters[start[word] : start[word + 1]].tobytes() for word in words)
    return OSA.normalized_similarity(one, other) >= NEAR


def _paths(graph: Graph, connection: Connection) -> Iterator[Ground]:
    pivots = [str(word_at(graph, pivot)) for pivot in connection.pivots]
    if pivots:
        yield Ground(True, f"Both are translated by {some(pivots, NAMED)}.")
    elif len(connection.detours):
        first, second = (word_at(graph, word) for word in connection.detours[0])
        yield Ground(True, f"Their translations translate each other, as {first} and {second} do.")
    if opposing := [graph.languages[language] for language in connection.opposing]:
        yield Ground(False, f"In {some(opposing, NAMED)}, both have translations but none in common.")


def _senses(graph: Graph, words: tuple[int, int], connection: Connection) -> Iterator[Ground]:
    """Yield the pivots that a dictionary gives the two words under different senses."""
    apart = []
    for pivot in connection.pivots.tolist():
        entries = graph.links.indptr[pivot] + np.searchsorted(graph.neighbours(pivot), words)
        own, other = graph.links.senses[entries]
        if own and other and not own & other:
            apart.append(str(word_at(graph, pivot)))
    if apart:
        yield Ground(False, f"They translate different senses of {some(apart, NAMED)}.")


def _parts_of_speech(graph: Graph, words: tuple[int, int]) -> Iterator[Ground]:
    own, other = (int(graph.words.pos[word]) for word in words)
    if own and other and not own & other:
        names = (" or ".join(pos_names(bits)) for bits in (own, other))
        yield Ground(False, f"Their parts of speech differ: {', and '.join(names)}.")


def _rivals(graph: Graph, words: tuple[int, int], terms: Sequence[Term], ties: Sequence[Tied]) -> Iterator[Ground]:
    source, target = map(graph.spelling_of, words)
    confidence = probability(np.array(sum(term.log_odds for term in terms)))
    better = [tied for tied in ties if tied.status in ("kept", "listed") and tied.confidence > confidence]
    if any(term.kind == "rivals" and term.log_odds <= -NOTABLE for term in terms):
        if names := [tied.target for tied in better if tied.source == source]:
            yield Ground(False, f"{source} has likelier translations: {some(names, NAMED)}.")
        if names := [tied.source for tied in better if tied.target == target]:
            yield Ground(False, f"{target} is likelier to translate {some(names, NAMED)}.")
