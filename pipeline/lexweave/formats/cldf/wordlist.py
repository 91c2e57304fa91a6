"""A CLDF Wordlist, in which the forms of one concept translate each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexweave.errors import InputError
from lexweave.formats.cldf.dataset import FORM_TERMS, Dataset
from lexweave.formats.selection import Wanted
from lexweave.formats.tables.meanings import Synonyms, add_meanings
from lexweave.text.columns import strings
from lexweave.text.languages import language_code

ADVICE = "no two of its languages share a concept; to pair its forms with the concepts' names, add --columns Name=eng"


class _Form(NamedTuple):
    concept: str
    line: int
    spelling: str
    pos: str
    language: str


def add_wordlist(wordlist: Dataset, codes: dict[str, str], wanted: Wanted) -> None:
    forms = [*_forms(wordlist, codes, wanted), *_glosses(wordlist)]
    if forms:
        concepts = {concept: number for number, concept in enumerate(dict.fromkeys(form.concept for form in forms))}
        # One order of languages for every concept, so that each language pair has one direction.
        forms.sort(key=lambda form: (concepts[form.concept], form.language))
        concept, line, *texts = zip(*forms, strict=True)
        meaning = np.array([concepts[name] for name in concept])
        spelling, pos, language = map(strings, texts)
        names = {key: name for _, (key, name) in wordlist.rows("ParameterTable", "id", "name")}
        details = {"sense": strings(concept), "definition": strings([names.get(key) for key in concept])}
        words = Synonyms(meaning, np.array(line), spelling, pos, language, details)
        add_meanings(wordlist.collector, words, wanted)


def _forms(wordlist: Dataset, codes: dict[str, str], wanted: Wanted) -> Iterator[_Form]:
    separator = wordlist.schema["FormTable", "parameterReference"].inherit("separator")
    for line, (local, concepts, form, pos) in wordlist.rows("FormTable", *FORM_TERMS, "partOfSpeech"):
        language = codes.get(local, "") if codes else language_code(local)
        if not language:
            wordlist.collector.skip(line, "no-language", f"{local!r} is not in the table of languages")
        elif not wanted.may_pair(language):
            continue
        elif form in ("", "?", "-"):
            wordlist.collector.skip(line, "empty-word", f"{local}, {concepts}")
        elif not concepts:
            wordlist.collector.skip(line, "no-meaning", form)
        else:
            for concept in concepts.split(separator) if separator else [concepts]:
                yield _Form(concept.strip(), line, form, pos, language)


def _glosses(wordlist: Dataset) -> Iterator[_Form]:
    """Yield the concepts' names, which are words only if the user says in which language: `Name=eng`."""
    for setting in wordlist.collector.options.columns:
        heading, _, language = setting.rpartition("=")
        rows = [
            (line, key, gloss) for line, (key, gloss) in wordlist.rows("ParameterTable", "id", heading or "?") if gloss
        ]
        if not rows:
            raise InputError(wordlist.path, f"--columns {setting!r} must name a column of its concepts, as in Name=eng")
        yield from (_Form(concept, line, gloss, "", language_code(language)) for line, concept, gloss in rows)
