"""Expands an Apertium entry, through its paradigms, into the pairs of strings that it stands for."""

from collections.abc import Iterable

from lexweave.errors import InputError
from lexweave.formats.apertium.strings import (
    BOTH_WAYS,
    SYMBOL_PARAMETER,
    TEXT_PARAMETER,
    directions_of,
    sides,
)
from lexweave.formats.limits import MAX_CELL, MEGABYTE
from lexweave.formats.xml.reading import Document, Element

# Real dictionaries spell out numerals and dates with paradigms. Such entries are left out; larger ones are refused.
MAX_EXPANSIONS = 10_000
MAX_GENERATED = 10_000_000

_EXPANSION_COST = 60

Expansion = tuple[str, str, int]  # left, right, and the directions in which they translate


class Paradigms:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.expansions: dict[str, list[Expansion]] = {}  # complete only where the count is within MAX_EXPANSIONS
        self._counts: dict[str, int] = {}
        self._open: list[Expansion] = []
        self._open_count = 0

    def add_entry(self, entry: Element) -> None:
        """Add an entry to the paradigm that is being defined."""
        if entry.get("i") != "yes":
            self._open_count = self._checked(self._open_count + self._count(entry), entry)
            if self._open_count <= MAX_EXPANSIONS:
                self._open += self.expand(entry) or ()

    def close(self, name: str) -> None:
        """End a paradigm. Only now may it be used, as in lt-comp, so no loop can form."""
        self.expansions.setdefault(name, []).extend(self._open)
        self._counts[name] = self._counts.get(name, 0) + self._open_count
        self._open, self._open_count = [], 0

    def expand(self, entry: Element) -> list[Expansion] | None:
        """Return an entry's strings, or None if there would be over MAX_EXPANSIONS."""
        directions = directions_of(entry)
        if len(entry) == 1 and (part := entry[0]).tag == "p":
            return [(*sides(part), directions)]
        count = self._count(entry)
        if not 0 < count <= MAX_EXPANSIONS:
            return None if count else []
        expansions = [("", "", directions)]
        for part in entry:
            endings = self._paradigm(part) if part.tag == "par" else [(*sides(part), BOTH_WAYS)]
            expansions = self._concatenate(expansions, endings, entry)
        return expansions

    def _count(self, entry: Element) -> int:
        count = 1
        for reference in entry.iterchildren("par"):
            name = reference.get("n", "")
            if name not in self._counts:
                raise undefined_paradigm(reference, self._document)
            count = self._checked(count * self._counts[name], entry)
        return count

    def _concatenate(self, starts: list[Expansion], endings: list[Expansion], entry: Element) -> list[Expansion]:
        count = len(starts) * len(endings)
        longest = _longest(starts) + _longest(endings)
        check_length(longest, entry, self._document)
        self._spend(count + len(endings), longest, entry)
        return [
            (left + more_left, right + more_right, directions & allowed)
            for left, right, directions in starts
            for more_left, more_right, allowed in endings
            if directions & allowed
        ]

    def _paradigm(self, reference: Element) -> list[Expansion]:
        expansions = self.expansions[reference.get("n", "")]
        for mark, attribute, pattern in ((TEXT_PARAMETER, "prm", "{}"), (SYMBOL_PARAMETER, "sa", "\x01{}\x02")):
            if value := reference.get(attribute):
                expansions = self._substitute(expansions, mark, pattern.format(value), reference)
        return expansions

    def _substitute(self, expansions: list[Expansion], mark: str, value: str, reference: Element) -> list[Expansion]:
        uses = max((left.count(mark) + right.count(mark) for left, right, _ in expansions), default=0)
        longest = _longest(expansions) + uses * len(value)
        check_length(longest, reference, self._document)
        self._spend(len(expansions), longest, reference.getparent())
        return [(left.replace(mark, value), right.replace(mark, value), ways) for left, right, ways in expansions]

    def _spend(self, count: int, longest: int, entry: Element) -> None:
        """Charge for expansions. A paradigm's are kept. A word's are dropped at once, and cost less unless huge."""
        cost = count * (longest + _EXPANSION_COST)
        kept = entry.getparent().tag == "pardef" or cost > MEGABYTE
        self._document.allowance.spend(cost if kept else cost // 10, entry.sourceline)

    def _checked(self, count: int, entry: Element) -> int:
        if count > MAX_GENERATED:
            problem = f"its paradigms expand to over {MAX_GENERATED:,} pairs, which is the limit; remove this entry"
            raise InputError(self._document.path, problem, entry.sourceline)
        return count


def check_length(length: int, entry: Element, document: Document) -> None:
    if length > 2 * MAX_CELL:
        problem = f"the entry expands to a word over the limit of {MAX_CELL:,} characters; shorten or remove it"
        raise InputError(document.path, problem, entry.sourceline)


def undefined_paradigm(reference: Element, document: Document) -> InputError:
    problem = (
        f"the paradigm {reference.get('n', '')[:80]!r} is used before it is defined, or in a loop; define it above"
    )
    return InputError(document.path, problem, reference.sourceline)


def _longest(expansions: Iterable[Expansion]) -> int:
    return max([len(left) + len(right) for left, right, _ in expansions], default=0)
