"""The SDP solver: Y = VV' with unit rows, improved one row at a time (the mixing method, over-relaxed).

The reference node, which carries the evidence, keeps the first axis as its vector. That loses nothing, since
turning all vectors together leaves Y as it is.
"""

import math

import numpy as np

from lexweave.compiled import Array, reordering_kernel
from lexweave.consistency.problem import Batch

OVERSHOOT = 0.7


@reordering_kernel
def _sweep(
    starts: Array,
    indptr: Array,
    indices: Array,
    weights: Array,
    evidence: Array,
    vectors: Array,
    pull: Array,
    tolerance: float,
    sweeps: int,
) -> None:
    rank = len(pull)
    for c in range(len(starts) - 1):
        top = starts[c]
        for _ in range(sweeps):
            slack = total = 0.0
            for i in range(top, starts[c + 1]):
                for k in range(rank):
                    pull[k] = 0.0
                pull[0] = evidence[i]
                for e in range(indptr[i], indptr[i + 1]):
                    j, weight = top + indices[e], weights[e]
                    for k in range(rank):
                        pull[k] += weight * vectors[j, k]
                length = along = 0.0
                for k in range(rank):
                    length += pull[k] * pull[k]
                    along += pull[k] * vectors[i, k]
                length = math.sqrt(length)
                if length == 0:
                    continue
                slack += length - along
                total += length
                norm = 0.0
                for k in range(rank):
                    pull[k] = (1 + OVERSHOOT) / length * pull[k] - OVERSHOOT * vectors[i, k]
                    norm += pull[k] * pull[k]
                norm = 1 / math.sqrt(norm)
                for k in range(rank):
                    vectors[i, k] = pull[k] * norm
            if slack <= tolerance * total:
                break


def solve_low_rank(batch: Batch, rank: int, tolerance: float, sweeps: int) -> Array:
    """A unit vector for each row. A row's first vector depends only on its place in its own component."""
    sizes = batch.sizes()
    first = np.random.default_rng(0).standard_normal((sizes.max(), rank))
    first /= np.sqrt(np.square(first).sum(axis=1, keepdims=True))
    vectors = first[np.arange(len(batch.evidence)) - np.repeat(batch.starts[:-1], sizes)]
    _sweep(*batch, vectors, np.empty(rank), float(tolerance), int(sweeps))
    return vectors
