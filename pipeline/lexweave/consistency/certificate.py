"""Proofs about a labelling y, each resting on a Cholesky factorisation of M = Diag(d) - A.

Whatever d is, if M is positive definite and x = inv(M) w, then every labelling z has

    f(z) = U - (z - x)' M (z - x) / 2,    U = (sum(d) + x' M x) / 2.

So U bounds the optimum, and a z that differs from y at node i falls short of U by at least
(1 + y_i x_i)^2 / (2 inv(M)_ii). If that exceeds U - f(y), no optimum differs from y there: the partial certificate.
With d = y * (A y + w), M is the signed Laplacian without the reference node's row, x = y and U = f(y), so y is the
only optimum: the certificate. Every test leaves room for the rounding errors of its own arithmetic.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, reordering_kernel, subroutine
from lexweave.consistency.problem import EPSILON, Batch, Problem

PROOF_LIMIT = 3000
SHIFT_TRIES = 24


class Proof(IntEnum):
    """Why every optimal labelling agrees at a node."""

    NONE = 0
    CLAMPED = 1
    DOMINANCE = 2
    CERTIFICATE = 3
    PARTIAL_CERTIFICATE = 4
    EXHAUSTION = 5
    ROOF_DUALITY = 6


class Proofs(NamedTuple):
    proof: Array  # int8 (rows,)
    gap: Array  # float64 (components,)
    estimated: Array  # bool (components,)


class _Factor(NamedTuple):
    """Row i of the Cholesky factor L is entries[origin[i] + j] for j from first[i] to i; the rest is 0."""

    first: Array
    origin: Array
    entries: Array


class _Labelled(NamedTuple):
    batch: Batch
    labels: Array
    roundoff: Array
    pinned: Array  # bool (rows,): filled in as nodes are proven


@subroutine
def _cholesky(batch: Batch, top: int, diagonal: Array, out: _Factor) -> bool:
    """Factorise the M of the component that starts at row `top`, or return False.

    The errors of factorising and of one substitution amount to changing M_ij by under
    2 (n + 2) eps sqrt(M_ii M_jj) (Higham, Accuracy and Stability of Numerical Algorithms, theorems 10.3 and 8.5).
    The diagonal is shrunk by more than n times that, so the matrix that is really solved lies below M.
    """
    indptr, indices, weights, (first, origin, factor) = batch.indptr[top:], batch.indices, batch.weights, out
    size, used = len(diagonal), 0
    shrink = 1 - 4 * size * (size + 2) * EPSILON
    for i in range(size):
        low = i
        for e in range(indptr[i], indptr[i + 1]):
            if indices[e] < low and weights[e] != 0:
                low = indices[e]
        row = used - low
        first[i], origin[i] = low, row
        used = row + i + 1
        for j in range(low, i):
            factor[row + j] = 0.0
        for e in range(indptr[i], indptr[i + 1]):
            if low <= indices[e] < i:
                factor[row + indices[e]] = -weights[e]
        pivot = diagonal[i] * shrink
        for j in range(low, i):
            inner = 0.0
            for k in range(first[j] if first[j] > low else low, j):
                inner += factor[np.uint64(row + k)] * factor[np.uint64(origin[j] + k)]
            entry = (factor[row + j] - inner) / factor[origin[j] + j]
            factor[row + j] = entry
            pivot -= entry * entry
        if not pivot > 0:
            return False
        factor[row + i] = math.sqrt(pivot)
    return True


@subroutine
def _substitute(lower: _Factor, values: Array, start: int, stop: int, most: float) -> bool:
    """Solve L u = values in place, both being 0 before `start`. Give up, with False, once u'u reaches `most`."""
    first, origin, factor = lower
    length = 0.0
    for i in range(start, stop):
        inner = 0.0
        for k in range(first[i] if first[i] > start else start, i):
            inner += factor[np.uint64(origin[i] + k)] * values[np.uint64(k)]
        values[i] = (values[i] - inner) / factor[origin[i] + i]
        length += values[i] * values[i]
        if not length < most:
            return False
    return True


@reordering_kernel
def _examine(
    given: _Labelled, diagonal: Array, components: Array, depth: int, lower: _Factor, scratch: Array, gaps: Array
) -> None:
    """Write each component's gap where M is positive definite: 0 at depth 0, U - f(y) at depth 1.

    At depth 2 also pin nodes.
    """
    (starts, indptr, indices, weights, evidence), labels, roundoff, pinned = given
    (first, origin, factor), x, column = lower, scratch[0], scratch[1]
    for c in components:
        top, size = starts[c], starts[c + 1] - starts[c]
        if not _cholesky(given.batch, top, diagonal[top : top + size], lower):
            continue
        if depth == 0:
            gaps[c] = 0.0
            continue
        for i in range(size):
            x[i] = evidence[top + i]
        _substitute(lower, x, size - size, size, math.inf)  # A literal 0 would compile it twice.
        for i in range(size - 1, -1, -1):
            x[i] /= factor[origin[i] + i]
            for k in range(first[i], i):
                x[k] -= x[i] * factor[origin[i] + k]
        # x is inexact, so its residual r counts too: f(z) - f(y) <= (y - x)' M (y - x) / 2 + 2 |r|_1.
        gap = 0.0
        for i in range(size):
            row = top + i
            away = labels[row] - x[i]
            residual, image = evidence[row] - diagonal[row] * x[i], diagonal[row] * away
            mass = abs(evidence[row]) + diagonal[row] * (1 + abs(x[i]))
            for e in range(indptr[row], indptr[row + 1]):
                j = indices[e]
                residual += weights[e] * x[j]
                image -= weights[e] * (labels[top + j] - x[j])
                mass += abs(weights[e]) * (1 + abs(x[j]))
            rounding = 8 * (size + 2) * EPSILON * mass * (1 + abs(x[i]))
            gap += away * image / 2 + 2 * abs(residual) + 2 * roundoff[row] + rounding
        gaps[c] = gap
        for i in range(size if depth == 2 else 0):
            reach = 1 + labels[top + i] * x[i]
            most = reach * reach / (2 * gap) * (1 - 1e-9)
            if most * diagonal[top + i] > 1:  # Otherwise hopeless, since inv(M)_ii >= 1 / M_ii.
                for k in range(i, size):
                    column[k] = 0.0
                column[i] = 1.0
                pinned[top + i] = _substitute(lower, column, i, size, most)


def _gaps(given: _Labelled, diagonal: Array, wanted: Array, depth: int) -> Array:
    """Return the gap of each wanted component whose M is positive definite, and infinity for all others."""
    gaps, size = np.full(len(wanted), np.inf), int(given.batch.sizes()[wanted].max(initial=0))
    lower = _Factor(np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size * (size + 1) // 2))
    _examine(given, diagonal, np.flatnonzero(wanted), depth, lower, np.empty((2, size)), gaps)
    return gaps


def _passes(given: _Labelled, support: Array, wanted: Array) -> Array:
    """Say which of the wanted components pass the certificate."""
    diagonal = support - 2 * given.roundoff
    return np.isfinite(_gaps(given, diagonal, wanted & (given.batch.totals(diagonal <= 0) == 0), 0))


def _bound(given: _Labelled, diagonal: Array, estimate: Array, wanted: Array) -> Array:
    """Raise the SDP's diagonal until M is positive definite, and pin what can be pinned.

    The least shift gives the best gap. Pinning does best when the shift about doubles the gap, as inv(M) shrinks.
    """
    sizes = given.batch.sizes()
    share = 2 * estimate / sizes
    shift = np.maximum(share / 50, 1e-7 * given.batch.totals(np.abs(diagonal) + given.roundoff) / sizes)
    gaps, waiting = np.full(len(wanted), np.inf), wanted.copy()
    for _ in range(SHIFT_TRIES):
        gaps = np.fmin(gaps, _gaps(given, diagonal + np.repeat(shift, sizes), waiting, 1))
        waiting &= np.isinf(gaps)
        if not waiting.any():
            break
        shift[waiting] *= 5
    return np.asarray(np.fmin(gaps, _gaps(given, diagonal + np.repeat(2 * shift + share / 2, sizes), wanted, 2)))


def support(problem: Problem, labels: Array) -> Array:
    """Return y * (A y + w): half of what each node's flip would lose."""
    return np.asarray(labels * (problem.matrix() @ labels.astype(np.float64) + problem.evidence))


def relaxed_support(problem: Problem, vectors: Array) -> Array:
    """Return the support of vectors. At the SDP's optimum this is the d of its dual."""
    return np.asarray(np.einsum("ik,ik->i", vectors, problem.matrix() @ vectors) + problem.evidence * vectors[:, 0])


def anchored(batch: Batch, labels: Array) -> Batch:
    """Make each component's last node its reference node, for problems of edges alone, where y and -y are as good.

    That node's edges become evidence. It stays in its row, alone, with evidence for the label that it has.
    """
    problem, last = batch.joined(), batch.starts[1:] - 1
    anchor = np.zeros(len(labels))
    anchor[last] = labels[last]
    evidence, strength = problem.matrix() @ anchor, problem.strength()[last]
    evidence[last] = labels[last] * np.where(strength > 0, strength, 1)
    cut = np.repeat(anchor != 0, np.diff(batch.indptr)) | (anchor != 0)[problem.indices]
    return batch._replace(weights=np.where(cut, 0.0, batch.weights), evidence=evidence)


def certified(batch: Batch, labels: Array, roundoff: Array, joint: bool, limit: int) -> Array:
    """Say whether each component has at most `limit` nodes, and labels that pass the certificate."""
    batch = batch if joint else anchored(batch, labels)
    given = _Labelled(batch, labels, roundoff, np.zeros(len(labels), np.bool_))
    return _passes(given, support(batch.joined(), labels), batch.sizes() <= limit)


def examine(batch: Batch, labels: Array, roundoff: Array, vectors: Array, joint: bool, limit: int) -> Proofs:
    """Prove what can be proven. A component of over `limit` nodes gets the SDP's value as an estimated bound."""
    problem, sizes = batch.joined(), batch.sizes()
    diagonal, own = relaxed_support(problem, vectors), support(problem, labels)
    estimate = batch.totals(diagonal - own + batch.evidence * (vectors[:, 0] - labels)).clip(0) / 2
    # No labelling gains more than twice the weight of all that y contradicts.
    plain = batch.totals((problem.strength() - own + labels * batch.evidence) / 2 + 4 * roundoff)
    plain += batch.totals(np.abs(batch.evidence) - labels * batch.evidence)
    plain *= 1 + sizes * EPSILON
    if not joint:
        batch = anchored(batch, labels)
        last = batch.starts[1:] - 1
        diagonal[last] = own[last] = np.abs(batch.evidence[last])

    given, small = _Labelled(batch, labels, roundoff, np.zeros(len(labels), np.bool_)), sizes <= limit
    passed = _passes(given, own, small)
    gaps = np.where(small, _bound(given, diagonal, estimate, small & ~passed), estimate)
    proof = np.where(given.pinned, Proof.PARTIAL_CERTIFICATE, Proof.NONE).astype(np.int8)
    proof[np.repeat(passed, sizes)] = Proof.CERTIFICATE
    gaps = np.where(batch.totals(proof == Proof.NONE) == 0, 0.0, np.fmin(gaps, plain))
    return Proofs(proof, gaps, ~small)
