"""Evidence on which of a source word's own senses each of its translations belongs to."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from lexweave.arrays import numbered, ranges
from lexweave.compiled import Array
from lexweave.evidence.features import Features, packed_features
from lexweave.evidence.pool import ByWord, Named, log_scaled
from lexweave.graph.texts import unpacked
from lexweave.graph.view import Pairs
from lexweave.graph.words import spellings_of
from lexweave.senses.matrices import Matrices, Matrix, alike, overlap
from lexweave.text.columns import take, to_numpy


class Options(NamedTuple):
    """Each pair with each sense of its source word."""

    pair: Array
    sense: Array  # index into Graph.senses
    features: Features


def sense_options(matrices: Matrices, pairs: Pairs) -> Options:
    start = matrices.view.graph.senses.start
    pair, sense = ranges(start[pairs[0]], start[pairs[0] + 1])
    return Options(pair, sense, packed_features("senses", _features(matrices, pairs, pair, sense)))


def _features(matrices: Matrices, pairs: Pairs, pair: Array, sense: Array) -> Named:
    view, (source, target) = matrices.view, pairs
    shares, known = matrices.sense_words[sense], matrices.translations[target[pair]]
    listed, size = shares.sign(), np.diff(shares.indptr)
    faithful = (matrices.shared_senses(source, target) @ matrices.owners).sign()[pair]
    likeness = listed.copy()
    likeness.data = alike(view, listed.indices, np.repeat(target[pair], size))
    reached = overlap(listed, known)
    defining = _defining_words(matrices, sense)
    own_pos, target_pos = matrices.sense_pos[sense], view.pos[target[pair]]
    measures = {
        "pivots": log_scaled(reached, 12),
        "own_pivots": log_scaled(4 * overlap(shares, known), 40),
        "faithful_pivots": log_scaled(overlap(listed, faithful), 12),
        "own_faithful_pivots": log_scaled(4 * overlap(shares, faithful), 40),
        "share_of_sense": reached / np.maximum(size, 1),
        "detours": log_scaled(10 * overlap(shares @ matrices.onward, known), 100),
        "defining_words": log_scaled(20 * overlap(defining @ matrices.onward, known), 60),
        "likeness_of_sense": log_scaled(4 * likeness.power(2).multiply(shares).sum(1), 20),
        "likeness": likeness.max(1).toarray().ravel(),
        "size": log_scaled(size, 40),
        "own_size": log_scaled(shares.sum(1), 40),
        "pos_fits": np.where(own_pos * (target_pos != 0), own_pos & target_pos != 0, 0.5),
    }
    by_pair = ByWord("pair", pair, pair, reached)
    for name, values in measures.items():
        yield name, values
        yield f"lead_in_{name}", values - by_pair.best_rival(values) + 0.5
    by_sense = ByWord("sense", sense, sense - sense.min(initial=2**31 - 1), reached)
    for name in ("own_pivots", "share_of_sense", "likeness"):
        yield f"rival_{name}", by_sense.best_rival(measures[name])
    yield "pairs", log_scaled(np.bincount(source)[source[pair]], 12)
    yield "cognate", alike(view, source, target)[pair]
    yield "senses", log_scaled(by_pair.total(np.ones(len(pair))), 20)
    yield "translations", log_scaled(view.degree[target[pair]], 100)
    yield "all_pivots", log_scaled(overlap(matrices.translations[source], matrices.translations[target])[pair], 12)


def _defining_words(matrices: Matrices, sense: Array) -> Matrix:
    """Return options by words.

    The other source words that the sense's definition uses, which are often its synonyms.
    """
    view, (distinct, place) = matrices.view, numbered(sense)
    texts = take(unpacked(view.graph.senses.texts), view.graph.senses.definition[distinct]).cast(pa.string())
    tokens = pc.split_pattern_regex(pc.utf8_lower(texts), r"[^\pL\pM]+")
    found = pc.index_in(
        tokens.values, pc.utf8_lower(spellings_of(view.graph, np.arange(view.source.start, view.source.stop)))
    )
    rows = np.repeat(np.arange(len(distinct)), np.diff(to_numpy(tokens.offsets)))[to_numpy(pc.is_valid(found))]
    words = to_numpy(found.drop_null()) + view.source.start
    other = words != matrices.owners.indices[distinct[rows]]
    used = sparse.csr_array(
        (np.ones(other.sum(), np.float32), (rows[other].astype(np.int32), words[other])),
        (len(distinct), len(view.degree)),
    )
    return used.sign()[place]
