"""Writes OntoLex-lemon in Turtle: a lexicon for each language, and a vartrans set of the translations between them."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from lexweave.dictionary.model import Credit, Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.values import Word, confidence_text, rows_of

_PREFIXES = {
    "dct": "http://purl.org/dc/terms/",
    "lexinfo": "http://www.lexinfo.net/ontology/2.0/lexinfo#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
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
    translations: set[tuple[str, str]] = set()
    for row in rows:
        names = (_name(row.source), _name(row.target))
        for name, word in zip(names, row[:2], strict=True):
            words.setdefault(name, (word, set()))[1].update(noun_genders(word.tags))
        if names not in translations:
            translations.add(names)
            yield _translation(*names, _set_iri(row.source.language, row.target.language), row.confidence)
    for language in sorted({word.language for word, _ in words.values()}):
        yield _describe(_lexicon_iri(language), "lime:Lexicon", [f"lime:language {_literal(tags[language])}"])
    for name, (word, genders) in words.items():
        yield _entry(name, word, sorted(genders), tags[word.language])


def _translation(source: str, target: str, set_iri: str, confidence: float | None) -> str:
    """Each end is a sense of its own, because nothing says which translations share one."""
    iri = f"<{_BASE}translation/{source}/{target}>"
    senses = (f"<{_BASE}sense/{source}/{target}>", f"<{_BASE}sense/{target}/{source}>")
    properties = [f"vartrans:source {senses[0]}", f"vartrans:target {senses[1]}"]
    if score := confidence_text(confidence):
        properties.append(f'lexinfo:confidence "{score}"^^xsd:decimal')
    lines = [f"{set_iri} vartrans:trans {iri} .", _describe(iri, "vartrans:Translation", properties)]
    for sense, name in zip(senses, (source, target), strict=True):
        lines.append(_describe(sense, "ontolex:LexicalSense", [f"ontolex:isSenseOf <{_BASE}entry/{name}>"]))
        lines.append(f"<{_BASE}entry/{name}> ontolex:sense {sense} .")
    return "\n".join(lines)


def _entry(name: str, word: Word, genders: list[str], tag: str) -> str:
    iri, form = f"<{_BASE}entry/{name}>", f"<{_BASE}form/{name}>"
    properties = [f"ontolex:canonicalForm {form}"]
    properties += [f"lexinfo:partOfSpeech lexinfo:{word.pos}"] if word.pos.isalpha() else []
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
