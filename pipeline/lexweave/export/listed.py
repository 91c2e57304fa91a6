"""Makes the whole dictionary of a pair: what the inputs list, with what was inferred."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from lexweave.decision.decide import Decided
from lexweave.dictionary.filters import Filters, apply_filters, select_pair
from lexweave.dictionary.verdicts import Verdict, rulings_on
from lexweave.export.entries import ranked
from lexweave.graph.view import View
from lexweave.graph.words import spellings_of
from lexweave.scorer.score import Scored

LISTED = "listed"  # as a row's basis
_ROW = itemgetter("source", "target", "source_pos", "target_pos")
Senses = Mapping[tuple[str, str], tuple[int, str | None]]  # a pair's sense: its number and its definition


def senses_of(view: View, scored: Scored, decided: Decided, flipped: bool) -> Senses:
    """Of the listed and the inferred pairs, grouped together."""
    kept = ranked(view, scored, decided, flipped, np.flatnonzero(decided.kept))
    words = (spellings_of(view.graph, side).to_pylist() for side in (kept.source, kept.target))
    senses = zip(kept.sense.tolist(), kept.definition.to_pylist(), strict=True)
    return dict(zip(zip(*words, strict=True), senses, strict=True))


def with_listed(
    inferred: pa.Table,
    senses: Senses,
    inputs: Mapping[str, pa.Table],
    languages: tuple[str, str],
    verdicts: Iterable[Verdict],
    filters: Filters,
) -> pa.Table:
    """Each sense's listed translations come first, as they were written. The column `origin` names their inputs."""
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
    whole = [row for _, own in groupby(rows, itemgetter("source")) for row in _as_one_entry(list(own), senses)]
    return pa.Table.from_pylist(whole, inferred.schema.append(pa.field("origin", pa.string())))


def _as_one_entry(rows: list[dict[str, Any]], senses: Senses) -> list[dict[str, Any]]:
    """Number a word's senses again, and bring together the rows of each sense and of each pair."""
    numbers: dict[object, int] = {}
    firsts: dict[str, dict[str, Any]] = {}
    for row in rows:
        first = firsts.setdefault(row["target"], row)
        if first is row:
            sense, definition = senses.get((row["source"], row["target"]), ((row["origin"], row["sense"]), None))
            row["definition"] = row["definition"] or definition
            row["sense"] = str(numbers.setdefault(row["definition"] or sense, len(numbers) + 1))
        row["sense"], row["definition"] = first["sense"], first["definition"]
    places = {target: place for place, target in enumerate(firsts)}
    return sorted(rows, key=lambda row: (int(row["sense"]), places[row["target"]]))
