"""Jacobi iteration on sparse rows of labels, optionally cut to each node's best few after every step."""

from typing import Any, NamedTuple

import numpy as np
import scipy

from lexweave.compiled import Array, kernel, subroutine
from lexweave.errors import ProblemError
from lexweave.propagation.scores import Convergence
from lexweave.propagation.system import Edges, System
from lexweave.workers import Workers

MOST_SCORES = 250_000_000  # 3 GB a copy, and a step holds three
MOST_STEPS = 100_000
SMALL_STEP = 50_000  # with fewer scores than this, starting threads costs more than the step


class _Rows(NamedTuple):
    indptr: Array  # int64
    labels: Array  # uint32, which spares numba its test for negative indices
    scores: Array  # float64


class _Step(NamedTuple):
    coupling: Edges
    diagonal: Array
    injected: _Rows
    previous: _Rows
    room: Array  # int64 (nodes,): the most labels that each node can end the step with
    width: int


@subroutine
def _cutoff(values: Array, count: int, rank: int) -> float:
    """Return the value at `rank` if values[:count] fell in order, by a quickselect without branches on the data."""
    low, high = 0, count
    while True:
        pivot = values[(low + high) // 2]
        above = low
        for i in range(low, high):
            value = values[i]
            values[i], values[above] = values[above], value
            above += value > pivot
        if rank < above:
            high = above
            continue
        low = above
        for i in range(above, high):
            value = values[i]
            values[i], values[low] = values[low], value
            low += value == pivot
        if rank < low:
            return float(pivot)


@kernel
def _update(step: _Step, start: int, out: _Rows, total: Array, touched: Array, values: Array) -> tuple[float, float]:
    """Write the new rows of the nodes from `start` on. Return the largest change and the largest score dropped.

    `total` sums a row by label and is all zero between rows; `touched` lists the labels that have left zero.
    """
    change = dropped = 0.0
    edges, injected, previous = step.coupling, step.injected, step.previous
    for row in range(len(out.indptr) - 1):
        v, count = start + row, 0
        for s in range(injected.indptr[v], injected.indptr[v + 1]):
            touched[count], total[injected.labels[s]] = injected.labels[s], injected.scores[s] / step.diagonal[v]
            count += total[injected.labels[s]] > 0
        for e in range(edges.indptr[v], edges.indptr[v + 1]):
            u, weight = edges.indices[e], edges.weights[e] / step.diagonal[v]
            for s in range(previous.indptr[u], previous.indptr[u + 1]):
                label, term = previous.labels[s], weight * previous.scores[s]
                touched[count] = label
                count += (total[label] == 0) & (term > 0)
                total[label] += term
        cutoff = 0.0
        if count > step.room[v]:
            for i in range(count):
                values[i] = total[touched[i]]
            cutoff = _cutoff(values, count, step.room[v])
        dropped = max(dropped, cutoff)
        first = last = out.indptr[row]
        for i in range(count):
            out.labels[last], out.scores[last] = touched[i], total[touched[i]]
            last += total[touched[i]] > cutoff
        # Labels that tie with the first one dropped fill any room that is left.
        for i in range(count if last - first < min(count, step.room[v]) else 0):
            if total[touched[i]] == cutoff and last - first < step.room[v]:
                out.labels[last], out.scores[last] = touched[i], cutoff
                last += 1
        out.indptr[row + 1] = last
        for i in range(count):
            total[touched[i]] = 0.0
        for s in range(first, last):
            total[out.labels[s]] = out.scores[s]
        for s in range(previous.indptr[v], previous.indptr[v + 1]):
            change = max(change, abs(total[previous.labels[s]] - previous.scores[s]))
            total[previous.labels[s]] = 0.0
        for s in range(first, last):
            change = max(change, total[out.labels[s]])
            total[out.labels[s]] = 0.0
    return change, dropped


def _update_block(step: _Step, span: tuple[int, int]) -> tuple[_Rows, float, float]:
    start, stop = span
    room = step.room[start:stop].sum() + 1  # the kernel writes each score before it decides to keep it
    out = _Rows(np.zeros(stop - start + 1, np.int64), np.empty(room, np.uint32), np.empty(room))
    scratch = np.zeros(step.width), np.empty(step.width + 1, np.uint32), np.empty(step.width)
    change, dropped = _update(step, start, out, *scratch)
    return _Rows(np.diff(out.indptr), out.labels[: out.indptr[-1]], out.scores[: out.indptr[-1]]), change, dropped


def _rows(matrix: Any) -> _Rows:
    return _Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data)


def _advance(step: _Step, workers: Workers) -> tuple[_Rows, float, float]:
    size, room = len(step.room), step.room.sum()
    if room > MOST_SCORES:
        raise ProblemError(f"A step would hold up to {room:,} scores. Keep fewer with top=20, or use push().")
    spans = workers.spans(size) if room >= SMALL_STEP else [(0, size)]
    blocks, changes, dropped = zip(*workers.map(_update_block, step, spans), strict=True)
    counts, labels, scores = (np.concatenate(column) for column in zip(*blocks, strict=True))
    return _Rows(np.concatenate(([0], np.cumsum(counts))), labels, scores), max(changes), max(dropped)


def coupling_matrix(system: System) -> Any:
    """Return the system's coupling as a sparse matrix."""
    return scipy.sparse.csr_array(system.coupling[::-1], shape=(len(system.diagonal),) * 2)


def contraction_rate(system: System) -> float:
    """Return the largest row sum of coupling / diagonal."""
    return float((coupling_matrix(system).sum(axis=1) / system.diagonal).max())


def jacobi(
    system: System, seeds: Any, tolerance: float, steps: int | None, top: int | None, workers: Workers
) -> tuple[Any, Array, float, Convergence]:
    """Iterate from the seeds (CSR, nodes by labels). Return the scores, the dummy's, the error bound and a report."""
    coupling, rate, width = coupling_matrix(system), contraction_rate(system), seeds.shape[1]
    linked = scipy.sparse.csr_array(
        (np.ones(coupling.nnz, np.int64), coupling.indices, coupling.indptr), coupling.shape
    )
    injected = _rows(scipy.sparse.diags_array(system.injection).tocsr() @ seeds)
    rows, dummy = _rows(seeds), np.zeros(len(system.diagonal))
    # Every exact score is a weighted mean of seed values, 0 and 1, which bounds the error of the start.
    remaining = bound = max(1.0, float(seeds.data.max()))
    for taken in range(1, (steps or MOST_STEPS) + 1):
        room = np.minimum(linked @ np.diff(rows.indptr) + np.diff(injected.indptr), min(top or width, width))
        rows, change, dropped = _advance(_Step(system.coupling, system.diagonal, injected, rows, room, width), workers)
        before, dummy = dummy, (system.ignorance + coupling @ dummy) / system.diagonal
        change = max(change, float(np.abs(dummy - before).max()))
        bound = min(rate * bound + dropped, (rate * change + dropped) / (1 - rate))
        report = Convergence(min(bound, rate * change / (1 - rate)) <= tolerance, taken, change, rate, dropped)
        # Cuts can keep a row flipping between labels for ever. Once the start is forgotten, more steps gain nothing.
        remaining *= rate
        if report.converged or remaining <= tolerance:
            break
    else:
        if steps is None:
            raise ProblemError(
                f"After {MOST_STEPS:,} steps the error may still be {bound:.2g}. Scale the weights down, "
                "or raise mu3 or the tolerance."
            )
    matrix = scipy.sparse.csr_array(rows[::-1], shape=seeds.shape)
    matrix.sort_indices()
    return matrix, dummy, bound, report
