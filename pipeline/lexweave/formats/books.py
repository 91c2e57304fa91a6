"""The rows of a dictionary as a reader sees them, for HTML, StarDict and Yomitan. The rows' order is kept."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from lexweave.dictionary.entries import KEPT
from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import noun_genders
from lexweave.errors import InputError
from lexweave.formats.imprint import Imprint, language_pairs
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.values import POS_LABELS, values_of

DOUBTFUL = 75  # percent. A translation with less confidence gets a question mark
LEGEND = (
    "Translations with a percentage were inferred by machine, and some are wrong. The figure estimates the chance "
    f"that one is right, and ? marks those under {DOUBTFUL}%. The others are listed in a source, or were checked."
)


class Translation(NamedTuple):
    word: str
    notes: tuple[tuple[str, str], ...]  # each a kind, "gender", "pronunciation" or "label", and its text as printed
    percent: int | None  # its confidence, if it is only inferred


class Sense(NamedTuple):
    label: str
    meaning: str  # the definitions, or else the cue
    gloss: str  # the lexicon's own, where there is no translation
    example: str
    translations: dict[str, Translation]  # by word


class Part(NamedTuple):
    """Neighbouring senses in which the headword has the same grammar and pronunciation."""

    pos: str
    grammar: str  # as it is printed: "n m". A guessed part of speech is not
    pronunciation: str  # between slashes; "" where it is that of the part before
    senses: list[Sense]


class Entry(NamedTuple):
    homonym: int  # from 1, or 0 if the headword has no other entry
    parts: list[Part]

    @property
    def is_divided(self) -> bool:
        return len(self.parts) > 1 or len(self.parts[0].senses) > 1


class Side(NamedTuple):
    code: str
    name: str
    tag: str
    direction: str

    @property
    def comma(self) -> str:
        return "، " if self.direction == "rtl" and self.tag not in ("he", "yi") else ", "


class Book(NamedTuple):
    """One language pair."""

    source: Side
    target: Side
    articles: dict[str, list[Entry]]  # by headword
    rows: pa.Table
    is_inferred: bool  # in part at least


def books_of(dictionary: Dictionary) -> list[Book]:
    """Return a book for each language pair of the entries, which may be ENTRY_SCHEMA's columns alone."""
    books, tags, pairs = [], LanguageTags(dictionary.language_names), language_pairs(dictionary)
    for (source, target), rows in pairs.items():
        percents = _percents(rows)
        sides = _side(source, rows["source"], tags), _side(target, rows["target"], tags)
        books.append(Book(*sides, _articles(rows, percents), rows, any(percents)))
    return books


def only_book(dictionary: Dictionary, path: Path) -> Book:
    """Return the book of a format that holds one language pair. It is empty if there are no entries."""
    nothing = Side("und", "", "und", "ltr")
    book, *others = books_of(dictionary) or [Book(nothing, nothing, {}, dictionary.entries, False)]
    if others:
        example = f"{book.source.code}-{book.target.code}"
        raise InputError(path, f"this format holds one language pair; choose it with --pair, such as {example}")
    return book


def mark(percent: int | None) -> str:
    """Return what follows a translation: its confidence if it is only inferred, and a sign if that is low."""
    return f"{percent}%{'?' * (percent < DOUBTFUL)}" if percent else ""


def credit_line(imprint: Imprint) -> str:
    """Return the credits in a few words, for the foot of an article."""
    sources = imprint.credits[0].title if len(imprint.credits) == 1 else f"{len(imprint.credits)} dictionaries"
    return " · ".join(filter(None, (f"lexweave, from {sources}", imprint.terms.url and imprint.terms.licence)))


def description(imprint: Imprint, books: Sequence[Book]) -> list[str]:
    """Return the lines that an app shows about a dictionary."""
    legend = [LEGEND] if any(book.is_inferred for book in books) else []
    return [*legend, f"Edition {imprint.edition}. Made with lexweave from:", *imprint.sources, imprint.terms.statement]


def _percents(rows: pa.Table) -> list[int | None]:
    """Return the confidence of each row that is only inferred. No guess is shown as certain, or as impossible."""
    return [
        min(max(round(100 * confidence), 1), 99)
        if confidence is not None and (status == KEPT if status else confidence < 1)
        else None
        for confidence, status in zip(values_of(rows, "confidence"), values_of(rows, "status"), strict=True)
    ]


def _articles(rows: pa.Table, percents: list[int | None]) -> dict[str, list[Entry]]:
    def columns(names: str) -> Iterable[tuple[Any, ...]]:
        return zip(*(values_of(rows, name) for name in names.split()), strict=True)

    # Another file numbers the senses of each part of speech anew, or only defines them.
    keys = columns("source homonym sense" + ("" if "sense_key" in rows.column_names else " source_pos definition"))
    of_headword = "source_pos pos_guessed source_tags source_pronunciation source_label"
    heads = columns(f"{of_headword} definition other_definitions cue gloss example")
    notes = map(cache(_notes), *(values_of(rows, f"target_{name}") for name in ("tags", "pronunciation", "label")))
    homonyms: dict[str, dict[str | None, list[Part]]] = {}
    senses: dict[tuple[Any, ...], dict[str, Translation]] = {}
    for key, head, word, note, percent in zip(keys, heads, values_of(rows, "target"), notes, percents, strict=True):
        translations = senses.get(key)
        if translations is None:
            pos, guessed, tags, pronunciation, label, definition, others, cue, gloss, example = head
            translations = senses[key] = {}
            parts = homonyms.setdefault(key[0], {}).setdefault(key[1], [])
            grammar = _grammar("" if guessed else pos, tags)
            sound = f"/{pronunciation}/" if pronunciation else ""
            if sound and sound == next((part.pronunciation for part in reversed(parts) if part.pronunciation), ""):
                sound = ""
            if not parts or sound or parts[-1].grammar != grammar:
                parts.append(Part(pos, grammar, sound, []))
            gloss = "" if word else gloss or ""
            meaning = "; ".join(filter(None, (definition or cue, others)))
            parts[-1].senses.append(
                Sense(label or "", meaning * (meaning != gloss), gloss, example or "", translations)
            )
        if word and word not in translations:
            translations[word] = Translation(word, note, percent)
    return {
        headword: [Entry(number * (len(own) > 1), parts) for number, parts in enumerate(own.values(), 1)]
        for headword, own in homonyms.items()
    }


@cache
def _grammar(pos: str, tags: str | None) -> str:
    return f"{POS_LABELS.get(pos, pos)} {'/'.join(gender[0] for gender in noun_genders(tags))}".strip()


def _notes(tags: str | None, pronunciations: str | None, label: str | None) -> tuple[tuple[str, str], ...]:
    first = pronunciations and f"/{pronunciations.partition('; ')[0]}/"
    notes = {"gender": _grammar("", tags), "pronunciation": first, "label": label and f"({label})"}
    return tuple((kind, text) for kind, text in notes.items() if text)


def _side(code: str, words: pa.ChunkedArray, tags: LanguageTags) -> Side:
    kinds = list(map(unicodedata.bidirectional, "".join(words[:: len(words) // 200 + 1].to_pylist())))
    leftward = kinds.count("R") + kinds.count("AL") > kinds.count("L")
    return Side(code, tags.name(code), tags[code], "rtl" if leftward else "ltr")
