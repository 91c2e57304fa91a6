"""Discrete search: improves a rounded labelling, and tries every labelling of a tiny component."""

import numpy as np

from lexweave.compiled import Array, kernel, subroutine
from lexweave.consistency.problem import EPSILON, Batch

CHAIN_LENGTH = 12
CHAIN_PASSES = 10
SEARCH_LIMIT = 12


@subroutine
def _flip(batch: Batch, labels: Array, pull: Array, top: int, i: int) -> float:
    """Flip a label, keep pull = A y + w, and return the gain."""
    labels[i] = -labels[i]
    for e in range(batch.indptr[i], batch.indptr[i + 1]):
        pull[top + batch.indices[e]] += 2 * batch.weights[e] * labels[i]
    gain: float = 2 * labels[i] * pull[i]
    return gain


@kernel
def _chains(batch: Batch, roundoff: Array, labels: Array, pull: Array, chain: Array, chained: Array) -> None:
    starts, indptr, indices, _, _ = batch
    for c in range(len(starts) - 1):
        top = starts[c]
        for _ in range(CHAIN_PASSES):
            improved = False
            for first in range(top, starts[c + 1]):
                # A hub joins no small node's chain, or a star would take quadratic time.
                widest = 32 + 4 * (indptr[first + 1] - indptr[first])
                follower, length, gain = first, 0, 0.0
                while follower >= 0 and length < CHAIN_LENGTH:
                    gain += _flip(batch, labels, pull, top, follower) - 2 * roundoff[follower]
                    chain[length], chained[follower] = follower, True
                    length += 1
                    follower, most = -1, 0.0
                    for k in range(length):
                        for e in range(indptr[chain[k]], indptr[chain[k] + 1]):
                            j = top + indices[e]
                            if -labels[j] * pull[j] > most and not chained[j] and indptr[j + 1] - indptr[j] <= widest:
                                follower, most = j, -labels[j] * pull[j]
                improved |= gain > 0
                for k in range(length):
                    chained[chain[k]] = False
                    if gain <= 0:
                        _flip(batch, labels, pull, top, chain[k])
            if not improved:
                break


@kernel
def _enumerate(batch: Batch, components: Array, margins: Array, labels: Array, pull: Array, varies: Array) -> None:
    """Visit all labellings one flip apart (a Gray code), and end at the best.

    `rivals` has a bit for each node where some labelling within the margin of the best differs from it.
    """
    for c in components:
        top, size = batch.starts[c], batch.starts[c + 1] - batch.starts[c]
        value = best = 0.0
        flipped = chosen = rivals = 0
        for step in range(1, 1 << size):
            bit = 0
            while not step >> bit & 1:
                bit += 1
            value += _flip(batch, labels, pull, top, top + bit)
            flipped ^= 1 << bit
            if value > best + margins[c]:
                rivals = 0
            elif value >= best - margins[c]:
                rivals |= flipped ^ chosen
            if value > best:
                best, chosen = value, flipped
        for bit in range(size):
            varies[top + bit] = rivals >> bit & 1
            if (flipped ^ chosen) >> bit & 1:
                labels[top + bit] = -labels[top + bit]


def _pull(batch: Batch, labels: Array) -> Array:
    return np.asarray(batch.joined().matrix() @ labels.astype(np.float64) + batch.evidence)


def follow_chains(batch: Batch, roundoff: Array, labels: Array) -> Array:
    """Flip a label and then the neighbours that want to follow, and keep the chain if it gains as a whole.

    Exchanging two rivals takes such a chain: either flip alone loses.
    """
    labels, chain, chained = labels.copy(), np.empty(CHAIN_LENGTH, np.int64), np.zeros(len(labels), np.bool_)
    _chains(batch, roundoff, labels, _pull(batch, labels), chain, chained)
    return labels


def exhaust(batch: Batch, roundoff: Array, labels: Array, wanted: Array) -> tuple[Array, Array, Array]:
    """Return the best labels of the wanted components, where all optima share them, and the margin of rounding."""
    sizes, labels, varies = batch.sizes(), labels.copy(), np.ones(len(labels), np.bool_)
    mass = batch.totals(batch.joined().strength() + np.abs(batch.evidence))
    # Each flip adds an error to a pull, and each pull's error goes into every later gain: steps squared in all.
    steps = 2.0 ** np.where(wanted, sizes, 0)
    margins = 4 * steps * (batch.totals(roundoff) + steps * EPSILON * mass)
    _enumerate(batch, np.flatnonzero(wanted), margins, labels, _pull(batch, labels), varies)
    return labels, ~varies, margins
