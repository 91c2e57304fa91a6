"""Drafts the entries from the decisions: every pair under its sense, as it would stand without any verdict on it."""

from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import find, pair_keys, probability
from lexweave.compiled import Array
from lexweave.decision.decide import SUGGESTED, Decided
from lexweave.dictionary.entries import DROPPED, KEPT, LISTED, entries_table
from lexweave.dictionary.model import DETAIL_COLUMNS
from lexweave.dictionary.sense_keys import LIKE
from lexweave.entries.parts_of_speech import pos_rows
from lexweave.graph.model import Graph
from lexweave.graph.texts import unpacked
from lexweave.graph.view import View
from lexweave.graph.words import spellings_of
from lexweave.memory import release_memory
from lexweave.scorer.score import BASES
from lexweave.senses.filing import file_pairs
from lexweave.senses.matrices import Matrices, matrices_of
from lexweave.text.columns import (
    filled_columns,
    from_numpy,
    index_in,
    lookup,
    named,
    ordered_by,
    single,
    string,
    take,
    to_numpy,
)
from lexweave.workers import Workers

INFERRED = "inferred"  # as a row's origin
PLAUSIBLE = 0.05  # the confidence from which a dropped candidate is filed under a sense, even without a pivot
UNSCORED = 0.5  # the priority of a listed pair that was no candidate
OWN_ORDER = 2  # added to the priority of the translations that a lexicon lists
_OF_WORDS = [name for name in DETAIL_COLUMNS if name.startswith(("source_", "target_"))]
_AS_LISTED = ("source", "target", "source_pos", "target_pos", "origin", "direction", "weight", *_OF_WORDS)
_Part = tuple[dict[str, pa.Array], Array, Array]  # some rows' columns, their pairs, and their lexicons' senses


class _Pairs(NamedTuple):
    """The decided pairs and the graph's other listed ones, by headword, with the usual translation first."""

    source: Array
    target: Array
    candidate: Array  # among the decisions, or -1
    is_listed: Array
    is_favoured: Array  # it is listed, or its evidence keeps it
    confidence: Array
    priority: Array  # (2, pairs)
    number: Array  # its source word's row among the lexicons' senses, or -1


def drafts(view: View, decided: Decided, senses: pa.Table, listed: pa.Table, workers: Workers) -> pa.Table:
    """Return a row for each candidate and each `listed` pair, in no order. `senses` are the lexicons' own."""
    pairs, matrices = workers.together(lambda: _pairs(view, decided), lambda: matrices_of(view))
    shared = _of_candidates(decided.shared_pos, pairs.candidate, 0)
    has_pivot = _of_candidates(decided.basis, pairs.candidate, 0) == BASES.index("pivot")
    release_memory()
    filed, parts = workers.together(
        partial(_sense_columns, matrices, pairs, shared, has_pivot, workers),
        partial(_parts, view, decided, pairs, shared, listed),
    )
    del matrices
    release_memory()
    return pa.concat_tables(_table(view, senses, filed, *part) for part in parts)


def _parts(view: View, decided: Decided, pairs: _Pairs, shared: Array, listed: pa.Table) -> list[_Part]:
    """Return the inferred rows and the listed ones, without their senses."""
    pair_of_listed, namesakes = _listed_pairs(view, pairs, listed)
    inferred = np.flatnonzero(~pairs.is_listed & ~_is_under_own_sense(view.graph, pairs))
    row, *pos = pos_rows(view, pairs.source[inferred], pairs.target[inferred], shared[inferred])
    is_wanted = (pairs.number[inferred][row] < 0) | np.append(True, row[1:] != row[:-1])[: len(row)]
    pair, pos = inferred[row[is_wanted]], [take(names, is_wanted) for names in pos]
    columns = _inferred_columns(view, decided, pairs, pair, namesakes[pair], listed)
    columns |= {"source_pos": pos[0], "target_pos": pos[1]}
    is_standing = np.ones(len(listed), np.bool_)
    is_standing[namesakes[namesakes >= 0]] = False
    return [
        (columns, pair, pairs.number[pair]),
        _listed_part(pairs, take(listed, is_standing), pair_of_listed[is_standing]),
    ]


def _pairs(view: View, decided: Decided) -> _Pairs:
    graph, listed = view.graph, view.listed()
    is_listed = find(pair_keys(*listed), keys := pair_keys(decided.source, decided.target)) >= 0
    missing = ~np.isin(pair_keys(*listed), keys[is_listed])
    source, target = (np.append(side, more[missing]) for side, more in zip(decided[:2], listed, strict=True))
    candidate = np.append(np.arange(len(keys), dtype=np.int32), np.full(missing.sum(), -1, np.int32))
    confidence = probability(decided.log_odds.astype(float))
    is_favoured = np.where(decided.clamp, confidence >= decided.threshold, decided.kept) | is_listed
    # A pair that only a verdict keeps ranks after the others, so that accepting it changes no order.
    priority = np.pad(probability(decided.usual) - ~is_favoured, [(0, 0), (0, missing.sum())], constant_values=UNSCORED)
    order = ordered_by(graph.words.spelling[source], -priority[0], graph.words.spelling[target])
    number = np.full(len(graph.words.pos), -1, np.int32)
    number[graph.own_senses] = np.arange(len(graph.own_senses))
    source, target, candidate = source[order], target[order], candidate[order]
    is_listed, is_favoured, confidence = (
        _of_candidates(own, candidate, 1) for own in (is_listed, is_favoured, confidence)
    )
    return _Pairs(source, target, candidate, is_listed, is_favoured, confidence, priority[:, order], number[source])


def _of_candidates(values: Array, candidate: Array, otherwise: float) -> Array:
    result: Array = np.append(values, np.array(otherwise, values.dtype))[candidate]
    return result


def _sense_columns(
    matrices: Matrices, pairs: _Pairs, shared: Array, has_pivot: Array, workers: Workers
) -> dict[str, pa.Array]:
    """Return each pair's definition, cue and sense key, unless its sense is a lexicon's."""
    view, graph, is_free = matrices.view, matrices.view.graph, pairs.number < 0
    classes = np.where(shared, shared, view.pos[pairs.source] & view.pos[pairs.target])
    guests = is_free & ~pairs.is_favoured & (has_pivot | (pairs.confidence >= PLAUSIBLE))
    weight = np.maximum(pairs.priority[0], 0.01)
    members = is_free & pairs.is_favoured
    lead, text, cue, further = file_pairs(matrices, pairs[:2], weight, classes, members, guests, workers)
    definition, second, third = (
        lookup(unpacked(graph.senses.texts), own).cast(pa.string()) for own in (text, *further)
    )
    others = pc.coalesce(pc.binary_join_element_wise(second, third, string("; ")), second, third)
    like = pc.binary_join_element_wise(string(LIKE), _spellings(graph, np.append(pairs.target, -1)[lead]), string(""))
    languages = [None if code == view.source.language else f"({name})" for code, name in enumerate(graph.languages)]
    language = named([*languages, None], np.where(cue < 0, len(languages), graph.words.language[cue]))
    cue_texts = _spellings(graph, cue)
    cues = pc.coalesce(pc.binary_join_element_wise(cue_texts, language, string(" ")), cue_texts)
    return {
        "definition": definition,
        "other_definitions": others,
        "cue": cues,
        "sense_key": pc.coalesce(definition, like),
    }


def _spellings(graph: Graph, words: Array) -> pa.Array:
    return lookup(unpacked(graph.spellings), np.where(words < 0, -1, graph.words.spelling[words])).cast(pa.string())


def _headword_keys(graph: Graph, source: Array, target: Array) -> Array:
    """Return keys that are equal for one pair of spellings, under whichever of a lexicon's senses it stands."""
    spellings = spellings_of(graph, source)
    return pair_keys(index_in(spellings, spellings), target)


def _is_under_own_sense(graph: Graph, pairs: _Pairs) -> Array:
    """Mark the pairs that other dictionaries lead to, and that a lexicon's sense of the headword has too."""
    if not len(graph.own_senses):
        return np.zeros(len(pairs.source), np.bool_)
    keys = _headword_keys(graph, pairs.source, pairs.target)
    return (pairs.number < 0) & np.isin(keys, keys[(pairs.number >= 0) & pairs.is_favoured])


def _listed_pairs(view: View, pairs: _Pairs, listed: pa.Table) -> tuple[Array, Array]:
    """Return the pair that stands for each listed row, and the listed row that each of a lexicon's pairs repeats.

    A gloss that was taken apart, such as `to run`, stands where the best of its words does.
    """
    graph, known = view.graph, np.flatnonzero(pairs.is_listed & (pairs.number < 0))
    pair, namesakes = np.full(len(listed), -1), np.full(len(pairs.source), -1)
    if not len(listed):
        return pair, namesakes
    texts = [spellings_of(graph, side) for side in (pairs.source, pairs.target)]
    keys, wanted = (
        pc.binary_join_element_wise(*words, string("\t")) for words in (texts, listed.select([0, 3]).columns)
    )
    is_given = to_numpy(listed["number"]) >= 0
    pair = np.append(known, -1)[index_in(wanted, take(keys, known))]
    if (unmatched := np.flatnonzero((pair < 0) & ~is_given)).size:
        words: dict[str, list[tuple[int, str]]] = {}
        for place, source, target in zip(
            known.tolist(), *(take(side, known).to_pylist() for side in texts), strict=True
        ):
            words.setdefault(source, []).append((place, target))
        for row, key in zip(unmatched.tolist(), take(wanted, unmatched).to_pylist(), strict=True):
            source, gloss = key.split("\t")
            pair[row] = next((place for place, word in words.get(source, ()) if word in gloss), -1)
    own, others = np.flatnonzero((pairs.number >= 0) & pairs.is_favoured & ~pairs.is_listed), np.flatnonzero(~is_given)
    namesakes[own] = np.append(others, -1)[index_in(take(keys, own), take(wanted, others))]
    return np.where(is_given, -1, pair), namesakes


def _inferred_columns(
    view: View, decided: Decided, pairs: _Pairs, pair: Array, namesake: Array, listed: pa.Table
) -> dict[str, pa.Array]:
    """Return the columns of the pairs that the graph does not list. `namesake` is a `listed` row, or -1."""
    candidate, is_listed = pairs.candidate[pair], namesake >= 0
    basis = np.where(decided.basis == SUGGESTED, len(BASES) + 1, decided.basis)[candidate]
    return {
        "source": spellings_of(view.graph, pairs.source[pair]),
        "target": spellings_of(view.graph, pairs.target[pair]),
        "status": named((DROPPED, KEPT, LISTED), pairs.is_favoured[pair].astype(np.int8) + is_listed),
        "basis": named((*BASES, LISTED, "suggested"), np.where(is_listed, len(BASES), basis)),
        "origin": pc.coalesce(lookup(single(listed["origin"]), namesake), _origins(decided, candidate)),
        "confidence": from_numpy(np.where(is_listed, 1, pairs.confidence[pair].round(3))),
        "threshold": from_numpy(decided.threshold[candidate]),
        "proven": from_numpy(decided.proof[candidate] != 0),
        "candidate": from_numpy(candidate),
        "priority": from_numpy(pairs.priority[0, pair].astype(np.float32)),
        "reverse_priority": from_numpy(pairs.priority[1, pair].astype(np.float32)),
        "pos_guessed": from_numpy(view.graph.words.pos[pairs.source[pair]] == 0),
    }


def _origins(decided: Decided, candidate: Array) -> pa.Array:
    """Return where each candidate came from: the inference, the outside tables that count for it, or both."""
    if not decided.tables:
        return named([INFERRED], np.zeros(len(candidate), np.int8))
    flags = np.vstack([decided.basis != SUGGESTED, decided.origins])[:, candidate]
    kinds, kind = np.unique(flags, axis=1, return_inverse=True)
    return named(["; ".join(compress((INFERRED, *decided.tables), own)) for own in kinds.T], kind.ravel())


def _listed_part(pairs: _Pairs, listed: pa.Table, pair: Array) -> _Part:
    number, size = to_numpy(listed["number"]), len(listed)
    priority = np.pad(pairs.priority, [(0, 0), (0, 1)], constant_values=UNSCORED)[:, pair].astype(np.float32)
    priority[0, number >= 0] = OWN_ORDER + 1 - np.linspace(0, 1, np.count_nonzero(number >= 0))
    candidate = np.append(pairs.candidate, np.int32(-1))[pair]
    columns = {name: values for name, values in filled_columns(listed).items() if name in _AS_LISTED}
    columns |= dict.fromkeys(("status", "basis"), named([LISTED], np.zeros(size, np.int8)))
    columns |= {"confidence": from_numpy(np.ones(size)), "proven": from_numpy(np.ones(size, np.bool_))}
    columns |= {"priority": from_numpy(priority[0]), "reverse_priority": from_numpy(priority[1])}
    return columns | {"candidate": from_numpy(candidate, candidate >= 0)}, pair, number


def _table(
    view: View,
    senses: pa.Table,
    filed: dict[str, pa.Array],
    columns: dict[str, pa.Array],
    pair: Array,
    number: Array,
) -> pa.Table:
    """Return rows with their senses: a lexicon's own for a `number`, and otherwise that under which `pair` is filed."""
    size = len(pair)
    columns |= {name: lookup(values, pair) for name, values in filed.items()}
    for name, side in (("source_lang", view.source), ("target_lang", view.target)):
        columns[name] = named([view.graph.languages[side.language]], np.zeros(size, np.int8))
    if (pair < 0).any():  # a listed gloss without a word is a sense of its own
        alone = pc.binary_join_element_wise(string(LIKE), single(columns["target"]), string(""))
        columns["sense_key"] = pc.if_else(from_numpy(pair < 0), alone, columns["sense_key"])
    for name, values in filled_columns(senses).items() if size else ():
        given = lookup(single(values), number)
        if name == "source_pos":
            given = pc.if_else(pc.equal(given, string("")), pa.nulls(size, pa.string()), given)
        columns[name] = pc.coalesce(given, single(columns[name])) if name in columns else given
    return entries_table(columns, size)
