"""Finds what a maintainer's bidix already translates, and how it writes its entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.errors import InputError
from lexweave.formats.apertium.agreement import WAYS, lookup_of
from lexweave.formats.apertium.candidates import Side
from lexweave.formats.apertium.markup import ALTERNATIVE, AUTHOR, Line
from lexweave.formats.apertium.pairs import distinct_pairs
from lexweave.formats.apertium.paradigms import Paradigms
from lexweave.formats.apertium.strings import (
    JOIN,
    PATTERN,
    SYMBOL,
    SYMBOL_END,
    Rule,
    Tags,
    directions_of,
    key_of,
    lemma_and_tags,
    sides,
    spelling_of,
    text_and_tags,
    without_parameters,
)
from lexweave.formats.limits import PAIR_COST
from lexweave.formats.xml.reading import Document, Element
from lexweave.text.columns import strings

_VARIANTS = ("v", "vl", "vr")
_NOTHING = r"[^\s\S]"  # a pattern that no text matches
_ANY_SYMBOL = f"{SYMBOL}[^{SYMBOL_END}]*{SYMBOL_END}"


Unit = tuple[str, Tags]  # a lemma and its tags, as the analyser hands them to the bidix
PairKey = tuple[str, str, Tags]  # the keys of two lemmas, and the left one's first tag


class Listing(NamedTuple):
    """Holds all the entries of one pair of words."""

    lines: list[Line]
    rules: list[Rule]  # those lines, expanded


class Draft(NamedTuple):
    """Stands for an entry that lexweave added, and that nobody has signed since."""

    number: int  # among all the file's `<e>` elements
    words: tuple[Unit, Unit]  # each with its first tag alone
    directions: int


class _Expanded(NamedTuple):
    """Holds what an entry does with its two lemmas. Most entries differ from some other only in those."""

    rules: list[Rule]
    starts: tuple[frozenset[Tags], ...]  # by side: the tags with which an analysis must start
    symbols: list[tuple[Tags, Tags]]  # the first tags of each pair of words that it stands for


class Bidix:
    """Reads a bidix for a merge. A `side` is 0 for the file's left, and 1 for its right."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.symbols: set[str] = set()  # those that are declared
        self.variants = Counter[tuple[str, str]]()  # each attribute that names one, with its value
        self.paradigms: dict[str, list[Rule]] = {}  # empty if one adds more than tags
        self.listings: dict[tuple[str, str, Tags, Tags], Listing] = defaultdict(lambda: Listing([], []))
        self.drafts: list[Draft] = []
        self._pairs: set[PairKey] = set()
        self._words: tuple[dict[str, list[tuple[str, frozenset[Tags]]]], ...] = defaultdict(list), defaultdict(list)
        self._expanded: dict[Line, _Expanded] = {}
        self._count = 0
        self._document = Document(path, roots=("dictionary",))
        self._expander = Paradigms(self._document)
        # By side: a regular expression for each paradigm, and for each entry that stands for too many words to list.
        self._paradigm_patterns: tuple[dict[str, list[str]], ...] = defaultdict(list), defaultdict(list)
        self._patterns: tuple[list[tuple[str, int]], ...] = [], []
        for record in self._document.records("sdef", "e", "pardef"):
            self._take(record)
            self._count += record.tag == "e"

    def lists(self, left: Side, right: Side) -> bool:
        """Tell whether the file has this pair, even if only to restrict it or to turn it off."""
        return (folded(left.lemma), folded(right.lemma), left.tags[:1]) in self._pairs

    def has(self, lemma: str, side: int) -> bool:
        """Tell whether any entry has this spelling, in any direction and part of speech."""
        return folded(lemma) in self._words[side]

    def variants_of(self, side: int) -> list[str]:
        """Return the variants of the language on this side, the commonest first."""
        return [value for (name, value), _ in self.variants.most_common() if name in ("v", _VARIANTS[1 + side])]

    def spellings(self, side: int) -> set[str]:
        return {spelling_of(lemma) for words in self._words[side].values() for lemma, _ in words}

    def translated(self, words: Sequence[Side], side: int) -> list[bool]:
        """Tell for each word whether a new entry for it could compete with one of the file's.

        Capitals make no difference, because `lt-proc` finds an entry in small letters for a word that has them.
        """

        def is_listed(word: Side) -> bool:
            entries = self._words[side].get(folded(word.lemma), ())
            return any(not word.tags or tags[:1] in (word.tags[:1], ()) for _, starts in entries for tags in starts)

        def units(word: Side) -> list[Unit]:
            return [(lemma, cell) for lemma in {word.lemma, word.lemma.lower()} for cell in word.inflection.analysed]

        matched = self._matched([unit for word in words for unit in units(word)], side)
        return [is_listed(word) or (bool(matched) and not matched.isdisjoint(units(word))) for word in words]

    def translating(self, units: Collection[Unit], side: int) -> set[Unit]:
        """Return those of `units` that the file translates. One without tags stands for any word of its spelling."""
        return self._matched(list(units), side) | {
            (lemma, tags)
            for lemma, tags in units
            for own, starts in self._words[side].get(folded(lemma), ())
            if (own in (lemma, lemma.lower()) and starts_with(tags, starts) if tags else starts)
        }

    def _matched(self, units: list[Unit], side: int) -> set[Unit]:
        """Return those of `units` that an entry with a regular expression, or with too many words to list, takes."""
        subjects = strings([lemma + "".join(SYMBOL + tag + SYMBOL_END for tag in tags) for lemma, tags in units])
        found = set()
        for pattern, line in self._patterns[side]:
            try:  # Arrow's regular expressions take linear time, whatever the file asks for
                matches = pc.match_substring_regex(subjects, f"^{pattern}(?:{_ANY_SYMBOL})*$")
            except pa.ArrowInvalid:
                raise InputError(self.path, "the entry's regular expression is faulty or too large", line) from None
            found |= {units[place] for place in pc.indices_nonzero(matches).to_pylist() if units[place][1]}
        return found

    def _take(self, record: Element) -> None:
        parent, name = record.getparent(), record.get("n", "")
        if record.tag == "sdef":
            self.symbols.add(name)
        elif record.tag == "pardef":
            self._expander.close(name)
            endings = [(text_and_tags(a), text_and_tags(b), ways) for a, b, ways in self._expander.expansions[name]]
            rules = [Rule(a[1], b[1], ways) for a, b, ways in endings if a and b and not a[0] + b[0]]
            self.paradigms[name] = rules if len(rules) == len(endings) else []
        elif parent.tag == "pardef":
            self._expander.add_entry(record)
            for side in (0, 1):
                self._paradigm_patterns[side][parent.get("n", "")].append(self._pattern(record, side))
        else:
            self._add_entry(record)

    def _add_entry(self, entry: Element) -> None:
        active = entry.get("i") != "yes"
        self.variants.update(item for item in entry.items() if item[0] in _VARIANTS)
        lemmas, line = _plain(entry)
        if line and line in self._expanded:
            found = {lemmas: self._expanded[line]}
        else:
            found = self._expand(entry)
            if line and list(found) == [lemmas]:
                self._expanded[line] = found[lemmas]
        for (left, right), (rules, starts, symbols) in found.items():
            self._document.allowance.spend(PAIR_COST + len(left) + len(right), entry.sourceline)
            keys = folded(left), folded(right)
            for side, lemma in enumerate((left, right)):
                self._words[side][keys[side]].append((lemma, starts[side] if active else frozenset()))
            for first, second in symbols:
                self._pairs.add((*keys, first))
                if line not in self._expanded:
                    continue
                if entry.get("a") == AUTHOR and (active or ALTERNATIVE in entry.get("c", "")):
                    directions = sum(way for way, tags in zip(WAYS, starts, strict=True) if tags and active)
                    self.drafts.append(Draft(self._count, ((left, first), (right, second)), directions))
                elif active:
                    self.listings[left, right, first, second].lines.append(line)
                    self.listings[left, right, first, second].rules.extend(rules)

    def _expand(self, entry: Element) -> dict[tuple[str, str], _Expanded]:
        """Return what an entry does with each two lemmas, and note its patterns."""
        expansions = self._expander.expand(entry)
        if expansions is None or any(PATTERN in left + right for left, right, _ in expansions):
            for side in (0, 1):
                self._patterns[side].append((self._pattern(entry, side), entry.sourceline))
        rules = defaultdict(list)
        for left, right, directions in expansions or ():
            (source, tags), (target, other_tags) = _unit(left), _unit(right)
            rules[source, target].append(Rule(tags, other_tags, directions))
        symbols = defaultdict(list)
        for key in distinct_pairs(expansions or ()):
            symbols[key[:2]].append(key[2:])
        return {
            lemmas: _Expanded(own, tuple(frozenset(lookup_of(own, side)) for side in (0, 1)), symbols[lemmas])
            for lemmas, own in rules.items()
        }

    def _pattern(self, entry: Element, side: int) -> str:
        """Return a pattern for what the entry translates on this side, whole or cut short before a tag."""
        if entry.get("i") == "yes" or not directions_of(entry) & WAYS[side]:
            return _NOTHING
        pattern = ""
        for part in entry:
            if part.tag == "par":
                piece = "|".join(self._paradigm_patterns[side][part.get("n", "")])
            elif part.tag == "re":  # in lttoolbox, only these characters are operators
                piece = re.sub(r"\\(.)|([^][()*+?|^-])", lambda match: _literal(match[1] or match[2]), part.text or "")
            else:
                texts = re.split(f"({_ANY_SYMBOL})", without_parameters(sides(part)[side]))
                piece = "".join(f"(?:{_literal(text)}|$)" if SYMBOL in text else _literal(text) for text in texts)
            self._document.allowance.spend(len(piece) // 4, entry.sourceline)
            pattern += f"(?:{piece})"
        return pattern


def _literal(text: str) -> str:
    return "".join(letter if letter.isalnum() else f"\\x{{{ord(letter):x}}}" for letter in text)


def folded(lemma: str) -> str:
    """Return what all the lemmas of one spelling share, whatever their capitals."""
    return key_of(lemma).lower()


def starts_with(tags: Tags, starts: Container[Tags]) -> bool:
    return any(tags[:end] in starts for end in range(len(tags) + 1))


def _unit(string: str) -> Unit:
    """Return a side's lemma and tags. Where more text follows the tags, no analysis of one word starts with them."""
    if word := lemma_and_tags(string):
        return word
    lemma, _, rest = string.partition(SYMBOL)
    return lemma, (rest.partition(SYMBOL_END)[0], JOIN)


def _plain(entry: Element) -> tuple[tuple[str, str], Line | None]:
    """Return an entry's lemmas and the rest of it, if that is only tags and then paradigms without parameters."""
    first, *others = entry[:] or [entry]
    paradigms = tuple(part.get("n", "") for part in others if part.tag == "par" and len(part.attrib) == 1)
    left, right = map(lemma_and_tags, sides(first))
    if len(others) == len(paradigms) and left and right:
        return (left[0], right[0]), Line(Rule(left[1], right[1], directions_of(entry)), paradigms)
    return ("", ""), None
