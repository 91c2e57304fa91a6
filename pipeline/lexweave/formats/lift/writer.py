"""Writes LIFT 0.13 that FLEx merges into the lexicon that the headwords came from."""

import re
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.imprint import credit_lines
from lexweave.formats.language_tags import LanguageTags, is_tag, phonetic_tag
from lexweave.formats.lift import CITATION
from lexweave.formats.lift.places import levels_in
from lexweave.formats.values import GUID, Row, Word, confidence_text, items_in, rows_of
from lexweave.formats.xml.writing import attributes, comment, escape, write_xml
from lexweave.version import __version__

PRODUCER = "lexweave"
WRITING_SYSTEM = "@"  # in `source_id`, before the headword's tag where that is not the language's usual one

_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "urn:lexweave:lift")

_SenseKey = tuple[str | int | None, ...]


@dataclass
class _Sense:
    identifier: str | None
    grammar: str  # as markup
    position: int | None = None  # in the lexicon that it came from
    order: str | None = None
    definition: str | None = None
    cue: str | None = None
    translations: dict[tuple[str, str, str], Row] = field(default_factory=dict)
    subsenses: dict[_SenseKey, "_Sense"] = field(default_factory=dict)


@dataclass
class _Entry:
    identifier: str
    forms: dict[str, str] = field(default_factory=dict)  # writing system -> spelling
    cited: set[str] = field(default_factory=set)  # those of citation forms, which must not replace the lexicon's stems
    pronunciations: dict[tuple[str, str], None] = field(default_factory=dict)  # each with its writing system
    senses: dict[_SenseKey, _Sense] = field(default_factory=dict)


def write(dictionary: Dictionary, path: Path) -> None:
    tags = LanguageTags(dictionary.language_names)
    write_xml(path, _lines(dictionary, _entries(rows_of(dictionary), tags), tags))


def _entries(rows: list[Row], tags: LanguageTags) -> list[_Entry]:
    entries: dict[str, _Entry] = {}
    for row in rows:
        word, target = row.source, row.target
        stated = (row.source_id or "").removesuffix(CITATION)
        identifier, _, tag = stated.rpartition(WRITING_SYSTEM)
        if not identifier or not is_tag(tag):
            identifier, tag = stated, tags[word.language]
        # Two files may use one identifier for different words. The later word then gets a new one.
        if not identifier or (identifier in entries and not _may_join(entries[identifier], tag, word.spelling)):
            identifier = _derived_guid(word.language, word.spelling, word.pos, identifier, *filter(None, [row.homonym]))
        entry = entries.setdefault(identifier, _Entry(identifier))
        entry.forms[tag] = word.spelling
        if not row.sense_path:  # FLEx would add them to those that the lexicon has
            entry.pronunciations.update(
                ((phonetic_tag(tag), text), None) for text in items_in(row.source_pronunciation)
            )
        if identifier in stated and stated != row.source_id:
            entry.cited.add(tag)
        _sense_of(row, entry).translations.setdefault((target.spelling, target.language, _grammar(target)), row)
    return list(entries.values())


def _sense_of(row: Row, entry: _Entry) -> _Sense:
    """Return the row's sense. One from a LIFT file stays as it was there, inside the same senses."""
    levels, siblings, grammar = levels_in(row.sense_path), entry.senses, _grammar(row.source)
    if not any(level.identifier for level in levels):
        new = _Sense(row.sense_id, grammar, definition=row.definition, cue=row.cue)
        return siblings.setdefault((row.sense_id, None if row.sense_id else row.sense, grammar), new)
    for position, identifier, order, category, traits in levels:
        new = _Sense(identifier, "" if category is None else _grammatical_info(category, traits), position, order)
        sense = siblings.setdefault((identifier, position), new)
        siblings = sense.subsenses
    return sense


def _may_join(entry: _Entry, tag: str, spelling: str) -> bool:
    if tag in entry.forms:
        return entry.forms[tag] == spelling
    return tag.partition("-")[0] in {known.partition("-")[0] for known in entry.forms}


def _derived_guid(*parts: str | int | None) -> str:
    """Return a guid that is the same in every export, so that importing a newer one adds no duplicates."""
    return str(uuid.uuid5(_NAMESPACE, repr(parts)))


def _lines(dictionary: Dictionary, entries: list[_Entry], tags: LanguageTags) -> Iterator[str]:
    # FieldWorks' parser allows a header only ranges and fields, so the credits are a comment.
    given = {"Title": dictionary.title, "Maintainer": dictionary.maintainer, "Edition": dictionary.edition}
    imprint = [f"{name}: {text}" for name, text in given.items() if text]
    yield comment([f"Written by {PRODUCER}.", *imprint, *credit_lines(dictionary.credits)])
    yield f'<lift version="0.13" producer="{PRODUCER} {__version__}">'
    used = {entry.identifier for entry in entries}
    for entry in entries:
        guid = entry.identifier if GUID.fullmatch(entry.identifier) else None
        yield f"  <entry{attributes({'id': entry.identifier, 'guid': guid})}>"
        for element, cited in (("lexical-unit", False), ("citation", True)):
            if forms := [
                _form("form", tag, text) for tag, text in entry.forms.items() if (tag in entry.cited) == cited
            ]:
                yield f"    <{element}>{''.join(forms)}</{element}>"
        yield from (f"    <pronunciation>{_form('form', *sound)}</pronunciation>" for sound in entry.pronunciations)
        yield from (f"    {line}" for line in _senses("sense", entry.senses, entry.identifier, used, tags))
        yield "  </entry>"
    yield "</lift>"


def _senses(
    element: str, senses: dict[_SenseKey, _Sense], parent: str, used: set[str], tags: LanguageTags
) -> Iterator[str]:
    for key, sense in sorted(senses.items(), key=lambda item: (item[1].position is None, item[1].position or 0)):
        identifier = (
            sense.identifier if sense.identifier and sense.identifier not in used else _derived_guid(parent, *key)
        )
        used.add(identifier)
        yield f"<{element}{attributes({'id': identifier, 'order': sense.order})}>{sense.grammar}"
        for (spelling, language, grammar), row in sense.translations.items():
            yield from _translation(spelling, tags[language], grammar, row)
        if sense.definition:  # nothing says in which language
            yield f"  <definition>{_form('form', 'und', sense.definition)}</definition>"
        elif sense.cue:
            yield f'  <note type="cue">{_form("form", "und", sense.cue)}</note>'
        yield from (f"  {line}" for line in _senses("subsense", sense.subsenses, identifier, used, tags))
        yield f"</{element}>"


def _translation(spelling: str, tag: str, grammar: str, row: Row) -> Iterator[str]:
    facts = {"confidence": confidence_text(row.confidence), "pronunciation": row.target_pronunciation}
    annotation = "".join(f'<annotation name="{name}" value="{escape(text)}"/>' for name, text in facts.items() if text)
    yield f"  {_form('gloss', tag, spelling, annotation)}"
    if grammar:  # which a gloss cannot hold
        yield f'  <reversal type="{tag}">{_form("form", tag, spelling)}{grammar}</reversal>'


def _form(element: str, tag: str, text: str, annotation: str = "") -> str:
    return f'<{element} lang="{tag}"><text>{escape(text)}</text>{annotation}</{element}>'


def _grammar(word: Word) -> str:
    """Return the word's category and gender as markup. FLEx names its categories like "Proper noun"."""
    genders = " ".join(noun_genders(word.tags))
    name = re.sub("(?=[A-Z])", " ", word.pos or (genders and "noun")).capitalize()
    return name and _grammatical_info(name, [("gender", genders)] if genders else [])


def _grammatical_info(category: str, traits: Iterable[tuple[str, str]]) -> str:
    inner = "".join(f'<trait name="{escape(name)}" value="{escape(value)}"/>' for name, value in traits)
    return f'<grammatical-info value="{escape(category)}">{inner}</grammatical-info>'
