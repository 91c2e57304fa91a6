"""A sense's place in its entry, which a file for merging must repeat so that the lexicon's senses stay as they are."""

import json
from functools import lru_cache
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from lexweave.formats.xml.reading import Element


class Level(NamedTuple):
    """A sense or a subsense, as its file has it."""

    position: int  # among its siblings, from 0
    identifier: str | None
    order: str | None
    category: str | None  # the value of its grammatical-info
    traits: tuple[tuple[str, str], ...]  # of the same


_LEVELS = TypeAdapter(tuple[Level, ...])


def path_of(sense: Element) -> str:
    """The text for the column `sense_path`: the senses round this one, outermost first, and itself."""
    levels = []
    for element in reversed([sense, *sense.iterancestors("sense", "subsense")]):
        info = element.find("grammatical-info")
        traits = () if info is None else [(t.get("name", ""), t.get("value", "")) for t in info.iterchildren("trait")]
        position = _positions(element.getparent(), element.tag)[element]
        category = None if info is None else info.get("value")
        levels.append((position, element.get("id"), element.get("order"), category, traits))
    return json.dumps(levels)


@lru_cache(maxsize=16)
def _positions(parent: Element, tag: str) -> dict[Element, int]:
    """Counted once for all the senses of an entry, which may have very many."""
    return {child: position for position, child in enumerate(parent.iterchildren(tag))}


def levels_in(path: str | None) -> tuple[Level, ...]:
    """Empty for a text that `path_of` did not write."""
    try:
        return _LEVELS.validate_json(path or "[]")
    except ValidationError:
        return ()
