"""The SDP solver: Y = VV' with unit rows, improved one row at a time (the mixing method, over-relaxed).

The reference node, which carries the evidence, keeps the first axis as its vector. That loses nothing, since
turning all vectors together leaves Y as it is.
"""

import math

import numpy as np

from lexweave.compiled import Array, reordering_kernel
from lexweave.consistency.problem import Batch

MOST_OVERSHOOT = 0.95


@reordering_kernel
def _sweep(batch: Batch, vectors: Array, pull: Array, tolerance: float, sweeps: int) -> None:
    """Sweep each component until a sweep finds at most `tolerance` of its objective to gain, row by row."""
    starts, indptr, indices, weights, evidence = batch
    rank = len(pull)
    for c in range(len(starts) - 1):
        top = starts[c]
        for sweep in range(sweeps):
            # Well-connected graphs finish early, with little overshoot. Grids and paths last, and need much.
            overshoot = (sweep + 2) / (sweep + 8)
            overshoot = overshoot if overshoot < MOST_OVERSHOOT else MOST_OVERSHOOT
            slack = total = 0.0
            for i in range(top, starts[c + 1]):
                row = np.uint64(i)  # An unsigned index needs no test for wrapping round.
                for k in range(rank):
                    pull[k] = 0.0
                for e in range(indptr[i], indptr[i + 1]):
                    j, weight = np.uint64(top + indices[np.uint64(e)]), weights[np.uint64(e)]
                    for k in range(rank):
                        pull[k] += weight * vectors[j, k]
                pull[0] += evidence[i]
                length = along = 0.0
                for k in range(rank):
                    length += pull[k] * pull[k]
                    along += pull[k] * vectors[row, k]
                length = math.sqrt(length)
                if length == 0:
                    continue
                slack += length - along
                total += length
                norm = math.sqrt(1 + 2 * overshoot * (1 + overshoot) * (1 - along / length))
                towards, away = (1 + overshoot) / (norm * length), overshoot / norm
                for k in range(rank):
                    vectors[row, k] = towards * pull[k] - away * vectors[row, k]
            if slack <= tolerance * total:
                break


def solve_low_rank(batch: Batch, rank: int, tolerance: float, sweeps: int) -> Array:
    """Return a unit vector for each row. A row's first vector depends only on its place in its own component."""
    sizes = batch.sizes()
    first = np.random.default_rng(0).standard_normal((sizes.max(), rank))
    first /= np.sqrt(np.square(first).sum(axis=1, keepdims=True))
    vectors: Array = first[np.arange(len(batch.evidence)) - np.repeat(batch.starts[:-1], sizes)]
    _sweep(batch, vectors, np.empty(rank), float(tolerance), int(sweeps))
    return vectors
