"""A sense's place in its entry, which a file for merging must repeat so that the lexicon's senses stay as they are."""

import json
from json.encoder import encode_basestring
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError


class Level(NamedTuple):
    """A sense or a subsense, as its file has it."""

    position: int  # among its siblings, from 0
    identifier: str | None
    order: str | None
    category: str | None  # the value of its grammatical-info
    traits: tuple[tuple[str, str], ...]  # of the same


_LEVELS = TypeAdapter(tuple[Level, ...])


def level_text(position: int, identifier: str | None, order: str | None, grammar: str) -> str:
    """Return a `Level` as JSON. A `sense_path` is a list of them, for the senses round a sense and then for itself."""
    named = "null" if identifier is None else encode_basestring(identifier)
    return f"[{position},{named},{'null' if order is None else encode_basestring(order)},{grammar}]"


def grammar_text(category: str | None, traits: tuple[tuple[str, str], ...]) -> str:
    """Return the end of a `level_text`, which many senses share."""
    return json.dumps([category, traits])[1:-1]


def levels_in(path: str | None) -> tuple[Level, ...]:
    """Return the levels of a `sense_path`, or none for any other text."""
    try:
        return _LEVELS.validate_json(path or "[]")
    except ValidationError:
        return ()
