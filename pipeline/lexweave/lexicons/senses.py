"""Finds the senses of a language's lexicons, and gives each its key."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.entries import ENTRIES_SCHEMA, SENSE_COLUMNS, Row
from lexweave.dictionary.filters import select_pair
from lexweave.dictionary.model import SIDES, entry_table
from lexweave.dictionary.sense_keys import IDENTIFIED, distinct_keys, text_key
from lexweave.glosses.expand import sense_names
from lexweave.text.columns import filled_columns, from_numpy, named, string, table_of_rows

ALIGNED = 0.8  # share of a table's lines
QUOTED = 500  # characters of a sense's glosses in one language, which each of its rows repeats. All are translated
_OF_HEADWORD = ("", "_lang", "_pos", "_tags", "_script", "_label", "_pronunciation", "_inflections")
GIVEN_COLUMNS = (*SENSE_COLUMNS, *(f"source{end}" for end in _OF_HEADWORD))


class OwnSenses(NamedTuple):
    senses: pa.Table  # ENTRIES_SCHEMA with GIVEN_COLUMNS: a row for each sense, by headword and then as in its file
    glosses: pa.Table  # ENTRY_SCHEMA, then `input` and `number`: each gloss as written, its file and its sense's row


@dataclass
class _Sense:
    row: Row
    glosses: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))  # by language
    number: int = 0


def own_senses(lexicons: Mapping[str, pa.Table], source: str, target: str) -> OwnSenses:
    """Return the senses of the lexicons' headwords in the language `source`, for translation into `target`.

    A table that was saved once for each gloss language has each sense on the same line, and that sense counts once.
    """
    senses: list[_Sense] = []
    tables, sense_of_row = [entry_table({}, 0)], []
    for name, entries in lexicons.items():
        tables.append(table := _headword_rows(entries, source))
        rows, found = pa.table(filled_columns(table)).to_pylist(), dict[tuple[str, str, str], _Sense]()
        shared = _on_the_same_lines(senses, rows)
        for row, sense_name in zip(rows, sense_names(table), strict=True):
            if (key := (row["source"], row["source_pos"], sense_name)) not in found:
                found[key] = shared.get(_line(row)) or _Sense(
                    {c: row.get(c) for c in GIVEN_COLUMNS} | {"lexicon": name}
                )
                senses += [found[key]] * (_line(row) not in shared)
            found[key].glosses[row["target_lang"]][row["target"]] = None
            sense_of_row.append(found[key])
    senses.sort(key=lambda sense: sense.row["source"])
    for number, sense in enumerate(senses):
        sense.number, sense.row["gloss"] = number, _gloss(sense.glosses, target)
    inputs = np.repeat(np.arange(len(lexicons)), [len(table) for table in tables[1:]])
    glosses = pa.concat_tables(tables).append_column("input", named(list(lexicons), inputs))
    glosses = glosses.append_column("number", from_numpy(np.array([sense.number for sense in sense_of_row], np.int32)))
    return OwnSenses(table_of_rows(ENTRIES_SCHEMA, list(_named([sense.row for sense in senses]))), glosses)


def _line(row: Row) -> tuple[object, ...]:
    return row["source"], row["source_pos"], row.get("line")


def _on_the_same_lines(senses: list[_Sense], rows: list[Row]) -> dict[tuple[object, ...], _Sense]:
    """Return the senses by their lines, if the rows are another saving of their table with other glosses."""
    languages, lines = {row["target_lang"] for row in rows}, set(map(_line, rows))
    earlier = {_line(sense.row): sense for sense in senses if not languages & sense.glosses.keys()}
    is_aligned = len(lines & earlier.keys()) >= ALIGNED * len(lines) and not any(row.get("place") for row in rows)
    return earlier if is_aligned else {}


def _headword_rows(entries: pa.Table, language: str) -> pa.Table:
    """Return the rows that have a word of the language, with that word as their source, in the file's order."""
    others = {code for side in SIDES for code in entries[f"{side}_lang"].unique().to_pylist()} - {language}
    turned = [select_pair(entries, language, other) for other in sorted(others)]
    own = entries.filter(pc.equal(entries["source_lang"], string(language)))
    return own if len(own) == sum(map(len, turned)) else pa.concat_tables(turned).sort_by("line")


def _gloss(glosses: Mapping[str, Mapping[str, None]], target: str) -> str:
    """Return a sense's glosses as one text. Those in the target language count only if it has no other."""
    languages = sorted(glosses.keys() - {target}) or [target]
    return " / ".join(_first_of(list(glosses[language])) for language in languages)


def _first_of(glosses: list[str]) -> str:
    """Return the glosses that begin within QUOTED characters, with an ellipsis for any others."""
    count = 1 + bisect_left(list(accumulate(len(gloss) + 2 for gloss in glosses)), QUOTED)
    return "; ".join(glosses[:count] + ["…"] * (count < len(glosses)))


def _named(senses: list[Row]) -> Iterator[Row]:
    """Yield the senses with their keys, and with their homonyms and themselves numbered."""
    identifiers = Counter((sense["source"], sense["sense_id"]) for sense in senses)
    for headword, group in groupby(senses, lambda sense: sense["source"]):
        own = list(group)
        texts = [text_key(sense["source_pos"], sense["gloss"]) for sense in own]
        keys = distinct_keys(texts, [sense["definition"] or sense["example"] for sense in own])
        entries = list(dict.fromkeys((sense["lexicon"], sense["homonym"]) for sense in own))
        homonyms = {entry: str(number) for number, entry in enumerate(entries, 1) if entries[1:]}
        for number, (sense, key) in enumerate(zip(own, keys, strict=True), 1):
            is_identified = sense["sense_id"] and identifiers[headword, sense["sense_id"]] == 1
            yield sense | {
                "sense": str(number),
                "sense_key": IDENTIFIED + sense["sense_id"] if is_identified else key,
                "homonym": homonyms.get((sense["lexicon"], sense["homonym"])),
                "definition": sense["definition"] or sense["gloss"],
            }
