"""Tells a lexicon's translations from what linguists write beside them, for interlinear texts and for an index."""

import re
from collections.abc import Sequence

_BOUNDARY = re.compile(r"[-=~\s]+")
# CAUS-die, house-PL, 2SG.OBJ, $real
_LABELLED = re.compile(r"[A-Z]{2}\d?[-=~]\w|\w[-=~]\d?[A-Z]{2,}\b|^(?=.*[A-Z]{2})[A-Z\d\W]+$|^\$")
_FILED_LAST = r"(to|be|to be|become|get|make|a|an|the|(?:[\w ]+ )?(?:k\.o\.|kind of|type of|species of))"
_INVERTED = re.compile(rf"([^,()]+?)(?:, {_FILED_LAST}| \({_FILED_LAST}\))")
_NOTE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W_]+")


def glosses_morphemes(gloss: str, morphemes: str = "") -> bool:
    """Say whether a gloss names a word's parts: by grammatical labels, or one by one as in `morphemes`."""
    parts = len(_BOUNDARY.split(morphemes.strip("-=~ ")))
    return bool(_LABELLED.search(gloss)) or (parts > 1 and bool(_BOUNDARY.search(gloss.strip("-=~ "))))


def reversed_word(reversal: str, glosses: Sequence[str]) -> str:
    """Return a reversal as it is spoken (`to run` for `run (to)`), or "" if it only files a gloss in an index."""
    if "," not in reversal and "(" not in reversal:
        return reversal
    head, comma, tail = _NOTE.sub("", reversal).casefold().partition(",")
    words = _WORD.findall(f"{tail} {head}")
    for gloss in glosses:
        own = _WORD.findall(_NOTE.sub("", gloss).casefold())
        if words in (own, own[own[:1] == ["to"] :]) or (comma and set(words) <= set(own)):
            return ""
    inverted = _INVERTED.fullmatch(reversal.strip())
    return f"{inverted[2] or inverted[3]} {inverted[1]}" if inverted else reversal
