"""Turns senses, each with its headwords and translations, into pairs. TEI and LIFT both arrange a dictionary so."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lexweave.dictionary.model import CORE_COLUMNS
from lexweave.dictionary.symbols import POS_SYMBOLS, gender_in_pos
from lexweave.formats.collect import Collector
from lexweave.formats.selection import Wanted
from lexweave.formats.tables.table import split_cell
from lexweave.formats.xml.reading import PAIR_COST, Document
from lexweave.text.columns import from_numpy, strings
from lexweave.text.pos import part_of_speech

Grammar = tuple[str, str]  # the part of speech as the file spells it, and a gender symbol
NO_GRAMMAR = ("", "")

Headword = tuple[str, str, str | None]  # spelling, language, the entry's identifier
Translation = tuple[int, str, str, Grammar, float | None]  # line, spelling, language, grammar, confidence


_BATCH = 5_000
_COLUMNS = (
    *("target", "target_lang", "target_pos", "target_tags"),
    *("source", "source_lang", "source_id", "source_pos", "source_tags", "sense", "sense_id", "definition"),
)


class Sense(NamedTuple):
    headwords: Sequence[Headword]
    grammar: Grammar
    translations: Sequence[Translation]
    number: str  # as the file states it, or ""
    identifier: str | None
    definition: str | None = None


class SenseCollector:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._pairs: list[tuple[Any, ...]] = []
        self._wanted = Wanted(collector.options.languages) if collector.options.languages else None
        # Hashes stand in for words, so that the text of a large dictionary is not kept a second time.
        self._highest: dict[int, int] = {}
        self._used: set[int] = set()
        self._tags = lru_cache(maxsize=1024)(self._noun_tags)

    def add_entry(self, document: Document, senses: Sequence[Sense]) -> None:
        pairs, wanted = self._pairs, self._wanted
        for headwords, grammar, translations, stated, sense_id, definition in senses:
            numbered = stated or definition or len(senses) > 1
            for headword in headwords:
                number = self._number(headword[0], stated) if numbered else None
                source = (*headword, grammar[0], self._tags(grammar, ""), number, sense_id, definition)
                shared = PAIR_COST + sum(map(len, filter(None, source)))
                cost = 0
                for line, target, language, own, confidence in translations:
                    cost += shared + len(target) + len(own[0])
                    if wanted and not wanted.pair(headword[1], language):
                        self._collector.skip(line, "other-language", f"{headword[1]}-{language}: {headword[0]}")
                        continue
                    tags = None if own is NO_GRAMMAR else self._tags(own, grammar[0])
                    pairs.append((line, confidence, target, language, own[0], tags, *source))
                document.spend(cost, translations[0][0])
                if len(pairs) >= _BATCH:
                    self.flush()

    def flush(self) -> None:
        """Hand over the pairs by columns. Call it after the last entry."""
        if not self._pairs:
            return
        lines, confidences, *texts = zip(*self._pairs, strict=True)
        self._pairs.clear()
        named = zip(_COLUMNS, texts, strict=True)
        columns = {name: strings(column) for name, column in named if name in CORE_COLUMNS or any(column)}
        if confidences.count(None) < len(confidences):
            numbers = np.array(confidences, np.float64)
            columns["confidence"] = from_numpy(numbers, ~np.isnan(numbers))
        self._collector.add_columns(np.array(lines), columns)

    def _number(self, word: str, stated: str) -> str:
        """The file's number, unless a homograph has it already; otherwise the word's next free one."""
        number = stated
        while not number or hash((word, number)) in self._used:
            following = self._highest[hash(word)] = self._highest.get(hash(word), 0) + 1
            number = str(following)
        self._used.add(hash((word, number)))
        return number

    def _noun_tags(self, grammar: Grammar, partner_pos: str) -> str | None:
        """Tags for a word with a gender. If nothing says otherwise, it is a noun."""
        label, gender = grammar
        gender = gender or gender_in_pos(label)
        if not gender:
            return None
        symbol = POS_SYMBOLS.get(part_of_speech(label or partner_pos, self._collector.options.pos_map) or "noun")
        return f"{symbol}.{gender}" if symbol in ("n", "np") else None


def split_translations(text: str, separators: str | None) -> list[str]:
    return split_cell(text, separators) if separators and any(map(text.__contains__, separators)) else [text]
