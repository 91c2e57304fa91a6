"""What the writers of XML, RDF and HTML share: entries as rows, and confidences as text."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple

import pyarrow as pa

from lexweave.dictionary.model import Dictionary
from lexweave.text.spelling import normalise_column

GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
# FreeDict's customary labels. The other parts of speech keep their LexInfo names.
POS_LABELS = {
    "noun": "n",
    "properNoun": "pn",
    "verb": "v",
    "adjective": "adj",
    "adverb": "adv",
    "preposition": "prep",
    "pronoun": "pron",
    "article": "art",
    "numeral": "num",
    "conjunction": "conj",
    "interjection": "int",
    "particle": "ptcl",
}


class Word(NamedTuple):
    spelling: str
    pos: str
    language: str
    tags: str | None = None
    form: str | None = None


class Row(NamedTuple):
    source: Word
    target: Word
    source_id: str | None
    sense: str | None
    sense_id: str | None
    direction: str | None
    confidence: float | None
    definition: str | None
    sense_path: str | None
    homonym: str | None
    cue: str | None
    source_pronunciation: str | None
    target_pronunciation: str | None
    source_inflections: str | None


def rows_of(dictionary: Dictionary) -> list[Row]:
    entries = dictionary.entries

    def words(side: str) -> Iterable[Word]:
        spelling, form = (normalise_column(entries[name]).to_pylist() for name in (side, f"{side}_form"))
        pos, language, tags = (entries[f"{side}_{name}"].to_pylist() for name in ("pos", "lang", "tags"))
        return map(Word, spelling, pos, language, tags, form)

    return list(map(Row, words("source"), words("target"), *(values_of(entries, name) for name in Row._fields[2:])))


def values_of(entries: pa.Table, column: str) -> Iterable[Any]:
    """Return the column's values, which are all None if the table lacks it."""
    if column not in entries.column_names or entries[column].null_count == len(entries):
        return repeat(None, len(entries))
    values: list[Any] = entries[column].to_pylist()
    return values


def items_in(text: str | None) -> list[str]:
    """Return the pronunciations or inflected forms that a cell joins."""
    return text.split("; ") if text else []


def confidence_text(confidence: float | None) -> str:
    """Return the confidence with four decimals at most, or "" if there is none."""
    if confidence is None or not 0 <= confidence <= 1:
        return ""
    return f"{abs(confidence):.4f}".rstrip("0").rstrip(".")


def confidence_in(text: str | None) -> float | None:
    try:
        confidence = float(text or "")
    except ValueError:
        return None
    return confidence if 0 <= confidence <= 1 else None
