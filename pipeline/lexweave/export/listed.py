"""Makes the whole dictionary of a pair: what the inputs list, with what was inferred."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa

from lexweave.dictionary.filters import Filters, apply_filters, select_pair
from lexweave.dictionary.verdicts import Verdict, rulings_on

LISTED = "listed"  # as a row's basis
_ROW = itemgetter("source", "target", "source_pos", "target_pos")


def with_listed(
    inferred: pa.Table,
    inputs: Mapping[str, pa.Table],
    languages: tuple[str, str],
    verdicts: Iterable[Verdict],
    filters: Filters,
) -> pa.Table:
    """Each word's listed translations come first, as they were written. The column `origin` names their inputs."""
    rulings = rulings_on(languages, verdicts)
    listed: dict[tuple[str, ...], dict[str, Any]] = {}
    origins: dict[tuple[str, ...], set[str]] = {}
    for name, entries in sorted(inputs.items()):
        entries = select_pair(entries, *languages)
        passing = set(map(_ROW, apply_filters(entries, filters).to_pylist()))
        for row in entries.to_pylist():
            verdict = rulings.get((row["source"], row["target"]))
            if verdict.accepted if verdict else _ROW(row) in passing:
                listed.setdefault(_ROW(row), row | {"confidence": 1.0, "basis": LISTED, "proven": True})
                origins.setdefault(_ROW(row), set()).add(name)
    rows = [row | {"origin": "; ".join(sorted(origins[key]))} for key, row in listed.items()]
    # A gloss such as "to run" is listed whole, so the same words may also have been inferred from its parts.
    rows += [row | {"origin": "inferred"} for row in inferred.to_pylist() if _ROW(row) not in listed]
    rows.sort(key=itemgetter("source"))
    whole = [row for _, own in groupby(rows, itemgetter("source")) for row in _as_one_entry(list(own))]
    return pa.Table.from_pylist(whole, inferred.schema.append(pa.field("origin", pa.string())))


def _as_one_entry(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Number a word's senses again, and bring each pair's rows together. Senses are one if their definitions are."""
    numbers: dict[object, int] = {}
    places: dict[str, int] = {}
    for row in rows:
        sense = row["definition"] or (row["origin"], row["sense"])
        row["sense"] = str(numbers.setdefault(sense, len(numbers) + 1))
        places.setdefault(row["target"], len(places))
    return sorted(rows, key=lambda row: places[row["target"]])
