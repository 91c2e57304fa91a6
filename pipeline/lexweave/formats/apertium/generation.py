"""Foresees whether an entry's translations will be generated, or will come out with `#`.

Transfer rules stand between the bidix and the generator, and they are not read here. What they do shows in the
maintainer's own entries: tags that these often give, and that hardly any of their target words has, must be tags that
the rules rewrite. Any others reach the generator as they are.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

from lexweave.dictionary.symbols import GENDERS, NUMBERS, UNDETERMINED_GENDER, UNDETERMINED_NUMBER
from lexweave.formats.apertium.agreement import lookup_of, translate
from lexweave.formats.apertium.inflection import ANALYSED, GENERATED, Analyses
from lexweave.formats.apertium.monodix import Monodix
from lexweave.formats.apertium.strings import Rule, Tags

Kind = tuple[Analyses, Analyses]  # of a pair's left word and of its right one

_CHOICES = {UNDETERMINED_GENDER: GENDERS, UNDETERMINED_NUMBER: NUMBERS}
_OFTEN = 3  # entries that give the same tags
_REWRITTEN_SHARE = 0.25  # of their targets, at most, have tags that transfer rules rewrite
_ATTESTED = 100  # entries from one part of speech, which then show all that the rules can take


class Generation:
    def __init__(self, uses: Mapping[tuple[Kind, tuple[Rule, ...]], int], monodixes: Sequence[Monodix]) -> None:
        """Learn from `uses`, which counts the bidix's pairs by their analyses and their entries."""
        self._monodixes, self._generates = monodixes, cache(_generates)
        self._given, self._generated = Counter[tuple[int, str, Tags]](), Counter[tuple[int, str, Tags]]()
        self._entries = Counter[tuple[int, str]]()
        for (kind, rules), count in uses.items():
            for side in (0, 1):
                results = set(_results(rules, kind[side], side))
                self._entries.update({(side, symbol): count for symbol, _ in results})
                for symbol, tags in results:
                    self._given[side, symbol, tags] += count
                    self._generated[side, symbol, tags] += count * self._generates(kind[1 - side], tags)
        self.forms = cache(self._count_forms)

    def _count_forms(self, rules: tuple[Rule, ...], kind: Kind, side: int) -> int:
        """Return how many analyses of the word on `side` are translated, or 0 if any translation would fail."""
        results = list(_results(rules, kind[side], side))
        return len(results) * all(self._passes(side, symbol, tags, kind[1 - side]) for symbol, tags in results)

    def _passes(self, side: int, symbol: str, tags: Tags, target: Analyses) -> bool:
        given = self._given[side, symbol, tags]
        if given >= _OFTEN:
            return self._generates(target, tags) or self._generated[side, symbol, tags] < _REWRITTEN_SHARE * given
        if self._entries[side, symbol] >= _ATTESTED:
            return _CHOICES.keys().isdisjoint(tags) and self._generates(target, tags)
        # A young pair shows little. Tags that no word of the language has must be the job of its rules.
        return self._generates(target, tags) or (
            symbol == tags[0] and not self._generates(self._all_analyses[1 - side], tags)
        )

    @cached_property
    def _all_analyses(self) -> list[Analyses]:
        inflections = ({word.analyses for words in monodix.values() for word in words} for monodix in self._monodixes)
        return [frozenset().union(*each) for each in inflections]


def _results(rules: Sequence[Rule], analyses: Analyses, side: int) -> Iterator[tuple[str, Tags]]:
    """Yield the part of speech and the translated tags of each analysis that `rules` translate."""
    lookup = lookup_of(rules, side)
    for tags, directions in analyses:
        if directions & ANALYSED and (result := translate(lookup, tags)):
            yield tags[0], result


def _generates(analyses: Analyses, wanted: Tags) -> bool:
    """Tell whether a word has these tags, with any gender for GD and any number for ND."""
    return any(
        directions & GENERATED
        and len(tags) == len(wanted)
        and all(own == tag or own in _CHOICES.get(tag, ()) for own, tag in zip(tags, wanted, strict=True))
        for tags, directions in analyses
    )
