"""Wiktextract (kaikki.org) dumps: one JSON object a line, read as a stream."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.limits import MAX_JSON_LINE
from lexweave.formats.printed import usual_sounds
from lexweave.formats.selection import Wanted
from lexweave.formats.senses import fitted_list
from lexweave.formats.streams import plain_name, text_blocks
from lexweave.text.languages import language_code, tag_of

Record = dict[str, Any]

LICENCE = "CC BY-SA 4.0 or GFDL"
_GENDERS = {"masculine": "m", "feminine": "f", "neuter": "nt", "common": "ut", "common-gender": "ut"}
_SCRIPTS = {
    "Cyrillic": "Cyrl",
    "Latin": "Latn",
    "Roman": "Latn",
    "Traditional-Chinese": "Hant",
    "Simplified-Chinese": "Hans",
}
_NOT_INFLECTIONS = frozenset(
    {"table-tags", "inflection-template", "class", "auxiliary", "romanization", "canonical", "alternative"}
    | {"abbreviation", "diminutive", "augmentative", "obsolete", "archaic", "nonstandard"}
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(path: Path, options: SourceOptions) -> Reading:
    collector, wanted = Collector(path, options, "wiktextract"), Wanted(options.languages)
    collector.reads_notes = True
    previous, homograph = None, 0
    for line, entry in _entries(collector):
        word, pos, language = _text(entry, "word"), _text(entry, "pos"), _language(entry)
        homograph = homograph + 1 if (word, pos, language) == previous else 1
        previous = (word, pos, language)
        if not wanted.may_pair(language):
            continue
        own = {
            "source_tags": _entry_tags(entry) if pos == "noun" else None,
            "source_pronunciation": usual_sounds([_text(sound, "ipa") for sound in _records(entry, "sounds")]),
            "source_inflections": fitted_list(_inflections(entry, word)),
        }
        for sense, definition, item in _translations(entry):
            target_language = _language(item)
            if wanted.languages and not wanted.pair(language, target_language):
                continue
            number = f"{homograph}/{sense}" if sense and homograph > 1 else sense
            tags = _noun_tags(item) if pos == "noun" else None
            target_pos = pos if tags else ""
            details = {"sense": number, "definition": definition, "target_tags": tags, **own}
            for target, script in _spellings(item, target_language):
                collector.add(line, word, pos, language, target, target_pos, tag_of(target_language, script), **details)
    advice = "its entries have no `translations`: an edition of Wiktionary lists them for its own language's words"
    return collector.finish(f"Wiktionary ({plain_name(path)})", LICENCE, wanted.advice() or advice)


def _entries(collector: Collector) -> Iterator[tuple[int, Record]]:
    for first, block in text_blocks(
        collector.path, collector.options.encoding, collector.code_pages.add, MAX_JSON_LINE
    ):
        lines = block.rstrip().split("\n")
        for line, text in enumerate(lines, first):
            # Most entries have no translations, and parsing is most of the work. A truncated file ends a block.
            looks_whole = text[:1] + text[-1:] == "{}" and line < first + len(lines) - 1
            if '"translations"' in text or (not looks_whole and text.strip()):
                yield line, _parse(collector.path, line, text)


def _parse(path: Path, line: int, text: str) -> Record:
    try:
        entry = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply or a number too long"
        raise InputError(path, f"is not JSON ({reason}); if the file is truncated, download it again", line) from None
    if not isinstance(entry, dict):
        raise InputError(path, "is not a Wiktextract entry; each line must hold one JSON object", line)
    return entry


def _text(record: Record, key: str) -> str:
    value = record.get(key)
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else _SURROGATE.sub("\ufffe", value)  # half a character: the row is skipped


def _language(record: Record) -> str:
    code = _text(record, "lang_code") or _text(record, "code")
    return language_code((_text(record, "lang") if code in ("", "unknown") else code)[:100])


def _records(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _translations(entry: Record) -> Iterator[tuple[str | None, str, Record]]:
    """Yield each translation after its sense's number and text. Without stated numbers, the texts are counted."""
    numbers: dict[object, str] = {}
    senses = _records(entry, "senses")
    glosses = {str(sense.get("sense_index", place)): _gloss(sense) for place, sense in enumerate(senses, 1)}
    for place, holder in enumerate([entry, *senses]):
        for item in _records(holder, "translations"):
            index, text = item.get("sense_index"), _text(item, "sense")
            if index and isinstance(index, int | str) and str(index).isprintable():
                yield str(index), text or glosses.get(str(index), ""), item
            elif text or place:
                yield numbers.setdefault(text or place, str(len(numbers) + 1)), text or _gloss(holder), item
            else:
                yield None, "", item


def _gloss(sense: Record) -> str:
    """Return a sense's last gloss; any before it are those of the senses above it."""
    glosses = sense.get("glosses")
    return _text({"own": glosses[-1]}, "own") if isinstance(glosses, list) and glosses else ""


def _spellings(item: Record, language: str) -> list[tuple[str, str]]:
    """Return each spelling with any script that is stated. Chinese has two in one item: "帶來 /带来"."""
    spellings, tags = _text(item, "word").split(" /"), item.get("tags")
    if len(spellings) == 2 and language in ("zho", "cmn"):
        return list(zip(spellings, ("Hant", "Hans"), strict=True))
    script = next((code for tag, code in _SCRIPTS.items() if tag in tags), "") if isinstance(tags, list) else ""
    return [(spelling, script) for spelling in spellings]


def _inflections(entry: Record, word: str) -> Iterator[str]:
    """Yield the forms that a text may have in place of the word, without tables' headings and compound tenses."""
    for record in _records(entry, "forms"):
        form, tags = _text(record, "form"), record.get("tags")
        is_inflected = isinstance(tags, list) and _NOT_INFLECTIONS.isdisjoint(map(str, tags))
        if is_inflected and form != word and form[:1].isalpha() and form.count(" ") == word.count(" "):
            yield form


def _entry_tags(entry: Record) -> str | None:
    """Return a noun's tags. Some editions give its gender with the entry, and the English one with each sense."""
    return next(filter(None, map(_noun_tags, [entry, *_records(entry, "senses")[:1]])), None)


def _noun_tags(item: Record) -> str | None:
    tags = item.get("tags")
    if not isinstance(tags, list):
        return None
    gender = "".join(symbol for tag, symbol in _GENDERS.items() if tag in tags)
    return f"n.{gender}" if gender in ("m", "f", "mf", "nt", "ut") else None
