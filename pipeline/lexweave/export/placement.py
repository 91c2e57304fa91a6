"""Finds, among the senses that an input gives a word, those to which each inferred translation belongs."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from lexweave.export.occurrences import Spelling, Translations, words_of
from lexweave.text.pos import word_class

Row = dict[str, Any]


@dataclass
class OwnSense:
    first: Row  # its first row in the input
    last_line: int = 0
    glosses: set[Spelling] = field(default_factory=set)


def own_senses(rows: Iterable[Row], names: Sequence[str]) -> list[OwnSense]:
    """The senses in an input's rows, in order. The rows of one word and sense agree in the columns `names`."""
    senses: dict[tuple[Hashable, ...], OwnSense] = {}
    for row in rows:
        key = tuple(row[name] for name in ("source_lang", "source", "source_pos", *names))
        sense = senses.setdefault(key, OwnSense(row))
        sense.last_line = max(sense.last_line, row["line"] or 0)
        sense.glosses.add((row["target_lang"], row["target"]))
    return list(senses.values())


def fitting_senses(pairs: pa.Table, senses: Sequence[OwnSense], inputs: pa.Table) -> list[tuple[list[int], bool]]:
    """For each pair, the senses of its source word that it may belong to, best first, and whether that is known.

    It is known for the senses with a gloss that `inputs` translate by the pair's target, and for a word's only sense.
    Among several, the one under whose definition the pair was grouped comes first, then the one with more such glosses.
    """
    of_word: dict[Spelling, list[int]] = defaultdict(list)
    for index, sense in enumerate(senses):
        of_word[sense.first["source_lang"], sense.first["source"]].append(index)
    words = words_of(pairs, "source")
    doubtful = [row for row, word in enumerate(words) if len(of_word.get(word[:2], ())) > 1]
    translations = Translations(inputs, words_of(pairs, "target")).of_rows(doubtful)
    definitions = pairs["definition"].to_pylist()

    def fitting(row: int) -> tuple[list[int], bool]:
        own, pos = of_word.get(words[row][:2], []), word_class(words[row][2])
        reach = {index: len(senses[index].glosses & translations.get(row, set())) for index in own}
        alike = [index for index in own if word_class(senses[index].first["source_pos"]) in (pos, "")] or own
        reached = [index for index in alike if reach[index]] or [index for index in own if reach[index]]
        other = {index: not definitions[row] or senses[index].first["definition"] != definitions[row] for index in own}
        ranked = sorted(reached or alike, key=lambda index: (other[index], -reach[index]))
        return ranked, bool(reached) or len(own) == 1

    return list(map(fitting, range(len(pairs))))
