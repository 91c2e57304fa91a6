"""BCP 47 tags, by which XML and RDF files name their languages."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from langcodes import Language, standardize_tag, tag_is_valid
from langcodes.data_dicts import MACROLANGUAGES

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.selection import tags_in_name
from lexweave.formats.streams import plain_name
from lexweave.text.languages import language_code, language_tag, tag_of, variety

_WELL_FORMED = re.compile(r"[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*")
_PLACEHOLDERS = ("und", "mis", "zxx")


class LanguageTags(dict[str, str]):
    """The tag to write for each canonical code: the shortest, with any script or region that the user typed."""

    def __init__(self, typed: Mapping[str, str]) -> None:
        self._typed = typed

    def __missing__(self, code: str) -> str:
        typed = self._typed.get(code, "").replace("_", "-")
        tag = typed if re.match(r"[a-zA-Z]{2,3}-", typed) and is_tag(typed) else code
        if not is_tag(tag):
            tag = "-".join(
                ["mis", "x", *(re.findall(r"[a-z0-9]{1,8}", code) or re.findall(".{1,8}", code.encode().hex()))]
            )
        language, hyphen, rest = tag.partition("-")
        short = standardize_tag(language) if is_public(language.lower()) else language
        exact = len(short) == 2 and language_code(short + hyphen + rest) == language_code(code)
        self[code] = short + hyphen + rest if exact else tag
        return self[code]

    def name(self, code: str) -> str:
        """Return the language's English name, or else what the user typed for it."""
        tag, language = self[code], language_code(code)
        if is_public(language) and tag_is_valid(tag):
            return Language.get(tag, False).display_name()
        return self._typed.get(language, code)


def phonetic_tag(tag: str) -> str:
    """Return the tag of the language as the International Phonetic Alphabet writes it."""
    return tag.partition("-")[0] + "-fonipa" + "".join(tag.partition("-x-")[1:])


def is_tag(text: str) -> bool:
    return bool(_WELL_FORMED.fullmatch(text))


@lru_cache(maxsize=1024)
def is_public(code: str) -> bool:
    """Return whether a canonical code means the same language to everybody."""
    if not re.fullmatch("[a-z]{3}", code) or code in _PLACEHOLDERS or "qaa" <= code <= "qtz":
        return False
    return tag_is_valid(code)


@cache
def _macrolanguages() -> dict[str, str]:
    return {language_code(member): language_code(group) for member, group in MACROLANGUAGES.items()}


@lru_cache(maxsize=1024)
def stated_language(tag: str | None, expected: str) -> str:
    """Return the tag that a word has. A macrolanguage stands for the member that is expected: `sw` in `swh-eng.tei`."""
    if not tag or not is_tag(tag.replace("_", "-")):
        return expected
    code, usual = language_code(tag), language_code(expected)
    if expected and (code == usual or code in _PLACEHOLDERS or _macrolanguages().get(usual) == code):
        return tag_of(usual, *variety(tag)) if any(variety(tag)) else expected
    return language_tag(tag)


def side_languages(path: Path, options: SourceOptions) -> tuple[str, ...]:
    """Return the languages of a dictionary's two sides, from the user or its name; empty if neither says."""
    if len(options.languages) == 2:
        return tuple(map(language_tag, options.languages))
    return tags_in_name(path)


def languages_in_title(title: str) -> tuple[str, ...]:
    """Return the pair in a title such as "English-French FreeDict Dictionary", if there is one."""
    named = re.search(r"(\w+) ?[-–] ?(\w+) \S*FreeDict", " ".join(title.split())[:200])
    pair = tuple(map(language_code, named.groups())) if named else ()
    return pair if all(map(is_public, pair)) else ()


def no_languages(path: Path) -> InputError:
    example = f"eng-fra{plain_name(path).suffix}"
    return InputError(path, f"its two languages are not stated; give them with --languages, or name it like {example}")
