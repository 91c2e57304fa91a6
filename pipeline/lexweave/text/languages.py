"""One code for each language, however a file or a user names it."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from langcodes import tag_is_valid
from langcodes.data_dicts import (
    ALL_SCRIPTS,
    DEFAULT_SCRIPTS,
    LANGUAGE_ALPHA3,
    LANGUAGE_ALPHA3_BIBLIOGRAPHIC,
    NORMALIZED_MACROLANGUAGES,
)
from language_data.names import get_trie_value, load_trie, normalize_name  # type: ignore[import-untyped]
from language_data.util import data_filename  # type: ignore[import-untyped]

from lexweave.errors import LexweaveError
from lexweave.text.spelling import normalise

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*")
# The customary case of each subtag is what tells `pt-BR-en` from a tag that starts with Breton.
_CUSTOMARY_TAG = re.compile(r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?(-[a-z]{5,8})?(-x(-[a-zA-Z0-9]{2,8})+)?")
# Wiktionary gives a language without an ISO code its family's code and three more letters.
_WIKTIONARY_TAG = re.compile(r"(art|cel|gem|gmq|gmw|inc|ine|ira|itc|nan|poz|roa|sem|sla|trk|urj|zle|zls|zlw)-[a-z]{3}")
_UNSTATED = ("", "detect language", "detected language")  # as Google Translate saves a phrase
_WITHDRAWN = {"iw": "heb", "in": "ind", "ji": "yid", "jw": "jav", "mo": "ron", "mol": "ron"}


# Not langcodes' own normalisation, which makes Filipino of Tagalog and Serbian of Serbo-Croatian.
_THREE_LETTERS = {**LANGUAGE_ALPHA3, "tl": "tgl", "fil": "fil", "sh": "hbs", **_WITHDRAWN}
_THREE_LETTERS |= {library: _THREE_LETTERS[short] for short, library in LANGUAGE_ALPHA3_BIBLIOGRAPHIC.items()}


_MAJOR = frozenset(_THREE_LETTERS.values())
_USUAL_SCRIPTS = {_THREE_LETTERS.get(language, language): script for language, script in DEFAULT_SCRIPTS.items()}
_CHINESE_SCRIPTS = {"CN": "Hans", "SG": "Hans", "TW": "Hant", "HK": "Hant", "MO": "Hant"}
# The tables of names take these languages for varieties of others, though ISO 639-3 has codes for them.
_OWN_CODES = {"fa-af": "prs", "sr-me": "cnr", "sw-cd": "swc"}
_MACROLANGUAGES = {
    _THREE_LETTERS.get(code, code): _THREE_LETTERS.get(broad, broad)
    for code, broad in (NORMALIZED_MACROLANGUAGES | {"nb": "no", "fil": "tl"}).items()
}
FORMER_CODES = {"fil": "tgl", "prs": "fas", "cnr": "srp", "swc": "swa"}  # under which stored verdicts may have them


class Variety(NamedTuple):
    script: str  # "" unless the language is written in several
    region: str


def _from_tag(tag: str) -> str:
    public, _, private = tag.partition("-x-")
    language, *subtags = public.split("-")
    extensions = [subtag for subtag in subtags[:2] if len(subtag) == 3 and subtag.isalpha()]
    if extensions and language in ("zh", "ar", "ms", "sgn"):  # zh-yue, zh-min-nan
        code = extensions[-1]
    elif extensions and extensions[0] == subtags[0]:  # Wiktionary's own codes: roa-opt is not "Romance"
        code = public
    else:
        code = _THREE_LETTERS.get(language, language)
    return f"{code}-x-{private}" if private else code


@cache
def _names_in(language: str, kind: str) -> Any:
    return load_trie(data_filename(f"trie/{language}/name_to_{kind}.marisa"))


def _subtag_named(name: str, language: str, kind: str) -> str:
    """Return the subtag with this name. langcodes.find would also accept any text that merely starts with one."""
    key, names = normalize_name(name), _names_in(language, kind)
    return str(get_trie_value(names, key)).lower() if key in names else ""


def _tag_named(name: str) -> str:
    tag = _subtag_named(name, "en", "language") or _subtag_named(name, "und", "language")
    # Among the names of thousands of languages in hundreds, too many are everyday words.
    if tag and (_subtag_named(name, "en", "language") or is_major(_from_tag(tag))):
        return _OWN_CODES.get(tag, tag)
    if qualified := re.fullmatch(r"([^()]{4,40}) \(([^()]{2,40})\)", name):  # Chinese (Simplified), Portuguese (Brazil)
        tag, inner = _tag_named(qualified[1]), qualified[2]
        if tag and (subtag := _subtag_named(inner, "en", "script") or _subtag_named(inner, "en", "territory")):
            return f"{tag}-{subtag}"
    return ""


def language_named(name: str) -> str | None:
    """Return the code of the language that has this English name, or of a major one that has it in any language."""
    return _from_tag(tag) if (tag := _tag_named(name)) else None


def language_tagged(text: str) -> str | None:
    """Return the code for a tag whose language is registered or private, such as `EN`, `kgg` or `qaa-x-kal`."""
    tag = text.lower().replace("_", "-")
    if not _TAG.fullmatch(tag):
        return None
    code = _from_tag(tag)
    base = code.partition("-x-")[0]
    return code if is_major(base) or (len(base) == 3 and tag_is_valid(base)) else None


def is_tag_in_use(text: str) -> bool:
    """Say whether a tag's language, script and region are all registered."""
    subtags = re.split("[-_]", text.partition("-x-")[0])[1:]
    known = all(part.title() in ALL_SCRIPTS if len(part) == 4 else tag_is_valid(f"und-{part}") for part in subtags)
    return known and bool(language_tagged(text))


def is_major(code: str) -> bool:
    """Say whether the language also has a two-letter code."""
    return code in _MAJOR


def macrolanguage(code: str) -> str:
    """Return the broader code that is commonly used for this very language, as swa is for swh; or else the code."""
    return _MACROLANGUAGES.get(code, code)


@lru_cache(maxsize=20_000)
def language_code(text: str) -> str:
    """Return the ISO 639-3 code for a code, a BCP 47 tag or a name; otherwise the text itself, in lower case.

    It has no script, region or variant, so `pt-BR` joins `por`. A private part (`qaa-x-kal`) stays, because it is how
    field linguists tell their languages apart.
    """
    text = normalise(text).lower()
    tag = text.replace("_", "-")
    if _TAG.fullmatch(tag):
        return _from_tag(tag)
    return "" if text in _UNSTATED else language_named(text) or text


@lru_cache(maxsize=20_000)
def variety(text: str) -> Variety:
    """Return what a tag or a name says beyond `language_code`."""
    text, code = normalise(text).lower(), language_code(text)
    tag = text.replace("_", "-")
    subtags = (tag if _TAG.fullmatch(tag) else _tag_named(text)).partition("-x-")[0].split("-")[1:]
    region = next((subtag.upper() for subtag in subtags if re.fullmatch(r"[a-z]{2}|\d{3}", subtag)), "")
    script = next((subtag.title() for subtag in subtags if subtag.title() in ALL_SCRIPTS), "")
    if code in ("zho", "cmn"):
        script = script or _CHINESE_SCRIPTS.get(region, "")
    return Variety("" if script == _USUAL_SCRIPTS.get(code) else script, region)


def tag_of(code: str, script: str | None, region: str = "") -> str:
    public, mark, private = code.partition("-x-")
    return "-".join(filter(None, (public, script, region))) + mark + private


@lru_cache(maxsize=20_000)
def language_tag(text: str) -> str:
    """Return `language_code` with the script and the region, as in `zho-Hant` or `por-BR`."""
    return tag_of(language_code(text), *variety(text))


def parse_pair(pair: str) -> tuple[str, str]:
    """Return the canonical languages of a pair such as `eng-fra`, `en-pt_BR` or `qaa-x-kal-English`."""
    source, target = map(language_code, split_pair(pair))
    if source == target:
        raise LexweaveError(f"the pair {pair!r} names one language ({source}) twice; give two different languages")
    return source, target


def split_pair(pair: str) -> tuple[str, str]:
    """Return the two languages of a pair, as the user typed them."""
    parts = [part.strip() for part in pair.split("-")]
    splits = [("-".join(parts[:cut]), "-".join(parts[cut:])) for cut in range(1, len(parts))]
    if len(splits) > 1:
        splits = [sides for sides in splits if all(map(_is_one_language, sides))]
    if len(splits) != 1 or not all(splits[0]):
        raise LexweaveError(f"{pair!r} is not a language pair; write two languages with a hyphen, such as eng-fra")
    return splits[0]


def _is_one_language(text: str) -> bool:
    if "-" not in text:
        return len(text) > 1
    return bool(_CUSTOMARY_TAG.fullmatch(text) or _WIKTIONARY_TAG.fullmatch(text) or language_named(text))
