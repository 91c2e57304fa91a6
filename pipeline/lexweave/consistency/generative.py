"""The paper's model: true ±1 labels, seen through edges and nodes that are each flipped by chance."""

import math
from typing import Any, NamedTuple

import networkx
import numpy as np
from scipy import sparse

from lexweave.compiled import Array
from lexweave.consistency.method import require_choice, require_count, require_noise
from lexweave.consistency.problem import signed_matrix
from lexweave.errors import ProblemError

GRAPHS = ("complete", "regular", "grid")
MOST_EDGES = 20_000_000
MOST_NODES = 2_000_000


class Observation(NamedTuple):
    truth: Array  # int8 (nodes,)
    edges: Any  # sparse: the product of the two true labels, or its opposite
    evidence: Array  # float64 (nodes,): the true label or its opposite; 0 when nodes are not observed


def grid_shape(nodes: int) -> tuple[int, int]:
    """Return the rows and columns of the squarest grid with that many nodes."""
    rows = max(rows for rows in range(1, math.isqrt(nodes) + 1) if nodes % rows == 0)
    if rows == 1:
        raise ProblemError(f"{nodes} nodes fill no grid of two or more rows. Try {max(nodes + 1, 4)}.")
    return rows, nodes // rows


def _grid(nodes: int) -> Any:
    down, across = (sparse.eye_array(side, k=1) + sparse.eye_array(side, k=-1) for side in grid_shape(nodes))
    return sparse.kronsum(across, down)


def _regular(nodes: int, degree: int, seed: int) -> Any:
    # Random pairing rarely succeeds near a complete graph, so a dense graph is drawn as its complement.
    dense = 2 * degree > nodes - 1
    drawn = signed_matrix(networkx.random_regular_graph(nodes - 1 - degree if dense else degree, nodes, seed))
    return 1 - drawn.toarray() if dense else drawn


def _degree(kind: str, nodes: int, degree: int | None) -> int:
    if kind != "regular":
        if degree is not None:
            raise ProblemError(f"A {kind} graph takes no degree. Leave it out, or choose a regular graph.")
        return nodes - 1 if kind == "complete" else 4
    if degree is None:
        raise ProblemError("A regular graph needs a degree, such as 6.")
    require_count("degree", degree, 1)
    if degree >= nodes or nodes * degree % 2:
        raise ProblemError(
            f"No graph has {nodes} nodes of degree {degree}. The degree must be below the number of nodes, "
            "and one of the two must be even."
        )
    return degree


def model_graph(kind: str, nodes: int, degree: int | None = None, seed: int = 0) -> Any:
    """Return the sparse adjacency matrix of a complete graph, a random regular graph or a grid."""
    require_choice("graph", kind, GRAPHS)
    require_count("number of nodes", nodes, 2)
    require_count("seed", seed, 0)
    degree = _degree(kind, nodes, degree)
    if nodes > MOST_NODES or nodes * degree // 2 > MOST_EDGES:
        raise ProblemError(
            f"A simulated graph may have {MOST_NODES:,} nodes and {MOST_EDGES:,} edges. Use fewer nodes."
        )
    if kind == "regular":
        return signed_matrix(_regular(nodes, int(degree), int(seed)))
    return signed_matrix(_grid(nodes) if kind == "grid" else np.ones((nodes, nodes)))


class NoiseModel:
    """Draws observations of one graph. They share its rows and columns, in the order given."""

    def __init__(self, graph: Any) -> None:
        self.graph = graph
        self.rows = np.repeat(np.arange(graph.shape[0]), np.diff(graph.indptr))
        low, high = np.minimum(self.rows, graph.indices), np.maximum(self.rows, graph.indices)
        self.edge = np.unique(low * graph.shape[0] + high, return_inverse=True)[1]  # the same in both directions

    def draw(self, edge_noise: float, node_noise: float | None, random: np.random.Generator) -> Observation:
        graph, size = self.graph, self.graph.shape[0]
        truth = _flips(0.5, size, random)
        reports = truth[self.rows] * truth[graph.indices] * _flips(edge_noise, len(self.edge) // 2, random)[self.edge]
        evidence = np.zeros(size) if node_noise is None else 1.0 * truth * _flips(node_noise, size, random)
        edges = sparse.csr_array((reports.astype(np.float64), graph.indices, graph.indptr), shape=graph.shape)
        return Observation(truth, edges, evidence)


def _flips(chance: float, count: int, random: np.random.Generator) -> Array:
    return np.asarray(1 - 2 * (random.random(count) < chance).astype(np.int8))


def observe(graph: Any, edge_noise: float, node_noise: float | None = None, seed: int = 0) -> Observation:
    """Draw true labels and one noisy view of them, on the edges of any graph."""
    require_noise("edge noise", edge_noise)
    require_noise("node noise", node_noise or 0)
    return NoiseModel(signed_matrix(graph)).draw(edge_noise, node_noise, np.random.default_rng(seed))


def evidence_weight(edge_noise: float, node_noise: float) -> float:
    """Return what a node's report is worth in edges.

    This factor on w makes the joint optimum the likeliest labelling.
    """
    # A noise of 0 has infinite log-odds, and one of 0.5 has none to divide by.
    edge, node = (min(max(noise, 1e-6), 0.5 - 1e-6) for noise in (edge_noise, node_noise))
    return math.log((1 - node) / node) / math.log((1 - edge) / edge)
