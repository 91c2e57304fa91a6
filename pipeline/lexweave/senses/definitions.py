"""Evidence on which of a source word's own senses each of its translations belongs to."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import ranges
from lexweave.compiled import Array
from lexweave.evidence.features import Features, packed_features
from lexweave.evidence.pool import ByWord, Named, log_scaled
from lexweave.graph.view import Pairs
from lexweave.senses.matrices import Matrices, alike, overlap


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
    own_pos, target_pos = matrices.sense_pos[sense], view.pos[target[pair]]
    measures = {
        "pivots": log_scaled(reached, 12),
        "own_pivots": log_scaled(4 * overlap(shares, known), 40),
        "faithful_pivots": log_scaled(overlap(listed, faithful), 12),
        "own_faithful_pivots": log_scaled(4 * overlap(shares, faithful), 40),
        "share_of_sense": reached / np.maximum(size, 1),
        "detours": log_scaled(10 * overlap(shares @ matrices.onward, known), 100),
        "likeness": likeness.max(1).toarray().ravel(),
        "size": log_scaled(size, 40),
        "own_size": log_scaled(shares.sum(1), 40),
        "pos_fits": np.where(own_pos * (target_pos != 0), own_pos & target_pos != 0, 0.5),
    }
    by_pair = ByWord("pair", pair, pair, reached)
    for name, values in measures.items():
        yield name, values
        yield f"lead_in_{name}", values - by_pair.best_rival(values) + 0.5
    yield "senses", log_scaled(by_pair.total(np.ones(len(pair))), 20)
    yield "translations", log_scaled(view.degree[target[pair]], 100)
    yield "all_pivots", log_scaled(overlap(matrices.translations[source], matrices.translations[target])[pair], 12)
