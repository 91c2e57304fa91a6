"""Moves what a word's cell and its language tag say besides the word into columns of their own."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.notes import (
    STRESS_MARKS,
    STRESSED_LANGUAGES,
    gender_tags,
    joined_labels,
    read_notes,
    without_stress,
)
from lexweave.text.columns import from_numpy, rows_holding, strings
from lexweave.text.languages import language_code, variety
from lexweave.text.pos import part_of_speech
from lexweave.text.spelling import normalise

Columns = dict[str, pa.Array]


def take_variety(columns: Columns, side: str) -> None:
    """Take the script out of the side's dictionary-encoded language tags, and make the region a label."""
    tags = columns[f"{side}_lang"]
    scripts, regions = zip(*map(variety, tags.dictionary.to_pylist()), strict=True)
    if any(scripts):
        columns[f"{side}_script"] = strings(scripts).take(tags.indices)
    if any(regions):
        _add_labels(columns, side, np.ones(len(tags), np.bool_), strings(regions).take(tags.indices).to_pylist())


def take_stress(columns: Columns, side: str) -> None:
    """Take the stress marks out of the side's words, and keep the stressed spelling as a label."""
    tags = columns[f"{side}_lang"]
    if STRESSED_LANGUAGES.isdisjoint(map(language_code, tags.dictionary.to_pylist())):
        return
    if (rows := rows_holding(columns[side], STRESS_MARKS)).any():
        stressed, languages = (column.filter(from_numpy(rows)).to_pylist() for column in (columns[side], tags))
        words = [
            without_stress(normalise(word), language_code(tag)) for word, tag in zip(stressed, languages, strict=True)
        ]
        _update(columns, side, rows, words, lambda _, word: word)
        _add_labels(
            columns, side, rows, [old * (normalise(old) != new) for old, new in zip(stressed, words, strict=True)]
        )


def take_notes(columns: Columns, side: str) -> None:
    """Take out the notes in brackets, but for the remarks of a free-text gloss. A cell of nothing else is a word."""
    if not (rows := rows_holding(columns[side], "{[<(")).any():
        return
    cells = columns[side].filter(from_numpy(rows)).to_pylist()
    found = [(cell, *read_notes(cell, remarks=False)) for cell in cells]
    rows[rows] = noted = [bool(word) and word != cell.strip() for cell, word, _ in found]
    if any(noted):
        _, words, told = zip(*(item for item, has_note in zip(found, noted, strict=True) if has_note), strict=True)
        tags = [gender_tags(part_of_speech(grammar.pos), grammar.gender) or "" for grammar in told]
        _update(columns, side, rows, words, lambda _, word: word)
        _update(columns, f"{side}_pos", rows, [grammar.pos for grammar in told], lambda own, pos: own or pos)
        _update(columns, f"{side}_tags", rows, tags, lambda own, new: own or new)
        _add_labels(columns, side, rows, [grammar.label for grammar in told])


def _add_labels(columns: Columns, side: str, rows: NDArray[np.bool_], labels: Sequence[str]) -> None:
    _update(columns, f"{side}_label", rows, labels, lambda *both: joined_labels(both))


def _update(
    columns: Columns, name: str, rows: NDArray[np.bool_], values: Sequence[str], merge: Callable[[str, str], str]
) -> None:
    column, mask = columns.get(name, pa.nulls(len(rows), pa.string())).cast(pa.string()), from_numpy(rows)
    columns[name] = pc.replace_with_mask(
        column, mask, strings(list(map(merge, column.filter(mask).to_pylist(), values)))
    )
