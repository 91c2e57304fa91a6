"""Reads the lemmas and analyses of an Apertium monolingual dictionary, without making its inflected forms.

Only the right side of each entry is read. All the words of a paradigm share one set of analyses, and what follows a
join, such as a verb's clitics, is left out. So the cost grows with the file, however many forms it stands for.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.symbols import UNDETERMINED_GENDER, UNDETERMINED_NUMBER
from lexweave.errors import InputError
from lexweave.formats.apertium.inflection import GENERATED, Analyses, inflection_of
from lexweave.formats.apertium.paradigms import MAX_EXPANSIONS, check_length, undefined_paradigm
from lexweave.formats.apertium.strings import (
    BOTH_WAYS,
    GROUP,
    JOIN,
    PATTERN,
    SYMBOL,
    SYMBOL_END,
    SYMBOL_PARAMETER,
    TEXT_PARAMETER,
    Tags,
    directions_of,
    key_of,
    sides,
    text_and_tags,
    without_parameters,
)
from lexweave.formats.limits import MAX_CELL, PAIR_COST
from lexweave.formats.streams import file_start
from lexweave.formats.xml.reading import Document, Element

MAX_CELLS = 500

# An analysis with one of these is a piece of a compound, or only takes up what transfer rules left undecided.
_NOT_A_WORD = frozenset({"compound-only-L", "cmp", "cmp-split", UNDETERMINED_GENDER, UNDETERMINED_NUMBER})
_UNPRINTED = ("compound-R", SYMBOL_PARAMETER)
_PARTICIPLES = (("adj", "pp"), ("adj", "pprs"))
_ANALYSIS_COST = 10
_NOT_XML = re.compile(r"\.(lexc|lexd|twol|att|bin|hfst|hfstol)\b")
_OTHER_ANALYSER = re.compile(rb"\A(LTTB|HFST)|^\s*(LEXICON|PATTERNS|Multichar_Symbols)\b", re.MULTILINE)

Pieces = dict[str, Analyses]  # what an entry or a paradigm adds to a lemma, with the tags that it adds then


class Headword(NamedTuple):
    lemma: str
    symbol: str  # the part of speech
    analyses: Analyses
    participles: Analyses  # a verb's forms that are tagged as adjectives
    variant: str = ""  # the only one in which it is generated, if any
    paradigm: str = ""  # if the entry is a stem and this paradigm
    ending: str = ""  # what that paradigm adds to the lemma


Monodix = dict[str, list[Headword]]  # by `key_of`


def open_monodix(path: Path) -> Document:
    """Open a monodix as XML, and say so plainly if it is an analyser of another kind."""
    start = file_start(path)
    if not start.lstrip().startswith(b"<") and (_NOT_XML.search(path.name) or _OTHER_ANALYSER.search(start)):
        raise InputError(
            path,
            "lexc, lexd and compiled analysers are not supported as a monodix, only .dix and .metadix; leave this one "
            "out, and its words will take their tags from the bidixes",
        )
    return Document(path, roots=("dictionary",))


def read_monodix(path: Path) -> Monodix:
    document = open_monodix(path)
    reader = _Reader(document)
    for record in document.records("e", "pardef"):
        reader.take(record)
    if not reader.words or 2 * reader.bilingual > reader.entries:
        raise InputError(path, "it is not a monolingual dictionary; give one such as apertium-ita.ita.dix")
    monodix: Monodix = defaultdict(list)
    for word in reader.words.values():
        if len(word.analyses) > MAX_CELLS and max(map(len, inflection_of(word.analyses))) > MAX_CELLS:
            problem = f"{word.lemma[:80]!r} has over {MAX_CELLS} combinations of tags up to its gender and number"
            raise InputError(path, f"{problem}, which is the limit; remove the entry")
        monodix[key_of(word.lemma)].append(word)
    return dict(monodix)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.words: dict[tuple[str, str], Headword] = {}
        self.entries = self.bilingual = 0
        self._document, self._line = document, 0
        self._paradigms: dict[str, Pieces] = {}
        self._open: dict[str, set[tuple[Tags, int]]] = defaultdict(set)
        self._endings: dict[tuple[str, int], list[Headword]] = {}  # by paradigm and directions
        # Thousands of entries ask the same of these.
        self._followed, self._united, self._filled = cache(self._follow), cache(self._unite), cache(self._fill)
        self._by_symbol, self._analyses = cache(_by_symbol), cache(lambda tags, ways: frozenset({(tags, ways)}))

    def take(self, record: Element) -> None:
        self._line = record.sourceline
        if record.tag == "pardef":
            known = self._paradigms.setdefault(record.get("n", ""), {})
            for text, added in self._open.items():
                known[text] = frozenset(added).union(known.get(text, ()))
            self._open.clear()
        elif record.get("i") == "yes":
            pass
        elif record.getparent().tag == "pardef":
            for text, analyses in self._pieces(record, record).items():
                self._spend(PAIR_COST + len(text) + _ANALYSIS_COST * len(analyses))
                self._open[text] |= analyses
        else:
            self._add_words(record)

    def _add_words(self, entry: Element) -> None:
        self.entries += 1
        parts, variant = entry[:], entry.get("v", "")
        left, stem = sides(parts[0]) if len(parts) == 2 else ("", PATTERN)
        # Nearly every entry is a stem and a paradigm.
        if (left + stem).isprintable() and len(stem) <= MAX_CELL and parts[1].keys() == ["n"] and parts[1].tag == "par":
            name = parts[1].get("n")
            if (key := (name, directions_of(entry))) not in self._endings:
                self._endings[key] = self._lemmas(self._pieces(entry, parts[1:]))
            endings, paradigm = self._endings[key], name if parts[0].tag == "i" else ""
        else:
            stem, paradigm, endings = "", "", self._lemmas(self._pieces(entry, parts))
        for ending, symbol, analyses, participles, *_ in endings:
            self._spend(PAIR_COST + len(stem) + len(ending))
            generation = (variant, paradigm, ending) if _is_generated(analyses) else ()
            self._add(Headword(stem + ending, symbol, analyses, participles, *generation))

    def _add(self, word: Headword) -> None:
        known = self.words.setdefault(word[:2], word)
        if known is not word:
            if _is_generated(word.analyses) and known.variant != word.variant:
                known = known._replace(variant="" if _is_generated(known.analyses) else word.variant)
            self.words[word[:2]] = known._replace(
                analyses=self._united(known.analyses, word.analyses),
                participles=self._united(known.participles, word.participles),
            )

    def _lemmas(self, pieces: Pieces) -> list[Headword]:
        return [
            Headword(without_parameters(text), *word)
            for text, analyses in pieces.items()
            for word in self._by_symbol(analyses)
        ]

    def _pieces(self, entry: Element, parts: Iterable[Element]) -> Pieces:
        """Return what these parts add to a lemma, or nothing if that is over MAX_EXPANSIONS, as for numerals."""
        pieces = {"": self._analyses((), directions_of(entry))}
        for part in parts:
            endings = self._part(part)
            if len(pieces) * len(endings) > MAX_EXPANSIONS:
                return {}
            starts, pieces = pieces, {}
            for start, first in starts.items():
                for ending, second in endings.items():
                    self._spend(1 + (len(start) + len(ending)) // 10)
                    if analyses := self._followed(first, second, ending[:1] not in ("", GROUP)):
                        text = start + ending
                        pieces[text] = self._united(pieces[text], analyses) if text in pieces else analyses
            check_length(max(map(len, pieces), default=0), entry, self._document)
        return pieces

    def _part(self, part: Element) -> Pieces:
        if part.tag != "par":
            left, right = sides(part)
            self.bilingual += SYMBOL in left and part.getparent().getparent().tag != "pardef"
            word = text_and_tags(right.replace(SYMBOL_PARAMETER, f"{SYMBOL}{SYMBOL_PARAMETER}{SYMBOL_END}"))
            return (
                {word[0]: self._analyses(word[1], BOTH_WAYS)}
                if word and JOIN not in right and PATTERN not in right
                else {}
            )
        if (pieces := self._paradigms.get(part.get("n", ""))) is None:
            raise undefined_paradigm(part, self._document)
        text, symbol = part.get("prm"), part.get("sa")
        if text or symbol:
            self._spend(sum(len(piece) + len(text or "") * piece.count(TEXT_PARAMETER) for piece in pieces))
            return {
                piece.replace(TEXT_PARAMETER, text or TEXT_PARAMETER): self._filled(
                    analyses, symbol or SYMBOL_PARAMETER
                )
                for piece, analyses in pieces.items()
            }
        return pieces

    def _follow(self, first: Analyses, second: Analyses, adds_text: bool) -> Analyses:
        """Return each of `first` followed by each of `second`. After a tag, only a tail may add to the lemma."""
        if len(first) * len(second) > MAX_EXPANSIONS:
            return frozenset()
        self._spend(len(first) * sum(_ANALYSIS_COST + len(tags) for tags, _ in second))
        self._spend(len(second) * sum(len(tags) for tags, _ in first))
        return frozenset(
            (tags + more, ways & allowed)
            for tags, ways in first
            for more, allowed in second
            if ways & allowed and not (tags and adds_text)
        )

    def _unite(self, first: Analyses, second: Analyses) -> Analyses:
        self._spend(len(first) + len(second))
        return first | second

    def _fill(self, analyses: Analyses, symbol: str) -> Analyses:
        self._spend(sum(_ANALYSIS_COST + len(tags) for tags, _ in analyses))
        return frozenset((tuple(symbol if t == SYMBOL_PARAMETER else t for t in tags), ways) for tags, ways in analyses)

    def _spend(self, cost: int) -> None:
        self._document.allowance.spend(cost, self._line)


def _by_symbol(analyses: Analyses) -> list[tuple[str, Analyses, Analyses]]:
    """Return each part of speech with its analyses, and a verb with its participles too."""
    groups = defaultdict(set)
    for tags, directions in _of_words(analyses):
        groups[tags[0]].add((tags, directions))
    participles = frozenset(each for each in groups["adj"] if each[0][:2] in _PARTICIPLES and "vblex" in groups)
    groups["adj"] -= participles  # a verb's lemma is not an adjective for having them
    return [
        (symbol, frozenset(group), participles if symbol == "vblex" else frozenset())
        for symbol, group in sorted(groups.items())
        if group
    ]


def _of_words(analyses: Analyses) -> Iterator[tuple[Tags, int]]:
    for tags, directions in analyses:
        if (printed := tuple(tag for tag in tags if tag not in _UNPRINTED)) and _NOT_A_WORD.isdisjoint(printed):
            yield printed, directions


@lru_cache(maxsize=4096)
def _is_generated(analyses: Analyses) -> bool:
    return any(directions & GENERATED for _, directions in analyses)
