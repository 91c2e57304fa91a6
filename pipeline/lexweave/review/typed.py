"""Reads the translations that a person has typed into one cell, field or argument."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator

from lexweave.dictionary.notes import split_items
from lexweave.errors import LexweaveError
from lexweave.text.spelling import normalise

_SEPARATORS = ";；؛、|\n\r\t\v\u2028"
_COMMAS = ",，،"  # these and a slash may also stand within a translation
_QUOTED = re.compile(r'["“„]([^"“”„]+)["”“]')
_NUMBERED = re.compile(r"(^|\s)\(?\d[.)]\s")
_DOUBTED = re.compile(r"[?？؟]\S.*|\S+ ?[?？؟]+|.*[(\[]\?+[)\]].*")


def translations_in(text: str, is_known: Callable[[str], bool]) -> list[str]:
    """Return each translation once, in order. `is_known` tells whether a dictionary has a word of that language.

    What could be a list or a single phrase, or is no word at all, is refused. Quoted text is taken as it is.
    """
    words = []
    for place, part in enumerate(_parts(text)):
        if place % 2:
            words.append(normalise(part))
        else:
            items = [part] if is_known(normalise(part)) else split_items(part, _SEPARATORS)
            words += [word for item in items for word in _words_in(normalise(item.strip(_SEPARATORS + " ")), is_known)]
    return list(dict.fromkeys(filter(None, words)))


def listed(words: Iterable[str]) -> str:
    """Return words as one text, from which `unlisted` gets exactly them back."""
    return "; ".join('"' + word.replace('"', '""') + '"' if ";" in word or word[0] == '"' else word for word in words)


def unlisted(text: str) -> list[str]:
    """Return the words of a text that `listed` has made."""
    return next(csv.reader([normalise(text)], delimiter=";", skipinitialspace=True), [])


def _parts(text: str) -> list[str]:
    """Cut the text into unquoted and quoted parts, in turn. Quotation marks within a phrase belong to it."""
    edge = f"[{re.escape(_SEPARATORS + _COMMAS)}]"
    return re.split(rf"(?:^|{edge})\s*{_QUOTED.pattern}\s*(?={edge}|$)", text)


def _words_in(item: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    item = item if is_known(item) else item.strip(_COMMAS + " ")
    if not item or is_known(item):
        yield item
        return
    for marks in (_COMMAS, "/"):
        parts = [part.strip() for part in split_items(item, marks)]
        if len(parts) > 1:
            may_be_new = marks == _COMMAS or " / " in item
            if len(set(parts)) < len(parts) or not all(is_known(p) or (may_be_new and " " not in p) for p in parts):
                raise LexweaveError(
                    f'{item!r} may be one translation or several; put ; between several, or "quotation marks" round one'
                )
            for part in parts:
                yield from _words_in(part, is_known)
            return
    if not any(map(str.isalnum, item)) or _NUMBERED.search(item) or _DOUBTED.fullmatch(item):
        raise LexweaveError(
            f"{item!r} does not look like a translation; give only words, with ; between them, and put doubts in a "
            'note. If it is one, put "quotation marks" round it'
        )
    yield item[:-1] if item.endswith(".") and is_known(item[:-1]) else item
