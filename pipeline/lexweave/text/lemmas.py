"""Finds the lemmas of inflected words in the tables that simplemma carries."""

from collections.abc import Callable
from functools import partial

from langcodes import standardize_tag, tag_is_valid

_LISTED_AS = {"no": "nb", "fil": "tl", "sr": "hbs", "hr": "hbs", "bs": "hbs"}


def simplemma_code(language: str) -> str:
    """Return simplemma's name for a language, or "" if it has no table for it."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = standardize_tag(language, macro=True).partition("-")[0] if tag_is_valid(language) else ""
    code = _LISTED_AS.get(code, code)
    return code if code in SUPPORTED_LANGUAGES else ""


def lemmatiser(language: str) -> Callable[[str], str | None] | None:
    """Return a function that gives a form's lemma if the table has it, or None for a language without a table."""
    from simplemma.strategies import DictionaryLookupStrategy

    code = simplemma_code(language)
    return partial(DictionaryLookupStrategy().exact_lemma, lang=code) if code else None
