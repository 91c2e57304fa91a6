"""Words as they are typed into a search box."""

import unicodedata
from functools import cache

from anyascii import anyascii


def folded(text: str) -> str:
    """Return the text without case and accents, with `oe` for `œ` and `'` for `’`.

    Each character is folded on its own, so that a page can fold by a table, and mark where a word matched.
    """
    return text.lower() if text.isascii() else "".join(map(_folded_character, text))


@cache
def _folded_character(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character.replace("´", "'")).casefold()
    return "".join(map(_plain_letter, unicodedata.normalize("NFKD", parts)))


def _plain_letter(letter: str) -> str:
    """Return what a keyboard has for the letter. Other scripts than Latin keep their letters."""
    kind, name = unicodedata.category(letter), unicodedata.name(letter, "")
    if unicodedata.combining(letter) or kind == "Cf" or name == "ARABIC TATWEEL":
        return ""
    if kind[0] == "P" or name.startswith(("LATIN", "MODIFIER LETTER")):
        return anyascii(letter).lower().replace("`", "'")
    return letter
