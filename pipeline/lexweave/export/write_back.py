"""Writes a copy of the user's own file, with the translations of each of its senses as new glosses."""

from collections import defaultdict
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.entries import ACCEPTED, KEPT, LISTED, REJECTED
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.copies.revision import Glosses, Reviser
from lexweave.formats.registry import detect_format
from lexweave.formats.streams import plain_name
from lexweave.formats.values import confidence_text
from lexweave.text.columns import string
from lexweave.text.lists import some

# Each format's module in formats/copies, which is imported only when a file needs it.
_COPIERS = {"lift": "lift", "toolbox": "toolbox", "tsv": "table", "csv": "table", "xlsx": "workbook"}
_COLUMNS = ("place", "source", "target", "status", "origin", "confidence", "usual")


def check_write_back(source: Path, options: SourceOptions) -> None:
    """Refuse, before any inference, a file of which no copy can be written."""
    if (options.format or detect_format(source)) not in _COPIERS:
        raise InputError(source, "glosses are written back only into LIFT, Toolbox and tables; use --format instead")
    if source.suffix.lower() == ".ods":
        raise InputError(source, "glosses are not written back into an OpenDocument file; save it as .xlsx")


def copy_name(source: Path, pair: str) -> str:
    """Return the name of a source's copy, which is never packed. That of `Tetun.zip` is `tet-fra.Tetun.lift`."""
    name = plain_name(source)
    is_zipped_lift = name.name != source.name and name.suffix.lower() != ".lift" and detect_format(source) == "lift"
    return f"{pair}.{name.name}" + ".lift" * is_zipped_lift


def write_copy(source: Path, options: SourceOptions, name: str, rows: pa.Table, tag: str, path: Path) -> str:
    """Write the copy to `path`, and return a line for the user.

    `rows` are all the entries of a pair, in which the source is the lexicon `name`. `tag` is the new language.
    """
    reviser = Reviser(_glosses_by_place(rows, name))
    copier = import_module(f"lexweave.formats.copies.{_COPIERS[options.format or detect_format(source) or '']}")
    copier.write_copy(source, replace(options, lexicon=True), reviser, tag, path)
    drafted, checked = reviser.counts["drafted"], reviser.counts["checked"]
    line = f"{path.name} is a copy of {source.name} with marked drafts for {drafted:,} sense{'s' * (drafted != 1)}"
    line += f", and checked glosses for {checked:,}." if checked else "."
    remarks = {
        "It keeps glosses of your own that verdicts reject, for you to delete": reviser.disputed,
        "Beside glosses of your own it adds these accepted words, which `lexweave withdraw` keeps out": reviser.joining,
    }
    return line + "".join(f" {text}: {some(list(map(repr, words)), 5)}." for text, words in remarks.items() if words)


def _glosses_by_place(rows: pa.Table, name: str) -> dict[str, Glosses]:
    own = rows.filter(pc.equal(rows["lexicon"], string(name)))
    columns = (own[column].to_pylist() for column in _COLUMNS)
    places: dict[str, Glosses] = {}
    of_headword: dict[str, set[str]] = defaultdict(set)
    for place, headword, word, status, origin, confidence, is_usual in zip(*columns, strict=True):
        glosses = places.setdefault(place, Glosses(of_headword=of_headword[headword]))
        if is_usual:
            glosses.usual = word
        if status == REJECTED:
            glosses.rejected.add(word)
        elif status == ACCEPTED and word not in glosses.accepted:
            glosses.accepted.append(word)
        elif status == KEPT or (status == LISTED and name not in origin.split("; ")):
            glosses.proposed.setdefault(word, confidence_text(confidence) if status == KEPT else "")
        if status in (REJECTED, ACCEPTED, KEPT, LISTED):
            glosses.of_headword.add(word)
    for glosses in places.values():  # a sense with two spellings of its headword has each word twice
        glosses.rejected.difference_update(glosses.accepted)
        glosses.proposed = {word: score for word, score in glosses.proposed.items() if word not in glosses.rejected}
    return places
