"""Places the accepted pairs that have a word which no input has, such as a speaker's corrections."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.compiled import Array
from lexweave.dictionary.verdicts import Verdict
from lexweave.graph.view import Pairs, View
from lexweave.senses.grouping import group_by_sense
from lexweave.text.columns import strings, take, to_numpy


class Corrected(NamedTuple):
    """One value for each verdict whose source word the graph has."""

    place: Array  # among the verdicts
    source: Array
    replaced: Array  # the word's first rejected translation, or else the word itself
    sense: Array  # among Graph.senses: the word's only one, or that of the rejected translation, or -1


def corrected(view: View, verdicts: Sequence[Verdict], rejected: Pairs) -> Corrected:
    """`rejected` are the pairs that verdicts reject, the likeliest first."""
    words = [view.graph.find(verdict.source_lang, verdict.source) for verdict in verdicts]
    place = np.array([place for place, word in enumerate(words) if word is not None], np.int64)
    source = np.array([word for word in words if word is not None], np.int32)
    first_rejected = dict(zip(rejected[0][::-1].tolist(), rejected[1][::-1].tolist(), strict=True))
    replaced = np.array([first_rejected.get(word, word) for word in source.tolist()], np.int32)
    start = view.graph.senses.start
    sense = np.where(start[source + 1] - start[source] == 1, start[source], -1)
    if (doubtful := (sense < 0) & (replaced != source)).any():
        distinct, first, back = np.unique(source[doubtful], return_index=True, return_inverse=True)
        pairs = distinct, replaced[doubtful][first]
        sense[doubtful] = group_by_sense(view, pairs, np.ones(len(distinct))).sense[back]
    return Corrected(place, source, replaced, sense)


def with_corrections(table: pa.Table, added: pa.Table) -> pa.Table:
    """A row joins the sense that has its definition, behind the accepted rows that lead it. Others come first."""
    rows = np.flatnonzero(to_numpy(pc.and_(pc.is_in(table["source"], added["source"]), table["definition"].is_valid())))
    joined: dict[tuple[str, str], tuple[float, str]] = {}  # where a new row goes, and its sense
    for place, row in zip(rows.tolist(), take(table, rows).to_pylist(), strict=True):
        key = row["source"], row["definition"]
        if joined.setdefault(key, (place - 0.5, row["sense"]))[0] == place - 0.5 and row["basis"] == "verdict":
            joined[key] = place + 0.5, row["sense"]
    found = [joined.get((r["source"], r["definition"]), (int(r["sense"]), r["sense"])) for r in added.to_pylist()]
    places, senses = zip(*found, strict=True)
    added = added.set_column(added.schema.get_field_index("sense"), "sense", strings(list(senses)))
    order = np.argsort(np.concatenate([places, np.arange(len(table))]), kind="stable")
    return take(pa.concat_tables([added, table]), order)
