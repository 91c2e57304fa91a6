"""Shrinks a problem without losing an optimum: folds settled nodes away and splits the rest into components."""

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.consistency.problem import Batch, Problem


@kernel
def _fold(problem: Problem, strength: Array, roundoff: Array, settled: Array, nodes: Array, stack: Array) -> None:
    indptr, indices, weights, evidence = problem
    for node in nodes:
        stack[0], height = node, 1
        while height:
            height -= 1
            i = stack[height]
            for e in range(indptr[i], indptr[i + 1]):
                j = indices[e]
                if settled[j] == 0:
                    evidence[j] += weights[e] * settled[i]
                    strength[j] -= abs(weights[e])
                    if abs(evidence[j]) > strength[j] + roundoff[j]:
                        settled[j] = 1 if evidence[j] > 0 else -1
                        stack[height] = j
                        height += 1


@kernel
def _search(indptr: Array, indices: Array, waiting: Array, order: Array, starts: Array) -> int:
    """List each component of the waiting nodes breadth first, from its lowest node. Return how many there are."""
    count = head = tail = 0
    for root in range(len(waiting)):
        if not waiting[root]:
            continue
        waiting[root], order[tail] = False, root
        tail += 1
        while head < tail:
            i = order[head]
            head += 1
            for e in range(indptr[i], indptr[i + 1]):
                if waiting[indices[e]]:
                    waiting[indices[e]], order[tail] = False, indices[e]
                    tail += 1
        count += 1
        starts[count] = tail
    return count


def connected(problem: Problem, among: Array) -> tuple[Array, Array]:
    """Return the components of the nodes where `among` is true: component c is order[starts[c]:starts[c + 1]]."""
    order, starts = np.empty(np.count_nonzero(among), np.int32), np.zeros(len(among) + 1, np.int64)
    count = _search(problem.indptr, problem.indices, among.copy(), order, starts)
    return order, starts[: count + 1]


def component_numbers(problem: Problem, among: Array) -> Array:
    """Number the components of the nodes where `among` is true. Every other node then gets a number of its own."""
    order, starts = connected(problem, among)
    count = len(starts) - 1
    numbers = np.empty(len(among), np.int32)
    numbers[order] = np.repeat(np.arange(count, dtype=np.int32), np.diff(starts))
    numbers[~among] = np.arange(count, count + len(among) - len(order), dtype=np.int32)
    return numbers


def split(problem: Problem, among: Array) -> tuple[Array, Batch]:
    """Return the components of the nodes where `among` is true, and the node in each row.

    Rows are in reversed breadth-first order, which keeps the Cholesky factor close to its diagonal.
    """
    order, starts = connected(problem, among)
    nodes, starts = order[::-1].copy(), starts[-1] - starts[::-1]
    matrix = problem.matrix()[nodes][:, nodes]
    matrix.sort_indices()
    offsets = np.repeat(starts[:-1], np.diff(matrix.indptr[starts]))
    indices = (matrix.indices - offsets).astype(np.int32)
    return nodes, Batch(starts, matrix.indptr.astype(np.int64), indices, matrix.data, problem.evidence[nodes])


def soften(batch: Batch, roundoff: Array) -> Batch:
    """Weaken each negative edge that is stronger than it need be to stop both its nodes from being +1.

    The pull on node i is at most u_i = w_i + sum |A_ij|, and at most u_i - 2 |A_ij| if its rival j is +1. So no optimum
    has both at +1 once |A_ij| exceeds half the smaller u. Raising A_ij, w_i and w_j alike changes no u, and no
    difference between the other labellings. The SDP, whose slack grows with the edge, becomes much tighter.
    The rounding error of the evidence at most doubles.
    """
    problem = batch.joined()
    reach, degrees = (batch.evidence + problem.strength()).clip(0) + 8 * roundoff, np.diff(batch.indptr)
    weights = np.maximum(batch.weights, -0.55 * np.minimum(np.repeat(reach, degrees), reach[problem.indices]))
    raised = problem._replace(weights=weights - batch.weights).strength()
    return batch._replace(weights=weights, evidence=batch.evidence + raised)


class Reduction:
    """What remains of a problem as nodes are settled. A settled node's edges become its neighbours' evidence."""

    def __init__(self, problem: Problem, clamps: Array) -> None:
        self.settled = clamps.copy()  # int8: 0 while a node is free
        self.roundoff = problem.roundoff()
        self.problem = problem._replace(evidence=problem.evidence + problem.matrix() @ clamps.astype(np.float64))
        self._strength = problem._replace(weights=np.abs(problem.weights)).matrix() @ (clamps == 0).astype(np.float64)

    def settle_dominated(self) -> None:
        """Settle each node whose evidence outweighs all its free edges, until there is none."""
        nodes = np.flatnonzero((self.settled == 0) & (np.abs(self.problem.evidence) > self._strength + self.roundoff))
        self.settle(nodes, np.sign(self.problem.evidence[nodes]))

    def settle(self, nodes: Array, labels: Array) -> None:
        """Settle free nodes, and then those that become dominated."""
        self.settled[nodes] = labels
        stack = np.empty(len(self.settled), np.int32)
        _fold(self.problem, self._strength, self.roundoff, self.settled, nodes.astype(np.int32), stack)
