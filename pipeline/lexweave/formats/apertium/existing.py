"""What a maintainer's bidix already translates, and how it writes its entries."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.errors import InputError
from lexweave.formats.apertium.agreement import WAYS
from lexweave.formats.apertium.candidates import Candidate, Side
from lexweave.formats.apertium.markup import Line
from lexweave.formats.apertium.pairs import distinct_pairs
from lexweave.formats.apertium.paradigms import Paradigms
from lexweave.formats.apertium.strings import (
    PATTERN,
    SYMBOL,
    SYMBOL_END,
    Rule,
    Tags,
    directions_of,
    key_of,
    sides,
    text_and_tags,
    without_parameters,
)
from lexweave.formats.limits import PAIR_COST
from lexweave.formats.xml.reading import Document, Element
from lexweave.text.columns import strings

_VARIANTS = ("v", "vl", "vr")
_NOTHING = r"[^\s\S]"  # a pattern that no text matches
_ANY_SYMBOL = f"{SYMBOL}[^{SYMBOL_END}]*{SYMBOL_END}"


class Listing(NamedTuple):
    """All the entries of one pair of words."""

    lines: list[Line]
    rules: list[Rule]  # those lines, expanded


class Bidix:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.symbols: set[str] = set()  # those that are declared
        self.variant_attributes: set[str] = set()
        self.paradigms: dict[str, list[Rule]] = {}  # empty if one adds more than tags
        self.listings: dict[tuple[str, str, Tags, Tags], Listing] = defaultdict(lambda: Listing([], []))
        self._pairs: set[tuple[str, str, Tags]] = set()
        self._words: tuple[set[tuple[str, Tags]], ...] = set(), set()
        self._document = Document(path, roots=("dictionary",))
        self._expander = Paradigms(self._document)
        # By side: a regular expression for each paradigm, and for each entry that stands for too many words to list.
        self._paradigm_patterns: tuple[dict[str, list[str]], ...] = defaultdict(list), defaultdict(list)
        self._patterns: tuple[list[tuple[str, int]], ...] = [], []
        for record in self._document.records("sdef", "e", "pardef"):
            self._take(record)

    def lists(self, left: Side, right: Side) -> bool:
        """Whether the maintainer has written this pair, even if only to restrict it or to turn it off."""
        return (_key(left.lemma), _key(right.lemma), left.tags[:1]) in self._pairs

    def translated(self, candidates: Sequence[Candidate], own_side: int, side: int) -> list[bool]:
        """Whether an entry from the word on each candidate's `own_side` could compete with one from the file's `side`.

        Capitals make no difference, because `lt-proc` finds an entry in small letters for a word that has them.
        """
        words = [candidate.sides[own_side] for candidate in candidates]
        known, spellings = self._words[side], {key for key, _ in self._words[side]}
        found = [
            (key, word.tags[:1]) in known or (key, ()) in known if word.tags else key in spellings
            for word, key in zip(words, (_key(word.lemma) for word in words), strict=True)
        ]
        places = [
            (place, lemma + "".join(SYMBOL + tag + SYMBOL_END for tag in cell))
            for place, word in enumerate(words)
            for lemma in ({word.lemma, word.lemma.lower()} if not found[place] else ())
            for cell in word.inflection.analysed
        ]
        subjects = strings([subject for _, subject in places])
        for pattern, line in self._patterns[side]:
            try:  # Arrow's regular expressions take linear time, whatever the file asks for
                matches = pc.match_substring_regex(subjects, f"^{pattern}(?:{_ANY_SYMBOL})*$")
            except pa.ArrowInvalid:
                raise InputError(self.path, "the entry's regular expression is faulty or too large", line) from None
            for match in pc.indices_nonzero(matches).to_pylist():
                found[places[match][0]] = True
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
        expansions, active = self._expander.expand(entry), entry.get("i") != "yes"
        if expansions is None or any(PATTERN in left + right for left, right, _ in expansions):
            for side in (0, 1):
                self._patterns[side].append((self._pattern(entry, side), entry.sourceline))
        for *texts, directions in expansions or () if active else ():
            for side, text in enumerate(texts):
                if directions & WAYS[side]:
                    lemma, _, tags = text.partition(SYMBOL)
                    word = text_and_tags(text) or (lemma, (tags.partition(SYMBOL_END)[0],))
                    self._words[side].add((_key(word[0]), word[1][:1]))
        self.variant_attributes.update(filter(entry.get, _VARIANTS))
        pairs = distinct_pairs(expansions or ())
        plain = active and len({key[:2] for key in pairs}) == 1
        for key, rules in pairs.items():
            self._document.allowance.spend(PAIR_COST + len(key[0]) + len(key[1]), entry.sourceline)
            self._pairs.add((_key(key[0]), _key(key[1]), key[2]))
            if plain and (line := _line(entry, key[:2])):
                self.listings[key].lines.append(line)
                self.listings[key].rules.extend(rules)

    def _pattern(self, entry: Element, side: int) -> str:
        """Matches what the entry translates on this side, also when that is cut short before a tag."""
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


def _key(lemma: str) -> str:
    return key_of(lemma).lower()


def _line(entry: Element, lemmas: tuple[str, str]) -> Line | None:
    """None unless the entry is two lemmas with their tags, and then paradigms without parameters."""
    parts = list(entry)
    paradigms = tuple(part.get("n", "") for part in parts[1:] if part.tag == "par" and len(part.attrib) == 1)
    left, right = map(text_and_tags, sides(parts[0]))
    if len(parts) == 1 + len(paradigms) and left and right and (left[0], right[0]) == lemmas:
        return Line(Rule(left[1], right[1], directions_of(entry)), paradigms)
    return None
