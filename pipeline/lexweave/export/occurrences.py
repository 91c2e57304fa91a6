"""Finds the words of inferred pairs in the input dictionaries, and chooses among the values that they have there."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.text.columns import strings

Value = TypeVar("Value", bound=Hashable)
Spelling = tuple[str, str]  # language, spelling
Lexeme = tuple[str, str, str]  # language, spelling, part of speech
Occurrences = dict[Value, list[Spelling]]  # each value that a word has, with the partner in every row that gives it

SIDES = (("source", "target"), ("target", "source"))


class Translations:
    """Finds what the inputs pair some words with. Only the words that are asked about are looked up."""

    def __init__(self, inputs: pa.Table, words: list[Lexeme]) -> None:
        self._inputs, self._words = inputs, words

    def of_rows(self, rows: Sequence[int]) -> dict[int, set[Spelling]]:
        found: dict[Spelling, set[Spelling]] = defaultdict(set)
        for side, other in SIDES if rows else ():
            for word, partner, _ in rows_about(self._inputs, [self._words[row] for row in rows], side, other, ()):
                found[word[:2]].add(partner)
        return {row: found[self._words[row][:2]] for row in rows}


def choose(
    choices: list[Occurrences[Value]],
    partners: Translations,
    best: Callable[[Occurrences[Value], dict[Value, int]], Value],
    meaning: Callable[[Value], Hashable],
) -> list[Value | None]:
    """Return the best value for each row. Values of one `meaning` share the support of the partner's translations."""
    doubtful = [row for row, values in enumerate(choices) if len(values) > 1 and len(set(map(meaning, values))) > 1]
    translations = partners.of_rows(doubtful)
    chosen: list[Value | None] = []
    for row, values in enumerate(choices):
        if len(values) < 2:
            chosen.append(next(iter(values), None))
            continue
        shared = Counter[Hashable]()
        for value, beside in values.items() if row in translations else ():
            shared[meaning(value)] += len(translations[row].intersection(beside))
        chosen.append(best(values, {value: shared[meaning(value)] for value in values}))
    return chosen


def rows_about(
    inputs: pa.Table, words: Iterable[Lexeme], side: str, other: str, details: tuple[str, ...]
) -> Iterator[tuple[Lexeme, Spelling, tuple[Any, ...]]]:
    """Yield the word, partner and `details` of each row that has any of those and may be about one of `words`."""
    if details and all(inputs[name].null_count == len(inputs) for name in details):
        return iter(())
    languages, spellings = (strings(list(set(column))) for column in list(zip(*words, strict=True))[:2])
    wanted = pc.is_in(inputs[f"{side}_lang"], languages)
    if details:
        wanted = pc.and_(wanted, reduce(pc.or_, (pc.is_valid(inputs[name]) for name in details)))
    rows = inputs.select([f"{side}_lang", side, f"{side}_pos", f"{other}_lang", other, *details]).filter(wanted)
    rows = rows.filter(pc.is_in(rows[side], spellings))
    partners = zip(rows[f"{other}_lang"].to_pylist(), rows[other].to_pylist(), strict=True)
    values = zip(*(rows[name].to_pylist() for name in details), strict=True) if details else [()] * len(rows)
    return zip(words_of(rows, side), partners, values, strict=True)


def words_of(table: pa.Table, side: str) -> list[Lexeme]:
    return list(zip(*(table[name].to_pylist() for name in (f"{side}_lang", side, f"{side}_pos")), strict=True))
