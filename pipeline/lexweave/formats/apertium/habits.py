"""Writes a new entry as an existing bidix would: with its paradigms, and as it writes words that inflect alike."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from lexweave.dictionary.symbols import UNDETERMINED_GENDER
from lexweave.formats.apertium.agreement import WAYS, lookup_of, translate
from lexweave.formats.apertium.candidates import Side
from lexweave.formats.apertium.defaults import Entry
from lexweave.formats.apertium.existing import Bidix
from lexweave.formats.apertium.generation import Generation, Kind
from lexweave.formats.apertium.inflection import Analyses, Inflection
from lexweave.formats.apertium.markup import Line
from lexweave.formats.apertium.monodix import Monodix
from lexweave.formats.apertium.pairs import summary
from lexweave.formats.apertium.strings import BOTH_WAYS, Rule, Tags, key_of, shared_start

_TRIED = 3  # of the ways in which the bidix writes one kind of pair
_ESTABLISHED = 5  # pairs that are written alike
_LONGEST = 4  # lines that any maintainer would spell out for one pair


class Wording(NamedTuple):
    """Holds one way of writing a pair, without its lemmas."""

    lines: tuple[Line, ...]
    rules: tuple[Rule, ...]  # those lines, expanded


class Habits:
    """Learns from the maintainer's own entries. Everything here is in the file's order of the two languages."""

    def __init__(self, bidix: Bidix, monodixes: Sequence[Monodix | None]) -> None:
        self._paradigms, self._monodixes = bidix.paradigms, [each for each in monodixes if each]
        self._precedents: dict[Hashable, Counter[Wording]] = defaultdict(Counter)
        self._by_symbols: dict[Hashable, Counter[Wording]] = defaultdict(Counter)
        uses = Counter[tuple[Kind, tuple[Rule, ...]]]()
        counts, expanded = Counter[tuple[Kind | None, Hashable, tuple[Line, ...]]](), {}
        for key, (lines, rules) in bidix.listings.items():
            counts[self._kind(key[:2], key[2:]), key[2:], tuple(dict.fromkeys(lines))] += 1
            expanded[tuple(dict.fromkeys(lines))] = rules
        for (kind, symbols, written), count in counts.items():
            wording = Wording(written, tuple(expanded[written]))
            shared = summary([rule for rule in wording.rules if (rule.left[:1], rule.right[:1]) == symbols])
            if shared.directions == BOTH_WAYS:
                self._precedents[kind or shared[:2]][wording] += count
                self._by_symbols[symbols][wording] += count
            if kind:
                uses[kind, wording.rules] += count
        usual = (each for found in self._by_symbols.values() for each in found if found[each] >= _ESTABLISHED)
        self._longest = max([_LONGEST, *(len(wording.lines) for wording in usual)])
        self._generation = Generation(uses, self._monodixes)
        self._best, self._equivalent = cache(self._find_best), cache(self._find_equivalent)

    def wording(self, entry: Entry) -> tuple[Wording, int]:
        """Return how to write the entry, and in which of its directions that does no harm. There may be none."""
        left, right = entry.candidate.sides
        kind = self._kind((left.lemma, right.lemma), (left.tags[:1], right.tags[:1]))
        return self._best(kind, _shape(left), _shape(right), entry.rules, entry.whole, entry.directions)

    def _kind(self, lemmas: Sequence[str], symbols: Sequence[Tags]) -> Kind | None:
        """Return all the analyses of two words, if both monodixes are at hand and have them."""
        if len(self._monodixes) < 2:
            return None
        left, right = map(_analyses, self._monodixes, lemmas, symbols)
        return (left, right) if left and right else None

    def _find_best(
        self, kind: Kind | None, left: Side, right: Side, rules: tuple[Rule, ...], whole: bool, wanted: int
    ) -> tuple[Wording, int]:
        """Return the first of the file's ways that translates the most forms, and all of them into real words."""
        cells = left.inflection, right.inflection
        tags = min(cells[0].generated, default=()), min(cells[1].generated, default=())
        options = [wording for wording, _ in self._precedents[kind or tags].most_common(_TRIED if whole else 0)]
        options += self._equivalent(rules, cells)
        if len(rules) <= self._longest:
            options.append(Wording(tuple(map(Line, rules)), rules))
        if not kind:
            if whole and ("n", UNDETERMINED_GENDER) in tags and max(map(len, tags)) == 2:  # copy an unknown gender
                options += [wording for wording, _ in self._precedents[left.tags, right.tags].most_common(1)]
            return (options[0], wanted) if options else (Wording((), ()), 0)
        if whole and left.tags[0] != "n":  # another noun's entry would bring that noun's gender
            others = self._by_symbols[left.tags[:1], right.tags[:1]].most_common()
            options += [wording for wording, count in others if count >= _ESTABLISHED]
        best, most = (Wording((), ()), 0), (0, 0)
        for wording in options:
            forms = {way: self._generation.forms(wording.rules, kind, side) for side, way in enumerate(WAYS)}
            ways = [way for way in WAYS if way & wanted and forms[way]]
            if (score := (len(ways), sum(forms[way] for way in ways))) > most:
                best, most = (wording, sum(ways)), score
        return best

    def _find_equivalent(self, rules: tuple[Rule, ...], words: tuple[Inflection, Inflection]) -> list[Wording]:
        """Return one entry with a paradigm of the bidix that does just what several `rules` do, if there is one."""
        if len(rules) < 2:
            return []
        wanted = list(_results(rules, words))
        left, right = (shared_start(rule[:2][side] for rule in rules) for side in (0, 1))
        for (name, endings), i, j in product(self._paradigms.items(), range(len(left) + 1), range(len(right) + 1)):
            expanded = tuple(Rule(left[:i] + a, right[:j] + b, ways) for a, b, ways in endings)
            if list(_results(expanded, words)) == wanted:
                return [Wording((Line(Rule(left[:i], right[:j], BOTH_WAYS), (name,)),), expanded)]
        return []


def _shape(word: Side) -> Side:
    """Return what a word shares with all those that are written alike."""
    return Side("", "", "", word.tags[:1], word.inflection)


def _analyses(monodix: Monodix, lemma: str, symbol: Tags) -> Analyses:
    for word in monodix.get(key_of(lemma), ()):
        if (word.lemma, word.symbol) == (lemma, *symbol):
            return word.analyses | word.participles if word.participles else word.analyses
    return frozenset()


def _results(rules: Sequence[Rule], words: Iterable[Inflection]) -> Iterator[Tags | None]:
    for side, word in enumerate(words):
        lookup = lookup_of(rules, side)
        yield from (translate(lookup, cell) for cell in word.analysed)
