"""Turns the decisions into dictionary entries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import probability, run_starts
from lexweave.compiled import Array
from lexweave.decision.decide import Decided
from lexweave.dictionary.directions import DIRECTIONS, defaults, direction_codes
from lexweave.dictionary.filters import Filters, apply_filters
from lexweave.dictionary.model import entry_table
from lexweave.dictionary.verdicts import Verdict
from lexweave.export.corrections import corrected, with_corrections
from lexweave.export.restrictions import against_the_inputs
from lexweave.graph.model import with_kinds
from lexweave.graph.texts import unpacked
from lexweave.graph.view import Pairs, View
from lexweave.graph.words import spellings_of
from lexweave.scorer.score import BASES, Scored
from lexweave.senses.grouping import group_by_sense
from lexweave.text.columns import from_numpy, single, string, strings, take, to_numpy
from lexweave.text.pos import PARTS_OF_SPEECH

HANDICAP = 0.25  # off its chance, for a default that would go against the inputs' one-way entries

_POS_NAMES = (*PARTS_OF_SPEECH, "")
_BASIS_NAMES = (*BASES, "verdict")
_VERDICT = len(BASES)
_ACCEPTED = 2.0  # the priority of an accepted pair, above any chance
_HINTS = ["priority", "reverse_priority", "source_listed", "target_listed"]  # columns that choose the directions


def _borrowed(classes: Array, partner: Array) -> Array:
    """An untagged word is what its partner is, unless the classes of its other translations rule that out."""
    fitting = np.where(classes, with_kinds(classes) & partner, partner)
    return np.where(fitting, fitting, classes)


def _tags(view: View, words: Array, confirmed: Array) -> tuple[Array, Array]:
    """The words' tags and classes. Where some of a word's links have none, those of the others need confirming."""
    links = view.graph.links
    untagged = np.append(0, np.cumsum(links.pos == 0))
    allowed = np.where(untagged[links.indptr[words + 1]] > untagged[links.indptr[words]], confirmed, -1)
    return view.graph.words.pos[words] & with_kinds(allowed), view.pos[words] & allowed


def pos_rows(view: View, source: Array, target: Array, shared: Array) -> tuple[Array, pa.Array, pa.Array]:
    """One row for each part of speech in which a pair's words meet at a pivot, or else one with their likeliest.

    Returns each row's pair, in order, and its source and target parts of speech.
    """
    confirmed = shared | view.pos[source] & view.pos[target]
    tags, classes = zip(_tags(view, source, confirmed), _tags(view, target, confirmed), strict=True)
    own = np.where(tags[0], tags[0], _borrowed(np.where(classes[0], classes[0], shared), tags[1]))
    other = np.where(tags[1], tags[1], _borrowed(np.where(classes[1], classes[1], shared), tags[0]))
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


class Ranked(NamedTuple):
    """Pairs in the order of the output: by source word, then by sense, with the usual translation first."""

    place: Array  # among the candidates
    source: Array
    target: Array
    sense: Array  # from 1 for each source word
    definition: pa.Array
    priority: Array  # (2, pairs): the chance of being the source word's usual translation, and the target word's


def ranked(view: View, scored: Scored, decided: Decided, flipped: bool, places: Array) -> Ranked:
    """`flipped` ranks the candidates at `places` from the view's target side."""
    source, target = decided.source[places], decided.target[places]
    # An accepted pair is right, so what counts is its chance of being the usual one given that.
    usual, chance = (probability(odds.astype(float)) for odds in (scored.usual, scored.log_odds))
    usual = np.where(decided.clamp[: len(chance)] > 0, np.minimum(usual / (chance + 1e-9), 1), usual)
    usual = np.pad(usual, [(0, 0), (0, len(decided.kept) - len(chance))], constant_values=1)[:, places]
    if flipped:
        view, source, target, usual = view.flipped(), target, source, usual[::-1]
    spelling = view.graph.words.spelling
    order = np.lexsort((spelling[target], -usual[0], spelling[source]))
    group, sense = group_by_sense(view, (source[order], target[order]), usual[0, order])
    _, first, group = np.unique(group, return_index=True, return_inverse=True)
    by_sense = np.argsort(first[group], kind="stable")
    order, definition = order[by_sense], _definitions(view, sense[by_sense])
    numbers = _numbered_within(run_starts(source[order]), run_starts(group[by_sense]))
    return Ranked(places[order], source[order], target[order], numbers, definition, usual[:, order])


def _definitions(view: View, sense: Array) -> pa.Array:
    senses = view.graph.senses
    texts = unpacked(senses.texts).take(from_numpy(np.append(senses.definition, 0)[sense], sense >= 0))
    return pc.if_else(pc.equal(texts, string("")), pa.nulls(len(texts), pa.string()), texts.cast(pa.string()))


def _numbered_within(new_word: Array, new_sense: Array) -> Array:
    count = np.cumsum(new_word | new_sense)
    return np.asarray(count - np.maximum.accumulate(count * new_word) + 1)


def new_entries(
    view: View,
    scored: Scored,
    decided: Decided,
    flipped: bool,
    absent: Sequence[Verdict],
    filters: Filters,
    inputs: pa.Table | None = None,
) -> pa.Table:
    """The kept pairs that no input lists, in the order of `ranked`.

    `flipped` writes them from the view's target side. `absent` are accepted pairs with a word that no input has.
    The one-way entries among `inputs` help to choose each word's default.
    """
    kept = np.flatnonzero(decided.kept & ~view.lists(decided.source, decided.target))
    kept, source, target, sense, definition, priority = ranked(view, scored, decided, flipped, kept)
    if flipped:
        view, absent = view.flipped(), [verdict.flipped() for verdict in absent]
    added, ruled = (0, len(decided.kept) - len(scored.source)), decided.clamp[kept] > 0
    pair, source_pos, target_pos = pos_rows(view, source, target, np.pad(scored.shared_pos, added)[kept])
    listed = [np.isin(words, existing) for words, existing in zip((source, target), view.listed(), strict=True)]
    values = {
        "confidence": np.where(ruled, 1, probability(decided.log_odds[kept].astype(float))).round(3),
        "basis": np.where(ruled, _VERDICT, np.pad(scored.basis, added)[kept]),
        "proven": decided.proof[kept] != 0,
        "sense": sense,
        **dict(zip(_HINTS, (*np.where(ruled, _ACCEPTED, priority), *listed), strict=True)),
    }
    words = [spellings_of(view.graph, source[pair]), spellings_of(view.graph, target[pair]), source_pos, target_pos]
    table = _table(view, [*words, take(definition, pair)], {name: column[pair] for name, column in values.items()})
    if absent:
        rejected = np.flatnonzero(decided.clamp[: len(scored.source)] < 0)
        rejected = rejected[np.argsort(-scored.log_odds[rejected], kind="stable")]
        sides = scored.source[rejected], scored.target[rejected]
        table = with_corrections(table, _absent_rows(view, absent, sides[::-1] if flipped else sides))
    # An accepted pair stays in through every change of settings, filters included.
    table = table.append_column("row", from_numpy(np.arange(len(table))))
    passing = to_numpy(table[_HINTS[0]]) == _ACCEPTED
    passing[to_numpy(apply_filters(table, filters)["row"])] = True
    table = table.filter(from_numpy(passing)).drop_columns("row")
    return _with_directions(_renumbered(table.take(pc.sort_indices(table["source"]))), inputs)


def _absent_rows(view: View, absent: Sequence[Verdict], rejected: Pairs) -> pa.Table:
    """Each takes its source word's part of speech and, as far as it is known, the sense that it corrects."""
    known, count = corrected(view, absent, rejected), len(absent)
    sense, pos = np.full(count, -1), np.full(count, "", object)
    sense[known.place] = known.sense
    pos[known.place] = pos_rows(view, known.source, known.replaced, np.zeros(len(known.place), np.int64))[1].to_pylist()
    fixed = {"confidence": 1.0, "basis": _VERDICT, "proven": True}
    fixed |= dict(zip(_HINTS, (_ACCEPTED, _ACCEPTED, False, False), strict=True))
    values = {name: np.full(count, value) for name, value in fixed.items()}
    values["sense"] = -1 - np.where(sense < 0, np.arange(count), count + sense)  # unlike those of `ranked`
    words = [strings([verdict.source for verdict in absent]), strings([verdict.target for verdict in absent])]
    return _table(view, [*words, *[strings(pos.tolist())] * 2, _definitions(view, sense)], values)


def _renumbered(table: pa.Table) -> pa.Table:
    """Count each word's senses from 1 again, after some rows have come or gone."""
    numbers = _numbered_within(*(run_starts(_codes(table[name])) for name in ("source", "sense")))
    return table.set_column(table.schema.get_field_index("sense"), "sense", from_numpy(numbers).cast(pa.string()))


def _codes(column: pa.ChunkedArray) -> Array:
    return to_numpy(single(column).dictionary_encode().indices).astype(np.int64)


def count_pairs(entries: pa.Table) -> int:
    """In a table from `new_entries`, the rows of one pair lie together."""
    repeats = pc.and_(*(pc.equal(entries[side][1:], entries[side][:-1]) for side in ("source", "target")))
    return len(entries) - int(pc.sum(repeats).as_py() or 0)


def _table(view: View, texts: list[pa.Array], values: dict[str, Array]) -> pa.Table:
    columns = dict(zip(("source", "target", "source_pos", "target_pos", "definition"), texts, strict=True))
    for name, side in (("source_lang", view.source), ("target_lang", view.target)):
        columns[name] = take(strings([view.graph.languages[side.language]]), np.zeros(len(texts[0]), np.int8))
    columns |= {"confidence": from_numpy(values["confidence"]), "sense": from_numpy(values["sense"]).cast(pa.string())}
    table = entry_table(columns, len(texts[0])).append_column("basis", take(strings(_BASIS_NAMES), values["basis"]))
    for name in ("proven", *_HINTS):
        table = table.append_column(name, from_numpy(values[name]))
    return table


def _with_directions(table: pa.Table, inputs: pa.Table | None) -> pa.Table:
    """Make each word's usual pair its default, unless the dictionary that is being extended already translates it."""
    source, target = (
        _codes(table[side]) * len(_POS_NAMES) + _codes(table[f"{side}_pos"]) for side in ("source", "target")
    )
    ahead, back, source_listed, target_listed = (to_numpy(table[name]) for name in _HINTS)
    forward, backward = (False, False) if inputs is None else against_the_inputs(table, inputs)
    from_source, from_target = (
        defaults(source, ahead - HANDICAP * forward, source_listed),
        defaults(target, back - HANDICAP * backward, target_listed),
    )
    directions = take(strings(DIRECTIONS), direction_codes(from_source, from_target))
    return table.drop_columns(_HINTS).set_column(table.schema.get_field_index("direction"), "direction", directions)
