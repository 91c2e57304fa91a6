"""Turns rows into pairs of words as Apertium looks them up."""

from collections.abc import Container
from typing import NamedTuple

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import POS_SYMBOLS, split_tags, without_numbering
from lexweave.formats.apertium.inflection import Analyses, Inflection
from lexweave.formats.apertium.strings import BOTH_WAYS, LEFT_TO_RIGHT, RIGHT_TO_LEFT, Tags, key_of, lemma_of
from lexweave.formats.values import Word, rows_of

_DIRECTIONS = {"both": BOTH_WAYS, "LR": LEFT_TO_RIGHT, "RL": RIGHT_TO_LEFT, "neither": 0}


class Side(NamedTuple):
    spelling: str
    pos: str
    lemma: str
    tags: Tags
    inflection: Inflection = Inflection(frozenset(), frozenset())  # until `inflected` finds it
    analyses: Analyses = frozenset()  # if a monodix gives them
    variant: str = ""  # the only one in which the monodix generates the word


class Candidate(NamedTuple):
    sides: tuple[Side, Side]
    directions: int | None  # in which the row says that it is the default
    confidence: float | None
    weight: str | None
    literal: bool  # whether a word ends in what only looks like a sense number
    reserve: int = 0  # the directions in which it may stand in for a default that cannot be written
    accepted: bool = False  # by a verdict

    @property
    def spellings(self) -> tuple[str, str]:
        return key_of(self.sides[0].spelling), key_of(self.sides[1].spelling)


def candidates_of(dictionary: Dictionary, accepted: Container[tuple[str, str]] = ()) -> list[Candidate]:
    """Return a candidate for each row. `accepted` has the pairs of spellings that a verdict accepts."""
    rows = rows_of(dictionary)
    sides = zip(_sides([row.source for row in rows]), _sides([row.target for row in rows]), strict=True)
    return [
        Candidate(
            pair,
            _DIRECTIONS.get(row.direction or ""),
            row.confidence,
            weight,
            _is_literal(row.source, row.target),
            accepted=bool(accepted) and (key_of(row.source.spelling), key_of(row.target.spelling)) in accepted,
        )
        for pair, row, weight in zip(sides, rows, dictionary.entries["weight"].to_pylist(), strict=True)
    ]


def _sides(words: list[Word]) -> list[Side]:
    """Return the words with tags: their own, or those on which their other rows agree, or their part of speech."""
    known: dict[tuple[str, str], str | None] = {}
    for word in words:
        if word.tags and known.setdefault(word[:2], word.tags) != word.tags:
            known[word[:2]] = None
    tags = (split_tags(word.tags or known.get(word[:2])) or split_tags(POS_SYMBOLS.get(word.pos)) for word in words)
    return [
        Side(word.spelling, word.pos, lemma_of(word.spelling, word.form), own)
        for word, own in zip(words, tags, strict=True)
    ]


def _is_literal(*words: Word) -> bool:
    return any(not word.form and without_numbering(word.spelling) != word.spelling for word in words)
