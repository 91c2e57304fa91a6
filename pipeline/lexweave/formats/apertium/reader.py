"""Apertium bilingual dictionaries: `.dix` and `.metadix`."""

from collections.abc import Sequence
from pathlib import Path

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.apertium.markup import ALTERNATIVE, AUTHOR, LITERAL
from lexweave.formats.apertium.pairs import distinct_pairs, summary
from lexweave.formats.apertium.paradigms import MAX_EXPANSIONS, Expansion, Paradigms
from lexweave.formats.apertium.strings import PATTERN, SYMBOL, Tags, form_of, spelling_of, symbols_in
from lexweave.formats.collect import Collector
from lexweave.formats.language_tags import no_languages, side_languages
from lexweave.formats.limits import PAIR_COST
from lexweave.formats.selection import MONOLINGUAL_NAME
from lexweave.formats.values import confidence_in
from lexweave.formats.xml.reading import Document, Element

_DIRECTIONS = ("neither", "LR", "RL", "both")  # by the bits of an expansion
_MONOLINGUAL = "it is a monolingual dictionary, with no translations; give the pair's bilingual one, and leave this out"
_ENOUGH_TO_JUDGE = 200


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
        pairs = distinct_pairs(expansions)
        if not pairs:
            return self.collector.skip(line, _fault(expansions), _outline(entry))
        uses_paradigms = len(entry) != 1 or entry[0].tag == "par"
        for (left, right, *_), rules in pairs.items():
            left_tags, right_tags, directions = summary(rules)
            (source, source_form), (target, target_form) = _spelling(left, remarks), _spelling(right, remarks)
            if uses_paradigms:
                size = len(left) + len(right) + sum(map(len, left_tags + right_tags))
                self._document.allowance.spend(PAIR_COST + size, line)
            if self._languages[0]:
                self.collector.add(
                    line,
                    *(source, _pos(left, left_tags, right_tags), self._languages[0]),
                    *(target, _pos(right, right_tags, left_tags), self._languages[1]),
                    source_tags=".".join(left_tags),
                    target_tags=".".join(right_tags),
                    source_form=source_form,
                    target_form=target_form,
                    direction=_DIRECTIONS[0 if ignored else directions],
                    weight=entry.get("w"),
                    confidence=confidence_in(remarks[0]) if remarks else None,
                )
        return None


def _spelling(lemma: str, remarks: list[str]) -> tuple[str, str | None]:
    """The word, and its form in the transducer if that differs."""
    word, form = spelling_of(lemma, LITERAL not in remarks), form_of(lemma)
    return word, None if word == form else form


def _pos(lemma: str, tags: Tags, partner: Tags) -> str:
    """A multiword whose words each have tags is what its partner is, if one of its words is; or else its first."""
    symbols = symbols_in(lemma) + tags[:1] if SYMBOL in lemma else tags[:1]
    return next((symbol for symbol in (*partner[:1], *symbols) if symbol in symbols), "")


def _fault(expansions: list[Expansion]) -> str:
    if any(PATTERN in left or PATTERN in right for left, right, _ in expansions):
        return "regular-expression"
    return "text-after-tags" if expansions else "no-direction"


def _outline(entry: Element) -> str:
    return " ".join(" ".join(entry.itertext()).split())
