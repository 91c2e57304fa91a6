"""Turns senses, each with its headwords and translations, into pairs. Most formats arrange a dictionary so."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.model import CORE_COLUMNS, Reading
from lexweave.dictionary.notes import Grammar, gender_tags
from lexweave.dictionary.symbols import gender_in_pos
from lexweave.formats.collect import Collector, confidences, shared_columns
from lexweave.formats.limits import MAX_FORMS, PAIR_COST, Allowance
from lexweave.formats.selection import Wanted
from lexweave.formats.streams import text_blocks
from lexweave.text.columns import from_numpy, strings, to_numpy
from lexweave.text.pos import part_of_speech

# Plain tuples, because a large dictionary makes millions.
Headword = tuple[str, str, str | None]  # spelling, language tag, the entry's identifier
Translation = tuple[int, str, str, Grammar, float | None]  # line, spelling, language tag, grammar, confidence

_BATCH = 10_000
_SOURCE_COLUMNS = (
    *("source", "source_lang", "source_id", "sense", "sense_id", "definition", "sense_path"),
    *("source_pronunciation", "source_inflections", "homonym", "example", "place"),
)
_NO_LENGTH = from_numpy(np.zeros(1, np.int32))[0]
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


class _Described(NamedTuple):
    source_pos: str
    source_tags: str | None
    source_label: str
    target_pos: str
    target_tags: str | None
    target_label: str
    target_pronunciation: str


class SenseCollector:
    """Takes a dictionary's entries. Without `numbered`, an only sense gets no number unless it has a definition."""

    def __init__(self, collector: Collector, allowance: Allowance | None = None, numbered: bool = True) -> None:
        self.collector, self.wanted = collector, Wanted(collector.options.languages)
        self.allowance, self._numbered = allowance or Allowance(collector.path), numbered
        self._headwords: list[tuple[Headword, Sense, str | None, int]] = []  # with its number, and how many pairs
        self._translations: list[Translation] = []
        # Hashes stand in for words, so that the text of a large dictionary is not kept a second time.
        self._highest: dict[int, int] = {}
        self._used: set[int] = set()
        self._tags = lru_cache(maxsize=1024)(self._noun_tags)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the numbered lines of a source that is plain text, and earn their allowance."""
        for line, text in numbered_lines(self.collector):
            self.allowance.earn(len(text) + 1)
            yield line, text

    def add_entry(self, senses: Sequence[Sense]) -> None:
        """Pair each sense's headwords with its translations."""
        all_numbered = self._numbered or len(senses) > 1
        for sense in senses:
            translations = sense.translations
            for headword in sense.headwords if translations else ():
                numbered = all_numbered or sense.number or sense.definition
                kept = self._wanted(headword, translations) if self.wanted.languages else translations
                number = self._number(headword[0], sense.number) if numbered else None
                self._headwords.append((headword, sense, number, len(kept)))
                self._translations += kept
                if len(self._translations) >= _BATCH:
                    self._flush()

    def _wanted(self, headword: Headword, translations: Sequence[Translation]) -> list[Translation]:
        kept = []
        for translation in translations:
            if self.wanted.pair(headword[1], translation[2]):
                kept.append(translation)
            else:
                self.collector.skip(translation[0], "other-language", f"{headword[1]}-{translation[2]}: {headword[0]}")
        return kept

    def finish(self, title: str = "", licence: str = "", advice: str = "") -> Reading:
        self._flush()
        return self.collector.finish(title, licence, advice or self.wanted.advice())

    def _flush(self) -> None:
        pending, self._headwords = self._headwords, []
        translations, self._translations = self._translations, []
        if not translations:
            return
        headwords, senses, numbers, counts = zip(*pending, strict=True)
        lines, targets, languages, grammars, scores = zip(*translations, strict=True)
        _, own_grammars, _, _, *details = zip(*senses, strict=True)
        named = zip(_SOURCE_COLUMNS, [*zip(*headwords, strict=True), numbers, *details], strict=True)
        sources = {name: strings(column) for name, column in named if name in CORE_COLUMNS or any(column)}
        columns = {"target": strings(targets), "target_lang": strings(languages)}
        row = np.repeat(np.arange(len(counts)), counts)
        sizes = sum(byte_lengths(column) for column in sources.values())
        self.allowance.spend(int((PAIR_COST + sizes) @ np.array(counts)) + columns["target"].nbytes, lines[-1])
        indices = from_numpy(row.astype(np.int32))
        columns |= {name: column.take(indices) for name, column in sources.items()}
        distinct: dict[tuple[Grammar, Grammar], int] = {}
        both = zip(map(own_grammars.__getitem__, row.tolist()), grammars, strict=True)
        described = np.array([distinct.setdefault(pair, len(distinct)) for pair in both])
        columns |= shared_columns([self.described(*pair) for pair in distinct], described)
        if scores.count(None) < len(scores):
            columns["confidence"] = confidences(scores)
        self.collector.add_columns(np.array(lines), columns)

    def described(self, source: Grammar, target: Grammar) -> _Described:
        """Return the columns that a pair's two grammars fill."""
        own, other = self._tags(source.pos, source.gender, ""), self._tags(target.pos, target.gender, source.pos)
        return _Described(source.pos, own, source.label, target.pos, other, target.label, target.pronunciation)

    def _number(self, word: str, stated: str) -> str:
        """Return the file's number, unless a homograph has it already; otherwise the word's next free one."""
        number, own = stated, hash(word)
        while not number or (key := hash((own, number))) in self._used:
            following = self._highest[own] = self._highest.get(own, 0) + 1
            number = str(following)
        self._used.add(key)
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


def byte_lengths(texts: pa.Array) -> NDArray[np.int64]:
    """Return the length of each text, or 0 for a null."""
    return to_numpy(pc.binary_length(texts).fill_null(_NO_LENGTH)).astype(np.int64)


def fitted_list(forms: Iterable[str]) -> str:
    """Return the distinct forms in one cell, as far as they fit. A Finnish or Turkish word may have thousands."""
    joined = "; ".join(dict.fromkeys(forms)) if forms else ""
    return joined if len(joined) <= MAX_FORMS else joined[:MAX_FORMS].rpartition("; ")[0]


def licence_in(text: str) -> str:
    """Return the licence that a dictionary's description names, or ""."""
    named = _LICENCE.search(text)
    return named[0].partition(" Publication date")[0].strip() if named else ""
