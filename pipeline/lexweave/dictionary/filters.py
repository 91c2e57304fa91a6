"""Chooses which pairs to write."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.model import entry_table
from lexweave.errors import LexweaveError
from lexweave.text.columns import from_numpy, string, strings, to_numpy
from lexweave.text.pos import PARTS_OF_SPEECH, known_part_of_speech, word_class


@dataclass(frozen=True)
class Filters:
    pos: tuple[str, ...] = ()  # keep pairs with one of these, or a kind of one, on either side; empty keeps all
    proper_names: bool = True
    multiwords: bool = True
    min_confidence: float = 0.0  # a pair without a confidence was attested, not inferred, and always passes

    def __post_init__(self) -> None:
        object.__setattr__(self, "pos", tuple(sorted({known_part_of_speech(label) for label in self.pos})))
        if not 0 <= self.min_confidence <= 1:
            raise LexweaveError(f"the minimum confidence must lie between 0 and 1, not {self.min_confidence}")


def apply_filters(entries: pa.Table, filters: Filters) -> pa.Table:
    """Return the entries that pass, in their order and with all their columns."""
    kept = passes(entries, filters)
    return entries if kept.all() else entries.filter(from_numpy(kept))


def passes(entries: pa.Table, filters: Filters) -> NDArray[np.bool_]:
    """Say which entries pass the filters."""

    def has_pos(names: tuple[str, ...]) -> pa.ChunkedArray:
        return pc.or_(*(pc.is_in(entries[side], strings(names)) for side in ("source_pos", "target_pos")))

    kept = np.ones(len(entries), np.bool_)
    if filters.pos:
        kept &= to_numpy(has_pos(tuple(name for name in PARTS_OF_SPEECH if {name, word_class(name)} & {*filters.pos})))
    if not filters.proper_names:
        kept &= ~to_numpy(has_pos(("properNoun",)))
    if not filters.multiwords:
        kept &= ~to_numpy(pc.or_(*(pc.match_substring(entries[side], " ") for side in ("source", "target"))))
    if filters.min_confidence:
        kept &= to_numpy(pc.coalesce(entries["confidence"], from_numpy(np.ones(1))[0])) >= filters.min_confidence
    return kept


def select_pair(entries: pa.Table, source: str, target: str) -> pa.Table:
    """Return the entries between two languages, with those that run the other way turned round."""

    def between(left: str, right: str) -> pa.Table:
        sides = pc.equal(entries["source_lang"], string(left)), pc.equal(entries["target_lang"], string(right))
        return entries.filter(pc.and_(*sides))

    backward = between(target, source)
    # Identifiers and senses belong to the headword, which the turned entry no longer has.
    turned = {name: backward[name] for name in ("confidence", "line", "place")}
    for part in ("", "_pos", "_lang", "_tags", "_form", "_script", "_label", "_pronunciation"):
        turned |= {f"source{part}": backward[f"target{part}"], f"target{part}": backward[f"source{part}"]}
    opposite = {"LR": "RL", "RL": "LR"}
    turned["direction"] = strings([opposite.get(way, way) for way in backward["direction"].to_pylist()])
    return pa.concat_tables([between(source, target), entry_table(turned, len(backward))])
