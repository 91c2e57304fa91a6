"""Replaces the glosses of a dictionary that was written for people by the words that they contain."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.compiled import Array
from lexweave.dictionary.filters import select_pair
from lexweave.dictionary.model import CORE_COLUMNS, entry_table
from lexweave.glosses.items import gloss_items
from lexweave.glosses.language import CAPITAL_SHARE, HEAD, KINDS, NEGATIONS, WHOLE, GlossLanguage, Match
from lexweave.text.columns import from_numpy, single, string, strings, take, to_numpy
from lexweave.text.pos import word_class

SAMPLE = 1000  # rows, by which a dictionary's style is judged
MARKED_SHARE = 0.04  # of the cells, with the punctuation of a gloss
OPENED_SHARE = 0.08  # of the cells, or half of the verbs, that start with one word
FEW_ROWS = 100  # in so small a dictionary, a phrase or two would reach those shares
MAX_TRANSLATION = 3  # words; a longer item that no dictionary lists is an explanation
LATER_ITEM = 0.8  # the weight of each item but a sense's first
SENSE_MARK = "\x01"  # between a headword and its sense's number. No word has it, and it sorts before every letter

_MARKED = r"[,;(/\[_，；、،؛（]|[\pL\pN]\.[\pL\pN]|^[123][A-Z]{2}|\bNEG\b|n['’]t |^[$#@%^§]"
_SIDES = (("source", "target"), ("target", "source"))
_Words = dict[str, set[tuple[str, str]]]  # by the language that they lead to: words with their word classes


class _Gloss(NamedTuple):
    row: int
    text: str
    items: list[str]


def expand_glosses(inputs: Sequence[pa.Table]) -> list[pa.Table]:
    """Return each input's entries, with a last column `share`: how much of its gloss's meaning a row stands for.

    A dictionary of plain words keeps its rows. In a lexicon, or a dictionary of glosses, each item of a gloss becomes
    a row with the gloss's `line`, and every row gets a `sense`.
    """
    glossed = list(map(gloss_languages, inputs))
    words_of = cache(lambda index, language: _words_by_partner(inputs[index], language, glossed[index]))
    tables = list(map(_whole, inputs))
    for index, languages in enumerate(glossed):
        if languages:
            others = _Others(inputs, words_of, index)
            plain, glosses = _glossed_rows(inputs[index], languages, others.languages)
            pairs = sorted(set(_columns(glosses, "source_lang", "target_lang")))
            tables[index] = pa.concat_tables([_whole(plain), *(_item_rows(glosses, a, b, others) for a, b in pairs)])
    return tables


def _whole(entries: pa.Table) -> pa.Table:
    return entries.append_column("share", from_numpy(np.ones(len(entries), np.float32)))


def gloss_languages(entries: pa.Table) -> set[str]:
    """Return the languages in which a dictionary has glosses rather than words."""
    sample = take(entries.select(CORE_COLUMNS), np.arange(0, len(entries), 1 + len(entries) // SAMPLE))
    cells: dict[str, set[tuple[str, str]]] = defaultdict(set)  # a word with many translations counts once
    for side, _ in _SIDES:
        for language, text, pos in _columns(sample, f"{side}_lang", side, "source_pos"):
            cells[language].add((text, pos))
    glossed = {language for language, found in cells.items() if _are_glosses(found)}
    if entries["place"].null_count < len(entries):
        glossed.update(entries["target_lang"].unique().to_pylist())
    return glossed


def _are_glosses(cells: set[tuple[str, str]]) -> bool:
    def opened(texts: list[str]) -> float:
        openers = Counter(text.partition(" ")[0] for text in texts if " " in text)
        return max(openers.values(), default=0) / max(len(texts), 1)

    texts, verbs = [text for text, _ in cells], [text for text, pos in cells if pos == "verb"]
    return (
        to_numpy(pc.match_substring_regex(strings(texts), _MARKED)).sum() >= MARKED_SHARE * len(texts)
        or sum(text[0].isupper() for text in texts) > CAPITAL_SHARE * len(texts)
        or opened(texts) >= OPENED_SHARE
        or opened(verbs) >= 0.5
    )


def _words_by_partner(entries: pa.Table, language: str, glossed: set[str]) -> _Words:
    words: _Words = defaultdict(set)
    classes, free_text = cache(word_class), language in glossed and len(entries) > FEW_ROWS
    for side, other in _SIDES:
        names = side, f"{side}_pos", f"{other}_lang"
        own = entries.select(names).filter(pc.equal(entries[f"{side}_lang"], string(language)))
        for text, pos, partner in set(_columns(own, *names)):
            words[partner].update((word, classes(pos)) for word in (gloss_items(text, ()) if free_text else (text,)))
    return words


class _Others:
    """What the other inputs know."""

    def __init__(self, inputs: Sequence[pa.Table], words_of: Callable[[int, str], _Words], own: int) -> None:
        self._inputs = {index: entries for index, entries in enumerate(inputs) if index != own}
        self._words_of = words_of
        self.languages = {
            code
            for table in self._inputs.values()
            for side, _ in _SIDES
            for code in table[f"{side}_lang"].unique().to_pylist()
        }

    def words(self, language: str, headword_language: str) -> dict[str, set[str]]:
        """Return the language's words that lead to a third language, each with its word classes."""
        known: dict[str, set[str]] = defaultdict(set)
        for index in self._inputs:
            for partner, words in self._words_of(index, language).items():
                for word, kind in words if partner != headword_language else ():
                    known[word].add(kind)
        return dict(known)

    def in_language(self, lists: dict[str, str], language: str) -> set[str]:
        """Return the language's list of words, or else the translations of the other languages' lists."""
        if language in lists:
            return set(lists[language].split())
        seeds = strings(" ".join(lists.values()).split())
        return {
            row[other].lower()
            for entries in self._inputs.values()
            for side, other in _SIDES
            for row in entries.filter(pc.is_in(entries[side], seeds)).to_pylist()
            if row[f"{other}_lang"] == language and row[side] in lists.get(row[f"{side}_lang"], "").split()
        }


def _glossed_rows(entries: pa.Table, glossed: set[str], elsewhere: set[str]) -> tuple[pa.Table, pa.Table]:
    """Return the rows to leave alone, and those with a gloss in a language that is found `elsewhere`."""

    def is_in(side: str, languages: set[str]) -> Array:
        return to_numpy(pc.is_in(entries[f"{side}_lang"], strings(list(languages))))

    forward = is_in("target", glossed & elsewhere)
    # A word list may have its glosses in the first column. Its headwords' language is then in no other input.
    backward = is_in("source", glossed & elsewhere) & ~is_in("target", elsewhere)
    first, last = entries.filter(from_numpy(forward)), entries.filter(from_numpy(backward))
    turned = [select_pair(last, *pair) for pair in sorted(set(_columns(last, "target_lang", "source_lang")))]
    glosses = pa.concat_tables([first, *turned])
    return entries.filter(from_numpy(~forward & ~backward)), _replaced(glosses, sense=strings(sense_names(glosses)))


def sense_names(entries: pa.Table) -> list[str]:
    """Return, for each row of a dictionary of glosses, a name that its headword's other senses do not have.

    Where a file numbers senses, a row without a number is its entry's only one. Elsewhere each line is a sense.
    """
    numbered = entries["sense"].null_count < len(entries)
    return [
        place or sense or sense_id or ((entry or "only") if numbered else f"line {line}")
        for place, sense, sense_id, entry, line in _columns(entries, "place", "sense", "sense_id", "source_id", "line")
    ]


def _item_rows(entries: pa.Table, headword_language: str, code: str, others: _Others) -> pa.Table:
    sides = pc.equal(entries["source_lang"], string(headword_language)), pc.equal(entries["target_lang"], string(code))
    entries, known = entries.filter(pc.and_(*sides)), others.words(code, headword_language)
    senses: dict[tuple[str, str, str], list[_Gloss]] = defaultdict(list)
    # "DUB" is a grammatical label, unless the dictionary writes its words in capitals too.
    in_capitals = sum(map(str.isupper, entries["target"].to_pylist())) > CAPITAL_SHARE * len(entries)
    negations = others.in_language(NEGATIONS, code)
    listed = {*known, *map(str.upper, known)} if in_capitals else known
    for row, (word, pos, sense, text) in enumerate(_columns(entries, "source", "source_pos", "sense", "target")):
        # The comma in the gloss of a headword that has one too belongs to the phrase.
        senses[word, pos, sense].append(_Gloss(row, text, gloss_items(text, listed, "," not in word, negations)))
    items = [item for glosses in senses.values() for gloss in glosses for item in gloss.items]
    language = GlossLanguage(code, known, items, negations, others.in_language(KINDS, code))
    found = [pair for (word, pos, _), own in senses.items() for pair in _sense_words(word, pos, own, language)]
    entries = take(entries, np.array([row for row, _ in found], np.int64))
    tags = pc.coalesce(strings([match.pos or None for _, match in found]), single(entries["target_pos"]))
    entries = _replaced(entries, target=strings([match.word for _, match in found]), target_pos=tags)
    return entries.append_column("share", from_numpy(np.array([match.weight for _, match in found], np.float32)))


def _sense_words(headword: str, pos: str, glosses: list[_Gloss], language: GlossLanguage) -> list[tuple[int, Match]]:
    """Return a sense's words, each with its row. Part of an item counts only where no item has more."""
    headword = headword.partition(SENSE_MARK)[0]
    items = [(gloss.row, item, language.match(item, pos, headword)) for gloss in glosses for item in gloss.items]
    # Later items often explain the first, so their head words are not the sense's.
    best = max((m.weight for place, (_, _, m) in enumerate(items) if m and (m.weight > HEAD or not place)), default=0)
    if not best:
        return [(gloss.row, Match(gloss.text, WHOLE)) for gloss in glosses if gloss.items]
    words: dict[str, tuple[int, Match]] = {}
    for place, (row, item, match) in enumerate(items):
        share = LATER_ITEM if place else 1
        if match and match.weight == best:
            words.setdefault(match.word, (row, match._replace(weight=best * share)))
        if not (match and match.weight == WHOLE) and len(item.split()) <= MAX_TRANSLATION:
            words.setdefault(item, (row, Match(item, share)))
    return list(words.values())


def _columns(entries: pa.Table, *names: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(entries[name].to_pylist() for name in names), strict=True)


def _replaced(entries: pa.Table, **columns: pa.Array) -> pa.Table:
    return entry_table({name: entries[name] for name in entries.column_names} | columns, len(entries))
