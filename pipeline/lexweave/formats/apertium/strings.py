"""Reads the two strings of a `.dix` entry's part, with their markup as control characters."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from lexweave.dictionary.symbols import without_numbering
from lexweave.formats.xml.reading import Element
from lexweave.text.spelling import normalise

# Markup inside a string, in characters that no XML text can hold. A symbol is SYMBOL, its name, then SYMBOL_END.
SYMBOL, SYMBOL_END, GROUP, JOIN, PATTERN, TEXT_PARAMETER, SYMBOL_PARAMETER = "\x01\x02\x03\x04\x05\x06\x07"
_MARKS = {"b": " ", "j": JOIN, "a": "", "m": "", "prm": TEXT_PARAMETER, "sa": SYMBOL_PARAMETER}

LEFT_TO_RIGHT, RIGHT_TO_LEFT, BOTH_WAYS = 1, 2, 3
_RESTRICTIONS = {"LR": LEFT_TO_RIGHT, "RL": RIGHT_TO_LEFT}
_SYMBOL = re.compile(f"{SYMBOL}([^{SYMBOL_END}]*){SYMBOL_END}")
_TAGS, _TEXT = f"(?:{SYMBOL}[^{SYMBOL_END}]*{SYMBOL_END})++", f"[^{SYMBOL}]++"
_TAGGED_WORDS = re.compile(f"((?:{_TEXT}{_TAGS} )++{_TEXT})({_TAGS})")
_STREAM_NOTATION = str.maketrans({GROUP: "#", SYMBOL: "<", SYMBOL_END: ">"})

Tags = tuple[str, ...]


class Rule(NamedTuple):
    """Holds the tags of the two sides of an entry."""

    left: Tags
    right: Tags
    directions: int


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
    """Return the text without the parameters that no `par` supplied."""
    return text.replace(TEXT_PARAMETER, "").replace(SYMBOL_PARAMETER, "")


def lemma_and_tags(string: str) -> tuple[str, Tags] | None:
    """Return the lemma and the tags, or None for a pattern or joined words.

    Where each word of a multiword has tags, all but the last word's stay in the lemma.
    """
    if word := text_and_tags(string):
        lemma, tags = word
    elif multiword := _TAGGED_WORDS.fullmatch(string):
        lemma, tags = multiword[1], symbols_in(multiword[2])
    else:
        return None
    if not lemma.isalpha():
        if PATTERN in lemma or JOIN in lemma:
            return None
        lemma = without_parameters(lemma)
    return lemma, tags


def text_and_tags(string: str) -> tuple[str, Tags] | None:
    """Return a string's text and tags, or None if text other than an invariable tail follows a tag."""
    text, start, rest = string.partition(SYMBOL)
    tags, tail = _tags(start + rest)
    return (text + tail, tags) if tail[:1] in ("", GROUP) else None


@lru_cache(maxsize=4096)
def _tags(string: str) -> tuple[Tags, str]:
    """Return the symbols, and any text among them."""
    return symbols_in(string), without_parameters(_SYMBOL.sub("", string)).strip()


def symbols_in(string: str) -> Tags:
    return tuple(filter(None, _SYMBOL.findall(string)))


def shared_start(analyses: Iterable[Tags]) -> Tags:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*analyses, strict=False))
    return tuple(column[0] for column in columns)


def form_of(lemma: str) -> str:
    """Return the lemma in the notation of Apertium's streams: `take# out`."""
    return lemma.translate(_STREAM_NOTATION)


def lemma_of(spelling: str, form: str | None) -> str:
    """Undo `form_of`. A mark that the spelling has too is text, as in `C#`."""
    lemma = form or spelling
    if lemma.count("#") > spelling.count("#"):
        lemma = GROUP.join(lemma.rsplit("#", 1))
    return lemma if "<" in spelling else re.sub(r"<([^<>]+)>", f"{SYMBOL}\\1{SYMBOL_END}", lemma)


def key_of(lemma: str) -> str:
    """Return what the lemmas and the spellings of one word share, whichever apostrophe they have."""
    if lemma.isalpha() and lemma.isascii():
        return lemma
    return normalise(spelling_of(without_parameters(lemma))).replace("\u2019", "'")


def spelling_of(lemma: str, numbered: bool = True) -> str:
    """Return the lemma as a word of text. If it is `numbered`, what looks like a sense number is left out."""
    if lemma.isalpha():
        return lemma
    pieces = _SYMBOL.sub("", lemma).split(GROUP)
    return "".join(map(without_numbering, pieces) if numbered else pieces)
