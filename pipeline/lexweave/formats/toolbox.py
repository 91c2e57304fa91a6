"""Toolbox (Shoebox) lexicons with the markers of MDF, or with markers that the user names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.dictionary.notes import NO_GRAMMAR, Grammar, joined_labels
from lexweave.errors import NO_SUCH_HEADING, InputError
from lexweave.formats.collect import Collector
from lexweave.formats.homonyms import entry_rank, with_homonym_numbers
from lexweave.formats.limits import MAX_TABLE_LINE
from lexweave.formats.selection import tags_in_name
from lexweave.formats.senses import Sense, SenseCollector, Translation, split_translations
from lexweave.formats.streams import text_blocks
from lexweave.text.languages import language_code, language_tag, language_tagged

DRAFT_MARKER = "nt_draft"  # follows a gloss that lexweave inferred, until someone has checked it

_FIELD = re.compile(r"\\(\S+)\s*(.*)")
_STYLE = re.compile(r"\|\w\w\{([^{}]*)\}|\b(?:f[venrlsbi]|u[cbi]|sc):(?=\S)")
_ROLES = {"ps": "pos", "sn": "sense", "se": "subentry", "lc": "citation", "hm": "homonym", "ue": "label"}
_ROLES |= {"dv": "definition", "ph": "pronunciation", "xv": "example", "xe": "example-translation"}
_ROLES |= dict.fromkeys(("pl", "sg", "pdv"), "inflection")
_TRANSLATING = re.compile(r"[gdr][enr]")  # gloss, definition or reversal, in the English, national or regional language


class Field(NamedTuple):
    line: int
    marker: str
    text: str


class Markers(NamedTuple):
    record: str
    language: str  # of the headwords
    glosses: dict[str, str]  # marker -> language
    roles: dict[str, str]
    used: list[str]  # all that the file has, in their order


@dataclass
class Passage:
    """The fields of one sense."""

    headword: str
    entry_id: str
    homonym: str
    pos: str = ""
    fields: list[Field] = field(default_factory=list)


def read(path: Path, options: SourceOptions) -> Reading:
    senses = SenseCollector(Collector(path, replace(options, languages=()), "toolbox"))
    markers = find_markers(path, options)
    separators = ";" if options.split_on is None else options.split_on
    for record in records(fields_in(path, senses.lines()), markers):
        found = [_sense(passage, markers, separators) for passage in record]
        if any(sense.translations for sense in found):
            senses.add_entry(found)
        else:
            senses.collector.skip(record[0].fields[0].line, "no-translation", record[0].headword)
    known = markers.glosses | markers.roles
    if unread := [marker for marker in markers.used if marker[0] == "g" and marker not in known]:
        listed = ", ".join(f"\\{marker}" for marker in unread[:10])
        senses.collector.note(f"not read: {listed}; name a gloss's language with --columns {unread[0]}=CODE")
    return with_homonym_numbers(senses.finish(advice="name the markers of its glosses, as in --columns gn=spa"))


def fields_in(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[Field]:
    """A line without a marker continues the field above it."""
    start, marker, parts, size = 0, "", [""], 0
    for line, text in lines:
        if opening := _FIELD.match(text.lstrip()):
            if marker:
                yield Field(start, marker, " ".join(parts).strip())
            start, marker, parts, size = line, opening[1], [opening[2]], 0
        elif text.strip():
            parts.append(text)
            if (size := size + len(text)) > MAX_TABLE_LINE:
                raise InputError(path, f"the field is over the limit of {MAX_TABLE_LINE:,} characters", start)
    if marker:
        yield Field(start, marker, " ".join(parts).strip())


def find_markers(path: Path, options: SourceOptions) -> Markers:
    """`columns` says what a marker means where MDF does not."""
    text = (block for _, block in text_blocks(path, options.encoding, lambda _: None))
    used = list(
        dict.fromkeys(marker for block in text for marker in re.findall(r"(?m)^[ \t]*\\([^\s_]\S*)[ \t]+\S", block))
    )
    if not used:
        raise InputError(path, "it has no field such as \\lx; check its format")
    record, roles, named = "lx" if "lx" in used else used[0], dict(_ROLES), {}
    for setting in options.columns:
        marker, _, meaning = setting.removeprefix("\\").partition("=")
        if marker not in used or not meaning:
            problem = f"--columns takes its markers with their meanings, as in lx=tet,gn=ind,ps=pos, not {setting!r}"
            raise InputError(path, problem, code=NO_SUCH_HEADING)
        if meaning in (*_ROLES.values(), "-"):
            roles[marker] = meaning
        else:
            named[marker] = language_tag(meaning)
    given = list(map(language_tag, options.languages or tags_in_name(path)))
    if given and "ge" in used and language_code(given[0]) == "eng":  # the glosses are English, so the headwords are not
        given.append(given.pop(0))
    language = named.pop(record, given[0] if given else "")
    if not language:
        raise InputError(path, "the language of its headwords is not stated; give it with --languages, as in tet,eng")
    others = [tag for tag in given if language_code(tag) not in map(language_code, (language, *named.values()))]
    by_letter = _mdf_languages(path, options, [m for m in used if m not in named], others)
    glosses = {m: by_letter[m[1]] for m in used if _TRANSLATING.fullmatch(m) and m[1] in by_letter and m not in roles}
    glosses |= {m: language_tag(m[2:]) for m in used if m.startswith("g_") and language_tagged(m[2:])}
    if len(options.languages) > 1:
        kept = set(map(language_code, given))
        roles |= {marker: "-" for marker, tag in glosses.items() if language_code(tag) not in kept}
    return Markers(record, language, {m: tag for m, tag in (glosses | named).items() if m not in roles}, roles, used)


def _mdf_languages(path: Path, options: SourceOptions, used: list[str], given: list[str]) -> dict[str, str]:
    """The languages that MDF calls English, national and regional, by their markers' last letter."""
    letters = sorted({marker[1] for marker in used if _TRANSLATING.fullmatch(marker)} - {"e"})
    foreign = [tag for tag in given if language_code(tag) != "eng"]
    if foreign and not letters and foreign == given and "ge" in used:
        if not options.languages:
            problem = f"its name says {foreign[0]}, but \\ge is for English; say which with --columns ge=CODE"
            raise InputError(path, problem)
        return {"e": foreign[0]}
    return {"e": "eng", **dict(zip(letters, foreign, strict=False))}


def records(fields: Iterable[Field], markers: Markers) -> Iterator[list[Passage]]:
    """Each record's senses. A sense number stands below a subentry, or in MDF's other hierarchy above it."""
    record: list[Passage] = []
    glossed = senses_first = False
    for item in fields:
        role = markers.roles.get(item.marker, "") if item.text else ""
        if item.marker == markers.record:
            if record:
                yield record
            record, glossed, senses_first = [Passage(item.text, item.text, entry_rank(item.line))], False, False
        elif not record:
            continue
        elif role == "subentry" or (glossed and (role == "sense" or (role == "pos" and record[-1].pos))):
            last = record[0] if senses_first and role == "sense" else record[-1]
            headword, pos = (item.text, "") if role == "subentry" else (last.headword, last.pos)
            record.append(
                Passage(
                    headword, record[0].entry_id, entry_rank(item.line) if role == "subentry" else last.homonym, pos
                )
            )
            glossed = False
        passage = record[-1]
        passage.fields.append(item)
        glossed = glossed or item.marker in markers.glosses or bool(_TRANSLATING.fullmatch(item.marker))
        senses_first = senses_first or (role == "sense" and len(record) == 1 and not passage.pos)
        if role == "pos":
            passage.pos = item.text
        elif role == "citation":
            passage.headword = item.text
        elif role == "homonym" and len(record) == 1:
            passage.entry_id += f"_{item.text}"
            passage.homonym = entry_rank(passage.fields[0].line, item.text)
    if record:
        yield record


def _sense(passage: Passage, markers: Markers, separators: str) -> Sense:
    """A definition is the gloss where its language has none."""
    drafts = {before for before, after in pairwise(passage.fields) if after.marker == DRAFT_MARKER}
    filled = [item for item in passage.fields if item.text.strip("* ") and item not in drafts]
    glossed = {markers.glosses[f.marker] for f in filled if f.marker in markers.glosses and f.marker[0] != "d"}
    translations: list[Translation] = []
    definitions, labels = [], []
    for line, marker, text in filled:
        language, role, text = markers.glosses.get(marker), markers.roles.get(marker), _STYLE.sub(r"\1", text)
        if role == "definition" or (marker[0] == "d" and language in glossed):
            definitions.append((role != "definition", line, text))
        elif role == "label":
            labels.append(text)
        elif language:
            words = split_translations(text.replace("_", " "), separators)
            translations += [(line, word, language, NO_GRAMMAR, None) for word in words]
    headword = (passage.headword, markers.language, passage.entry_id)
    grammar, definition = Grammar(passage.pos, "", joined_labels(labels)), min(definitions)[2] if definitions else None
    place = str(passage.fields[0].line)
    return Sense([headword], grammar, translations, definition=definition, homonym=passage.homonym, place=place)
