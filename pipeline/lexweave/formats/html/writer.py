"""Writes one HTML file that needs no network: entries by sense, a reverse index, a search box and the credits."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from langcodes import Language, tag_is_valid

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.formats.language_tags import LanguageTags, is_public
from lexweave.formats.values import POS_LABELS, Row, Word, licences_of, rows_of
from lexweave.formats.xml.writing import writable
from lexweave.text.languages import language_code
from lexweave.text.sorting import Alphabet
from lexweave.version import __version__

DOUBTFUL = 0.5  # a translation with less confidence is marked

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass
class _Entry:
    number: int
    # By part of speech, then by the sense's number and definition.
    parts: dict[str, dict[tuple[str | None, str | None], dict[str, Row]]] = field(default_factory=dict)


class _Side(NamedTuple):
    name: str
    tag: str
    direction: str
    letters: list[tuple[str, list[str]]]  # each initial with its words, in order


class _Book(NamedTuple):
    """One language pair."""

    source: _Side
    target: _Side
    entries: dict[str, _Entry]
    reverse: dict[str, list[str]]  # each translation's headwords


def write(dictionary: Dictionary, path: Path) -> None:
    pairs: dict[tuple[str, str], list[Row]] = defaultdict(list)
    rows = rows_of(dictionary)
    for row in rows:
        pairs[row.source.language, row.target.language].append(row)
    page = _TEMPLATES.get_template("dictionary.html").render(
        books=[_book(dictionary, *pair, own) for pair, own in pairs.items()],
        credits=dictionary.credits,
        licences=licences_of(dictionary.credits),
        inferred=any(row.confidence is not None for row in rows),
        genders=_genders,
        pos_labels=POS_LABELS,
        doubtful=DOUBTFUL,
        version=__version__,
    )
    path.write_text(writable(page), "utf-8", newline="\n")


def _book(dictionary: Dictionary, source: str, target: str, rows: list[Row]) -> _Book:
    entries: dict[str, _Entry] = {}
    for row in rows:
        entry = entries.setdefault(row.source.spelling, _Entry(len(entries)))
        sense = entry.parts.setdefault(row.source.pos, {}).setdefault((row.sense, row.definition), {})
        sense.setdefault(row.target.spelling, row)
    headwords = _side(dictionary, source, entries, dictionary.alphabet)
    places = {word: place for place, word in enumerate(word for _, words in headwords.letters for word in words)}
    index: dict[str, dict[str, None]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: places[row.source.spelling]):
        index[row.target.spelling][row.source.spelling] = None
    return _Book(headwords, _side(dictionary, target, index), entries, {word: list(own) for word, own in index.items()})


def _side(dictionary: Dictionary, language: str, words: Iterable[str], letters: str = "") -> _Side:
    code, tag = language_code(language), LanguageTags(dictionary.language_names)[language]
    name = Language.get(tag, False).display_name() if is_public(code) and tag_is_valid(tag) else ""
    alphabet = Alphabet(letters, code)
    ordered = sorted(words, key=alphabet.key)
    leftward = sum(unicodedata.bidirectional(alphabet.initial(word)[0]) in ("R", "AL") for word in ordered)
    return _Side(
        name or dictionary.language_names.get(code, language),
        tag,
        "rtl" if 2 * leftward > len(ordered) else "ltr",
        [(initial, list(own)) for initial, own in groupby(ordered, alphabet.initial)],
    )


def _genders(word: Word) -> str:
    return "/".join(gender[0] for gender in noun_genders(word.tags))
