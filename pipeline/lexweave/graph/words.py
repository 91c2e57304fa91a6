"""Words of the graph as people read and type them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lexweave.compiled import Array
from lexweave.graph.model import Graph
from lexweave.graph.texts import unpacked
from lexweave.text.columns import take
from lexweave.text.folding import folded

SUGGESTIONS = 5
NEAR = 0.6  # share of letters that need no edit


@dataclass(frozen=True)
class Word:
    language: str
    spelling: str

    def __str__(self) -> str:
        return f"{self.spelling} ({self.language})"


def language_of(graph: Graph, word: int) -> str:
    return graph.languages[int(graph.words.language[word])]


def word_at(graph: Graph, word: int) -> Word:
    return Word(language_of(graph, word), graph.spelling_of(word))


def spellings_of(graph: Graph, words: Array) -> pa.Array:
    return take(unpacked(graph.spellings), graph.words.spelling[words]).cast(pa.string())


def translations_into(graph: Graph, word: int, language: str) -> Array:
    neighbours = graph.neighbours(word)
    result: Array = neighbours[graph.words.language[neighbours] == graph.languages.index(language)]
    return result


def near_spellings(graph: Graph, language: str, spelling: str) -> list[str]:
    """Return the language's other words that are spelt most like this, best first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    words = np.arange(*graph.span(graph.languages.index(language)))
    known = spellings_of(graph, words).to_pylist()
    matches = process.extract(
        spelling, known, scorer=OSA.normalized_similarity, processor=folded, limit=None, score_cutoff=NEAR
    )

    def rank(match: tuple[str, float, int]) -> tuple[float, int, int]:
        """Rank a match. Among equals, the right case and accents win, and then the word with more translations."""
        text, likeness, index = match
        return -likeness, OSA.distance(spelling, text), -len(graph.neighbours(words[index]))

    return [text for text, _, _ in sorted(matches, key=rank) if text != spelling][:SUGGESTIONS]


def absence(graph: Graph, language: str, spelling: str, other_language: str) -> str:
    """Say that no dictionary has a word, and what may have been meant."""
    text = f"No dictionary has the {language} word “{spelling}”."
    if graph.find(other_language, spelling) is not None:
        text += f" It is a word of {other_language}: is the pair the right way round?"
    near = near_spellings(graph, language, spelling)
    return text + (f" Near spellings: {', '.join(near)}." if near else "")
