"""What the markers of a Toolbox lexicon mean: those of MDF, those that FLEx exports, and those that the user names."""

import re
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import NO_SUCH_HEADING, InputError
from lexweave.formats.selection import tags_in_name
from lexweave.formats.streams import text_blocks
from lexweave.text.languages import language_code, language_tag, language_tagged

DRAFT_MARKER = "nt_draft"  # follows a gloss that lexweave inferred, until someone has checked it

_ROLES = {
    **{"ps": "pos", "sn": "sense", "se": "subentry", "lc": "citation", "hm": "homonym", "ue": "label"},
    **{"dv": "definition", "ph": "pronunciation", "mr": "morphemes", "xv": "example"},
    **dict.fromkeys(("xe", "xn", "xr", "x"), "example-translation"),
    **dict.fromkeys(("pl", "sg", "pdv"), "inflection"),
}
# A gloss, definition or reversal. MDF ends it in a letter for English, the national or the regional language, and FLEx
# in the abbreviation of a writing system.
_TRANSLATING = re.compile(r"[gdr]([enr])|(?:g|d|re)(_.+)")
# FLEx abbreviates a language's name, so `Mal` may be Malay and not Malayalam. These leave no doubt.
_ABBREVIATIONS = {"Eng": "eng", "Fre": "fra", "Fra": "fra", "Spa": "spa", "Por": "por", "Ger": "deu", "Rus": "rus"}
_ABBREVIATIONS |= {"Ind": "ind", "Dut": "nld"}
_FILLED = re.compile(r"(?m)^[ \t]*\\([^\s_]\S*)[ \t]+\S")


class Markers(NamedTuple):
    record: str
    language: str  # of the headwords
    glosses: dict[str, str]  # marker -> language, for definitions and reversals too
    roles: dict[str, str]  # "-" for a marker that is left out, which may be among the glosses
    unread: list[str]  # those that seem to hold translations, in an unknown language


def is_translating(marker: str) -> bool:
    """Say whether MDF or FLEx would keep a gloss, a definition or a reversal under the marker."""
    return bool(_family(marker))


def _family(marker: str) -> str:
    """Return the ending that a translating marker shares with the others of its language."""
    found = _TRANSLATING.fullmatch(marker)
    return found[1] or found[2] if found else ""


def find_markers(path: Path, options: SourceOptions) -> Markers:
    """Return the meanings of the markers that the file uses. `columns` gives those that MDF does not."""
    blocks = text_blocks(path, options.encoding, lambda _: None)
    used = list(dict.fromkeys(marker for _, block in blocks for marker in _FILLED.findall(block)))
    if not used:
        raise InputError(path, "it has no field such as \\lx; check its format")
    record, (roles, named) = "lx" if "lx" in used else used[0], _settings(path, options, used)
    given = list(map(language_tag, options.languages or tags_in_name(path)))
    families = {family: tag for family in map(_family, used) if (tag := _stated_language(family))}
    if given and language_code(given[0]) == "eng" and "eng" in map(language_code, families.values()):
        given.append(given.pop(0))  # the glosses are English, so the headwords are not
    language = named.pop(record, given[0] if given else "")
    if not language:
        raise InputError(path, "the language of its headwords is not stated; give it with --languages, as in tet,eng")
    families |= {_family(marker): tag for marker, tag in named.items() if _family(marker)}
    families |= _other_languages(path, options, used, given, {**families, "": language}, named)
    glosses = {marker: families[_family(marker)] for marker in used if _family(marker) in families}
    glosses = {marker: tag for marker, tag in glosses.items() if marker not in roles} | named
    if len(options.languages) > 1:
        kept = set(map(language_code, [*given, *named.values()]))
        added = [marker for marker in glosses if options.lexicon and re.fullmatch("g_[a-z]{3}.*", marker)]  # in a copy
        roles |= {m: "-" for m, tag in glosses.items() if language_code(tag) not in kept and m not in added}
    unknown = (marker for marker in used if marker not in glosses and marker not in roles)
    return Markers(record, language, glosses, roles, [m for m in unknown if m[0] == "g" or is_translating(m)])


def _settings(path: Path, options: SourceOptions, used: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Return the role of each marker that has one, and the language of each that the user has given one."""
    stems = {marker: marker.partition("_")[0] for marker in used}
    # Of `\ps_en` and `\ps_fr`, which say the same, the first stands for `\ps`.
    first = {stem: marker for marker, stem in reversed(stems.items())} | {m: m for m in used}
    roles = {marker: _ROLES[stem] for marker, stem in stems.items() if stem in _ROLES and first[stem] == marker}
    named = {}
    for setting in options.columns:
        marker, _, meaning = setting.removeprefix("\\").partition("=")
        if marker not in used or not meaning:
            problem = f"--columns takes its markers with their meanings, as in lx=tet,gn=ind,ps=pos, not {setting!r}"
            raise InputError(path, problem, code=NO_SUCH_HEADING)
        if meaning in (*_ROLES.values(), "-"):
            roles[marker] = meaning
        else:
            named[marker] = language_tag(meaning)
            roles.pop(marker, None)
    return roles, named


def _stated_language(family: str) -> str:
    name = family.removeprefix("_")
    if family == "e" or name in _ABBREVIATIONS:
        return _ABBREVIATIONS.get(name, "eng")
    return language_tag(name) if name != family and name[:1].islower() and language_tagged(name) else ""


def _other_languages(
    path: Path, options: SourceOptions, used: list[str], given: list[str], known: dict[str, str], named: dict[str, str]
) -> dict[str, str]:
    """Return the families of the `given` languages that have no markers yet: MDF's national, then its regional one."""
    taken = set(map(language_code, [*known.values(), *named.values()]))
    others = [tag for tag in given if language_code(tag) not in taken]
    open_families = sorted(set(map(_family, used)) - set(known), key=lambda family: (len(family), family))
    if others and not open_families and "ge" in used and "ge" not in named:
        if "eng" in map(language_code, given):
            return {}
        if not options.languages:
            problem = f"its name says {others[0]}, but \\ge is for English; say which with --columns ge=CODE"
            raise InputError(path, problem)
        return {"e": others[0]}
    letters = [family for family in open_families if len(family) == 1]
    if letters or len(others) != 1 or len(open_families) != 1:  # the order of FLEx's abbreviations tells nothing
        return dict(zip(letters, others, strict=False))
    return {open_families[0]: others[0]} if options.languages else {}
