"""Gives the words of a bidix their inflections: those of two monodixes, or else those that their tags imply."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from lexweave.dictionary.symbols import GENDERED_SHARE, GENDERS, NUMBERS, UNDETERMINED_GENDER, UNDETERMINED_NUMBER
from lexweave.formats.apertium.candidates import Candidate, Side
from lexweave.formats.apertium.inflection import Inflection, gender_of, inflection_of, number_of
from lexweave.formats.apertium.strings import Tags

_AGREEING = (("n",), ("adj",))


def inflected(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates with inflections. Those that the transducer cannot tell apart become one."""
    first, second = (_Language([candidate.sides[side] for candidate in candidates]) for side in (0, 1))
    merged: dict[tuple[tuple[str, Tags], ...], Candidate] = {}
    for candidate in candidates:
        left, right = candidate.sides
        if left.analyses and right.analyses:
            sides = _from_monodix(left, right), _from_monodix(right, left)
        else:
            tags = _even(left.tags, right.tags)
            sides = first.assume(left, *tags, second), second.assume(right, *tags[::-1], first)
        key = tuple((side.lemma, side.tags) for side in sides)
        merged[key] = _either(merged[key], candidate) if key in merged else candidate._replace(sides=sides)
    return list(merged.values())


def _from_monodix(word: Side, partner: Side) -> Side:
    """Inflect a word. Of a noun's homographs only the row's is generated, unless the partner has genders to pick by."""
    inflection = inflection_of(word.analyses)
    gender = gender_of(word.tags) if word.tags[0] == "n" else ""
    fitting = frozenset(cell for cell in inflection.generated if gender and gender_of(cell) == gender)
    if fitting and fitting != inflection.generated:
        genders = set(map(gender_of, inflection_of(partner.analyses).analysed))
        if len(genders) < 2 and "mf" not in genders:
            inflection = inflection._replace(generated=fitting)
    return word._replace(inflection=inflection)


def _even(left: Tags, right: Tags) -> tuple[Tags, Tags]:
    """Even out two sides' tags. One with none, or a name of no stated kind, would get its partner's on top."""
    if ("np",) in (left, right) and left[:1] == right[:1]:
        return left[:1], right[:1]
    return left or right[:1], right or left[:1]


def _either(first: Candidate, second: Candidate) -> Candidate:
    stated = [pair.directions for pair in (first, second) if pair.directions is not None]
    confidences = [pair.confidence for pair in (first, second) if pair.confidence is not None]
    directions = stated[0] | stated[-1] if stated else None
    return first._replace(directions=directions, confidence=max(confidences, default=None))


class _Language:
    """Knows which words of a language with genders do not state their own.

    Such a word's gender would be copied on to a translation that has its own, or none. So it is taken off, and in the
    other direction marked as still to be determined. Between two such words, copying is the best guess.
    """

    def __init__(self, sides: Sequence[Side]) -> None:
        words = {(side.lemma, side.tags) for side in sides}
        counts = Counter(gender_of(tags) for _, tags in words if tags[:1] == ("n",))
        has_genders = counts.total() - counts[""] >= max(1, GENDERED_SHARE * counts.total())
        self._genders = tuple(gender for gender in GENDERS if has_genders and gender in counts)
        self._settled = {(lemma, tags[:1]) for lemma, tags in words if gender_of(tags) or UNDETERMINED_GENDER in tags}

    def assume(self, word: Side, tags: Tags, partner: Tags, other: "_Language") -> Side:
        unstated = tags in _AGREEING and bool(self._genders) and (word.lemma, tags) not in self._settled
        is_open = unstated and bool(gender_of(partner) or (tags == ("n",) and not other._genders))
        return word._replace(tags=tags, inflection=_assumed(tags, partner, self._genders, is_open))


@lru_cache(maxsize=4096)
def _assumed(tags: Tags, partner: Tags, genders: tuple[str, ...], is_open: bool) -> Inflection:
    """Return the cells that tags imply. GD is any of `genders`, and ND any number, unless the partner has them too."""
    if is_open:
        tags = (tags[0], UNDETERMINED_GENDER)
    if is_open and tags[0] == "n" and gender_of(partner) != "mf":
        genders = ("", "m", "f", "nt", "mf", *genders)  # not a word that inflects, but one whose gender is unknown
    else:
        genders = (*(one for one in genders if len(GENDERS[one]) == 1), *(() if "ut" in genders else ("m", "f")))
    if tags[:1] in _AGREEING and number_of(partner) and not number_of(tags) and UNDETERMINED_NUMBER not in tags:
        tags = (*tags, UNDETERMINED_NUMBER)
    values = {UNDETERMINED_GENDER: genders, UNDETERMINED_NUMBER: NUMBERS[:2]}
    cells = product(*((tag,) if tag in partner else values.pop(tag, (tag,)) for tag in tags))
    return Inflection(frozenset(tuple(filter(None, cell)) for cell in cells), frozenset({tags}))
