"""Apertium bilingual dictionaries: `.dix` and `.metadix`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lxml import etree

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.apertium.markup import ALTERNATIVE, AUTHOR, LITERAL
from lexweave.formats.apertium.pairs import distinct_pairs, summary
from lexweave.formats.apertium.paradigms import MAX_EXPANSIONS, Expansion, Paradigms
from lexweave.formats.apertium.strings import PATTERN, SYMBOL, Tags, form_of, spelling_of, symbols_in
from lexweave.formats.collect import BATCH, Collector, shared_columns
from lexweave.formats.language_tags import no_languages, side_languages
from lexweave.formats.limits import MAX_CELL, PAIR_COST
from lexweave.formats.selection import MONOLINGUAL_NAME
from lexweave.formats.values import confidence_in
from lexweave.formats.xml.reading import Document, Element
from lexweave.text.columns import strings

_DIRECTIONS = ("neither", "LR", "RL", "both")  # by the bits of an expansion
_MONOLINGUAL = "it is a monolingual dictionary, with no translations; give the pair's bilingual one, and leave this out"
_ENOUGH_TO_JUDGE = 200
# A short entry as lxml writes it, whose sides each start with a word that has no markup and no sense number.
# In an `i` the one word stands for both.
_WORD = r"((?:[^<&:¹²³⁴-⁹]++|<b/>)++)"
_PLAIN_ENTRY = re.compile(
    rf"(?s)(?!.{{{MAX_CELL}}})(<e[^>]*+>)\s*+(?:<p>\s*+<l>{_WORD}((?:<s [^>]*+>)*+</l>)\s*+<r>|<i>){_WORD}(.*)"
)


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("dictionary",))
    header = document.stated
    if not options.languages and "Languages" not in header and MONOLINGUAL_NAME.fullmatch(path.name):
        raise InputError(path, _MONOLINGUAL)
    stated = header.get("Languages", "").split(" > ")
    languages = stated if len(stated) == 2 and len(options.languages) != 2 else side_languages(path, options)
    reader = _Reader(document, Collector(path, options, "dix"), languages or ("", ""))
    reader.read()
    if not languages:
        raise no_languages(path)
    return reader.collector.finish(licence=header.get("Licence", ""))


class _Pair(NamedTuple):
    """The columns of a pair, but for its two words."""

    source_pos: str
    target_pos: str
    source_tags: str
    target_tags: str
    source_form: str | None
    target_form: str | None
    direction: str
    weight: str | None
    confidence: float | None


class _Reader:
    """Most entries differ from an earlier one only in their two words, so each such frame is expanded once."""

    def __init__(self, document: Document, collector: Collector, languages: Sequence[str]) -> None:
        self.collector = collector
        self._document, self._languages = document, languages
        self._paradigms = Paradigms(document)
        self._entries = self._analyses = 0
        self._frames: dict[tuple[str, ...], list[int]] = {}
        self._pairs: dict[_Pair, int] = {}  # each with its number
        self._rows: list[tuple[int, str, str, int]] = []  # a line, two words and the number of a pair

    def read(self) -> None:
        frames, rows = self._frames, self._rows
        for record in self._document.records("e", "pardef"):
            if record.tag == "pardef":
                self._paradigms.close(record.get("n", ""))
                frames.clear()
            elif record.getparent().tag == "pardef":
                self._paradigms.add_entry(record)
            else:
                plain = _PLAIN_ENTRY.match(etree.tostring(record, encoding=str, with_tail=False))
                if plain and (numbers := frames.get(plain.group(1, 3, 5))):
                    source, target = _words(plain)
                    for number in numbers:
                        rows.append((record.sourceline, source, target, number))
                    if len(numbers) > 1:
                        self._document.spend(len(numbers) * (PAIR_COST + len(plain[0])), record.sourceline)
                else:
                    self._add_entry(record, plain)
                self._entries += 1
                if self._entries == _ENOUGH_TO_JUDGE:
                    self._refuse_monolingual()
                if len(rows) >= BATCH:
                    self._flush()
        self._refuse_monolingual()
        self._flush()

    def _refuse_monolingual(self) -> None:
        if 2 * self._analyses > self._entries:
            raise InputError(self._document.path, _MONOLINGUAL)

    def _add_entry(self, entry: Element, plain: re.Match[str] | None) -> None:
        analyses = self._analyses
        found = list(self._expanded(entry))
        numbers = [self._pairs.setdefault(pair, len(self._pairs)) for _, _, pair in found]
        self._rows += [(entry.sourceline, *row[:2], number) for row, number in zip(found, numbers, strict=True)]
        words = {(source, target, pair.source_form, pair.target_form) for source, target, pair in found}
        if plain and analyses == self._analyses and words == {(*_words(plain), None, None)}:
            self._frames[plain.group(1, 3, 5)] = numbers

    def _expanded(self, entry: Element) -> Iterator[tuple[str, str, _Pair]]:
        line = entry.sourceline
        remarks = entry.get("c", "").split("; ") if entry.get("a") == AUTHOR else []
        ignored = entry.get("i") == "yes"
        if ignored and ALTERNATIVE not in remarks:
            return self.collector.skip(line, "ignored", f'i="yes": {_outline(entry)}')
        expansions = self._paradigms.expand(entry)
        if expansions is None:
            return self.collector.skip(line, "generated", f"over {MAX_EXPANSIONS:,} pairs: {_outline(entry)}")
        if entry.get("lm") and any(SYMBOL in right and SYMBOL not in left for left, right, _ in expansions):
            self._analyses += 1  # a lemma whose inflected forms are paired with their analyses
        pairs = distinct_pairs(expansions)
        if not pairs:
            return self.collector.skip(line, _fault(expansions), _outline(entry))
        uses_paradigms = len(entry) != 1 or entry[0].tag == "par"
        for (left, right, *_), rules in pairs.items():
            left_tags, right_tags, directions = summary(rules)
            (source, source_form), (target, target_form) = _spelling(left, remarks), _spelling(right, remarks)
            if uses_paradigms:
                self._document.spend(PAIR_COST + len(left) + len(right) + sum(map(len, left_tags + right_tags)), line)
            pair = _Pair(
                source_pos=_pos(left, left_tags, right_tags),
                target_pos=_pos(right, right_tags, left_tags),
                source_tags=".".join(left_tags),
                target_tags=".".join(right_tags),
                source_form=source_form,
                target_form=target_form,
                direction=_DIRECTIONS[0 if ignored else directions],
                weight=entry.get("w"),
                confidence=confidence_in(remarks[0]) if remarks else None,
            )
            yield source, target, pair
        return None

    def _flush(self) -> None:
        if self._rows and self._languages[0]:
            lines, sources, targets, numbers = zip(*self._rows, strict=True)
            columns = {"source": strings(sources), "target": strings(targets)}
            columns |= {"source_lang": self._languages[0], "target_lang": self._languages[1]}
            self.collector.add_columns(np.array(lines), columns | shared_columns(list(self._pairs), np.array(numbers)))
        for batch in (self._rows, self._pairs, self._frames):
            batch.clear()


def _words(plain: re.Match[str]) -> tuple[str, str]:
    return (plain[2] or plain[4]).replace("<b/>", " "), plain[4].replace("<b/>", " ")


def _spelling(lemma: str, remarks: list[str]) -> tuple[str, str | None]:
    """Return the word, and its form in the transducer if that differs."""
    word, form = spelling_of(lemma, LITERAL not in remarks), form_of(lemma)
    return word, None if word == form else form


def _pos(lemma: str, tags: Tags, partner: Tags) -> str:
    """Return the first tag. A multiword with tags on each word has its partner's, if one of its words does."""
    symbols = symbols_in(lemma) + tags[:1] if SYMBOL in lemma else tags[:1]
    return next((symbol for symbol in (*partner[:1], *symbols) if symbol in symbols), "")


def _fault(expansions: list[Expansion]) -> str:
    if any(PATTERN in left or PATTERN in right for left, right, _ in expansions):
        return "regular-expression"
    return "text-after-tags" if expansions else "no-direction"


def _outline(entry: Element) -> str:
    return " ".join(" ".join(entry.itertext()).split())
