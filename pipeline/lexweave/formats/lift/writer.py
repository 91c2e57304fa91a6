"""Writes LIFT 0.13 that FLEx merges into the lexicon that the headwords came from."""

import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.language_tags import LanguageTags, is_tag
from lexweave.formats.values import GUID, Row, Word, confidence_text, credit_text, licences_of, rows_of
from lexweave.formats.xml.writing import attributes, comment, escape, write_xml
from lexweave.version import __version__

PRODUCER = "lexweave"
WRITING_SYSTEM = "@"  # in `source_id`, before the headword's tag where that is not the language's usual one

_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "urn:lexweave:lift")

_SenseKey = tuple[str | None, str | None, str]  # identifier, number, grammar as markup


@dataclass
class _Entry:
    identifier: str
    forms: dict[str, str] = field(default_factory=dict)  # writing system -> spelling
    senses: dict[_SenseKey, dict[tuple[str, str, str], Row]] = field(default_factory=dict)


def write(dictionary: Dictionary, path: Path) -> None:
    tags = LanguageTags(dictionary.language_names)
    write_xml(path, _lines(dictionary, _entries(rows_of(dictionary), tags), tags))


def _entries(rows: list[Row], tags: LanguageTags) -> list[_Entry]:
    entries: dict[str, _Entry] = {}
    for row in rows:
        word, target = row.source, row.target
        identifier, _, tag = (row.source_id or "").rpartition(WRITING_SYSTEM)
        if not identifier or not is_tag(tag):
            identifier, tag = row.source_id or "", tags[word.language]
        # Two files may use one identifier for different words. The later word then gets a new one.
        if not identifier or (identifier in entries and not _may_join(entries[identifier], tag, word.spelling)):
            identifier = _derived_guid(word.language, word.spelling, word.pos, identifier)
        entry = entries.setdefault(identifier, _Entry(identifier))
        entry.forms[tag] = word.spelling
        sense = entry.senses.setdefault((row.sense_id, None if row.sense_id else row.sense, _grammar(word)), {})
        sense.setdefault((target.spelling, target.language, _grammar(target)), row)
    return list(entries.values())


def _may_join(entry: _Entry, tag: str, spelling: str) -> bool:
    if tag in entry.forms:
        return entry.forms[tag] == spelling
    return tag.partition("-")[0] in {known.partition("-")[0] for known in entry.forms}


def _derived_guid(*parts: str | None) -> str:
    """The same in every export, so that importing a newer one adds no duplicates."""
    return str(uuid.uuid5(_NAMESPACE, repr(parts)))


def _lines(dictionary: Dictionary, entries: list[_Entry], tags: LanguageTags) -> Iterator[str]:
    # FieldWorks' parser allows a header only ranges and fields, so the credits are a comment.
    licences = licences_of(dictionary.credits)
    sources = [f"Source: {credit_text(credit)}" for credit in dictionary.credits]
    yield comment([f"Written by {PRODUCER}.", *sources, *([f"Licence: {licences}"] if licences else [])])
    yield f'<lift version="0.13" producer="{PRODUCER} {__version__}">'
    used = {entry.identifier for entry in entries}
    for entry in entries:
        guid = entry.identifier if GUID.fullmatch(entry.identifier) else None
        yield f"  <entry{attributes({'id': entry.identifier, 'guid': guid})}>"
        yield f"    <lexical-unit>{''.join(_form('form', *form) for form in entry.forms.items())}</lexical-unit>"
        for key, translations in entry.senses.items():
            identifier = key[0] if key[0] and key[0] not in used else _derived_guid(entry.identifier, *key)
            used.add(identifier)
            yield f'    <sense id="{escape(identifier)}">{key[2]}'
            for (spelling, language, grammar), row in translations.items():
                yield from _translation(spelling, tags[language], grammar, confidence_text(row.confidence))
            yield "    </sense>"
        yield "  </entry>"
    yield "</lift>"


def _translation(spelling: str, tag: str, grammar: str, score: str) -> Iterator[str]:
    annotation = score and f'<annotation name="confidence" value="{score}"/>'
    yield f"      {_form('gloss', tag, spelling, annotation)}"
    if grammar:  # which a gloss cannot hold
        yield f'      <reversal type="{tag}">{_form("form", tag, spelling)}{grammar}</reversal>'


def _form(element: str, tag: str, text: str, annotation: str = "") -> str:
    return f'<{element} lang="{tag}"><text>{escape(text)}</text>{annotation}</{element}>'


def _grammar(word: Word) -> str:
    """FLEx names its categories like "Proper noun"."""
    genders = " ".join(noun_genders(word.tags))
    name = re.sub("(?=[A-Z])", " ", word.pos or (genders and "noun")).capitalize()
    trait = genders and f'<trait name="gender" value="{genders}"/>'
    return name and f'<grammatical-info value="{escape(name)}">{trait}</grammatical-info>'
