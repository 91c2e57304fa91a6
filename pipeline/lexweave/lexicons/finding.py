"""Tells a lexicon, whose senses are given, from a dictionary that only gives pairs of words."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow.compute as pc

from lexweave.dictionary.model import SIDES, Reading
from lexweave.glosses.expand import gloss_languages
from lexweave.text.languages import is_major, macrolanguage

TABLES = ("tsv", "csv", "xlsx", "ods", "a data frame")


class Outline(NamedTuple):
    """What must be known of each input to find the lexicons, without loading any."""

    languages: list[str]
    headwords: list[str]  # the languages of which its format, or the user, says that it is a lexicon
    likely: list[str]  # those of which a table is one, unless a dictionary of another kind has the language too


def outline_of(reading: Reading) -> Outline:
    """Return the outline of an input.

    A table reads as a lexicon if it has glosses, or identifies its senses. So does one of a small language, unless it
    tags both its words, as a list of pairs does.
    """
    entries = reading.entries
    sources, targets = (entries[f"{side}_lang"].unique().to_pylist() for side in SIDES)
    languages, has_places = sorted({*sources, *targets}), entries["place"].null_count < len(entries)
    if reading.format not in TABLES:
        return Outline(languages, sources if has_places else [], [])
    glossed = set(languages) if has_places else gloss_languages(entries)
    is_first = has_places or entries["sense_id"].null_count < len(entries)
    tagged = [side for side in SIDES if pc.max(pc.binary_length(entries[f"{side}_pos"])).as_py()]
    small = {code for code in languages if len(tagged) < 2 and not is_major(macrolanguage(code))}
    likely = [code for code in languages if code in small or glossed - {code}]
    return Outline(languages, sources[:1] if is_first else [], likely)


def lexicons_of(language: str, outlines: Mapping[str, Outline]) -> list[str]:
    """Return the names of the inputs that are lexicons of a language, those that are sure to be first."""
    having = {name: outline for name, outline in sorted(outlines.items()) if language in outline.languages}
    sure = [name for name, outline in having.items() if language in outline.headwords]
    likely = [name for name, outline in having.items() if language in outline.likely and name not in sure]
    return sure + likely if len(sure + likely) == len(having) else sure
