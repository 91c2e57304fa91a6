"""Reads the options of a source as users write them, on the command line or in Python."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.text.languages import is_major, language_named, language_tagged, split_pair
from lexweave.text.pos import known_part_of_speech

Items = str | Iterable[str] | None


def items(values: Items) -> tuple[str, ...]:
    """Return the items of a list, which may be given in parts, with commas within each."""
    parts = [values] if isinstance(values, str) else values or ()
    return tuple(item.strip() for part in parts for item in part.split(","))


def parts_of_speech(values: Items) -> tuple[str, ...]:
    """Return the parts of speech for the filter, where none and `all` both let every pair pass."""
    return () if "all" in items(values) else tuple(filter(None, items(values)))


def parse_source_options(
    *,
    input_format: str | None = None,
    languages: Items = None,
    columns: Items = None,
    sheet: str | int | None = None,
    pos_map: Mapping[str, str] | Items = None,
    **others: Any,
) -> SourceOptions:
    if not isinstance(pos_map, Mapping):
        pos_map = dict(map(_pos_mapping, [pos_map] if isinstance(pos_map, str) else pos_map or ()))
    return SourceOptions(
        format=input_format,
        languages=split_languages(languages),
        columns=items(columns),
        sheet=None if sheet is None else str(sheet),
        pos_map={label: known_part_of_speech(name) for label, name in pos_map.items()},
        **others,
    )


def split_languages(values: Items) -> tuple[str, ...]:
    """Return the named languages. Users write `eng-fra` here too, as after --pair, and `pt-BR` is one language."""
    names = tuple(filter(None, items(values)))
    with suppress(LexweaveError):
        first, second = split_pair(",".join(names))
        codes = [language_tagged(side) or language_named(side) for side in (first, second)]
        is_region = len(second) == 2 and (first.isupper() != second.isupper() or not is_major(codes[1] or "und"))
        if len(names) == 1 and all(codes) and not is_region:
            return first, second
    return names


def stated(options: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that differ from its defaults."""
    defaults = asdict(type(options)())
    return {name: value for name, value in asdict(options).items() if value != defaults[name]}


def _pos_mapping(text: str) -> tuple[str, str]:
    label, equals, name = text.rpartition("=")
    if not equals:
        raise LexweaveError(f"--pos-map takes a label and what it means, as in Nom=noun, not {text!r}")
    return label, name
