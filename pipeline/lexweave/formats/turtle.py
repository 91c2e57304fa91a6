"""Writes OntoLex-lemon in Turtle: a lexicon for each language, and a vartrans set of the translations between them.

rdflib is too slow here: it had not serialised 10,000 pairs after six minutes, and this writes 100,000 in six seconds.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from lexweave.dictionary.model import Credit, Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.values import Row, Word, confidence_text, rows_of
from lexweave.text.pos import PARTS_OF_SPEECH

_PREFIXES = {
    "dct": "http://purl.org/dc/terms/",
    "lexinfo": "http://www.lexinfo.net/ontology/2.0/lexinfo#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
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


def write(dictionary: Dictionary, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in _PREFIXES.items())
        stream.writelines(f"\n{statement}\n" for statement in _statements(dictionary))


def _statements(dictionary: Dictionary) -> Iterator[str]:
    rows, tags = rows_of(dictionary), LanguageTags(dictionary.language_names)
    for source, target in sorted({(row.source.language, row.target.language) for row in rows}):
        properties = [f"lime:language {_literal(tags[language])}" for language in (source, target)]
        properties += ['dct:creator "lexweave"', *map(_source, dictionary.credits)]
        yield _describe(_set_iri(source, target), "vartrans:TranslationSet", properties)
    words: dict[str, tuple[Word, set[str]]] = {}
    translations: dict[tuple[str, str], dict[str | None, Row]] = {}
    for row in rows:
        names = (_name(row.source), _name(row.target))
        for name, word in zip(names, row[:2], strict=True):
            words.setdefault(name, (word, set()))[1].update(noun_genders(word.tags))
        translations.setdefault(names, {}).setdefault(row.sense, row)
    for names, senses in translations.items():
        for place, row in enumerate(senses.values()):
            yield _translation(*names, f"/{place + 1}" if place else "", row)
    for language in sorted({word.language for word, _ in words.values()}):
        yield _describe(_lexicon_iri(language), "lime:Lexicon", [f"lime:language {_literal(tags[language])}"])
    for name, (word, genders) in words.items():
        yield _entry(name, word, sorted(genders), tags[word.language])


def _translation(source: str, target: str, repeat: str, row: Row) -> str:
    """A source word's translations share its numbered senses. Any other end is a sense of its own."""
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
    return "\n".join(lines)


def _entry(name: str, word: Word, genders: list[str], tag: str) -> str:
    iri, form = f"<{_BASE}entry/{name}>", f"<{_BASE}form/{name}>"
    properties = [f"ontolex:canonicalForm {form}"]
    if word.pos in PARTS_OF_SPEECH:
        properties.append("lexinfo:" + _OTHER_CATEGORIES.get(word.pos, f"partOfSpeech lexinfo:{word.pos}"))
    properties += [f"lexinfo:gender lexinfo:{gender.replace('common', 'commonGender')}" for gender in genders]
    lines = [
        f"{_lexicon_iri(word.language)} lime:entry {iri} .",
        _describe(iri, "ontolex:LexicalEntry", properties),
        _describe(form, "ontolex:Form", [f"ontolex:writtenRep {_literal(word.spelling)}@{tag}"]),
    ]
    return "\n".join(lines)


def _source(credit: Credit) -> str:
    return f"dct:source [ dct:title {_literal(credit.title)} ; dct:rights {_literal(credit.licence or 'not stated')} ]"


def _describe(iri: str, kind: str, properties: list[str]) -> str:
    return " ;\n    ".join([f"{iri} a {kind}", *properties]) + " ."


def _name(word: Word) -> str:
    """Colons, not slashes, so that a word such as ".." is never a path segment that a parser may resolve."""
    return ":".join(quote(part, safe="") for part in (word.language, word.spelling, word.pos))


def _set_iri(source: str, target: str) -> str:
    return f"<{_BASE}translations/{quote(source, safe='')}:{quote(target, safe='')}>"


def _lexicon_iri(language: str) -> str:
    return f"<{_BASE}lexicon/{quote(language, safe='')}>"


def _literal(text: str) -> str:
    return (
        '"' + _UNSAFE.sub(lambda match: "\\" + (match[0] if match[0] in '"\\' else f"u{ord(match[0]):04X}"), text) + '"'
    )
