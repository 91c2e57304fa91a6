"""Evidence on whether two translations of one word share a meaning."""

import numpy as np

from lexweave.compiled import Array
from lexweave.evidence.features import Features, packed_features
from lexweave.evidence.pool import Named, log_scaled
from lexweave.graph.view import Pairs
from lexweave.senses.matrices import Matrices, Matrix, alike, cosine, narrowed, overlap


def synonymy_features(matrices: Matrices, pairs: Pairs, belonging: Matrix, first: Array, second: Array) -> Features:
    """Return the features of each two pairs, in either order.

    `belonging` has each pair's chance of being in each sense.
    """
    return packed_features("senses", _features(matrices, pairs, belonging, (first, second)))


def _features(matrices: Matrices, pairs: Pairs, belonging: Matrix, ends: Pairs) -> Named:
    view, (source, target) = matrices.view, pairs
    word, one, other = source[ends[0]], target[ends[0]], target[ends[1]]
    known = matrices.translations[target]
    pivots = known.multiply(matrices.translations[source])
    rows = {
        "translations": known,
        "pivots": pivots,
        "other_translations": known - pivots,
        "neighbourhood": narrowed(matrices.onward[target] @ matrices.onward)[0],
        "pivot_neighbourhood": narrowed(pivots @ matrices.onward)[0],
        "listings": matrices.word_senses[target],
        "faithful_listings": matrices.shared_senses(source, target),
        "senses": belonging,
    }
    for name, matrix in rows.items():
        left, right = matrix[ends[0]], matrix[ends[1]]
        sizes = np.stack([left.sum(1), right.sum(1)])
        yield f"shared_{name}", log_scaled(2 * overlap(left, right), 30)
        yield f"similar_{name}", cosine(left, right)
        yield f"fewer_{name}", log_scaled(sizes.min(0), 30)
        yield f"more_{name}", log_scaled(sizes.max(0), 30)
    onward = (pivots @ matrices.translations).sorted_indices()
    yield "linked_pivots", log_scaled(overlap(onward[ends[0]], pivots[ends[1]]), 30)
    yield "likeliest_shared_sense", belonging[ends[0]].multiply(belonging[ends[1]]).sum(1)
    yield "likeness", alike(view, one, other)
    yield "pos_fits", np.where((view.pos[one] != 0) & (view.pos[other] != 0), view.pos[one] & view.pos[other] != 0, 0.5)
    yield "word_translations", log_scaled(view.degree[word], 100)
    yield "word_parts_of_speech", np.bitwise_count(view.pos[word]) / 4
    yield "word_senses", log_scaled(np.diff(view.graph.senses.start)[word], 20)
