"""Finds the genders and numbers in which a word occurs, from a monodix's analyses or from a bidix's tags."""

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from lexweave.dictionary.symbols import GENDERS, NUMBERS, count_lexical
from lexweave.formats.apertium.strings import LEFT_TO_RIGHT, RIGHT_TO_LEFT, Tags
from lexweave.text.pos import part_of_speech, word_class

POSITIVE, DEGREES = "pst", ("comp", "sup", "ssup")
ANALYSED, GENERATED = LEFT_TO_RIGHT, RIGHT_TO_LEFT  # a monodix has the text on its left

Analyses = frozenset[tuple[Tags, int]]  # each with the directions in which the monodix has it
# An analysis's tags as far as its gender and number. A bidix names these, and copies the rest, such as case or tense.
Cell = Tags


class Inflection(NamedTuple):
    analysed: frozenset[Cell]
    generated: frozenset[Cell]
    definite: frozenset[Cell] = frozenset()  # cells that have only definite forms


@lru_cache(maxsize=256)
def class_of(symbol: Tags) -> str:
    """Return the broadest part of speech of a word's first tag, if it has one."""
    return word_class(part_of_speech("".join(symbol)))


@lru_cache(maxsize=1 << 14)
def gender_of(cell: Cell) -> str:
    return next((tag for tag in cell[1:] if tag in GENDERS), "")


def number_of(cell: Cell) -> str:
    return next((tag for tag in cell[1:] if tag in NUMBERS), "")


def degree_of(cell: Cell) -> str:
    """Return the degree of comparison, or "" for the positive."""
    return next((tag for tag in cell[1:] if tag in DEGREES), "")


@lru_cache(maxsize=4096)
def inflection_of(analyses: Analyses) -> Inflection:
    """Return the cells among all the analyses of one lemma and part of speech."""
    alone = len({tags for tags, _ in analyses}) == 1
    cells = [(_cell(tags, alone), tags, directions) for tags, directions in analyses]
    analysed, generated = (frozenset(cell for cell, _, ways in cells if ways & way) for way in (ANALYSED, GENERATED))
    if cells[0][0][0] == "np":  # a name's further generated cells only take up what other languages send
        generated = generated & analysed or generated
    indefinite = {cell for cell, tags, _ in cells if "def" not in tags[len(cell) :]}
    return Inflection(analysed, generated, (analysed | generated) - indefinite)


@lru_cache(maxsize=1 << 14)
def _cell(tags: Tags, alone: bool) -> Cell:
    """Return an analysis's cell. `alone` says that the word has no other analysis."""
    end = count_lexical(tags)
    if class_of(tags[:1]) == "verb":
        return tags[:end]
    if ends := [tags.index(tag, 1) + 1 for tag in (gender_of(tags), number_of(tags)) if tag]:
        return tags[: max(end, *ends)]
    return tags if alone else tags[:end] + tuple(takewhile({POSITIVE, *DEGREES}.__contains__, tags[end:]))
