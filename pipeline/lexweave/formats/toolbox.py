"""Toolbox (Shoebox) lexicons, in which each field of a record starts with a marker such as `\\lx`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, bare_pronunciation, joined_labels
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.drafts import Marked
from lexweave.formats.homonyms import entry_rank, with_homonym_numbers
from lexweave.formats.interlinear import glosses_morphemes, reversed_word
from lexweave.formats.limits import MAX_TABLE_LINE
from lexweave.formats.printed import split_translations
from lexweave.formats.senses import Sense, SenseCollector, Translation
from lexweave.formats.toolbox_markers import DRAFT_MARKER, Markers, find_markers, is_translating

_FIELD = re.compile(r"\s*\\(\S+)\s*(.*)")
_STYLE = re.compile(r"\|\w\w\{([^{}]*)\}|\b(?:f[venrlsbi]|u[cbi]|sc):(?=\S)")


class Field(NamedTuple):
    line: int
    marker: str
    text: str
    last_line: int


@dataclass
class Entry:
    """What the senses of a headword or of a subentry share."""

    headword: str
    identifier: str
    rank: str
    pronunciation: str = ""


@dataclass
class Passage:
    """The fields of one sense."""

    entry: Entry
    pos: str = ""
    fields: list[Field] = field(default_factory=list)

    @property
    def place(self) -> str:
        return str(self.fields[0].line)


def read(path: Path, options: SourceOptions) -> Reading:
    senses = SenseCollector(Collector(path, replace(options, languages=()), "toolbox"))
    markers = find_markers(path, options)
    separators = ";" if options.split_on is None else options.split_on
    for record in records(fields_in(path, senses.lines()), markers):
        found = [_sense(passage, markers, separators) for passage in record]
        if any(sense.translations for sense in found):
            senses.add_entry(found)
        else:
            senses.collector.skip(record[0].fields[0].line, "no-translation", record[0].entry.headword)
    advice = f"name a gloss's language with --columns {[*markers.unread, 'gn'][0]}=CODE"
    if unread := [f"\\{marker}" for marker in markers.unread]:
        more = f" and {len(unread) - 10} more" if unread[10:] else ""
        senses.collector.note(f"not read: {', '.join(unread[:10])}{more}; {advice}")
    return with_homonym_numbers(senses.finish(advice=advice))


def fields_in(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[Field]:
    """Yield the fields in numbered lines. A line without a marker continues the field above it."""
    start, last, marker, parts, size = 0, 0, "", [""], 0
    for line, text in lines:
        if opening := _FIELD.match(text):
            if marker:
                yield Field(start, marker, " ".join(parts).strip(), last)
            start, last, marker, parts, size = line, line, opening[1], [opening[2]], len(text)
        elif text.strip():
            parts.append(text)
            last, size = line, size + len(text)
            if size > MAX_TABLE_LINE:
                raise InputError(path, f"the field is over the limit of {MAX_TABLE_LINE:,} characters", start)
    if marker:
        yield Field(start, marker, " ".join(parts).strip(), last)


def records(fields: Iterable[Field], markers: Markers) -> Iterator[list[Passage]]:
    """Yield each record's senses."""
    record: list[Field] = []
    for item in fields:
        if item.marker == markers.record:
            if record:
                yield _passages(_without_morpheme_glosses(record, markers), markers)
            record = [item]
        elif record:
            record.append(item)
    if record:
        yield _passages(_without_morpheme_glosses(record, markers), markers)


def _without_morpheme_glosses(record: list[Field], markers: Markers) -> list[Field]:
    """Leave out a gloss that follows the word's morphemes, where a definition in its language gives the meaning."""
    filled = [item for item in record if item.text]
    for before, item in pairwise(filled):
        if markers.roles.get(before.marker) == "morphemes" and item.marker[0] == "g":
            defined = {markers.glosses.get(other.marker) for other in filled if other.marker[0] == "d"} - {None}
            if markers.glosses.get(item.marker) in defined and glosses_morphemes(item.text, before.text):
                record.remove(item)
    return record


def _passages(record: list[Field], markers: Markers) -> list[Passage]:
    """Divide a record into senses. A sense number stands below a subentry, or in MDF's other hierarchy above it."""
    main = Entry(record[0].text, record[0].text, entry_rank(record[0].line))
    passages, glossed, senses_first = [Passage(main)], False, False
    for item in record:
        role, last = markers.roles.get(item.marker, "") if item.text else "", passages[-1]
        if role == "subentry":
            passages.append(Passage(Entry(item.text, main.identifier, entry_rank(item.line))))
        elif glossed and role == "sense" and senses_first:
            passages.append(Passage(main, passages[0].pos))
        elif glossed and (role == "sense" or (role == "pos" and last.pos)):
            passages.append(Passage(last.entry, last.pos))
        passage = passages[-1]
        passage.fields.append(item)
        glossed = (glossed and passage is last) or item.marker in markers.glosses or is_translating(item.marker)
        if role == "sense":
            senses_first = senses_first or (len(passages) == 1 and not passage.pos)
        elif role == "pos":
            passage.pos = item.text
        elif role == "citation":
            passage.entry.headword = item.text
        elif role == "pronunciation":
            passage.entry.pronunciation = joined_labels((passage.entry.pronunciation, bare_pronunciation(item.text)))
        elif role == "homonym" and passage.entry is main:
            main.identifier, main.rank = f"{main.identifier}_{item.text}", entry_rank(record[0].line, item.text)
    return passages


def marks_in(passage: Passage, markers: Markers) -> dict[Field, Field | None]:
    """Return each mark of a sense with its draft, or with None if somebody has changed or deleted that."""
    marks: dict[Field, Field | None] = {}
    glosses: list[Field] = []
    for item in passage.fields:
        if item.marker == DRAFT_MARKER:
            # A sense's first gloss is never a draft. A checksum finds the draft even if a gloss was typed below it.
            near = glosses[::-1] if Marked("", item.text).checksum else glosses[1:][-1:]
            marks[item] = next((gloss for gloss in near if Marked(gloss.text, item.text).is_draft), None)
        elif item.marker in markers.glosses or is_translating(item.marker):
            glosses.append(item)
    return marks


def _sense(passage: Passage, markers: Markers, separators: str) -> Sense:
    drafts = marks_in(passage, markers).values()
    texts: dict[str, list[str]] = defaultdict(list)  # by role
    translating: dict[str, list[Field]] = defaultdict(list)  # by language
    for item in passage.fields:
        role, language = markers.roles.get(item.marker), markers.glosses.get(item.marker)
        if (role or language) and item.text.strip("* ") and item not in drafts:
            text = _STYLE.sub(r"\1", item.text)
            if language and not role:
                translating[language].append(item._replace(text=text))
            elif role and (role != "example-translation" or len(texts["example"]) == 1):
                texts[role].append(text)
    translations: list[Translation] = []
    for language, fields in translating.items():
        words, definitions = _translations(fields, separators)
        translations += [(line, word, language, NO_GRAMMAR, None) for line, word in words]
        texts["definition"] += definitions
    entry = passage.entry
    return Sense(
        [(entry.headword, markers.language, entry.identifier)],
        Grammar(passage.pos, "", joined_labels(texts["label"])),
        sorted(translations, key=lambda translation: translation[0]),
        definition=next(iter(texts["definition"]), None),
        pronunciation=entry.pronunciation,
        inflections=joined_labels(texts["inflection"]),
        homonym=entry.rank,
        example=" – ".join(texts["example"][:1] + texts["example-translation"][:1]),
        place=passage.place,
    )


def _translations(fields: list[Field], separators: str) -> tuple[list[tuple[int, str]], list[str]]:
    """Return a sense's words in one language, with their lines, and its definitions. These serve if no gloss does."""
    definitions = [item for item in fields if item.marker[0] == "d"]
    reversals = [item for item in fields if item.marker[0] == "r" and is_translating(item.marker)]
    glosses = [item for item in fields if item not in definitions and item not in reversals]
    if definitions and all(glosses_morphemes(item.text) for item in glosses):
        glosses, definitions = definitions, []
    words, indexed = (
        [(item.line, word) for item in items for word in split_translations(item.text.replace("_", " "), separators)]
        for items in (glosses, reversals)
    )
    meanings = [word for _, word in words]
    words += [(line, word) for line, text in indexed if (word := reversed_word(text, meanings))]
    return words, [item.text for item in definitions if item.text not in meanings]
