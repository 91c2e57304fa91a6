"""Writes OntoLex-lemon in Turtle: a lexicon for each language, and a vartrans set of the translations between them.

rdflib is too slow here: it had not serialised 10,000 pairs after six minutes, and this writes 100,000 in six seconds.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from lexweave.dictionary.model import Credit, Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.imprint import Imprint, imprint_of
from lexweave.formats.language_tags import LanguageTags, phonetic_tag
from lexweave.formats.values import Row, Word, confidence_text, items_in, rows_of
from lexweave.text.pos import PARTS_OF_SPEECH

_PREFIXES = {
    "dct": "http://purl.org/dc/terms/",
    "lexinfo": "http://www.lexinfo.net/ontology/2.0/lexinfo#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
# What LexInfo does not count among the parts of speech, under the property that it has for each.
_OTHER_CATEGORIES = {
    "participle": "verbFormMood lexinfo:participle",
    "abbreviation": "termType lexinfo:abbreviation",
    "symbol": "termType lexinfo:symbol",
    "circumfix": "termElement lexinfo:affix",
    **{name: f"termElement lexinfo:{name}" for name in ("prefix", "suffix", "infix", "affix")},
}
# A word's IRI depends on nothing but the word, so several exports load into one graph and share their entries.
_BASE = "urn:lexweave:"
_UNSAFE = re.compile(r'["\\\x00-\x1f\x7f\x85\u2028\u2029]')


@dataclass
class _Entry:
    word: Word
    genders: set[str] = field(default_factory=set)
    pronunciations: set[str] = field(default_factory=set)
    inflections: set[str] = field(default_factory=set)


def write(dictionary: Dictionary, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in _PREFIXES.items())
        stream.writelines(f"\n{statement}\n" for statement in _statements(dictionary))


def _statements(dictionary: Dictionary) -> Iterator[str]:
    rows, tags = rows_of(dictionary), LanguageTags(dictionary.language_names)
    about = _about(imprint_of(dictionary))
    for source, target in sorted({(row.source.language, row.target.language) for row in rows}):
        properties = [f"lime:language {_literal(tags[language])}" for language in (source, target)]
        properties += about
        yield _describe(_set_iri(source, target), "vartrans:TranslationSet", properties)
    words: dict[str, _Entry] = {}
    translations: dict[tuple[str, str], dict[str | None, Row]] = {}
    for row in rows:
        names = (_name(row.source), _name(row.target))
        for name, word, sounds in zip(
            names, row[:2], (row.source_pronunciation, row.target_pronunciation), strict=True
        ):
            entry = words.get(name) or words.setdefault(name, _Entry(word))
            entry.genders.update(noun_genders(word.tags))
            entry.pronunciations.update(items_in(sounds))
        words[names[0]].inflections.update(items_in(row.source_inflections))
        translations.setdefault(names, {}).setdefault(row.sense, row)
    for names, senses in translations.items():
        for place, row in enumerate(senses.values()):
            yield _translation(*names, f"/{place + 1}" if place else "", row)
    for language in sorted({entry.word.language for entry in words.values()}):
        yield _describe(_lexicon_iri(language), "lime:Lexicon", [f"lime:language {_literal(tags[language])}"])
    for name, entry in words.items():
        yield _entry(name, entry, tags[entry.word.language])


def _about(imprint: Imprint) -> list[str]:
    texts = {
        "dct:title": imprint.title,
        "dct:creator": "lexweave",
        "dct:publisher": imprint.maintainer,
        "owl:versionInfo": imprint.edition,
        "dct:modified": imprint.date,
        "dct:rights": imprint.terms.statement,
    }
    licence = [f"dct:license <{imprint.terms.url}>"] if imprint.terms.url else []
    stated = [f"{name} {_literal(text)}" for name, text in texts.items() if text]
    return [*stated, *licence, *map(_source, imprint.credits)]


def _translation(source: str, target: str, repeat: str, row: Row) -> str:
    """Describe a translation. A source word's translations share its numbered senses; any other end has its own."""
    iri, set_iri = f"<{_BASE}translation/{source}/{target}{repeat}>", _set_iri(row.source.language, row.target.language)
    meaning = f"{quote(row.target.language, safe='')}:{quote(row.sense, safe='')}" if row.sense else target
    senses = (f"<{_BASE}sense/{source}/{meaning}>", f"<{_BASE}sense/{target}/{source}{repeat}>")
    properties = [f"vartrans:source {senses[0]}", f"vartrans:target {senses[1]}"]
    if score := confidence_text(row.confidence):
        properties.append(f'lexinfo:confidence "{score}"^^xsd:decimal')
    lines = [f"{set_iri} vartrans:trans {iri} .", _describe(iri, "vartrans:Translation", properties)]
    for sense, name in zip(senses, (source, target), strict=True):
        lines.append(_describe(sense, "ontolex:LexicalSense", [f"ontolex:isSenseOf <{_BASE}entry/{name}>"]))
        lines.append(f"<{_BASE}entry/{name}> ontolex:sense {sense} .")
    if row.definition:
        lines.append(f"{senses[0]} skos:definition {_literal(row.definition)} .")
    elif row.cue:
        lines.append(f"{senses[0]} skos:scopeNote {_literal(row.cue)} .")
    return "\n".join(lines)


def _entry(name: str, entry: _Entry, tag: str) -> str:
    word, genders = entry.word, sorted(entry.genders)
    iri, form = f"<{_BASE}entry/{name}>", f"<{_BASE}form/{name}>"
    properties = [f"ontolex:canonicalForm {form}"]
    if word.pos in PARTS_OF_SPEECH:
        properties.append("lexinfo:" + _OTHER_CATEGORIES.get(word.pos, f"partOfSpeech lexinfo:{word.pos}"))
    properties += [f"lexinfo:gender lexinfo:{gender.replace('common', 'commonGender')}" for gender in genders]
    properties += [
        f"ontolex:otherForm [ a ontolex:Form ; ontolex:writtenRep {_literal(text)}@{tag} ]"
        for text in sorted(entry.inflections)
    ]
    sounds = [f"ontolex:phoneticRep {_literal(text)}@{phonetic_tag(tag)}" for text in sorted(entry.pronunciations)]
    lines = [
        f"{_lexicon_iri(word.language)} lime:entry {iri} .",
        _describe(iri, "ontolex:LexicalEntry", properties),
        _describe(form, "ontolex:Form", [f"ontolex:writtenRep {_literal(word.spelling)}@{tag}", *sounds]),
    ]
    return "\n".join(lines)


def _source(credit: Credit) -> str:
    return f"dct:source [ dct:title {_literal(credit.title)} ; dct:rights {_literal(credit.licence or 'not stated')} ]"


def _describe(iri: str, kind: str, properties: list[str]) -> str:
    return " ;\n    ".join([f"{iri} a {kind}", *properties]) + " ."


def _name(word: Word) -> str:
    """Return the word's part of an IRI. It has colons, since between slashes a parser would resolve the word ".."."""
    return ":".join(quote(part, safe="") for part in (word.language, word.spelling, word.pos))


def _set_iri(source: str, target: str) -> str:
    return f"<{_BASE}translations/{quote(source, safe='')}:{quote(target, safe='')}>"


def _lexicon_iri(language: str) -> str:
    return f"<{_BASE}lexicon/{quote(language, safe='')}>"


def _literal(text: str) -> str:
    return (
        '"' + _UNSAFE.sub(lambda match: "\\" + (match[0] if match[0] in '"\\' else f"u{ord(match[0]):04X}"), text) + '"'
    )
