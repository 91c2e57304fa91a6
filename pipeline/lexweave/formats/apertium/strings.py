"""The two strings of a `.dix` entry's part, with their markup as control characters."""

import re
from functools import lru_cache

from lexweave.formats.xml.reading import Element

# Markup inside a string, in characters that no XML text can hold. A symbol is SYMBOL, its name, then SYMBOL_END.
SYMBOL, SYMBOL_END, GROUP, JOIN, PATTERN, TEXT_PARAMETER, SYMBOL_PARAMETER = "\x01\x02\x03\x04\x05\x06\x07"
_MARKS = {"b": " ", "j": JOIN, "a": "", "m": "", "prm": TEXT_PARAMETER, "sa": SYMBOL_PARAMETER}

LEFT_TO_RIGHT, RIGHT_TO_LEFT, BOTH_WAYS = 1, 2, 3
_RESTRICTIONS = {"LR": LEFT_TO_RIGHT, "RL": RIGHT_TO_LEFT}
_SYMBOL = re.compile(f"{SYMBOL}([^{SYMBOL_END}]*){SYMBOL_END}")

Tags = tuple[str, ...]


def directions_of(entry: Element) -> int:
    return _RESTRICTIONS.get(entry.get("r"), BOTH_WAYS)


def sides(part: Element) -> tuple[str, str]:
    tag = part.tag
    if tag == "p":
        left = right = ""
        for side in part[:]:
            if side.tag == "l":
                left = _string(side)
            elif side.tag == "r":
                right = _string(side)
        return left, right
    text = _string(part) if tag in ("i", "ig") else PATTERN
    return text, GROUP + text if tag == "ig" else text


def _string(element: Element) -> str:
    text: str = element.text or ""
    for child in element[:]:
        tag = child.tag
        if tag == "s":
            text += f"\x01{child.get('n', '')}\x02"
        else:
            text += GROUP + _string(child) if tag == "g" else _MARKS.get(tag, PATTERN)
        if tail := child.tail:
            text += tail
    return text


def without_parameters(text: str) -> str:
    """A parameter that no `par` supplied is empty."""
    return text.replace(TEXT_PARAMETER, "").replace(SYMBOL_PARAMETER, "")


def lemma_and_tags(string: str) -> tuple[str, Tags] | None:
    """The lemma and the tags, or None for a pattern or several words."""
    lemma, start, rest = string.partition(SYMBOL)
    tags, tail = _tags(start + rest)
    if tail:
        if not tail.startswith(GROUP):
            return None
        lemma += tail
    if not lemma.isalpha():
        if PATTERN in lemma or JOIN in lemma:
            return None
        lemma = without_parameters(lemma)
    return lemma, tags


@lru_cache(maxsize=4096)
def _tags(string: str) -> tuple[Tags, str]:
    """The symbols, and any text among them."""
    return tuple(filter(None, _SYMBOL.findall(string))), without_parameters(_SYMBOL.sub("", string)).strip()
