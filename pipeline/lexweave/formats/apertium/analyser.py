"""Analyses the words of a text with a monodix, as `lt-proc` would, without compiling it.

A paradigm is a table from the text with which its entries start to those entries, and so is the whole dictionary.
Entries with a regular expression are left out: they take numbers and guesses, which need no translation.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from lexweave.formats.apertium.existing import Unit
from lexweave.formats.apertium.monodix import open_monodix
from lexweave.formats.apertium.strings import (
    GROUP,
    JOIN,
    LEFT_TO_RIGHT,
    PATTERN,
    SYMBOL,
    SYMBOL_END,
    SYMBOL_PARAMETER,
    TEXT_PARAMETER,
    directions_of,
    lemma_and_tags,
    sides,
    without_parameters,
)
from lexweave.formats.xml.reading import Element
from lexweave.text.spelling import normalise

Reading = tuple[Unit, ...]  # several for a compound, or for a word with clitics

_FIRST_PART, _LAST_PART = "compound-only-L", "compound-R"
_MOST_PARTS = 4  # of a compound, as in lt-proc
_LONGEST_COMPOUND = 60
_MOST_STEPS = 20_000  # for one word. Only paradigms that spell out numerals come near it


class _Paradigm:
    def __init__(self) -> None:
        self.entries: dict[str, list[_Parts]] = {}  # by the text of their first part
        self.beginnings = {""}  # the starts of those texts that are phrases
        self.initials: set[str] = set()  # the letters with which its forms start; "" if one is empty
        self._after: dict[_Part, _Paradigm] = {}  # what may follow a first part that has no text of its own
        self._by_initial: dict[str, list[_Parts]] = {}

    def add(self, parts: "_Parts") -> None:
        text = "" if isinstance(parts[0], _Paradigm) else parts[0][0]
        self.initials.update(text[0] if text else _initials(parts))
        if not text and parts[1:]:  # thousands of words may start with one paradigm, such as that of a prefix
            if parts[0] not in self._after:
                self._after[parts[0]] = _Paradigm()
                self.entries.setdefault("", []).append((parts[0], self._after[parts[0]]))
            self._after[parts[0]].add(parts[1:])
        else:
            self.entries.setdefault(text, []).append(parts)
        if not text.isalpha():
            self.beginnings.update(text[:end] for end in range(len(text)))

    def starting(self, text: str) -> list["_Parts"]:
        """Return the entries that `text` may start with."""
        if (letter := text[:1]) not in self._by_initial:
            textless = self.entries.get("", ())
            self._by_initial[letter] = [parts for parts in textless if not letter or {letter, ""} & _initials(parts)]
        stems = (self.entries.get(text[:end], ()) for end in range(1, len(text) + 1))
        return [*self._by_initial[letter], *chain.from_iterable(stems)]


def _initials(parts: "_Parts") -> set[str]:
    found = {""}
    for part in parts:
        if "" in found:
            found = found - {""} | (part.initials if isinstance(part, _Paradigm) else {part[0][:1]})
    return found


_Part = tuple[str, str] | _Paradigm  # a text with its analysis, or a paradigm
_Parts = tuple[_Part, ...]


class Analyser:
    def __init__(self, path: Path, words: bool = True) -> None:
        """Read a monodix. Without `words`, stop after its paradigms."""
        self._paradigms: dict[str, _Paradigm] = {}
        self._words = _Paradigm()
        self._filled, self._follow = cache(_filled), cache(self._follow_text)
        self._compounds, self._later_parts = False, cache(self.compounds)
        for entry in open_monodix(path).records("e"):
            parent = entry.getparent()
            if parent.tag != "pardef" and not words:
                break
            table = self._paradigm(parent.get("n", "")) if parent.tag == "pardef" else self._words
            if directions_of(entry) & LEFT_TO_RIGHT and entry.get("i") != "yes":
                parts = tuple(map(self._part, entry))
                if parts and not any(isinstance(part, tuple) and PATTERN in part[0] for part in parts):
                    table.add(parts)

    def readings(self, text: str) -> list[Reading]:
        """Return the analyses of a whole word or phrase. A capital in the text also stands for its small letter."""
        return [reading for reading in self._readings(text) if _FIRST_PART not in reading[-1][1]]

    def continues(self, text: str) -> bool:
        """Tell whether a longer phrase may start with these words."""
        return any(self._follow(spelling)[1] for spelling in spellings(text))

    def compounds(self, word: str, most: int = _MOST_PARTS) -> list[tuple[tuple[str, list[Reading]], ...]]:
        """Return each way to cut a word into parts that the monodix marks for compounds, with the parts' analyses."""
        found: list[tuple[tuple[str, list[Reading]], ...]] = []
        if not (self._compounds and most > 1 and len(word) <= _LONGEST_COMPOUND):
            return found
        firsts: dict[int, list[Reading]] = defaultdict(list)
        for spelling in sorted(spellings(word)):
            for left, analysis in self._walk(spelling)[0]:
                if 0 < left < len(word) and _FIRST_PART in analysis:
                    firsts[len(word) - left] += _units(analysis)
        for end, first in sorted(firsts.items()):
            rests = self._later_parts(word[end:], most - 1)
            if last := [each for each in self._readings(word[end:]) if _LAST_PART in each[-1][1]]:
                rests = [((word[end:], last),), *rests]
            found += [((word[:end], first), *rest) for rest in rests]
        return found

    def forms(self, paradigm: str) -> frozenset[str]:
        """Return the endings that a paradigm gives a stem, without clitics or the first parts of compounds."""
        found: set[str] = set()
        todo: list[tuple[str, _Parts]] = [("", (self._paradigm(paradigm),))]
        for _ in range(_MOST_STEPS):
            if not todo:
                break
            text, parts = todo.pop()
            if not parts:
                found.add(text)
            elif isinstance(parts[0], _Paradigm):
                todo += [(text, entry + parts[1:]) for entries in parts[0].entries.values() for entry in entries]
            elif JOIN not in parts[0][1] and f"{SYMBOL}cmp" not in parts[0][1] and _FIRST_PART not in parts[0][1]:
                todo.append((text + parts[0][0], parts[1:]))
        return frozenset(found)

    def _readings(self, text: str) -> list[Reading]:
        return [reading for spelling in spellings(text) for reading in self._follow(spelling)[0]]

    def _follow_text(self, text: str) -> tuple[tuple[Reading, ...], bool]:
        """Return the analyses of a text as it is spelt, and whether an entry goes on after it."""
        ends, continues = self._walk(text)
        return tuple(sorted({each for left, analysis in ends if not left for each in _units(analysis)})), continues

    def _walk(self, text: str) -> tuple[list[tuple[int, str]], bool]:
        """Return the analyses of a text's beginnings, each after how many letters it leaves, and whether more fits."""
        found, continues = list[tuple[int, str]](), False
        todo: list[tuple[str, str, _Parts]] = [(text, "", (self._words,))]
        for _ in range(_MOST_STEPS):
            if not todo:
                break
            rest, analysis, parts = todo.pop()
            if not parts:
                found.append((len(rest), analysis))
            elif isinstance(part := parts[0], _Paradigm):
                continues = continues or rest in part.beginnings
                todo += [(rest, analysis, entry + parts[1:]) for entry in part.starting(rest)]
            elif rest.startswith(part[0]):
                todo.append((rest[len(part[0]) :], analysis + part[1], parts[1:]))
            elif part[0].startswith(rest):
                continues = True
        return found, continues

    def _paradigm(self, name: str) -> _Paradigm:
        if name not in self._paradigms:
            self._paradigms[name] = _Paradigm()
        return self._paradigms[name]

    def _part(self, part: Element) -> _Part:
        if part.tag != "par":
            text, analysis = sides(part)
            self._compounds = self._compounds or _FIRST_PART in analysis
            return text if text.isascii() else " ".join(map(plain, text.split(" "))), analysis
        paradigm, text, symbol = self._paradigm(part.get("n", "")), part.get("prm", ""), part.get("sa", "")
        return self._filled(paradigm, text, symbol) if text or symbol else paradigm


def plain(text: str) -> str:
    """Return a text with its letters, blanks and apostrophes as words are compared."""
    return normalise(text).replace("’", "'")


def spellings(text: str) -> set[str]:
    """Return the ways in which a dictionary may spell what a text has with capitals."""
    if text.islower():
        return {text}
    return {text, text.lower(), text[:1].lower() + text[1:], text.title() if text.isupper() else text}


def _filled(paradigm: _Paradigm, text: str, symbol: str) -> _Paradigm:
    """Return a metadix's paradigm with its parameters."""
    values = {ord(TEXT_PARAMETER): text, ord(SYMBOL_PARAMETER): symbol and SYMBOL + symbol + SYMBOL_END}

    def fill(part: _Part) -> _Part:
        return (part[0].translate(values), part[1].translate(values)) if isinstance(part, tuple) else filled_in(part)

    @cache
    def filled_in(paradigm: _Paradigm) -> _Paradigm:
        filled = _Paradigm()
        for entries in paradigm.entries.values():
            for parts in entries:
                filled.add(tuple(map(fill, parts)))
        return filled

    return filled_in(paradigm)


def _units(analysis: str) -> Iterator[Reading]:
    """Yield the words that an analysis joins, unless it is malformed. A tail at the end belongs to the first."""
    head, group, tail = without_parameters(analysis).partition(GROUP)
    pieces = head.split(JOIN)
    pieces[:1] = (pieces[0] + group + tail).split(JOIN)
    units = [unit for piece in pieces if (unit := lemma_and_tags(piece)) and unit[1]]
    if len(units) == len(pieces):
        yield tuple(units)
