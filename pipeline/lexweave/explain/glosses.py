"""What the inputs say about a word: its senses, each with its definition and its glosses as they were written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.graph.words import Word
from lexweave.text.columns import string
from lexweave.workflow.citations import Citations


@dataclass(frozen=True)
class InputSense:
    definition: str | None
    glosses: dict[str, list[str]] = field(default_factory=dict)  # by language


def input_senses(citations: Citations, word: Word) -> list[InputSense]:
    """A word that was found within a gloss, or respelt, is in no row as it was written."""
    return _senses(citations.written, word) or _senses(list(citations.entries.values()), word)


def _senses(tables: Sequence[pa.Table], word: Word) -> list[InputSense]:
    """Rows with one definition are one sense, whichever file has them. Rows that name no sense come last, together."""
    senses: dict[object, InputSense] = {}
    for side, other in (("source", "target"), ("target", "source")):
        for file, row in _rows_with(tables, word, side):
            # A row's sense and definition are those of its source word.
            sense, definition = (row.get("sense"), row.get("definition")) if side == "source" else (None, None)
            key = definition or (sense and (file, sense)) or None
            glosses = senses.setdefault(key, InputSense(definition)).glosses.setdefault(row[f"{other}_lang"], [])
            if row[other] not in glosses:
                glosses.append(row[other])
    return [senses[key] for key in sorted(senses, key=lambda key: key is None)]


def _rows_with(tables: Sequence[pa.Table], word: Word, side: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for file, table in enumerate(tables):
        if pc.any(same := pc.equal(table[side], string(word.spelling))).as_py():
            yield from ((file, row) for row in table.filter(same).to_pylist() if row[f"{side}_lang"] == word.language)
