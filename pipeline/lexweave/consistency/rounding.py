"""Turns the SDP's vectors into ±1 labels."""

import math

import numpy as np

from lexweave.compiled import Array, kernel, reordering_kernel
from lexweave.consistency.problem import Batch

POWER_STEPS = 300


@reordering_kernel
def _project(starts: Array, vectors: Array, joint: bool, scratch: tuple[Array, Array, Array], out: Array) -> None:
    """Write the top eigenvector of VV'. It is V times that of the small V'V, which power iteration finds."""
    gram, axis, image = scratch
    rank = len(axis)
    for c in range(len(starts) - 1):
        for k in range(rank):
            axis[k] = 0.0
            for m in range(rank):
                gram[k, m] = 0.0
        gram[0, 0] = 1.0 if joint else 0.0
        for i in range(starts[c], starts[c + 1]):
            for k in range(rank):
                entry = vectors[i, k]
                axis[k] += entry / (i - starts[c] + math.pi)
                for m in range(rank):
                    gram[k, m] += entry * vectors[i, m]
        for _ in range(POWER_STEPS):
            norm = change = 0.0
            for k in range(rank):
                entry = 0.0
                for m in range(rank):
                    entry += gram[k, m] * axis[m]
                image[k] = entry
                norm += entry * entry
            norm = 1 / math.sqrt(norm)
            for k in range(rank):
                change += abs(image[k] * norm - axis[k])
                axis[k] = image[k] * norm
            if change < 1e-5:
                break
        for i in range(starts[c], starts[c + 1]):
            entry = 0.0
            for k in range(rank):
                entry += vectors[i, k] * axis[k]
            out[i] = -entry if axis[0] < 0 else entry


@kernel
def _polish(batch: Batch, roundoff: Array, labels: Array, values: Array) -> None:
    starts, indptr, indices, weights, evidence = batch
    for c in range(len(starts) - 1):
        top, flipped = starts[c], True
        while flipped:
            flipped, values[c] = False, 0.0
            for i in range(starts[c + 1] - 1, top - 1, -1):
                pull = evidence[i]
                for e in range(indptr[i], indptr[i + 1]):
                    pull += weights[e] * labels[top + indices[e]]
                if labels[i] == 0 or pull * labels[i] < -roundoff[i]:
                    labels[i], flipped = -1 if pull < 0 else 1, True
                values[c] += labels[i] * (pull + evidence[i]) / 2


def signs(values: Array) -> Array:
    return np.where(values < 0, np.int8(-1), np.int8(1))


def round_by_eigenvector(batch: Batch, vectors: Array, joint: bool) -> Array:
    """Return the signs of each component's top eigenvector of Y. In the joint form the reference node gets +1."""
    rank, out = vectors.shape[1], np.empty(len(vectors))
    _project(batch.starts, vectors, joint, (np.empty((rank, rank)), np.empty(rank), np.empty(rank)), out)
    return signs(out)


def oriented(batch: Batch, labels: Array) -> Array:
    """Give each component the sign that its evidence favours, which is stage two. In a tie, its lowest node gets +1."""
    votes = batch.totals(batch.evidence * labels)
    sign = np.where(votes == 0, labels[batch.starts[1:] - 1], signs(votes))
    return np.asarray(labels * np.repeat(sign, batch.sizes()))


def best_polished(batch: Batch, roundoff: Array, guesses: list[Array]) -> Array:
    """Flip single labels of each guess while that helps, and keep the best result in each component.

    A guess of zeros is filled in breadth first, which solves a component whose edges all agree, however long it is.
    """
    labels, values = np.array(guesses, np.int8), np.empty((len(guesses), len(batch.starts) - 1))
    for guess, value in zip(labels, values, strict=True):
        _polish(batch, roundoff, guess, value)
    return np.asarray(labels[np.repeat(values.argmax(axis=0), batch.sizes()), np.arange(len(roundoff))])
