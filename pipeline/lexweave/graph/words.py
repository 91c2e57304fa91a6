"""Words of the graph as people read and type them."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexweave.compiled import Array
from lexweave.graph.model import Graph
from lexweave.graph.texts import unpacked
from lexweave.text.columns import take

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


def folded(text: str) -> str:
    """As it would be typed into a search: without case and accents, with `oe` for `œ` and `'` for `’`."""
    if text.isascii():
        return text.lower()
    return "".join(map(_plain_letter, unicodedata.normalize("NFKD", text.casefold().replace("´", "'"))))


@cache
def _plain_letter(letter: str) -> str:
    """Other scripts than Latin keep their letters."""
    kind, name = unicodedata.category(letter), unicodedata.name(letter, "")
    if unicodedata.combining(letter) or kind == "Cf" or name == "ARABIC TATWEEL":
        return ""
    if kind[0] == "P" or name.startswith(("LATIN", "MODIFIER LETTER")):
        return anyascii(letter).lower().replace("`", "'")
    return letter


def near_spellings(graph: Graph, language: str, spelling: str) -> list[str]:
    """The language's other words that are spelt most like this, best first."""
    words = np.arange(*graph.span(graph.languages.index(language)))
    known = spellings_of(graph, words).to_pylist()
    matches = process.extract(
        spelling, known, scorer=OSA.normalized_similarity, processor=folded, limit=None, score_cutoff=NEAR
    )

    def rank(match: tuple[str, float, int]) -> tuple[float, int, int]:
        """Among equals, the right case and accents win, and then the word with more translations."""
        text, likeness, index = match
        return -likeness, OSA.distance(spelling, text), -len(graph.neighbours(words[index]))

    return [text for text, _, _ in sorted(matches, key=rank) if text != spelling][:SUGGESTIONS]


def absence(graph: Graph, language: str, spelling: str, other_language: str) -> str:
    """Says that no dictionary has a word, and what may have been meant."""
    text = f"No dictionary has the {language} word “{spelling}”."
    if graph.find(other_language, spelling) is not None:
        text += f" It is a word of {other_language}: is the pair the right way round?"
    near = near_spellings(graph, language, spelling)
    return text + (f" Near spellings: {', '.join(near)}." if near else "")
