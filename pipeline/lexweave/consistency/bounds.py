"""How likely recovery is to fail on a graph, before anything is observed. Only which edges exist matters."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator, eigsh

from lexweave.compiled import Array
from lexweave.consistency.method import require_count, require_noise
from lexweave.consistency.problem import EPSILON, read_problem
from lexweave.consistency.reduction import component_numbers
from lexweave.errors import ProblemError

EXACT_LIMIT = 22
DENSE_LIMIT = 3000


@dataclass(frozen=True)
class Cheeger:
    """The least, over sets of at most half the nodes, of the edges that leave a set divided by its size."""

    lower: float
    upper: float
    source: str  # "exact", "spectral", or "spectral estimate" when `lower` is not proven


@dataclass(frozen=True)
class Bound:
    """An upper bound on a chance of failure."""

    value: float
    is_estimate: bool = False  # It rests on an eigenvalue from an iterative solver, which errs on the hopeful side.

    @property
    def vacuous(self) -> bool:
        return self.value >= 1

    def __str__(self) -> str:
        if self.vacuous:
            return f"vacuous ({self.value:.3g} is not below 1)"
        return f"{'estimated at' if self.is_estimate else 'at most'} {self.value:.3g}"


@dataclass(frozen=True)
class RecoveryBounds:
    cheeger: Cheeger
    resistance: float  # at least the largest effective resistance of an edge
    paper: Bound  # stage one misses a label: the paper's term for k = n
    certificate: Bound  # the true labels fail the certificate
    sign: Bound | None  # stage two picks the wrong sign although stage one was right


def _pattern(edges: Any) -> tuple[Any, bool]:
    """Return the unweighted graph, and whether it is connected."""
    problem = read_problem(edges)
    if len(problem.evidence) < 2:
        raise ProblemError("The bounds need a graph of at least two nodes.")
    apart = component_numbers(problem, np.ones(len(problem.evidence), np.bool_)).any()
    return problem._replace(weights=np.ones(len(problem.weights))).matrix(), not apart


def _exact_cheeger(graph: Any) -> float:
    """Try every set, as a bit mask. Adding a node cuts its edges, and mends those that lead into the set."""
    size = graph.shape[0]
    sets, cuts = np.arange(1 << size, dtype=np.uint32), np.zeros(1 << size, np.int16)
    for i in range(size):
        neighbours = graph.indices[graph.indptr[i] : graph.indptr[i + 1]].tolist()
        inside = np.bitwise_count(sets[: 1 << i] & sum(1 << j for j in neighbours))
        cuts[1 << i : 2 << i] = cuts[: 1 << i] + len(neighbours) - 2 * inside
    members = np.bitwise_count(sets)
    wanted = (members > 0) & (members <= size // 2)
    return float(np.min(cuts[wanted] / members[wanted]))


def _laplacian(graph: Any) -> Any:
    return sparse.diags_array(graph.sum(axis=1)) - graph


def _connectivity(graph: Any) -> tuple[float, Array]:
    """Return the Laplacian's second eigenvalue, less its rounding error, and its eigenvector."""
    size, laplacian, ceiling = graph.shape[0], _laplacian(graph), 2 * graph.sum(axis=1).max()
    if size <= DENSE_LIMIT:
        values, vectors = eigh(laplacian.toarray(), subset_by_index=(1, 1))
        return float(values[0] - size * EPSILON * ceiling), vectors[:, 0]
    # Turned upside down, and without the constant vector, the wanted eigenvalue is the largest.
    turned = LinearOperator((size, size), lambda x: ceiling * (x - x.mean()) - laplacian @ x, dtype=np.float64)
    values, vectors = eigsh(turned, 1, which="LA", v0=np.random.default_rng(0).standard_normal(size), tol=1e-4)
    return float(ceiling - values[0]), vectors[:, 0]


def _best_sweep(graph: Any, vector: Array) -> float:
    """Return the least ratio among the sets of nodes that lie below some value of the vector."""
    size, order = len(vector), np.argsort(vector)
    earlier = sparse.tril(graph[order][:, order]).sum(axis=1)
    cuts, members = np.cumsum(graph.sum(axis=1)[order] - 2 * earlier)[:-1], np.arange(1, size)
    return float(np.min(cuts / np.minimum(members, size - members)))


def _cheeger(graph: Any, connected: bool) -> Cheeger:
    size = graph.shape[0]
    if not connected:
        return Cheeger(0.0, 0.0, "exact")
    if size <= EXACT_LIMIT:
        exact = _exact_cheeger(graph)
        return Cheeger(exact, exact, "exact")
    value, vector = _connectivity(graph)
    upper = _best_sweep(graph, vector)
    return Cheeger(min(value / 2, upper), upper, "spectral" if size <= DENSE_LIMIT else "spectral estimate")


def _resistance(graph: Any, cheeger: Cheeger) -> float:
    size = graph.shape[0]
    if size > DENSE_LIMIT:
        return min(1.0, 1 / cheeger.lower)  # R <= 2 / lambda_2, and an edge alone has resistance 1.
    inverse, (i, j) = np.linalg.inv(_laplacian(graph).toarray() + 1 / size), graph.nonzero()
    return float(np.max(inverse[i, i] + inverse[j, j] - 2 * inverse[i, j]))


def cheeger_constant(edges: Any) -> Cheeger:
    """Return the Cheeger constant.

    It is exact on small graphs. On larger ones it lies between half the Laplacian's second eigenvalue and a cut.
    """
    return _cheeger(*_pattern(edges))


def paper_failure_term(nodes: int, degree: int, cheeger: float, edge_noise: float, right: int | None = None) -> float:
    """Return the paper's epsilon for recovering `right` labels (all by default).

    It is proven a bound only for all of them.
    """
    require_noise("edge noise", edge_noise)
    require_count("top degree", degree, 1)
    n, k, p, phi = nodes, _right(nodes, right), edge_noise, cheeger
    signal, reach = (1 - 2 * p) ** 2, phi**2 / (16 * degree)
    spread = 512 * p * (1 - p) * degree**3 + 11 * (1 - 2 * p) * (1 - p) * degree * phi**2
    return (
        n * math.exp(-signal * phi**4 / spread if spread else 0)
        + k * math.exp(-2 * signal / degree * (reach - (n - k)) ** 2)
        + (n - k) * math.exp(-2 * signal / degree * (reach - (2 * k + degree - n)) ** 2)
    )


def _right(nodes: int, right: int | None) -> int:
    require_count("number of nodes", nodes, 1)
    if right is not None and not 0 <= right <= nodes:
        raise ProblemError(f"The number of right labels must be from 0 to {nodes}, not {right!r}.")
    return nodes if right is None else right


def wrong_sign_bound(nodes: int, node_noise: float, right: int | None = None) -> Bound:
    """Return the chance that stage two picks the wrong sign when `right` labels are right (all by default)."""
    require_noise("node noise", node_noise)
    lead = max(2 * _right(nodes, right) - nodes, 0)
    return Bound(math.exp(-(((1 - 2 * node_noise) * lead) ** 2) / (2 * nodes)))


def recovery_bounds(edges: Any, edge_noise: float, node_noise: float | None = None) -> RecoveryBounds:
    """Bound the chances of failure when each edge is flipped with `edge_noise` and each node with `node_noise`.

    >>> bounds = recovery_bounds(np.ones((100, 100)), 0.2)
    >>> print(bounds.paper, "|", bounds.certificate)
    vacuous (195 is not below 1) | at most 0.00141
    """
    require_noise("edge noise", edge_noise)
    graph, connected = _pattern(edges)
    if not connected:
        raise ProblemError("The bounds hold for a connected graph. Take each component by itself.")
    size, cheeger = graph.shape[0], _cheeger(graph, connected)
    resistance, estimate = _resistance(graph, cheeger), size > DENSE_LIMIT
    return RecoveryBounds(
        cheeger,
        resistance,
        Bound(paper_failure_term(size, int(graph.sum(axis=1).max()), cheeger.lower, edge_noise), estimate),
        Bound((size - 1) * (4 * edge_noise * (1 - edge_noise)) ** (1 / (2 * resistance)), estimate),
        None if node_noise is None else wrong_sign_bound(size, node_noise),
    )
