"""Writes a new entry as an existing bidix would: with its paradigms, and as it writes words that inflect alike."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from lexweave.dictionary.symbols import UNDETERMINED_GENDER, UNDETERMINED_NUMBER
from lexweave.formats.apertium.agreement import lookup_of, translate
from lexweave.formats.apertium.defaults import Entry
from lexweave.formats.apertium.existing import Bidix
from lexweave.formats.apertium.inflection import ANALYSED, GENERATED, Analyses, Inflection, number_of
from lexweave.formats.apertium.markup import Line, restricted
from lexweave.formats.apertium.monodix import Monodix
from lexweave.formats.apertium.pairs import summary
from lexweave.formats.apertium.strings import BOTH_WAYS, Rule, Tags, key_of, shared_start

_DEFAULTS = {UNDETERMINED_GENDER: "m", UNDETERMINED_NUMBER: "sg"}
_TRIED = 3  # of the ways in which the bidix writes one kind of pair
_ESTABLISHED = 5  # pairs that are written alike
LONGEST = 4  # lines that a maintainer would spell out for one pair

Lines = tuple[Line, ...]


class Habits:
    def __init__(self, bidix: Bidix, monodixes: Sequence[Monodix | None]) -> None:
        """`monodixes` are those of the bidix's left and right side."""
        self._paradigms, self._known = bidix.paradigms, all(monodixes)
        self._precedents: dict[Hashable, Counter[Lines]] = defaultdict(Counter)
        self._rules: dict[Lines, list[Rule]] = {}
        for key, (lines, rules) in bidix.listings.items():
            if (shared := summary(rules)).directions == BOTH_WAYS:
                analyses = [_analyses(monodixes[side] or {}, key[:2][side], shared[:2][side]) for side in (0, 1)]
                precedent = tuple(dict.fromkeys(lines))
                self._precedents[tuple(analyses) if self._known else shared[:2]][precedent] += 1
                self._rules[precedent] = rules
        self._precedent, self._equivalent = cache(self._find_precedent), cache(self._find_equivalent)

    def lines(self, entry: Entry) -> list[Line]:
        """Empty if the bidix has nothing that serves."""
        left, right = entry.candidate.sides
        cells = left.inflection, right.inflection
        kind = (left.analyses, right.analyses) if self._known else (min(cells[0].generated), min(cells[1].generated))
        lines = self._precedent(kind, entry.rules) if entry.whole else ()
        return restricted(lines or self._equivalent(entry.rules, cells), entry.directions)

    def _find_precedent(self, kind: tuple[Analyses, Analyses] | tuple[Tags, Tags], rules: tuple[Rule, ...]) -> Lines:
        """The commonest entries of this kind of pair, unless the monodixes show that `rules` translate better.

        Where adjectives agree very differently, a pair leaves it to transfer rules, which expect its usual entries.
        """
        left, right = kind
        for lines, count in self._precedents[kind].most_common(_TRIED):
            if isinstance(left, tuple) or isinstance(right, tuple):
                return lines
            unlike = len(rules) > LONGEST or _agrees(left) != _agrees(right)
            if unlike and count >= _ESTABLISHED and rules[0].left[0] == "adj":
                return lines
            if _translated(self._rules[lines], left, right) >= _translated(rules, left, right):
                return lines
        return ()

    def _find_equivalent(self, rules: tuple[Rule, ...], words: tuple[Inflection, Inflection]) -> Lines:
        """One entry with a paradigm of the bidix that does just what several `rules` do."""
        if len(rules) < 2:
            return ()
        wanted = list(_results(rules, words))
        left, right = (shared_start(rule[:2][side] for rule in rules) for side in (0, 1))
        for (name, endings), i, j in product(self._paradigms.items(), range(len(left) + 1), range(len(right) + 1)):
            if list(_results([Rule(left[:i] + a, right[:j] + b, ways) for a, b, ways in endings], words)) == wanted:
                return (Line(Rule(left[:i], right[:j], BOTH_WAYS), (name,)),)
        return ()


def _analyses(monodix: Monodix, lemma: str, tags: Tags) -> Analyses:
    words = monodix.get(key_of(lemma), ())
    return next((word.analyses for word in words if (word.lemma, word.symbol) == (lemma, *tags[:1])), frozenset())


def _agrees(analyses: Analyses) -> bool:
    return any(number_of(tags) for tags, _ in analyses)


def _results(rules: Sequence[Rule], words: Iterable[Inflection]) -> Iterator[Tags | None]:
    for side, word in enumerate(words):
        lookup = lookup_of(rules, side)
        yield from (translate(lookup, cell) for cell in word.analysed)


def _translated(rules: Sequence[Rule], left: Analyses, right: Analyses) -> tuple[int, int]:
    """How many analyses of the two words become one that the other generates, and how many get any translation."""
    generated = found = 0
    for side, (source, target) in enumerate(((left, right), (right, left))):
        lookup, real = lookup_of(rules, side), {tags for tags, directions in target if directions & GENERATED}
        for result in (translate(lookup, tags) for tags, directions in source if directions & ANALYSED):
            found += result is not None
            generated += tuple(_DEFAULTS.get(tag, tag) for tag in result or ()) in real
    return generated, found
