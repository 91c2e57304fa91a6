"""Tells a lexicon, whose senses are given, from a dictionary that only gives pairs of words."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow.compute as pc

from lexweave.dictionary.model import DETAIL_COLUMNS, SIDES, Reading
from lexweave.glosses.expand import gloss_languages
from lexweave.text.columns import string
from lexweave.text.languages import is_major, macrolanguage

TABLES = ("tsv", "csv", "xlsx", "ods", "a data frame")
_OF_WORDS = [name for name in DETAIL_COLUMNS if name.startswith((*SIDES, "direction"))]


class Outline(NamedTuple):
    """What must be known of each input to find the lexicons, without loading any."""

    languages: list[str]
    has_details: bool  # of its words, such as their tags or pronunciations
    headwords: list[str]  # the languages of which its format, or the user, says that it is a lexicon
    glossed: list[str]  # those that a table glosses: it is their lexicon if every input with the language is one
    small: list[str]  # those of which a table is a lexicon if no other input has the language


def outline_of(reading: Reading) -> Outline:
    """Return the outline of an input.

    A table is a lexicon if it is written back or identifies its senses. So is one of glosses or of a small language,
    unless it gives each word of a pair its own part of speech, as a list of pairs does.
    """
    entries = reading.entries
    sources, targets = (entries[f"{side}_lang"].unique().to_pylist() for side in SIDES)
    languages, has_places = sorted({*sources, *targets}), entries["place"].null_count < len(entries)
    has_details = any(entries[name].null_count < len(entries) for name in _OF_WORDS)
    if reading.format not in TABLES:
        return Outline(languages, has_details, sources if has_places else [], [], [])
    small = [code for code in languages if not is_major(macrolanguage(code))]
    if has_places:
        return Outline(languages, has_details, [sources[0], *small], languages, [])
    tags = [entries[f"{side}_pos"] for side in SIDES]
    is_list = pc.any(pc.and_(pc.not_equal(*tags), pc.and_(*(pc.not_equal(own, string("")) for own in tags)))).as_py()
    glosses = set() if is_list else gloss_languages(entries)
    identified = sources[:1] if entries["sense_id"].null_count < len(entries) else []
    glossed = [code for code in languages if glosses - {code}]
    return Outline(languages, has_details, identified, glossed, [] if is_list else small)


def lexicons_of(language: str, outlines: Mapping[str, Outline]) -> list[str]:
    """Return the names of the inputs that are lexicons of a language, those that are sure to be first."""
    having = {name: outline for name, outline in sorted(outlines.items()) if language in outline.languages}
    sure = [name for name, own in having.items() if language in own.headwords + own.small * (len(having) == 1)]
    likely = [name for name, own in having.items() if language in own.glossed and name not in sure]
    return sure + likely if len(sure + likely) == len(having) else sure


def bearing_on(languages: tuple[str, str], outlines: Mapping[str, Outline]) -> list[str]:
    """Return the inputs that a pair's entries need: those that may list it or, given details, all with its words."""
    shared = {name: len({*languages} & {*outline.languages}) for name, outline in outlines.items()}
    has_details = any(outlines[name].has_details for name, count in shared.items() if count)
    return [name for name, count in shared.items() if count + has_details >= 2]
