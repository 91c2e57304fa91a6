"""Correlation clustering: splits a signed graph into the groups that hold the most weight."""

from typing import Any

import numpy as np
from scipy import sparse

from lexweave.compiled import Array, kernel
from lexweave.consistency.problem import read_problem
from lexweave.consistency.recover import recover
from lexweave.consistency.reduction import component_numbers
from lexweave.workers import SERIAL, Workers

GAIN = 1e-9  # a smaller one is rounding


def partition(edges: Any, workers: Workers = SERIAL) -> Array:
    """Number each node's group, given the symmetric signed matrix of the edges.

    The SDP cuts every group in two for as long as that gains. Then nodes, and whole groups, move to where they gain.

    >>> partition([[0, 2, -3], [2, 0, 1], [-3, 1, 0]]).tolist()
    [0, 0, 1]
    """
    whole = sparse.csr_array(edges, dtype=float)
    group = _connected(whole > 0)
    while (inside := _within(whole, group)).data.min(initial=0) < 0:
        clamps = np.zeros(len(group), np.int8)
        clamps[np.unique(group, return_index=True)[1]] = 1
        halves = group * 2 + (recover(inside, clamps=clamps, workers=workers).labels < 0)
        if (finer := _connected(_within(whole, halves) > 0)).max() == group.max():
            break
        group = finer
    while True:
        _regroup(whole, group)
        members = sparse.csr_array((np.ones(len(group)), (np.arange(len(group)), group)), whole.shape)
        between, merged = (members.T @ whole @ members).tocsr(), np.arange(len(group))
        if not _regroup(between, merged):
            return _connected(_within(whole, group) > 0)
        group = merged[group]


def _connected(edges: Any) -> Array:
    """Number the connected components. Importing SciPy's connected_components would take longer than all of this."""
    return component_numbers(read_problem(edges.astype(float)), np.ones(edges.shape[0], np.bool_)).astype(np.int64)


def _within(edges: Any, group: Array) -> Any:
    entries = edges.tocoo()
    inside = group[entries.row] == group[entries.col]
    return sparse.csr_array((entries.data[inside], (entries.row[inside], entries.col[inside])), edges.shape)


def _regroup(edges: Any, group: Array) -> int:
    """Move each node to the group of a neighbour while that gains, and count the moves."""
    indptr, indices = edges.indptr.astype(np.int64), edges.indices.astype(np.int64)  # SciPy's widths vary
    return _move(indptr, indices, edges.data, np.zeros(len(group)), group)


@kernel
def _move(indptr: Array, indices: Array, weights: Array, pull: Array, group: Array) -> int:
    moves, before = 0, -1
    while moves != before:
        before = moves
        for v in range(len(group)):
            for e in range(indptr[v], indptr[v + 1]):
                pull[group[indices[e]]] += weights[e] * (indices[e] != v)
            best = group[v]
            for e in range(indptr[v], indptr[v + 1]):
                if pull[group[indices[e]]] > pull[best] + GAIN:
                    best = group[indices[e]]
            for e in range(indptr[v], indptr[v + 1]):
                pull[group[indices[e]]] = 0
            moves += best != group[v]
            group[v] = best
    return moves
