"""The multilingual graph: words, and the links that dictionaries make between them."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from lexweave.arrays import scrambled
from lexweave.compiled import Array, subroutine
from lexweave.text.pos import PARTS_OF_SPEECH, word_class


class Words(NamedTuple):
    """A word is a language and a spelling. Words are numbered by language, then by region, then by spelling.

    Linked words tend to share a region, so a kernel that goes through the words finds their neighbours in the cache.

    Parts of speech are evidence, not identity, so a word without one meets its tagged namesakes. A set of them is
    an int64 with one bit for each of PARTS_OF_SPEECH.
    """

    language: Array  # int16: index into Graph.languages
    spelling: Array  # int32: index into the spellings, which are sorted by language and then by code point
    pos: Array  # int64: every part of speech with which a dictionary tags the word
    region: Array  # int32: part of the lowest digest of the words nearby
    alphabetical: Array  # int32: the words by language and spelling


class Links(NamedTuple):
    """Symmetric CSR. A row is sorted, so a word's translations into one language lie together."""

    indptr: Array  # int64
    indices: Array  # int32
    weights: Array  # float32: the greatest trust among the dictionaries that give the link
    pos: Array  # int64: the word classes of the row's word in this link; if it is untagged there, the other's
    senses: Array  # uint32: a bit for each sense of the row's word under which a dictionary gives the link


class Twins(NamedTuple):
    """Symmetric CSR of the words of different languages that look the same once romanised."""

    indptr: Array  # int64
    indices: Array  # int32


class Spellings(NamedTuple):
    """Texts, as UTF-8."""

    start: Array  # int64: spelling k is text[start[k]:start[k + 1]]
    text: Array  # uint8

    def at(self, index: int) -> str:
        return bytes(self.text[self.start[index] : self.start[index + 1]]).decode()


class Senses(NamedTuple):
    """The senses that the inputs tell apart, each word's largest first."""

    start: Array  # int32: bit k of word w's links is sense start[w] + k
    definition: Array  # int32: index into `texts`
    texts: Spellings  # "" for a sense without a definition


class Shapes(NamedTuple):
    """Summaries of each word's spelling that make words quick to compare across languages."""

    start: Array  # int64: word k is letters[start[k]:start[k + 1]], romanised
    letters: Array  # uint8
    capital: Array  # bool
    parts: Array  # uint8: how many blank-separated words
    bigrams: Array  # int64: a bit for each pair of adjacent letters
    digest: Array  # int64: a hash of the letters, which no other word can change


class Graph(NamedTuple):
    languages: tuple[str, ...]
    dictionaries: Array  # int64 (pairs, 3): two languages, the lower first, and how many links join them
    words: Words
    links: Links
    twins: Twins
    spellings: Spellings
    shapes: Shapes
    senses: Senses
    # In the graph of one language pair, each sense of a lexicon is a word of its own, spelt as its headword.
    own_senses: Array = np.empty(0, np.int32)  # those words, in the order of the table of lexicons/senses.py

    def span(self, language: int) -> tuple[int, int]:
        """Return the range of a language's words."""
        start, stop = np.searchsorted(self.words.language, np.array([language, language + 1], np.int16))
        return int(start), int(stop)

    def spelling_of(self, word: int) -> str:
        return self.spellings.at(self.words.spelling[word])

    def find(self, language: str, spelling: str) -> int | None:
        """Return the first word with this canonical language code and normalised spelling."""
        return next(iter(self.find_all(language, spelling)), None)

    def find_all(self, language: str, spelling: str) -> list[int]:
        """Return the word with this spelling, if there is one, and then those that are a lexicon's senses of it."""
        if language not in self.languages:
            return []
        start, stop = self.span(self.languages.index(language))
        words = self.words.alphabetical[start:stop]
        first = last = bisect_left(words, spelling, key=self.spelling_of)
        while last < len(words) and self.spelling_of(words[last]) == spelling:
            last += 1
        return [int(word) for word in words[first:last]]

    def definitions_of(self, word: int) -> list[str]:
        """Return a word's definitions, one for each bit of its links."""
        start, definition, texts = self.senses
        return [texts.at(text) for text in definition[start[word] : start[word + 1]]]

    def definitions_in(self, language: str, spelling: str) -> list[str]:
        """Return the definitions that the inputs give a headword, whether or not anything translates them."""
        return [text for word in self.find_all(language, spelling) for text in self.definitions_of(word)]

    def neighbours(self, word: int) -> Array:
        result: Array = self.links.indices[self.links.indptr[word] : self.links.indptr[word + 1]]
        return result

    def language_pairs(self) -> list[tuple[str, str]]:
        return [(self.languages[a], self.languages[b]) for a, b, _ in self.dictionaries]

    def links_between(self, source: int, target: int) -> tuple[Array, Array]:
        """Return the (source word, target word) of each link between two languages, sorted."""
        start, stop = self.span(source)
        pointer = self.links.indptr[start : stop + 1]
        left = np.repeat(np.arange(start, stop, dtype=np.int32), np.diff(pointer))
        right = self.links.indices[pointer[0] : pointer[-1]]
        low, high = self.span(target)
        wanted = (right >= low) & (right < high)
        return left[wanted], right[wanted]


def pair_hashes(graph: Graph, source: Array, target: Array) -> Array:
    """Return a hash of each pair's two spellings, the same in both directions and whatever else the graph holds."""
    return scrambled(graph.shapes.digest[source] + graph.shapes.digest[target])


def pos_bit(name: str) -> int:
    return 1 << PARTS_OF_SPEECH.index(name) if name else 0


def with_kinds(classes: Array) -> Array:
    """Return sets of word classes, with the narrower parts of speech that each class includes."""
    result = classes.copy()
    for broad in {word_class(name) for name in PARTS_OF_SPEECH if word_class(name) != name}:
        result[classes & pos_bit(broad) != 0] |= sum(pos_bit(n) for n in PARTS_OF_SPEECH if word_class(n) == broad)
    return result


def pos_names(bits: int) -> list[str]:
    return [name for index, name in enumerate(PARTS_OF_SPEECH) if bits >> index & 1]


@subroutine
def entry_of(indptr: Array, indices: Array, row: int, column: int) -> int:
    """Return where a sorted CSR row, which is not empty, holds the column; or else an entry beside that place."""
    low, high = int(indptr[row]), int(indptr[row + 1]) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if indices[middle] < column else (low, middle)
    return low
