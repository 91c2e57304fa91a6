"""Gives each form of a word one translation in each direction."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from lexweave.dictionary.directions import weight_in
from lexweave.formats.apertium.agreement import WAYS, rules_between
from lexweave.formats.apertium.candidates import Candidate
from lexweave.formats.apertium.inflection import Cell, gender_of
from lexweave.formats.apertium.strings import Rule


class Entry(NamedTuple):
    candidate: Candidate
    directions: int  # in which it translates
    rules: tuple[Rule, ...]  # these may allow more directions, so that entries can share a paradigm
    whole: bool  # False if another entry translates one of the word's genders


def with_reserves(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Let any pair stand in for its word's default. A word that has none is one that another dictionary translates."""
    served = [
        {pair.sides[side][:2] for pair in candidates if pair.directions is None or pair.directions & way}
        for side, way in enumerate(WAYS)
    ]
    return [
        pair._replace(reserve=sum(way for side, way in enumerate(WAYS) if pair.sides[side][:2] in served[side]))
        for pair in candidates
    ]


def entries_of(candidates: Sequence[Candidate], taken: Sequence[Sequence[bool]] | None = None) -> list[Entry]:
    """Return each candidate's entry. `taken` says by side and candidate whether the word is another entry's."""
    won = [
        _cells_won(candidates, [i for i in _ranking(candidates, side) if not (taken and taken[side][i])], side)
        for side in (0, 1)
    ]
    entries = []
    for place, candidate in enumerate(candidates):
        left, right = (side.inflection for side in candidate.sides)
        cells = frozenset(won[0].get(place, left.analysed)), frozenset(won[1].get(place, right.analysed))
        directions = sum(way for way, winners in zip(WAYS, won, strict=True) if place in winners)
        whole = cells == (left.analysed, right.analysed)
        rules = rules_between(left, right, cells) or (Rule(candidate.sides[0].tags, candidate.sides[1].tags, 0),)
        entries.append(Entry(candidate, directions, rules, whole))
    return entries


def _ranking(candidates: Sequence[Candidate], side: int) -> list[int]:
    """Return the candidates that may translate their word on this side, the best first.

    Stated defaults and then rows without a direction go by weight, confidence and row. Reserves come last, and those
    of a source word go by row alone, since its usual translation comes first.
    """
    ranks = {}
    for place, pair in enumerate(candidates):
        doubt = inf if pair.confidence is None else -pair.confidence
        if pair.directions is None or pair.directions & WAYS[side]:
            ranks[place] = int(pair.directions is None), weight_in(pair.weight), doubt
        elif pair.reserve & WAYS[side]:
            ranks[place] = 2, 0, doubt if side else 0
    return sorted(ranks, key=ranks.__getitem__)


def _cells_won(candidates: Sequence[Candidate], ranking: list[int], side: int) -> dict[int, list[Cell]]:
    """Give each cell to the best candidate, unless that is about a homograph of another gender and a later is not."""
    winners: dict[tuple[str, Cell], tuple[int, bool]] = {}
    for place in ranking:
        word, partner = candidates[place].sides[side], candidates[place].sides[1 - side]
        gender = gender_of(word.tags) if word.tags[:1] == ("n",) else ""
        for cell in word.inflection.analysed if partner.inflection.generated else ():
            fits = not gender or gender == gender_of(cell)
            if not winners.setdefault((word.lemma, cell), (place, fits))[1] and gender and fits:
                winners[word.lemma, cell] = place, True
    won = defaultdict(list)
    for (_, cell), (place, _) in winners.items():
        won[place].append(cell)
    return won
