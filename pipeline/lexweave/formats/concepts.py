"""Pairs up the terms of one concept, as termbases and translation memories list them."""

from typing import NamedTuple

from lexweave.dictionary.notes import NO_GRAMMAR, Grammar
from lexweave.formats.senses import Sense, SenseCollector
from lexweave.text.languages import language_code


class Term(NamedTuple):
    spelling: str
    language: str
    grammar: Grammar = NO_GRAMMAR
    definition: str = ""


class ConceptCollector:
    def __init__(self, senses: SenseCollector) -> None:
        self._senses = senses
        self._order: dict[str, int] = {}  # of the languages, so that each pair of them has one direction

    def add(self, line: int, terms: list[Term]) -> None:
        senses, order = self._senses, self._order
        ranks = [order.setdefault(language_code(term.language), len(order)) for term in terms]
        if len(set(ranks)) < 2:
            senses.collector.skip(line, "no-translation", terms[0].spelling if terms else "")
            return
        ranked = [
            (rank, term) for rank, term in zip(ranks, terms, strict=True) if senses.wanted.may_pair(term.language)
        ]
        for rank, term in ranked:
            senses.allowance.spend(len(ranked), line)
            translations = [
                (line, other.spelling, other.language, other.grammar, None)
                for later, other in ranked
                if later > rank and senses.wanted.pair(term.language, other.language)
            ]
            headwords = [(term.spelling, term.language, None)]
            senses.add_entry([Sense(headwords, term.grammar, translations, definition=term.definition)])
