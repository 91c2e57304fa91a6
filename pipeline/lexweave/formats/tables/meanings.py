"""Pairs up the words that share a meaning: a row of a multilingual table, or a concept of a wordlist."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.limits import MAX_COMBINATIONS
from lexweave.formats.selection import Wanted
from lexweave.text.columns import take, to_numpy
from lexweave.text.languages import language_code

_PAIRS_PER_BATCH = 200_000


class Synonyms(NamedTuple):
    """Columns of one length, in which the words of a meaning stand together. The earlier of two is the source."""

    meaning: NDArray[Any]
    line: NDArray[Any]
    spelling: pa.Array
    pos: pa.Array
    language: pa.Array  # tags
    details: Mapping[str, pa.Array]  # a pair takes its source's


def add_meanings(collector: Collector, words: Synonyms, wanted: Wanted) -> None:
    """Add a pair for every two words of one meaning and different languages."""
    encoded = pc.dictionary_encode(words.language)
    codes = list(map(language_code, encoded.dictionary.to_pylist()))
    numbers = {code: number for number, code in enumerate(codes)}
    language = np.array([numbers[code] for code in codes], np.int32)[to_numpy(encoded.indices)]
    named = np.array([code in wanted.languages for code in codes], np.bool_)[language]
    usable = np.flatnonzero(named) if len(wanted.languages) > 1 else np.arange(len(language))
    meaning = words.meaning[usable]
    partners = np.searchsorted(meaning, meaning, side="right") - np.arange(len(meaning)) - 1
    collector.combinations += max(0, int(partners.sum()) - len(meaning))
    if collector.combinations > MAX_COMBINATIONS:
        problem = f"its words combine into over {MAX_COMBINATIONS:,} pairs, which is the limit"
        raise InputError(collector.path, f"{problem}; keep only the languages that you need with --languages")
    for first, second in _pairs(partners):
        left, right = usable[first], usable[second]
        kept = language[left] != language[right]
        if wanted.languages:
            kept &= named[left] | named[right]
        left, right = left[kept], right[kept]
        columns = {name: take(column, left) for name, column in words.details.items()}
        for side, rows in (("source", left), ("target", right)):
            columns[side] = take(words.spelling, rows)
            columns[f"{side}_pos"] = take(words.pos, rows)
            columns[f"{side}_lang"] = take(words.language, rows)
        collector.add_columns(words.line[left], columns)


def _pairs(partners: NDArray[Any]) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Yield each position with each of the `partners` positions that follow it, in batches."""
    ends = np.cumsum(partners)
    for start in range(0, int(partners.sum()), _PAIRS_PER_BATCH):
        number = np.arange(start, min(start + _PAIRS_PER_BATCH, ends[-1]))
        first = np.searchsorted(ends, number, side="right")
        yield first, first + 1 + number - (ends[first] - partners[first])
