"""Counts dictionary words in running text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from langcodes import standardize_tag, tag_is_valid

from lexweave.errors import LexweaveError
from lexweave.formats.streams import text_blocks
from lexweave.progress import SILENT, Progress
from lexweave.text.spelling import normalise

LONGEST_LINE = 50_000_000  # running text may have no line breaks at all
PIECE = 100_000  # characters that are tokenised at once


@dataclass
class _Phrases:
    """A tree of tokens: the dictionary words that end here, and the tokens that go on."""

    words: list[int] = field(default_factory=list)
    onward: dict[str, "_Phrases"] = field(default_factory=dict)


def count_words(
    path: Path, language: str, words: Sequence[str], encoding: str | None = None, progress: Progress = SILENT
) -> list[int]:
    """How often each word occurs as it is spelt, capitalised, or inflected.

    Only the text is lemmatised: "saw" in it counts for the words "saw" and "see", but "see" never counts for "saw".
    """
    tokenise, lemmas = _pipeline(language, progress)
    root = _Phrases()
    for index, word in enumerate(words):
        node = root
        for token in tokenise(_plain(word)):
            node = node.onward.setdefault(token.text, _Phrases())
        node.words.append(index)

    @lru_cache(maxsize=500_000)
    def forms(token: str) -> set[str]:
        written = {token, token.lower(), token.capitalize() if token.isupper() else token}
        found = [lemmas.get(form, form) for form in written]
        return written.union(*([lemma] if isinstance(lemma, str) else lemma for lemma in found))

    counts: Counter[int] = Counter()
    begun: list[_Phrases] = []
    for piece in _pieces(path, encoding, progress):
        for token in tokenise(piece):
            spellings = forms(token.text)
            begun = [node.onward[form] for node in (root, *begun) for form in spellings if form in node.onward]
            for node in begun:
                for index in node.words:
                    counts[index] += 1
    return [counts[index] for index in range(len(words))]


def _plain(text: str) -> str:
    return normalise(text).replace("’", "'")


def _pieces(path: Path, encoding: str | None, progress: Progress) -> Iterator[str]:
    def guessed(name: str) -> None:
        progress.note(f"{path}: read as {name}; if that is wrong, name its encoding with --encoding")

    for _, block in text_blocks(path, encoding, guessed, LONGEST_LINE):
        text, start = _plain(block), 0
        while start < len(text):
            stop = text.rfind(" ", start, start + PIECE) + 1 if start + PIECE < len(text) else 0
            yield text[start : (stop := stop or start + PIECE)]
            start = stop


def _pipeline(language: str, progress: Progress) -> tuple[Any, Any]:
    """The language's tokeniser and its table of lemmas, which may be empty."""
    try:
        import spacy
        from spacy.lookups import load_lookups
    except ImportError:
        raise LexweaveError("--corpus needs spaCy; install it with: pip install 'lexweave[corpus]'") from None
    code = standardize_tag(language).partition("-")[0] if tag_is_valid(language) else "xx"
    try:
        tokenise = spacy.blank(code).tokenizer
    except ImportError:  # spaCy lacks the language, or its tokeniser needs a further package
        tokenise = spacy.blank("xx").tokenizer
    lemmas = load_lookups(code, ["lemma_lookup"], strict=False).get_table("lemma_lookup", {})
    if not lemmas:
        progress.note(f"spaCy has no lemmas for {language}, so inflected forms in the corpus are not counted")
    return tokenise, lemmas
