"""Gives an inferred pair the identifiers of its source word's entry and sense, which FLEx needs to merge it."""

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.export.occurrences import fill
from lexweave.export.placement import fitting_senses, own_senses
from lexweave.formats.values import GUID

_IDENTIFIERS = ("source_id", "sense_id", "sense_path")


def carry_identifiers(pairs: pa.Table, inputs: pa.Table) -> pa.Table:
    """An entry and a sense come from one row, so that the sense is the entry's own."""
    identified = inputs.filter(pc.or_(pc.is_valid(inputs["source_id"]), pc.is_valid(inputs["sense_id"])))
    rows = identified.filter(pc.is_in(identified["source"], pairs["source"].unique())).to_pylist()
    # Only a guid lets FLEx merge, so a word that has one takes no other file's identifiers.
    merged = {(row["source_lang"], row["source"]) for row in rows if GUID.match(row["source_id"] or "")}
    rows = [r for r in rows if GUID.match(r["source_id"] or "") or (r["source_lang"], r["source"]) not in merged]
    rows.sort(key=lambda row: (row["line"] or 0, row["source_id"] or "", row["sense_id"] or ""))
    senses = own_senses(rows, _IDENTIFIERS)
    if not senses:
        return pairs
    chosen = [
        next((senses[index].first for index in ranked if stated in (None, senses[index].first["source_id"])), {})
        for (ranked, _), stated in zip(
            fitting_senses(pairs, senses, inputs), pairs["source_id"].to_pylist(), strict=True
        )
    ]
    for name in _IDENTIFIERS:
        pairs = fill(pairs, name, [row.get(name) for row in chosen])
    return pairs
