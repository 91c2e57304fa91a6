"""Turns the decisions into dictionary entries."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.decision.decide import Decided
from lexweave.dictionary.directions import DIRECTIONS, choose_directions
from lexweave.dictionary.filters import Filters, apply_filters
from lexweave.dictionary.model import entry_table
from lexweave.dictionary.verdicts import Verdict
from lexweave.export.restrictions import against_the_inputs
from lexweave.graph.model import with_kinds
from lexweave.graph.view import View
from lexweave.graph.words import spellings_of
from lexweave.scorer.score import BASES, Scored
from lexweave.text.columns import from_numpy, single, strings, take, to_numpy
from lexweave.text.pos import PARTS_OF_SPEECH

HANDICAP = 0.25  # of confidence, for a default that would go against the inputs' one-way entries

_POS_NAMES = (*PARTS_OF_SPEECH, "")
_BASIS_NAMES = (*BASES, "verdict")
_VERDICT = len(BASES)


def _borrowed(classes: Array, partner: Array) -> Array:
    """An untagged word is what its partner is, unless the classes of its other translations rule that out."""
    fitting = np.where(classes, with_kinds(classes) & partner, partner)
    return np.where(fitting, fitting, classes)


def pos_rows(view: View, source: Array, target: Array, shared: Array) -> tuple[Array, pa.Array, pa.Array]:
    """One row for each part of speech in which a pair's words meet at a pivot, or else one with their likeliest.

    Returns each row's pair, in order, and its source and target parts of speech.
    """
    tags = view.graph.words.pos[source], view.graph.words.pos[target]
    own = np.where(tags[0], tags[0], _borrowed(view.pos[source], tags[1]))
    other = np.where(tags[1], tags[1], _borrowed(view.pos[target], tags[0]))
    common: Array = own & other
    met: Array = with_kinds(shared) & common
    bits: Array = np.where(met, met, common & -common)
    pairs, sides = [np.flatnonzero(bits == 0)], [np.stack([own, other])[:, bits == 0]]
    while len(left := np.flatnonzero(bits)):
        pairs.append(left)
        sides.append(np.tile(bits[left], (2, 1)))
        bits &= bits - 1
    order = np.argsort(np.concatenate(pairs), kind="stable")
    bits = np.hstack(sides)[:, order]
    lowest = np.where(bits, np.bitwise_count((bits & -bits) - 1), len(PARTS_OF_SPEECH))
    return np.concatenate(pairs)[order], take(strings(_POS_NAMES), lowest[0]), take(strings(_POS_NAMES), lowest[1])


def new_entries(
    view: View,
    scored: Scored,
    decided: Decided,
    flipped: bool,
    absent: Sequence[Verdict],
    filters: Filters,
    inputs: pa.Table | None = None,
) -> pa.Table:
    """The kept pairs that no input lists, by source word and falling confidence.

    `flipped` writes them from the view's target side. `absent` are accepted pairs with a word that no input has.
    The one-way entries among `inputs` help to choose each word's default.
    """
    kept = np.flatnonzero(decided.kept)
    kept = kept[~view.lists(decided.source[kept], decided.target[kept])]
    source, target, ruled = decided.source[kept], decided.target[kept], decided.clamp[kept] > 0
    if flipped:
        view, source, target = view.flipped(), target, source
        absent = [verdict.flipped() for verdict in absent]
    added = (0, len(decided.kept) - len(scored.source))
    pair, source_pos, target_pos = pos_rows(view, source, target, np.pad(scored.shared_pos, added)[kept])
    confidence = np.where(ruled, 1, probability(decided.log_odds[kept].astype(float)))
    basis = np.where(ruled, _VERDICT, np.pad(scored.basis, added)[kept])
    listed = [np.isin(words, existing) for words, existing in zip((source, target), view.listed(), strict=True)]
    words = [spellings_of(view.graph, source[pair]), spellings_of(view.graph, target[pair]), source_pos, target_pos]
    table = _table(
        view, words, confidence[pair], basis[pair], decided.proof[kept][pair] != 0, np.stack(listed)[:, pair]
    )
    if absent:
        ones, untagged = np.ones(len(absent), np.bool_), strings([""] * len(absent))
        words = [strings([ruling.source for ruling in absent]), strings([ruling.target for ruling in absent])]
        rows = _table(view, [*words, untagged, untagged], ones * 1.0, ones * _VERDICT, ones, np.stack([~ones, ~ones]))
        table = pa.concat_tables([table, rows])
    # An accepted pair stays in through every change of settings, filters included.
    accepted = to_numpy(table["priority"]) > 1
    inferred = apply_filters(table.filter(from_numpy(~accepted)), filters)
    table = pa.concat_tables([inferred, table.filter(from_numpy(accepted))])
    keys = [("source", "ascending"), ("confidence", "descending"), ("target", "ascending")]
    return _with_directions(table.take(pc.sort_indices(table, keys)), inputs)


def count_pairs(entries: pa.Table) -> int:
    """In a table from `new_entries`, the rows of one pair lie together."""
    repeats = pc.and_(*(pc.equal(entries[side][1:], entries[side][:-1]) for side in ("source", "target")))
    return len(entries) - int(pc.sum(repeats).as_py() or 0)


def _table(
    view: View, words: list[pa.Array], confidence: Array, basis: Array, proven: Array, listed: Array
) -> pa.Table:
    columns = dict(zip(("source", "target", "source_pos", "target_pos"), words, strict=True))
    for name, side in (("source_lang", view.source), ("target_lang", view.target)):
        columns[name] = take(strings([view.graph.languages[side.language]]), np.zeros(len(basis), np.int8))
    table = entry_table(columns | {"confidence": from_numpy(confidence.round(3))}, len(basis))
    table = table.append_column("basis", take(strings(_BASIS_NAMES), basis))
    priority = np.where(basis == _VERDICT, 2.0, confidence)
    further = {"proven": proven, "priority": priority, "source_listed": listed[0], "target_listed": listed[1]}
    for name, column in further.items():
        table = table.append_column(name, from_numpy(column))
    return table


def _with_directions(table: pa.Table, inputs: pa.Table | None) -> pa.Table:
    """Make each word's best pair its default, unless the dictionary that is being extended already translates it."""
    words = []
    for side in ("source", "target"):
        spelling, pos = (to_numpy(single(table[name]).dictionary_encode().indices) for name in (side, f"{side}_pos"))
        words.append(spelling.astype(np.int64) * len(_POS_NAMES) + pos)
    hints = ["priority", "source_listed", "target_listed"]
    priority, source_listed, target_listed = (to_numpy(table[name]) for name in hints)
    forward, backward = (False, False) if inputs is None else against_the_inputs(table, inputs)
    handicaps = HANDICAP * forward, HANDICAP * backward
    codes = choose_directions(words[0], words[1], priority, source_listed, target_listed, handicaps)
    place = table.schema.get_field_index("direction")
    return table.drop_columns(hints).set_column(place, "direction", take(strings(DIRECTIONS), codes))
