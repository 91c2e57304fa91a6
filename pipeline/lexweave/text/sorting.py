"""The alphabetical order of a printed dictionary, by the Unicode collation and CLDR's rules for each language.

DuckDB supplies them: ICU's own binding for Python has no wheels.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import duckdb
import pyarrow as pa
from langcodes import Language, tag_is_valid

from lexweave.text.columns import strings
from lexweave.text.folding import folded

SIGNS = "#"  # the heading of words that start with a number or a sign
_HAN = "漢"  # the one heading of Chinese characters, unless they are sorted by pinyin
_PINYIN = "\ufdd0"  # before a Latin capital, it is CLDR's mark of where that letter's characters start
_IGNORED = re.compile(r"(?<=\S)[-‐'’ʼ.·!?,]+|^[-‐=*'’ʼ¿¡(.…«\"]+\s*(?=\w)")  # so that -ing stands under I
_SIMILAR = {"sr-Latn": "hr", "sh": "hr", "yue": "zh_hk", "zh-Hant": "zh_tw", "ast": "es", "eu": "es"}


class Letter(NamedTuple):
    heading: str
    words: list[str]


def by_letter(words: Sequence[str], language: str = "", alphabet: str = "") -> list[Letter]:
    """Return the words in order, under their headings.

    `alphabet` overrules the language. Its letters are in order, between spaces or commas if any has several characters.
    """
    with duckdb.connect(config={"threads": 1, "enable_external_access": False}) as database:
        collation = _Collation(database, language)
        bare = [word if word.isalpha() else _IGNORED.sub("", word) for word in words]
        keys = collation.keys(bare)
        order = sorted(range(len(words)), key=lambda index: (keys[index], len(words[index]), words[index]))
        if alphabet.strip():
            headed = _by_alphabet([words[index] for index in order], alphabet, collation)
        else:
            starts, headings = _headings(bare, collation)
            headed = [(headings[bisect_right(starts, keys[index])], words[index]) for index in order]
    return [Letter(heading, [word for _, word in own]) for heading, own in groupby(headed, lambda item: item[0])]


class _Collation:
    def __init__(self, database: duckdb.DuckDBPyConnection, language: str) -> None:
        tag = Language.get(language if tag_is_valid(language) else "und").prefer_macrolanguage()
        names = (f"{tag.language}-{tag.script}", tag.language or "")
        known = {name for (name,) in database.execute("PRAGMA collations").fetchall()}
        self.locale = next((own for name in names if (own := _SIMILAR.get(name, name)) in known), "en")
        self._database = database

    def keys(self, texts: Sequence[str]) -> list[bytes]:
        """Return keys that sort as the texts do. The letters' weights come first, and end at the byte 1."""
        self._database.register("texts", pa.table({"text": strings(texts)}))
        rows = self._database.execute(f"SELECT unhex(icu_sort_key(text, '{self.locale}')) FROM texts").fetchall()
        return [key for (key,) in rows]

    def weights(self, texts: Sequence[str]) -> dict[str, bytes]:
        """Return the keys without regard to accents and case."""
        return {text: key.partition(b"\1")[0] for text, key in zip(texts, self.keys(texts), strict=True)}

    def capital(self, letter: str) -> str:
        return "İ" if letter == "i" and self.locale in ("tr", "az") else letter.capitalize()


def _headings(words: Sequence[str], collation: _Collation) -> tuple[list[bytes], list[str]]:
    """Return the key at which each letter starts, and the headings, the first for what precedes all letters."""
    beginnings = {word[:length].lower() for word in {word[:3] for word in words} for length in (1, 2, 3)}
    beginnings |= {plain for letter in set("".join(beginnings)) for plain in _plainer(letter)}
    if collation.locale == "zh":
        beginnings |= {_PINYIN + letter for letter in "ABCDEFGHJKLMNOPQRSTWXYZ"}
    weights = collation.weights(sorted(beginnings, key=lambda text: (len(text), text != folded(text), text)))
    headings: dict[bytes, str] = {}
    for text, weight in weights.items():
        if text.startswith(_PINYIN):
            headings[weight] = text[1:]
        elif text[:1].isalpha() and weight and not _is_han(text[0]):
            # Czech ch is a letter. Œ, which sorts as oe, is none; nor is Thai's vowel before its consonant.
            known = (weight[:length] for length in range(1, len(weight)) if weight[:length] in headings)
            headings.setdefault(next(known, weight), collation.capital(text))
    if collation.locale != "zh" and (han := [weights[text] for text in weights if len(text) == 1 and _is_han(text)]):
        headings[min(han)] = _HAN
    return sorted(headings), [SIGNS, *(headings[weight] for weight in sorted(headings))]


def _plainer(letter: str) -> set[str]:
    """Return the letters under which this one may stand: e for é, ᄀ for 가, あ for ア."""
    hiragana = chr(ord(letter) - 0x60) if "ァ" <= letter <= "ヶ" else letter
    return {letter, folded(letter)[:1], folded(hiragana)[:1]}


def _is_han(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("CJK")


def _by_alphabet(words: list[str], alphabet: str, collation: _Collation) -> list[tuple[str, str]]:
    """Return the words with their headings. Letters that are not listed follow, and equal words keep their order."""
    listed = unicodedata.normalize("NFC", alphabet).lower().replace(",", " ").split()
    listed = list(dict.fromkeys(listed if len(listed) > 1 else "".join(listed)))
    split = re.compile("|".join([*map(re.escape, sorted(listed, key=len, reverse=True)), "."]), re.DOTALL).findall
    dotless = {ord("I"): "ı", ord("İ"): "i"} if "ı" in listed else {}
    spelt = {word: split(word.translate(dotless).lower()) for word in words}
    # An unlisted letter loses its accents, the outermost first: of ấ, the alphabet may have â.
    counts_as: dict[str, Sequence[str]] = {}
    for letter in {letter for letters in spelt.values() for letter in letters}:
        parts = unicodedata.normalize("NFD", letter)
        simpler = (unicodedata.normalize("NFC", parts[:length]) for length in range(len(parts), 0, -1))
        own = next(([text] for text in simpler if text in listed), None)
        counts_as[letter] = own or [part for part in folded(letter) if unicodedata.category(part)[0] in "LMNZ"]
    others = collation.weights(sorted({part for parts in counts_as.values() for part in parts} - set(listed)))
    signs = [text for text in others if text.isspace() or text.isdigit()]
    letters = [*signs, *listed, *sorted(others.keys() - signs, key=lambda text: (others[text], text))]
    places = {letter: place for place, letter in enumerate(letters)}
    keys = {word: [places[part] for letter in spelt[word] for part in counts_as[letter]] for word in words}

    def heading(key: list[int]) -> str:
        letter = letters[key[0]] if key and key[0] >= len(signs) else SIGNS
        return "İ" if dotless and letter == "i" else letter.capitalize()

    return [(heading(keys[word]), word) for word in sorted(words, key=keys.__getitem__)]
