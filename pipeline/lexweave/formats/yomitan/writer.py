"""Writes a Yomitan dictionary of format 3: a zip of JSON files, with a term for each entry and each inflected form."""

import json
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any

from lexweave.dictionary.model import Dictionary
from lexweave.formats.books import Book, Entry, Sense, credit_line, description, mark, only_book
from lexweave.formats.form_index import index_of
from lexweave.formats.imprint import Imprint, imprint_of

BANK_SIZE = 10_000  # terms

# Yomitan's own rules undo an inflection only for a term that names their word class.
_WORD_CLASSES = {"noun": "n", "properNoun": "n", "verb": "v", "adjective": "adj", "adverb": "adv"}
_JAPANESE_CLASSES = {"verb": "v1 v5 vk vs vz", "adjective": "adj-i"}
_KANA = re.compile("/([ぁ-ヿ]+)/")
_SMALL = {"fontSize": "0.8em"}
_STYLES: dict[str, dict[str, str]] = {
    "translation": {"fontWeight": "bold"},
    "doubt": _SMALL | {"fontWeight": "bold"},
    "credit": {"fontSize": "0.7em"},
    **dict.fromkeys(("pos", "gloss", "example"), {"fontStyle": "italic"}),  # noqa: RUF024
    **dict.fromkeys(("gender", "pronunciation", "label", "confidence"), _SMALL),
}
_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def write(dictionary: Dictionary, path: Path) -> None:
    book, imprint = only_book(dictionary, path), imprint_of(dictionary)
    terms = chain(_entry_terms(book, credit_line(imprint)), _form_terms(book))
    with zipfile.ZipFile(path, "w") as archive:
        _add(archive, "index.json", _json(_about(book, imprint)))
        for number, bank in enumerate(iter(lambda: ",\n".join(islice(terms, BANK_SIZE)), ""), 1):
            _add(archive, f"term_bank_{number}.json", f"[{bank}]")


def _add(archive: zipfile.ZipFile, name: str, text: str) -> None:
    member = zipfile.ZipInfo(name)  # dated 1980, whenever it is written
    member.create_system, member.external_attr = 3, 0o644 << 16  # and as on Unix, wherever
    archive.writestr(member, text, zipfile.ZIP_DEFLATED, compresslevel=3)


def _about(book: Book, imprint: Imprint) -> dict[str, Any]:
    languages = {
        "sourceLanguage": book.source.tag.partition("-")[0],
        "targetLanguage": book.target.tag.partition("-")[0],
    }
    return {
        "title": imprint.title,
        "revision": imprint.edition,
        "format": 3,
        "description": "\n".join(description(imprint, [book])),
        "attribution": "\n".join([*imprint.sources, imprint.terms.statement]),
        **({"author": imprint.maintainer} if imprint.maintainer else {}),
        **{name: code for name, code in languages.items() if re.fullmatch("[a-z]{2,3}", code)},
    }


def _entry_terms(book: Book, credit: str) -> Iterator[str]:
    """Yield each entry as its term, reading, tags, word classes, score, definitions, sequence number and more tags."""
    classes = _JAPANESE_CLASSES if book.source.code == "jpn" else _WORD_CLASSES
    foot = _element("div", "credit", credit)
    for number, (headword, entries) in enumerate(book.articles.items(), 1):
        for entry in entries:
            kana = _KANA.match(entry.parts[0].pronunciation)
            # Where the part of speech is unknown, any may be meant.
            own = chain.from_iterable(
                [classes.get(part.pos, "")] if part.pos else classes.values() for part in entry.parts
            )
            rules = " ".join(filter(None, dict.fromkeys(own)))
            content = [{"type": "structured-content", "content": [*_entry(entry, book), foot]}]
            yield _json([headword, kana[1] if kana else "", "", rules, -entry.homonym, content, number, ""])


def _form_terms(book: Book) -> Iterator[str]:
    """Return a term for each form of another word, which sends Yomitan on to that word."""
    index = index_of(book)
    keys, headwords = index.keys.to_pylist(), len(book.articles)
    tails = [f',"","","",0,[[{_json(headword)},["inflected"]]],0,""]' for headword in book.articles]
    forms = zip(keys[headwords:], index.articles[headwords:].tolist(), strict=True)
    further = ((keys[key], article) for key, articles in index.further.items() for article in articles)
    return (f"[{encode_basestring(form)}{tails[article]}" for form, article in chain(forms, further))


def _entry(entry: Entry, book: Book) -> Iterator[dict[str, Any]]:
    number = 0
    for part in entry.parts:
        head = _spaced(("pronunciation", part.pronunciation), ("pos", part.grammar))
        if head:
            yield {"tag": "div", "content": head[1:]}
        for sense in part.senses:
            number += 1
            yield {"tag": "div", "content": [*[f"{number}."] * entry.is_divided, *_sense(sense, book)]}


def _sense(sense: Sense, book: Book) -> list[Any]:
    content = _spaced(("label", sense.label))
    for place, (word, notes, percent) in enumerate(sense.translations.values()):
        figure = mark(percent)
        content += [
            book.target.comma if place else " ",
            _element("span", "translation", word) | {"lang": book.target.tag},
        ]
        content += _spaced(*notes, ("doubt" if "?" in figure else "confidence", figure))
    gloss = "" if sense.translations else f"[{sense.gloss or 'no translation'}]"
    return content + _spaced(
        ("gloss", gloss), ("definition", sense.meaning and f"({sense.meaning})"), ("example", sense.example)
    )


def _spaced(*texts: tuple[str, str]) -> list[Any]:
    """Return a space and an element for each kind that has a text."""
    return [piece for kind, text in texts if text for piece in (" ", _element("span", kind, text))]


def _element(tag: str, kind: str, text: str) -> dict[str, Any]:
    return {"tag": tag, "data": {"content": kind}, "style": _STYLES.get(kind, {}), "content": text}
