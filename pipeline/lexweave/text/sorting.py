"""The alphabetical order of a printed dictionary.

ICU knows more languages, but no build of it for Python installs everywhere without a compiler.
"""

import re
import unicodedata
from functools import cache
from string import ascii_lowercase

from anyascii import anyascii

LATIN = " ".join(ascii_lowercase)
# Where a language's order is not that of the unaccented letters: the letters that follow each one.
_FOLLOWING = {
    "spa glg ast eus": {"n": "ñ"},
    "swe fin": {"z": "å ä ö"},
    "dan nor nob nno": {"z": "æ ø å"},
    "isl": {"a": "á", "d": "ð", "e": "é", "i": "í", "o": "ó", "u": "ú", "y": "ý", "z": "þ æ ö"},
    "pol": {"a": "ą", "c": "ć", "e": "ę", "l": "ł", "n": "ń", "o": "ó", "s": "ś", "z": "ź ż"},
    "ces": {"c": "č", "h": "ch", "r": "ř", "s": "š", "z": "ž"},
    "slk": {"a": "ä", "c": "č", "h": "ch", "o": "ô", "r": "ř", "s": "š", "z": "ž"},
    "slv": {"c": "č ć", "d": "đ", "s": "š", "z": "ž"},
    "hrv bos": {"c": "č ć", "d": "dž đ", "l": "lj", "n": "nj", "s": "š", "z": "ž"},
    "hun": {
        "c": "cs",
        "d": "dz dzs",
        "g": "gy",
        "l": "ly",
        "n": "ny",
        "o": "ö",
        "s": "sz",
        "t": "ty",
        "u": "ü",
        "z": "zs",
    },
    "ron": {"a": "ă â", "i": "î", "s": "ș", "t": "ț"},
    "tur": {"c": "ç", "g": "ğ", "h": "ı", "o": "ö", "s": "ş", "u": "ü"},
    "epo": {"c": "ĉ", "g": "ĝ", "h": "ĥ", "j": "ĵ", "s": "ŝ", "u": "ŭ"},
    "vie": {"a": "ă â", "d": "đ", "e": "ê", "o": "ô ơ", "u": "ư"},
    "cym": {"c": "ch", "d": "dd", "f": "ff", "g": "ng", "l": "ll", "p": "ph", "r": "rh", "t": "th"},
}
ALPHABETS = {
    code: " ".join(f"{letter} {following.get(letter, '')}" for letter in ascii_lowercase)
    for codes, following in _FOLLOWING.items()
    for code in codes.split()
} | {
    "est": "abcdefghijklmnopqrsšzžtuvwõäöüxy",
    "rus": "абвгдежзийклмнопрстуфхцчшщъыьэюя",
    "bul": "абвгдежзийклмнопрстуфхцчшщъьюя",
    "ukr": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
    "srp": "абвгдђежзијклљмнњопрстћуфхцчџш",
    "fas": "آابپتثجچحخدذرزژسشصضطظعغفقکگلمنوهی",
}

# Accents, Hebrew and Arabic vowel points, and kana's voicing marks. The vowel signs of other scripts are letters.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u3099\u309a]")
_LIGATURES = "ßæœøłđðħı"  # sorted as their plain spelling; any other Latin letter follows its nearest plain one
_VOWEL_FIRST = re.compile("([\u0e40-\u0e44\u0ec0-\u0ec4])(.)")  # Thai and Lao write it before its consonant

Rank = tuple[int, str]


class Alphabet:
    def __init__(self, letters: str = "", language: str = "") -> None:
        """`letters` are in order, between spaces or commas if any has several characters. They overrule `language`."""
        text = unicodedata.normalize("NFC", letters or ALPHABETS.get(language, LATIN)).lower()
        listed = text.replace(",", " ").split()
        listed = list(dict.fromkeys(listed if len(listed) > 1 else "".join(listed)))
        self._places = {letter: place for place, letter in enumerate(listed)}
        self._letter = re.compile("|".join([*map(re.escape, sorted(listed, key=len, reverse=True)), "."]), re.DOTALL)
        self._dotless = {ord("I"): "ı", ord("İ"): "i"} if "ı" in listed else {}
        self._ranked = cache(self._ranks)

    def key(self, word: str) -> tuple[list[Rank], list[str], str]:
        """Letters count first, then accents, then case and punctuation."""
        accents = [part if _MARKS.match(part) else "" for part in unicodedata.normalize("NFD", word)]
        return [rank for rank, _ in self._letters(word)], accents, word.swapcase()

    def initial(self, word: str) -> str:
        """The letter under which the word stands; "#" for a number or a sign."""
        rank, letter = next(iter(self._letters(word)), ((-1, ""), ""))
        upper = "İ" if self._dotless and letter == "i" else letter.capitalize()
        return upper if rank[0] >= 0 else "#"

    def _letters(self, word: str) -> list[tuple[Rank, str]]:
        text = _VOWEL_FIRST.sub(r"\2\1", unicodedata.normalize("NFC", word).translate(self._dotless).lower())
        return [ranked for letter in self._letter.findall(text) for ranked in self._ranked(letter)]

    def _ranks(self, letter: str) -> list[tuple[Rank, str]]:
        if letter in self._places:
            return [((self._places[letter], ""), letter)]
        parts = unicodedata.normalize("NFKD", letter)
        # Of "ấ", the alphabet may have "â"; of the Hungarian "ő", "ö".
        for mark in parts[1:].replace("\u030b", "\u0308"):
            if (simpler := unicodedata.normalize("NFC", parts[0] + mark)) in self._places:
                return self._ranked(simpler)
        bare = anyascii(letter) if letter in _LIGATURES else _MARKS.sub("", parts).casefold()
        if bare != letter:
            return [ranked for part in bare for ranked in self._ranked(part)]
        if letter.isspace() or letter.isdigit():
            return [((-1, letter), letter)]
        if unicodedata.category(letter)[0] not in "LM":
            return []
        plain = anyascii(letter)[:1].lower() if unicodedata.name(letter, "").startswith("LATIN") else ""
        return [((self._places.get(plain, len(self._places)), letter), letter)]
