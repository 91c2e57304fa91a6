"""Turns senses, each with its headwords and translations, into pairs. Most formats arrange a dictionary so."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lexweave.dictionary.model import CORE_COLUMNS, Reading
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, gender_tags
from lexweave.dictionary.symbols import gender_in_pos
from lexweave.formats.collect import Collector
from lexweave.formats.limits import PAIR_COST, Allowance
from lexweave.formats.printed import split_translations as split_translations
from lexweave.formats.selection import Wanted
from lexweave.formats.streams import text_blocks
from lexweave.text.columns import from_numpy, strings
from lexweave.text.pos import part_of_speech

# Plain tuples, because a large dictionary makes millions.
Headword = tuple[str, str, str | None]  # spelling, language tag, the entry's identifier
Translation = tuple[int, str, str, Grammar, float | None]  # line, spelling, language tag, grammar, confidence

_BATCH = 5_000
_COLUMNS = (
    *("target", "target_lang", "target_pos", "target_tags", "target_label", "target_pronunciation"),
    *("source", "source_lang", "source_id", "source_pos", "source_tags", "source_label"),
    *("sense", "sense_id", "definition", "sense_path"),
    *("source_pronunciation", "source_inflections", "homonym", "example", "place"),
)
_LICENCE = re.compile(
    r"(?i)\b(Creative Commons|GNU (\w+ )?(General|Free)|public domain|CC[ -]BY|L?GPL)([^.,(<\n]|\.(?= ?\d)){0,120}"
)


class Sense(NamedTuple):
    headwords: Sequence[Headword]
    grammar: Grammar
    translations: Sequence[Translation]
    number: str = ""  # as the file states it
    identifier: str | None = None
    definition: str | None = None
    path: str | None = None
    pronunciation: str | None = None  # of the headwords. This and the rest are as in DETAIL_COLUMNS
    inflections: str | None = None
    homonym: str | None = None
    example: str | None = None
    place: str | None = None


class SenseCollector:
    """Without `numbered`, an entry's only sense gets no number unless it has a definition."""

    def __init__(self, collector: Collector, allowance: Allowance | None = None, numbered: bool = True) -> None:
        self.collector, self.wanted = collector, Wanted(collector.options.languages)
        self.allowance, self._numbered = allowance or Allowance(collector.path), numbered
        self._pairs: list[tuple[Any, ...]] = []
        # Hashes stand in for words, so that the text of a large dictionary is not kept a second time.
        self._highest: dict[int, int] = {}
        self._used: set[int] = set()
        self.tags = lru_cache(maxsize=1024)(self._noun_tags)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the numbered lines of a source that is plain text, and earn their allowance."""
        for line, text in numbered_lines(self.collector):
            self.allowance.earn(len(text) + 1)
            yield line, text

    def add_entry(self, senses: Sequence[Sense]) -> None:
        pairs, wanted = self._pairs, self.wanted if self.wanted.languages else None
        for headwords, grammar, translations, stated, sense_id, definition, *details in senses:
            numbered = self._numbered or stated or definition or len(senses) > 1
            pos, gender, label, _ = grammar
            for headword in headwords if translations else ():
                number = self._number(headword[0], stated) if numbered else None
                source = (*headword, pos, self.tags(pos, gender, ""), label, number, sense_id, definition, *details)
                shared = PAIR_COST + sum(map(len, filter(None, source)))
                cost = 0
                for line, target, language, own, confidence in translations:
                    cost += shared + len(target) + len(own[0]) + len(own[2])
                    if wanted and not wanted.pair(headword[1], language):
                        self.collector.skip(line, "other-language", f"{headword[1]}-{language}: {headword[0]}")
                        continue
                    tags = None if own is NO_GRAMMAR else self.tags(own[0], own[1], pos)
                    pairs.append((line, confidence, target, language, own[0], tags, own[2], own[3], *source))
                self.allowance.spend(cost, translations[0][0])
                if len(pairs) >= _BATCH:
                    self._flush()

    def finish(self, title: str = "", licence: str = "", advice: str = "") -> Reading:
        self._flush()
        return self.collector.finish(title, licence, advice or self.wanted.advice())

    def _flush(self) -> None:
        if not self._pairs:
            return
        lines, confidences, *texts = zip(*self._pairs, strict=True)
        self._pairs.clear()
        named = zip(_COLUMNS, texts, strict=True)
        columns = {name: strings(column) for name, column in named if name in CORE_COLUMNS or any(column)}
        if confidences.count(None) < len(confidences):
            numbers = np.array(confidences, np.float64)
            columns["confidence"] = from_numpy(numbers, ~np.isnan(numbers))
        self.collector.add_columns(np.array(lines), columns)

    def _number(self, word: str, stated: str) -> str:
        """The file's number, unless a homograph has it already; otherwise the word's next free one."""
        number = stated
        while not number or hash((word, number)) in self._used:
            following = self._highest[hash(word)] = self._highest.get(hash(word), 0) + 1
            number = str(following)
        self._used.add(hash((word, number)))
        return number

    def _noun_tags(self, pos: str, gender: str, partner_pos: str) -> str | None:
        gender = gender or gender_in_pos(pos)
        return (
            gender_tags(part_of_speech(pos or partner_pos, self.collector.options.pos_map), gender) if gender else None
        )


def numbered_lines(collector: Collector) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a source that is plain text."""
    for first, block in text_blocks(collector.path, collector.options.encoding, collector.code_pages.add):
        yield from enumerate(block[:-1].split("\n"), first)


def licence_in(text: str) -> str:
    """Return the licence that a dictionary's description names, or ""."""
    named = _LICENCE.search(text)
    return named[0].partition(" Publication date")[0].strip() if named else ""
