"""Checks a signed graph and its node values, and holds independent components side by side for the kernels."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import scipy

from lexweave.compiled import Array
from lexweave.errors import ProblemError

EPSILON = float(np.finfo(np.float64).eps)
LARGEST_WEIGHT = 1e100  # Sums of squares must not overflow,
SMALLEST_ROUNDOFF = 1e-150  # and no proof may rest on a product that underflows.


class Problem(NamedTuple):
    """Maximise the sum over i < j of A_ij y_i y_j, plus w'y. A is symmetric, in CSR, with no diagonal or zeros."""

    indptr: Array  # int64
    indices: Array  # int32
    weights: Array  # float64
    evidence: Array  # float64

    def matrix(self) -> Any:
        size = len(self.evidence)
        return scipy.sparse.csr_array((self.weights, self.indices, self.indptr), shape=(size, size))

    def strength(self) -> Array:
        """Return each node's sum of |A|."""
        return np.asarray(self._replace(weights=np.abs(self.weights)).matrix() @ np.ones(len(self.evidence)))

    def roundoff(self) -> Array:
        """Return, for each node, more than the rounding error of any sum of its evidence and its edges."""
        mass = self.strength() + np.abs(self.evidence)
        return np.asarray(4 * EPSILON * (np.diff(self.indptr) + 2) * mass + SMALLEST_ROUNDOFF)

    def objective(self, labels: Array) -> float:
        return float(np.sum(labels * (self.matrix() @ labels.astype(np.float64) / 2 + self.evidence)))


class Batch(NamedTuple):
    """Component c has the rows starts[c]:starts[c + 1]. Its column numbers count from its own first row."""

    starts: Array  # int64
    indptr: Array  # int64
    indices: Array  # int32
    weights: Array  # float64
    evidence: Array  # float64

    def sizes(self) -> Array:
        return np.diff(self.starts)

    def joined(self) -> Problem:
        """Return all the components as one problem."""
        offsets = np.repeat(self.starts[:-1], np.diff(self.indptr[self.starts])).astype(np.int32)
        return Problem(self.indptr, self.indices + offsets, self.weights, self.evidence)

    def totals(self, values: Array) -> Array:
        """Sum one value a row over each component."""
        return np.add.reduceat(values.astype(np.float64), self.starts[:-1])

    def part(self, first: int, stop: int) -> "Batch":
        """Return the components first:stop."""
        top, bottom = self.starts[first], self.starts[stop]
        edges = slice(self.indptr[top], self.indptr[bottom])
        return Batch(
            self.starts[first : stop + 1] - top,
            self.indptr[top : bottom + 1] - edges.start,
            self.indices[edges],
            self.weights[edges],
            self.evidence[top:bottom],
        )

    def spans(self, count: int) -> list[tuple[int, int]]:
        """Cut the components into at most `count` runs with about as many edges each."""
        work = self.indptr[self.starts] + self.starts
        return list(pairwise(np.unique(np.searchsorted(work, np.linspace(0, work[-1], count + 1))).tolist()))


def _numbers(values: Any, name: str) -> Array:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        numbers = np.array(values, np.float64, order="C")
    except (TypeError, ValueError):
        raise ProblemError(f"The {name} must be real numbers.") from None
    if not np.all(np.abs(numbers) <= LARGEST_WEIGHT):
        raise ProblemError(f"The {name} must be finite, not NaN, and at most {LARGEST_WEIGHT:g} in size.")
    return numbers


def _is_networkx(edges: Any) -> bool:
    return hasattr(edges, "adjacency") and hasattr(edges, "nodes")


def _from_networkx(graph: Any) -> Any:
    place = {node: i for i, node in enumerate(graph)}
    links = [(place[u], place[v], weight) for u, v, weight in graph.edges(data="weight", default=1)]
    rows, columns = (np.array([link[end] for link in links], np.int64) for end in (0, 1))
    weights = _numbers([link[2] for link in links], "edge weights")
    matrix = scipy.sparse.csr_array((weights, (rows, columns)), shape=(len(place), len(place)))
    return matrix if graph.is_directed() else matrix + matrix.T


def signed_matrix(edges: Any) -> Any:
    """Return a checked CSR copy of a sparse matrix, an array or a networkx graph.

    Loops change no choice and are dropped.
    """
    if _is_networkx(edges):
        edges = _from_networkx(edges)
    elif not scipy.sparse.issparse(edges):
        edges = _numbers(edges, "edge weights")
    if edges.ndim != 2 or edges.shape[0] != edges.shape[1]:
        raise ProblemError(f"The edges must be a square matrix, not one of shape {edges.shape}.")
    given = scipy.sparse.csr_array(edges)
    weights = _numbers(given.data, "edge weights")
    matrix = scipy.sparse.csr_array((weights, given.indices.copy(), given.indptr.copy()), shape=given.shape)
    matrix.sum_duplicates()
    if matrix.diagonal().any():
        matrix = matrix - scipy.sparse.diags_array(matrix.diagonal())
    matrix.eliminate_zeros()
    mirror = matrix.T.tocsr()
    if np.array_equal(matrix.indices, mirror.indices) and np.array_equal(matrix.data, mirror.data):
        return matrix
    uneven = (abs(matrix - mirror) > 1e-9 * abs(matrix + mirror)).tocoo()
    if uneven.nnz:
        i, j = uneven.row[0], uneven.col[0]
        raise ProblemError(
            f"The edges must be symmetric, but A[{i}, {j}] is {matrix[i, j]:g} and A[{j}, {i}] is {matrix[j, i]:g}. "
            "If each edge is listed once, pass A + A.T."
        )
    return (matrix + mirror) / 2


def node_values(values: Any, edges: Any, size: int, name: str) -> Array:
    """Return one number a node, from a sequence in node order or a mapping from nodes. What is not given is 0."""
    if values is None:
        return np.zeros(size)
    if isinstance(values, Mapping):
        nodes = edges if _is_networkx(edges) else range(size)
        for node in values:
            if node not in nodes:
                raise ProblemError(f"The graph has no node {node!r}, which is named in the {name}.")
        values = [values.get(node, 0) for node in nodes]
    numbers = _numbers(values, name)
    if numbers.shape != (size,):
        raise ProblemError(f"The {name} must have one number for each of the {size} nodes, not shape {numbers.shape}.")
    return numbers


def node_signs(values: Any, edges: Any, size: int, name: str, allowed: tuple[int, ...]) -> Array:
    signs = node_values(values, edges, size, name)
    if not np.logical_or.reduce([signs == sign for sign in allowed]).all():
        raise ProblemError(f"Each of the {name} must be one of {', '.join(map(str, allowed))}.")
    return signs.astype(np.int8)


def read_problem(edges: Any, evidence: Any = None) -> Problem:
    matrix = signed_matrix(edges)
    values = node_values(evidence, edges, matrix.shape[0], "evidence")
    return Problem(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data, values)
