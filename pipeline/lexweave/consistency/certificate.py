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

from lexweave.compiled import Array, reordering_kernel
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


class Findings(NamedTuple):
    proof: Array  # int8 (rows,)
    gap: Array  # float64 (components,)
    estimated: Array  # bool (components,)


@reordering_kernel
def _cholesky(
    indptr: Array, indices: Array, weights: Array, diagonal: Array, first: Array, origin: Array, factor: Array
) -> bool:
    """Factorise M, or return False. Row i of L is factor[origin[i] + j] for j from first[i] to i; the rest is 0.

    The errors of factorising and of one substitution amount to changing M_ij by under
    2 (n + 2) eps sqrt(M_ii M_jj) (Higham, Accuracy and Stability of Numerical Algorithms, theorems 10.3 and 8.5).
    The diagonal is shrunk by more than n times that, so the matrix that is really solved lies below M.
    """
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


@reordering_kernel
def _substitute(first: Array, origin: Array, factor: Array, values: Array, start: int, stop: int, most: float) -> bool:
    """Solve L u = values in place, both being 0 before `start`. Give up, with False, once u'u reaches `most`."""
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
    starts: Array,
    indptr: Array,
    indices: Array,
    weights: Array,
    evidence: Array,
    labels: Array,
    doubt: Array,
    diagonal: Array,
    components: Array,
    depth: int,
    first: Array,
    origin: Array,
    factor: Array,
    x: Array,
    column: Array,
    gaps: Array,
    pinned: Array,
) -> None:
    """Where M is positive definite, write a gap: 0 at depth 0, U - f(y) at depth 1. At depth 2 also pin nodes."""
    for c in components:
        top, size = starts[c], starts[c + 1] - starts[c]
        if not _cholesky(indptr[top:], indices, weights, diagonal[top : top + size], first, origin, factor):
            continue
        if depth == 0:
            gaps[c] = 0.0
            continue
        for i in range(size):
            x[i] = evidence[top + i]
        _substitute(first, origin, factor, x, size - size, size, math.inf)  # A literal 0 would compile it twice.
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
            gap += away * image / 2 + 2 * abs(residual) + 2 * doubt[row] + rounding
        gaps[c] = gap
        for i in range(size if depth == 2 else 0):
            reach = 1 + labels[top + i] * x[i]
            most = reach * reach / (2 * gap) * (1 - 1e-9)
            if most * diagonal[top + i] > 1:  # Otherwise hopeless, since inv(M)_ii >= 1 / M_ii.
                for k in range(i, size):
                    column[k] = 0.0
                column[i] = 1.0
                pinned[top + i] = _substitute(first, origin, factor, column, i, size, most)


class _Examiner:
    """Tries diagonals on the components of one batch."""

    def __init__(self, batch: Batch, labels: Array, doubt: Array) -> None:
        self.batch, self.labels, self.doubt, self.sizes = batch, labels, doubt, batch.sizes()
        self.pinned = np.zeros(len(labels), np.bool_)

    def gaps(self, diagonal: Array, wanted: Array, depth: int) -> Array:
        """The gap of each wanted component whose M is positive definite, and infinity for all others."""
        gaps, size = np.full(len(wanted), np.inf), int(self.sizes[wanted].max(initial=0))
        rows = np.empty((2, size), np.int64)
        _examine(
            *self.batch, self.labels, self.doubt, diagonal, np.flatnonzero(wanted), depth,
            rows[0], rows[1], np.empty(size * (size + 1) // 2), np.empty(size), np.empty(size), gaps, self.pinned,
        )  # fmt: skip
        return gaps

    def certified(self, support: Array, wanted: Array) -> Array:
        diagonal = support - 2 * self.doubt
        return np.isfinite(self.gaps(diagonal, wanted & (self.batch.totals(diagonal <= 0) == 0), 0))

    def bound(self, diagonal: Array, estimate: Array, wanted: Array) -> Array:
        """Raise the SDP's diagonal until M is positive definite, and pin what can be pinned.

        The least shift gives the best gap. Pinning does best when the shift about doubles the gap, as inv(M) shrinks.
        """
        share = 2 * estimate / self.sizes
        shift = np.maximum(share / 50, 1e-7 * self.batch.totals(np.abs(diagonal) + self.doubt) / self.sizes)
        gaps, waiting = np.full(len(wanted), np.inf), wanted.copy()
        for _ in range(SHIFT_TRIES):
            gaps = np.fmin(gaps, self.gaps(diagonal + np.repeat(shift, self.sizes), waiting, 1))
            waiting &= np.isinf(gaps)
            if not waiting.any():
                break
            shift[waiting] *= 5
        pinning = diagonal + np.repeat(2 * shift + share / 2, self.sizes)
        return np.asarray(np.fmin(gaps, self.gaps(pinning, wanted, 2)))


def support(problem: Problem, labels: Array) -> Array:
    """y * (A y + w): half of what each node's flip would lose."""
    return np.asarray(labels * (problem.matrix() @ labels.astype(np.float64) + problem.evidence))


def relaxed_support(problem: Problem, vectors: Array) -> Array:
    """The same for vectors. At the SDP's optimum this is the d of its dual."""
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


def certified(batch: Batch, labels: Array, doubt: Array, joint: bool, limit: int) -> Array:
    """For each component, whether it has at most `limit` nodes and its labels pass the certificate."""
    batch = batch if joint else anchored(batch, labels)
    return _Examiner(batch, labels, doubt).certified(support(batch.joined(), labels), batch.sizes() <= limit)


def examine(batch: Batch, labels: Array, doubt: Array, vectors: Array, joint: bool, limit: int) -> Findings:
    """Prove what can be proven. A component of over `limit` nodes gets the SDP's value as an estimated bound."""
    problem, sizes = batch.joined(), batch.sizes()
    diagonal, own = relaxed_support(problem, vectors), support(problem, labels)
    estimate = batch.totals(diagonal - own + batch.evidence * (vectors[:, 0] - labels)).clip(0) / 2
    # No labelling gains more than twice the weight of all that y contradicts.
    plain = batch.totals((problem.strength() - own + labels * batch.evidence) / 2 + 4 * doubt)
    plain += batch.totals(np.abs(batch.evidence) - labels * batch.evidence)
    plain *= 1 + sizes * EPSILON
    if not joint:
        batch = anchored(batch, labels)
        last = batch.starts[1:] - 1
        diagonal[last] = own[last] = np.abs(batch.evidence[last])

    examiner, small = _Examiner(batch, labels, doubt), sizes <= limit
    passed = examiner.certified(own, small)
    gaps = np.where(small, examiner.bound(diagonal, estimate, small & ~passed), estimate)
    proof = np.where(examiner.pinned, Proof.PARTIAL_CERTIFICATE, Proof.NONE).astype(np.int8)
    proof[np.repeat(passed, sizes)] = Proof.CERTIFICATE
    gaps = np.where(batch.totals(proof == Proof.NONE) == 0, 0.0, np.fmin(gaps, plain))
    return Findings(proof, gaps, ~small)
