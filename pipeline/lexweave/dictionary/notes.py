"""Takes a word out from among the notes that dictionaries print round it: `Haus {n} [ugs.]`, HTML, stress marks."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lexweave.dictionary.symbols import POS_SYMBOLS, gender_in_pos, gender_symbol
from lexweave.text.pos import part_of_speech
from lexweave.text.spelling import normalise

# The languages whose Cyrillic vowels bear an accent only in dictionaries and primers.
STRESSED_LANGUAGES = frozenset({"bel", "bul", "chu", "cnr", "hbs", "mkd", "rue", "rus", "srp", "ukr"})
STRESS_MARKS = "\u0300\u0301\u030f\u0311ѐѝЀЍ"

_LONGEST_SEARCHED = 10_000  # characters; a longer text is refused as a word
_STRESS = re.compile("(?i)([аеиоуыэюяіїєъѣр][\u0308\u0304]?)[\u0300\u0301\u030f\u0311]")
_ELEMENTS = "a|b|i|u|s|em|strong|span|font|sup|sub|small|big|img|ul|ol|ruby|mark|audio"
_INLINE = re.compile(rf"(?i)<(?:{_ELEMENTS})(?:\s+[\w-]+=[^<>]*)?/?>|</(?:{_ELEMENTS})>|\[sound:[^\[\]]*\]")
_BREAKS = re.compile(r"(?i)(?:</?(?:br|div|p|li|hr)(?:\s+[\w-]+=[^<>]*)?\s?/?>\s*)+")
_ENTITY = re.compile(r"&#?\w{1,30};")
_BRACKET = re.compile(r"[(\[{（]|<(?=\S)|[)\]}>）]")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">", "（": "）"}
_GENDER = re.compile(r"m|f|nt|ut|masc|fem|neut|masculine|feminine|neuter")
_CLASS = re.compile(r"n|pn|v|vt|vi|vr|nm|nf|adj|adv|prep|pron|conj|interj|noun|verb|adjective|adverb")
_AFTER_PREPOSITION = re.compile(  # English words that follow `to` but are never verbs
    r"(?:the|an?|one|(?:some|any|every)(?:one|body|thing)?|no|all|each|both|this|that|these|those|my|your|his|her|its|our|their"
    r"|me|you|him|it|us|them|wh(?:at|ich|om|ose|ere)|and|or|date|sb|sth|thee|such|\w+sel(?:f|ves))\b(?!-)|[^a-z(]"
)
_NUMBERS = ("sg", "s", "pl")
_DESCRIBED = re.compile(
    r"\b(adj(?=ectiv)|num(?=er)|(adverb|pronoun|noun|verb|interjection|conjunction|particle|prefix|suffix))"
)


class Grammar(NamedTuple):
    """What a dictionary says of a word besides its spelling."""

    pos: str = ""  # as the file spells it
    gender: str = ""  # a symbol
    label: str = ""  # of usage, domain or region
    pronunciation: str = ""  # of a translation; a headword's is in its Sense


NO_GRAMMAR = Grammar()


def combined(first: Grammar, second: Grammar) -> Grammar:
    """Return the first's part of speech and gender, where it has them, and the labels of both."""
    if first is NO_GRAMMAR or second is NO_GRAMMAR:
        return second if first is NO_GRAMMAR else first
    labels, sound = joined_labels((first.label, second.label)), first.pronunciation or second.pronunciation
    return Grammar(first.pos or second.pos, first.gender or second.gender, labels, sound)


def joined_labels(labels: Iterable[str | None]) -> str:
    return "; ".join(dict.fromkeys(filter(None, labels)))


def bare_pronunciation(text: str) -> str:
    """Return a pronunciation without the slashes or brackets that enclose it whole."""
    return re.sub(r"^/([^/]*)/$|^\[([^\[\]]*)\]$", r"\1\2", text.strip()).strip()


def gender_tags(pos: str, gender: str) -> str | None:
    """Return Apertium's tags for a word of this LexInfo class. A word with a gender and no class is a noun."""
    symbol = POS_SYMBOLS.get(pos or "noun")
    return f"{symbol}.{gender}" if gender and symbol in ("n", "np") else None


def is_infinitive(english: str) -> bool:
    """Return whether an English text looks like `to run`, rather than `to the left`."""
    return english.startswith("to ") and not _AFTER_PREPOSITION.match(english, 3)


def without_stress(word: str, language: str) -> str:
    if language not in STRESSED_LANGUAGES or (language in ("bul", "mkd") and word in ("ѝ", "нѐ", "сѐ")):
        return word  # in those three, the accent is spelling
    return unicodedata.normalize("NFC", _STRESS.sub(r"\1", unicodedata.normalize("NFD", word)))


def without_html(text: str, line_break: str = " ") -> str:
    """Return the text that a browser would show, or else `text` itself: `<b>` alone may be the word that is meant."""
    lines = (_INLINE.sub("", line) for line in _BREAKS.split(text))
    shown = (normalise(_ENTITY.sub(lambda entity: html.unescape(entity[0]), line)) for line in lines)
    return line_break.join(filter(None, shown)) or text


def read_notes(text: str, remarks: bool = True) -> tuple[str, Grammar]:
    """Return the word, which may be empty, and what its notes in brackets tell.

    Without `remarks`, round brackets stay in the word unless they hold grammar: they are part of a free-text gloss.
    """
    if len(text) > _LONGEST_SEARCHED:
        return text, NO_GRAMMAR
    if not _BRACKET.search(text):
        return text.strip(), NO_GRAMMAR
    text = without_html(text) if "</" in text else text
    word, grammar, done = "", NO_GRAMMAR, 0
    for start, end in _outermost(text):
        bracket, before, after = text[start], text[start - 1 : start], text[end : end + 1]
        touches = (before.strip() and before not in ",;" and start != done) or after.isalnum() or after == "-"
        if touches and not (remarks and (bracket in "{（" or (bracket == "[" and end - start > 4))):  # colo(u)r
            continue
        told = grammar_in(" ".join(text[start + 1 : end - 1].split()), bracket)
        if remarks or (any(map(str.isalpha, text[start:end])) if bracket not in "(（" else not told.label):
            word, grammar, done = word + text[done:start], combined(grammar, told), end
            word = word.rstrip() if after in ",;." else word
    return " ".join((word + text[done:]).split()) if done else text.strip(), grammar


def _outermost(text: str) -> Iterator[tuple[int, int]]:
    awaited: list[str] = []
    start = 0
    for mark in _BRACKET.finditer(text):
        if mark[0] in _CLOSERS:
            start = start if awaited else mark.start()
            awaited.append(_CLOSERS[mark[0]])
        elif awaited and mark[0] == awaited[-1]:
            awaited.pop()
            if not awaited:
                yield start, mark.end()


@lru_cache(maxsize=4096)
def grammar_in(note: str, bracket: str) -> Grammar:
    """Return what a note tells. In braces `n` is the neuter, and elsewhere the first `n` is a noun: `<n, n, sg>`."""
    items = re.findall(r"[^\s,;/.]+", note.lower())
    known = [_GENDER.fullmatch(item) or _CLASS.fullmatch(item) or item in _NUMBERS for item in items]
    if bracket in "{<" and len(items) == 1 and not known[0] and part_of_speech(note):
        return Grammar(note)
    if not items or not (known[0] if bracket in "{<" else all(known) and items != ["s"]):
        return Grammar(label=note)
    classes = [item for item in items if _CLASS.fullmatch(item) and (item != "n" or bracket != "{")]
    pos = classes[0] if classes else ""
    if pos:
        items.remove(pos)
    gender = gender_symbol(" ".join(item for item in items if item == "n" or _GENDER.fullmatch(item)))
    gender = gender or gender_in_pos(pos)
    return Grammar(pos or ("noun" if gender or "pl" in items else ""), gender, "pl" if "pl" in items else "")


@lru_cache(maxsize=1024)
def described_class(text: str) -> str:
    """Return the first part of speech that is named in English prose, such as "Godan verb with 'ru' ending"."""
    named = _DESCRIBED.search(text.lower())
    return named[0] if named else ""


def split_items(text: str, separators: str) -> list[str]:
    """Cut at each separator that stands outside brackets, and neither ends an entity (`&amp;`) nor splits a number."""
    parts, depth, start = [], 0, 0
    for mark in _marks(separators).finditer(text):
        if mark[0] in separators:
            if not depth:
                parts.append(text[start : mark.start()])
                start = mark.end()
        elif len(mark[0]) == 1:
            depth = depth + 1 if mark[0] in _CLOSERS else max(0, depth - 1)
    return [part for part in (*parts, text[start:]) if part.strip()] or [text]


@lru_cache(maxsize=64)
def _marks(separators: str) -> re.Pattern[str]:
    return re.compile(rf"&#?\w{{1,10}};|\d,(?=\d)|<[^<>]{{1,80}}>|[()\[\]{{}}（）{re.escape(separators)}]")
