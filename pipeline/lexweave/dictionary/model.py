"""What every reader returns and every writer takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from lexweave.text.columns import table_of

SIDES = ("source", "target")

# Never null. Spellings are normalised, languages are canonical codes, and a part of speech is a lexinfo name or "".
CORE_COLUMNS = ("source", "source_pos", "source_lang", "target", "target_pos", "target_lang")

# Null where the file does not say.
DETAIL_COLUMNS = (
    "source_tags",  # Apertium symbols joined by dots, the part of speech first: "n.m"
    "target_tags",
    "source_form",  # the lemma as Apertium looks it up, where that is not the spelling: "take# out"
    "target_form",
    "source_script",  # where the language has several: "Hant". Written files have it in the language's tag
    "target_script",
    "source_label",  # what notes say of the word's usage, domain or region, joined by "; "
    "target_label",
    "source_pronunciation",  # as the file gives it, without slashes or brackets; several are joined by "; "
    "target_pronunciation",
    "source_inflections",  # the headword's inflected forms, joined by "; "
    "source_id",  # the entry's identifier in its file, such as a LIFT guid
    "homonym",  # in a lexicon, equal in the rows of one entry, and different in another entry with that headword
    "sense",  # rows of one source word with equal values here translate the same sense
    "definition",  # that sense in words, usually in the source word's language
    "example",  # a sentence that shows the sense, with any translation after " – "
    "sense_id",  # the sense's identifier, if its file states one
    "place",  # in a lexicon, where the sense stands: equal in the rows of one sense, and in no others of the file
    "sense_path",  # a LIFT sense's place in its entry, for the LIFT writer
    "direction",  # where the pair is the default translation: "both", "LR", "RL" or "neither"
    "weight",  # Apertium's `w`, a number as text: among a word's translations, the lowest is preferred
)

ENTRY_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in CORE_COLUMNS + DETAIL_COLUMNS),
        ("confidence", pa.float64()),
        ("line", pa.int32()),
    ]
)


@dataclass(frozen=True)
class SourceOptions:
    """What the user says about a file that does not say enough itself."""

    format: str | None = None
    languages: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    split_on: str | None = None
    pos_map: Mapping[str, str] = field(default_factory=dict)
    weight: float = 1.0
    licence: str | None = None
    lexicon: bool = False  # each row of a table is a sense, and gets a `place`. Set for a file to write back into


class Skipped(NamedTuple):
    line: int
    code: str
    detail: str


class Credit(NamedTuple):
    title: str
    licence: str  # "" when neither the file nor the user states one


@dataclass(frozen=True)
class Reading:
    entries: pa.Table  # ENTRY_SCHEMA, at least one row
    format: str
    credit: Credit
    merged: int  # rows dropped as repeats; a pair stays once for each set of details (sense, tags) that it has
    skipped: list[Skipped]
    notes: tuple[str, ...] = ()  # what the user should hear on every reading, each with its file: show them all


@dataclass(frozen=True)
class Dictionary:
    """Entries to write, in order, with the dictionaries that they came from."""

    entries: pa.Table  # ENTRY_SCHEMA; further columns follow the fixed ones in tables and are ignored elsewhere
    credits: tuple[Credit, ...]
    language_names: Mapping[str, str] = field(default_factory=dict)  # canonical code -> as the user typed it
    alphabet: str = ""  # the headwords' letters in order, between spaces, where the user gives them
    title: str = ""  # this and the next two as the user gives them
    maintainer: str = ""
    edition: str = ""
    date: str = ""  # of its newest source, as 2027-01-31: the same inputs must give the same bytes on any day


def entry_table(columns: Mapping[str, object], rows: int) -> pa.Table:
    """Return an ENTRY_SCHEMA table with the given columns. The others are null."""
    return table_of(ENTRY_SCHEMA, columns, rows)
