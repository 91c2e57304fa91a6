"""Reads running text, and counts the dictionary words in it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

import regex

from lexweave.formats.apertium.analyser import Analyser, plain, spellings
from lexweave.formats.apertium.strings import key_of
from lexweave.formats.streams import text_blocks
from lexweave.progress import SILENT, Progress
from lexweave.text.lemmas import lemmatiser

LONGEST_LINE = 50_000_000  # running text may have no line breaks at all
LONGEST_WORD = 100  # letters. A longer run is cut up
LONGEST_PHRASE = 15  # tokens

# A token is a run of letters and digits, or any one character. Where words are not spaced, each letter is one.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
tokens = regex.compile(rf"(?V1)[\w--[_{_UNSPACED}]]{{1,{LONGEST_WORD}}}|\X").findall
is_word = regex.compile(r"\p{L}[^\d]*").fullmatch
_WRAPPED = regex.compile(r"\n(?<= \S*[\p{L},] *\n)(?= *\p{Ll})")
_PIECE = regex.compile(r"\S.{0,1999}(?= |$)|\S{2000}")  # of a text without stops
_SENTENCE_END = regex.compile(r"(?<=\p{Ll}{3}[.!?]) (?=\p{Lu})|(?<=[。！？।] ?)(?! )")


class Corpus:
    """Cuts a text into words and phrases, each the longest that a dictionary has, and counts them.

    Only the text is lemmatised: "saw" in it stands for the words "saw" and "see", but "see" never stands for "saw".
    """

    def __init__(
        self,
        path: Path,
        language: str,
        words: Collection[str],
        monodix: Path | None = None,
        encoding: str | None = None,
    ) -> None:
        """Read `path`. Its words are looked up in the monodix, and where that fails, among `words`."""
        self._path, self._encoding = path, encoding
        self.notes: list[str] = []
        self.analyser = Analyser(monodix) if monodix else None
        self._lemma = lemmatiser(language)
        if not (self._lemma or monodix):
            self.notes.append(f"There is no table of lemmas for {language}, so inflected forms are not counted")
        self._words = set(map(plain, words))
        self._beginnings = {start for word in self._words for start in accumulate(tokens(word)[:-1])}
        self._starts: Callable[[str], set[str]] = cache(self._find_starts)
        self.counts = Counter[str]()
        is_listed, continues = cache(self._is_listed), cache(self._continues)
        guess = "{}: read as {}; if that is wrong, save it as UTF-8".format
        for sentence in self.sentences(lambda name: self.notes.append(guess(path, name))):
            self.counts.update(_longest_matches(tokens(plain(sentence)), is_listed, continues))

    def sentences(self, guessed: Callable[[str], None] = lambda _: None) -> Iterator[str]:
        """Yield the text's sentences. A line ends one too, unless it was only wrapped."""
        for _, block in text_blocks(self._path, self._encoding, guessed, LONGEST_LINE):
            for line in _WRAPPED.sub(" ", block).split("\n"):
                for sentence in _SENTENCE_END.split(" ".join(line.split())):
                    yield from _PIECE.findall(sentence)

    def listed(self, text: str) -> set[str]:
        """Return those of `words` that a word or phrase of the text may be a form of, by its spelling alone."""
        return self._starts(text) & self._words

    def lemmas(self, text: str) -> set[str]:
        """Return the spellings of the monodix's lemmas for a word or phrase, or else what `listed` finds."""
        readings = self.analyser.readings(text) if self.analyser else ()
        return {key_of(lemma) for reading in readings for lemma, _ in reading} or self.listed(text)

    def _is_listed(self, text: str) -> bool:
        return bool(self.lemmas(text))

    def _continues(self, text: str) -> bool:
        return bool(self._starts(text) & self._beginnings or (self.analyser and self.analyser.continues(text)))

    def _find_starts(self, text: str) -> set[str]:
        """Return the words, and the beginnings of phrases, that a text is with each token as spelt or as its lemma."""
        *before, last = tokens(text)
        forms = spellings(last)
        if self._lemma and is_word(last):
            forms |= {lemma for form in forms if (lemma := self._lemma(form))}
        starts = (start + form for start in (self._starts("".join(before)) if before else [""]) for form in forms)
        return {start for start in starts if start in self._words or start in self._beginnings}


def count_words(
    path: Path,
    language: str,
    words: Sequence[str],
    encoding: str | None = None,
    progress: Progress = SILENT,
    monodix: Path | None = None,
) -> list[int]:
    """Return how often each word occurs in a text: as it is spelt, capitalised, or inflected."""
    corpus, counts = Corpus(path, language, words, monodix, encoding), Counter[str]()
    for note in corpus.notes:
        progress.note(note)
    for text, count in corpus.counts.items():
        counts.update(dict.fromkeys(corpus.lemmas(text), count))
    return [counts[plain(word)] for word in words]


def _longest_matches(
    pieces: list[str], is_listed: Callable[[str], bool], continues: Callable[[str], bool]
) -> Iterator[str]:
    """Yield the longest listed phrase at each place, or else its token."""
    start = 0
    while start < len(pieces):
        best = text = pieces[start]
        start += 1
        if text != " ":
            for end in range(start, min(len(pieces), start + LONGEST_PHRASE)):
                if not continues(text):
                    break
                text += pieces[end]
                if is_listed(text):
                    best, start = text, end + 1
            yield best
