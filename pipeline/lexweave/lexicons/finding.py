"""Tells a lexicon, whose senses are given, from a dictionary that only gives pairs of words."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow.compute as pc

from lexweave.dictionary.model import SIDES, Reading
from lexweave.glosses.expand import gloss_languages
from lexweave.text.columns import string
from lexweave.text.languages import is_major, macrolanguage

TABLES = ("tsv", "csv", "xlsx", "ods", "a data frame")


class Outline(NamedTuple):
    """What must be known of each input to find the lexicons, without loading any."""

    languages: list[str]
    headwords: list[str]  # the languages of which its format, or the user, says that it is a lexicon
    glossed: list[str]  # those that a table glosses: it is their lexicon if every input with the language is one
    small: list[str]  # those of which a table is a lexicon if no other input has the language


def outline_of(reading: Reading) -> Outline:
    """Return the outline of an input.

    A table is a lexicon if it is written back, identifies its senses or has glosses. So is that of a small language,
    unless it gives each word of a pair its own part of speech, as a list of pairs does.
    """
    entries = reading.entries
    sources, targets = (entries[f"{side}_lang"].unique().to_pylist() for side in SIDES)
    languages, has_places = sorted({*sources, *targets}), entries["place"].null_count < len(entries)
    if reading.format not in TABLES:
        return Outline(languages, sources if has_places else [], [], [])
    small = [code for code in languages if not is_major(macrolanguage(code))]
    if has_places:
        return Outline(languages, [sources[0], *small], languages, [])
    tags = [entries[f"{side}_pos"] for side in SIDES]
    is_list = pc.any(pc.and_(pc.not_equal(*tags), pc.and_(*(pc.not_equal(own, string("")) for own in tags)))).as_py()
    glosses, is_identified = gloss_languages(entries), entries["sense_id"].null_count < len(entries)
    glossed = [code for code in languages if glosses - {code}]
    return Outline(languages, sources[:1] if is_identified else [], glossed, [] if is_list else small)


def lexicons_of(language: str, outlines: Mapping[str, Outline]) -> list[str]:
    """Return the names of the inputs that are lexicons of a language, those that are sure to be first."""
    having = {name: outline for name, outline in sorted(outlines.items()) if language in outline.languages}
    sure = [name for name, own in having.items() if language in own.headwords + own.small * (len(having) == 1)]
    likely = [name for name, own in having.items() if language in own.glossed and name not in sure]
    return sure + likely if len(sure + likely) == len(having) else sure
