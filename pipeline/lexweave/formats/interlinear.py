"""Tells a lexicon's translations from what linguists write beside them, for interlinear texts and for an index."""

import re
from collections.abc import Sequence

_BOUNDARY = re.compile(r"[-=~\s]+")
_LABELLED = re.compile(r"[A-Z]{2,}\d?[-=~]\w|\w[-=~]\d?[A-Z]{2,}\b")  # CAUS-die, house-PL
_NOTE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W_]+")


def glosses_morphemes(gloss: str, morphemes: str = "") -> bool:
    """Say whether a gloss names a word's parts: with an affix's label, or as many as the word's `morphemes`."""
    parts = len(_BOUNDARY.split(morphemes.strip("-=~ ")))
    return bool(_LABELLED.search(gloss)) or (parts > 1 and bool(_BOUNDARY.search(gloss.strip("-=~ "))))


def repeats_a_gloss(reversal: str, glosses: Sequence[str]) -> bool:
    """Say whether a reversal only files one of the glosses in an index, as `afraid, be` and `run (to)` do."""
    if "," not in reversal and "(" not in reversal:
        return False
    head, comma, tail = _NOTE.sub("", reversal).casefold().partition(",")
    words = _WORD.findall(f"{tail} {head}")
    for gloss in glosses:
        own = _WORD.findall(_NOTE.sub("", gloss).casefold())
        if own == words or (comma and set(words) <= set(own)):
            return True
    return False
