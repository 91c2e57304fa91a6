"""Checks a caller's graph and seeds, and turns them into arrays."""

from collections.abc import Hashable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import scipy

from lexweave.errors import ProblemError

Numbering = dict[Hashable, int]

HEAVIEST = 1e100  # so that no sum or product of weights and parameters overflows


def check_above(name: str, value: Any, floor: float) -> None:
    """Refuse a value that is not above its bound."""
    if not isinstance(value, Real) or not floor < float(value) <= HEAVIEST:
        raise ProblemError(f"{name} must be a number above {floor:g} and at most {HEAVIEST:g}, not {value!r}.")


def check_whole(name: str, value: Any, least: int) -> None:
    """Refuse a value that is not a large enough whole number."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ProblemError(f"{name} must be a whole number, at least {least}, not {value!r}.")


def _networkx_edges(graph: Any) -> Any:
    numbers = {node: number for number, node in enumerate(graph)}
    listed = [(numbers[u], numbers[v], float(weight)) for u, v, weight in graph.edges(data="weight", default=1)]
    if not graph.is_directed():
        listed += [(v, u, weight) for u, v, weight in listed]
    table = np.array(listed).reshape(-1, 3)
    return scipy.sparse.coo_array((table[:, 2], table[:, :2].T.astype(np.int64)), shape=(len(numbers),) * 2)


def _listed_edges(graph: Any) -> tuple[list[Hashable], Any]:
    """Return the nodes and every edge as given, so that parallel edges cannot hide a negative weight in their sum."""
    try:
        if hasattr(graph, "is_directed"):
            return list(graph), _networkx_edges(graph)
        matrix = scipy.sparse.coo_array(graph if scipy.sparse.issparse(graph) else np.asarray(graph))
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(f"its shape is {matrix.shape}")
        weights = matrix.data.astype(float, casting="same_kind")
        return list(range(matrix.shape[0])), scipy.sparse.coo_array((weights, matrix.coords), shape=matrix.shape)
    except (TypeError, ValueError) as error:
        raise ProblemError(
            f"The graph must be a square matrix or a networkx graph, with real weights: {error}"
        ) from None


def read_graph(graph: Any) -> tuple[Numbering, Any]:
    """Return the nodes' numbers and the symmetric CSR weights. Parallel edges add up; loops and zeros are no edges."""
    nodes, listed = _listed_edges(graph)
    if len(faulty := np.flatnonzero(~((listed.data >= 0) & (listed.data <= HEAVIEST)))):
        u, v, weight = (column[faulty[0]] for column in (*listed.coords, listed.data))
        raise ProblemError(
            f"The edge from {nodes[u]!r} to {nodes[v]!r} weighs {weight}. Weights must be from 0 to {HEAVIEST:g}; "
            "for a signed graph, use lexweave.consistency."
        )
    kept = (listed.data > 0) & (listed.row != listed.col)
    weights = scipy.sparse.csr_array((listed.data[kept], (listed.row[kept], listed.col[kept])), shape=listed.shape)
    lopsided = (weights * (1 - 1e-9) > weights.T).tocoo()
    if lopsided.nnz:
        u, v = lopsided.row[0], lopsided.col[0]
        raise ProblemError(
            f"The graph must be undirected, but {nodes[u]!r} to {nodes[v]!r} weighs {weights[u, v]:g} and the way "
            f"back {weights[v, u]:g}. Pass W + W.T, or graph.to_undirected()."
        )
    return {node: number for number, node in enumerate(nodes)}, weights.maximum(weights.T).tocsr()


def _weighted_labels(node: Hashable, given: Any) -> Mapping[Hashable, Any]:
    if isinstance(given, Mapping):
        return given
    try:
        # A set has no order of its own, and the labels' order must repeat from run to run.
        several = sorted(given, key=repr) if isinstance(given, set) else given if isinstance(given, list) else [given]
        return dict.fromkeys(several, 1.0)
    except TypeError:
        raise ProblemError(f"The labels of node {node!r} must be hashable, but they are {given!r}.") from None


def read_seeds(seeds: Mapping[Any, Any], nodes: Numbering) -> tuple[list[Hashable], Any]:
    """Return the labels in order of first mention, and the nodes-by-labels CSR matrix Y."""
    if not hasattr(seeds, "items"):
        raise ProblemError("The seeds must map each labelled node to its label, as in {0: 'noun', 7: 'verb'}.")
    labels: Numbering = {}
    rows, columns, values = [], [], []
    for node, given in seeds.items():
        if node not in nodes:
            raise ProblemError(f"The seed {node!r} is not a node of the graph.")
        for label, value in _weighted_labels(node, given).items():
            if not isinstance(value, Real) or not 0 <= float(value) <= HEAVIEST:
                raise ProblemError(f"Label {label!r} of node {node!r} weighs {value!r}, not 0 to {HEAVIEST:g}.")
            rows.append(nodes[node])
            columns.append(labels.setdefault(label, len(labels)))
            values.append(float(value))
    if not any(values):
        raise ProblemError("No node has a label, so there is nothing to propagate. Give at least one seed.")
    matrix = scipy.sparse.csr_array((values, (rows, columns)), shape=(len(nodes), len(labels)))
    matrix.eliminate_zeros()
    return list(labels), matrix
