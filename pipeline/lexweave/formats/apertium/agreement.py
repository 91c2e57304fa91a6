"""Finds the tags that a pair's entries need, so that each form of one word translates to a form that the other has.

`lt-proc -b` finds the longest entry that starts a word's analysis, and copies the remaining tags to the translation.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from lexweave.dictionary.symbols import GENDERS, NUMBERS, SIMILAR_KINDS, UNDETERMINED_GENDER, UNDETERMINED_NUMBER
from lexweave.formats.apertium.inflection import POSITIVE, Cell, Inflection, degree_of, gender_of, number_of
from lexweave.formats.apertium.strings import LEFT_TO_RIGHT, RIGHT_TO_LEFT, Rule, Tags, shared_start

WAYS = (LEFT_TO_RIGHT, RIGHT_TO_LEFT)  # by the side that is translated

_GENDER_ORDER = {gender: place for place, gender in enumerate(("", *GENDERS))}
# The common gender is the masculine and the feminine together.
_COVERED = {
    gender: {part for name in names for part in (("masculine", "feminine") if name == "common" else (name,))}
    for gender, names in {"": (), **GENDERS}.items()
}

Lookup = Mapping[Tags, Tags]  # a pair's entries in one direction


@lru_cache(maxsize=1 << 14)
def rules_between(left: Inflection, right: Inflection, cells: tuple[frozenset[Cell], ...]) -> tuple[Rule, ...]:
    """Return the fewest entries that translate just these `cells` of the left word and of the right one."""
    directions = Counter[tuple[Tags, Tags]]()
    for side, (source, target) in enumerate(((left, right), (right, left))):
        wanted = {cell: _counterpart(cell, source, target) for cell in cells[side] if target.generated}
        for own, other in _shortened(wanted, source.analysed).items():
            directions[(other, own) if side else (own, other)] += WAYS[side]
    return tuple(Rule(*tags, ways) for tags, ways in sorted(directions.items(), key=lambda rule: (rule[1] % 3, rule)))


def lookup_of(rules: Iterable[Rule], side: int) -> Lookup:
    return {rule[:2][side]: rule[:2][1 - side] for rule in rules if rule.directions & WAYS[side]}


def translate(lookup: Lookup, tags: Tags) -> Tags | None:
    """Return the tags that `lt-proc -b` would give, or None if no entry starts them."""
    return next((lookup[tags[:end]] + tags[end:] for end in range(len(tags), -1, -1) if tags[:end] in lookup), None)


def _counterpart(cell: Cell, source: Inflection, target: Inflection) -> Cell:
    """Return the target's closest cell, with GD or ND where the source leaves a choice."""
    degree = degree_of(cell)
    alike = {other for other in target.generated if degree_of(other) == degree}
    options = alike or {other for other in target.generated if not degree_of(other)} or set(target.generated)
    unfit = () if cell in source.definite else target.definite
    best = min(options, key=lambda other: (other in unfit, *_distance(cell, other), other))
    for value, choices, undetermined, own in (
        (gender_of(best), ("m", "f"), UNDETERMINED_GENDER, _COVERED[gender_of(cell)]),
        (number_of(best), NUMBERS[:2], UNDETERMINED_NUMBER, {number_of(cell)}),
    ):
        settled = own and own <= _COVERED.get(value, {value})
        if value in choices and not settled and all(_with(best, value, choice) in options for choice in choices):
            best = _with(best, value, undetermined)
            options = {_with(other, value, undetermined) for other in options}
    # Transfer rules turn a degree that the target lacks into "more" or "most". Without a comparative, it means "very".
    if degree and not alike and {"", "comp"} <= set(map(degree_of, source.analysed)):
        agreement = (*GENDERS, *NUMBERS, UNDETERMINED_GENDER, UNDETERMINED_NUMBER)
        place = next((place for place, tag in enumerate(best) if tag in agreement), len(best))
        return (*(tag for tag in best[:place] if tag != POSITIVE), degree, *best[place:])
    return best


def _distance(cell: Cell, other: Cell) -> tuple[int, ...]:
    kinds = (*cell[1:2], *SIMILAR_KINDS.get(cell[1], ())) if cell[:1] == ("np",) and cell[1:] else ()
    kind = next((place for place, kind in enumerate(kinds) if other[1:2] == (kind,)), len(kinds))
    genders, numbers = (gender_of(cell), gender_of(other)), (number_of(cell), number_of(other))
    own, others = (_COVERED[gender] for gender in genders)
    plural = numbers[0] in ("pl", "du")
    return (
        kind,
        numbers[1] not in (numbers[0], "sp", "", "pl" if plural else "sg"),
        genders[0] != genders[1],
        not own <= others,
        not own & others,
        numbers[0] != numbers[1],
        len(set(cell) ^ set(other)),
        _GENDER_ORDER[genders[1]],
    )


def _with(cell: Cell, old: str, new: str) -> Cell:
    return tuple(new if tag == old else tag for tag in cell)


def _shortened(wanted: dict[Cell, Cell], cells: frozenset[Cell]) -> Lookup:
    """Return entries without the tags that can be copied. Those of `cells` that are not wanted stay untranslated."""
    lookup: dict[Tags, Tags] = {}
    lexical = len(shared_start(cells))
    for cell in sorted(wanted, key=lambda cell: (degree_of(cell), len(cell), cell)):
        if translate(lookup, cell) == (result := wanted[cell]):
            continue
        degree = degree_of(cell)  # the entries of other degrees are longer, and so exceptions to the positive's
        for end in range(max(lexical, cell.index(degree) + 1 if degree else 0), len(cell)):
            own, other = cell[:end], result[: max(1, len(result) - len(cell) + end)]
            under = (each for each in cells if each[:end] == own and degree_of(each) == degree)
            if all(wanted.get(each) == other + each[end:] for each in under):
                lookup[own] = other
                break
        else:
            lookup[cell] = result
    return lookup
