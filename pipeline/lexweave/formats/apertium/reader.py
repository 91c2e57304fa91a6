"""Apertium bilingual dictionaries: `.dix` and `.metadix`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.symbols import without_numbering
from lexweave.errors import InputError
from lexweave.formats.apertium.paradigms import (
    GROUP,
    JOIN,
    MAX_EXPANSIONS,
    PATTERN,
    SYMBOL,
    SYMBOL_END,
    Expansion,
    Paradigms,
    without_parameters,
)
from lexweave.formats.apertium.writer import ALTERNATIVE, AUTHOR, LITERAL, write
from lexweave.formats.collect import Collector
from lexweave.formats.language_tags import no_languages, side_languages
from lexweave.formats.selection import MONOLINGUAL_NAME
from lexweave.formats.values import confidence_in
from lexweave.formats.xml.reading import PAIR_COST, Document, Element

__all__ = ["read", "write"]

_DIRECTIONS = ("neither", "LR", "RL", "both")  # by the bits of an expansion
_SYMBOL = re.compile(f"{SYMBOL}([^{SYMBOL_END}]*){SYMBOL_END}")
_MONOLINGUAL = "it is a monolingual dictionary, with no translations; give the pair's bilingual one, and leave this out"
_ENOUGH_TO_JUDGE = 200
_VERB, _ADJECTIVE = ("vblex",), ("adj",)

Tags = tuple[str, ...]
# Two lemmas and their first tags -> their tags and directions
Pairs = dict[tuple[str, str, Tags, Tags], tuple[Tags, Tags, int]]


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("dictionary",))
    header = document.stated
    if not options.languages and "Languages" not in header and MONOLINGUAL_NAME.fullmatch(path.name):
        raise InputError(path, _MONOLINGUAL)
    stated = header.get("Languages", "").split(" > ")
    languages = stated if len(stated) == 2 and len(options.languages) != 2 else side_languages(path, options)
    reader = _Reader(document, Collector(path, options, "dix"), languages or ("", ""))
    for record in document.records("e", "pardef"):
        reader.take(record)
    reader.refuse_monolingual()
    if not languages:
        raise no_languages(path)
    return reader.collector.finish(licence=header.get("Licence", ""))


class _Reader:
    def __init__(self, document: Document, collector: Collector, languages: Sequence[str]) -> None:
        self.collector = collector
        self._document, self._languages = document, languages
        self._paradigms = Paradigms(document)
        self._entries = self._analyses = 0

    def take(self, record: Element) -> None:
        parent = record.getparent()
        if record.tag == "pardef":
            self._paradigms.close(record.get("n", ""))
        elif parent.tag == "pardef":
            self._paradigms.add_entry(record)
        else:
            self._add_entry(record)
            self._entries += 1
            if self._entries == _ENOUGH_TO_JUDGE:
                self.refuse_monolingual()

    def refuse_monolingual(self) -> None:
        if 2 * self._analyses > self._entries:
            raise InputError(self._document.path, _MONOLINGUAL)

    def _add_entry(self, entry: Element) -> None:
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
        pairs = _distinct_pairs(expansions)
        if len(pairs) > 1:
            pairs = _without_participles(pairs)
        if not pairs:
            return self.collector.skip(line, _fault(expansions), _outline(entry))
        uses_paradigms = len(entry) != 1 or entry[0].tag == "par"
        for (left, right, *_), (left_tags, right_tags, directions) in pairs.items():
            (source, source_form), (target, target_form) = _spelling(left, remarks), _spelling(right, remarks)
            if uses_paradigms:
                size = len(left) + len(right) + sum(map(len, left_tags + right_tags))
                self._document.spend(PAIR_COST + size, line)
            if self._languages[0]:
                self.collector.add(
                    line,
                    *(source, left_tags[0] if left_tags else "", self._languages[0]),
                    *(target, right_tags[0] if right_tags else "", self._languages[1]),
                    source_tags=".".join(left_tags),
                    target_tags=".".join(right_tags),
                    source_form=source_form,
                    target_form=target_form,
                    direction=_DIRECTIONS[0 if ignored else directions],
                    confidence=confidence_in(remarks[0]) if remarks else None,
                )
        return None


def _distinct_pairs(expansions: list[Expansion]) -> Pairs:
    """One pair for each two lemmas and parts of speech, with the tags that all its inflections start with."""
    pairs: Pairs = {}
    for left_string, right_string, directions in expansions:
        left, right = _word(left_string), _word(right_string)
        if left is None or right is None:
            continue
        left_tags, right_tags = left[1], right[1]
        key = (left[0], right[0], left_tags[:1], right_tags[:1])
        if known := pairs.get(key):
            left_tags, right_tags = _shared_start(known[0], left_tags), _shared_start(known[1], right_tags)
            directions |= known[2]
        pairs[key] = (left_tags, right_tags, directions)
    return pairs


def _without_participles(pairs: Pairs) -> Pairs:
    """Some paradigms tag a verb's participles as adjectives. The verb's lemma is not an adjective for that."""
    verbs = {key[:2] for key in pairs if _VERB in key[2:]}
    return {key: pair for key, pair in pairs.items() if key[:2] not in verbs or _ADJECTIVE not in key[2:]}


def _word(string: str) -> tuple[str, Tags] | None:
    """The lemma and the tags, or None for a pattern or several words."""
    lemma, start, rest = string.partition(SYMBOL)
    tags, tail = _tags(start + rest)
    if tail:
        if not tail.startswith(GROUP):
            return None
        lemma += tail
    if not lemma.isalpha():
        if PATTERN in lemma or JOIN in lemma:
            return None
        lemma = without_parameters(lemma)
    return lemma, tags


@lru_cache(maxsize=4096)
def _tags(string: str) -> tuple[Tags, str]:
    """The symbols, and any text among them."""
    return tuple(filter(None, _SYMBOL.findall(string))), without_parameters(_SYMBOL.sub("", string)).strip()


def _shared_start(first: Tags, second: Tags) -> Tags:
    while second[: len(first)] != first:
        first = first[:-1]
    return first


def _spelling(lemma: str, remarks: list[str]) -> tuple[str, str | None]:
    """The word, and its form in the transducer if that differs."""
    if lemma.isalpha():
        return lemma, None
    form = lemma.replace(GROUP, "#")
    pieces = lemma.split(GROUP)
    word = "".join(pieces if LITERAL in remarks else map(without_numbering, pieces))
    return word, None if word == form else form


def _fault(expansions: list[Expansion]) -> str:
    if any(PATTERN in left or PATTERN in right for left, right, _ in expansions):
        return "regular-expression"
    return "text-after-tags" if expansions else "no-direction"


def _outline(entry: Element) -> str:
    return " ".join(" ".join(entry.itertext()).split())
