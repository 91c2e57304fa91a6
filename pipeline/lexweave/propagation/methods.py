"""Adsorption and MAD (Talukdar and Crammer, 2009) on a scipy sparse or networkx graph, with any hashable labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy

from lexweave.errors import ProblemError
from lexweave.propagation.inputs import check_above, check_whole, read_graph, read_seeds
from lexweave.propagation.jacobi import contraction_rate, coupling_matrix, jacobi
from lexweave.propagation.probabilities import RULES, entropy_of
from lexweave.propagation.push import Seeds, push
from lexweave.propagation.sampling import sample_endings
from lexweave.propagation.scores import Scores
from lexweave.propagation.system import Edges, System, adsorption_system, mad_system
from lexweave.workers import Workers

SLOWEST_RATE = 1 - 1e-9  # beyond this, no solver here would end


class _Propagation:
    """What the two methods share: the walk's probabilities, and two ways to solve their linear system."""

    system: System

    def __init__(self, graph: Any, seeds: Mapping[Any, Any], entropy: str, beta: float) -> None:
        if entropy not in RULES:
            raise ProblemError(f"entropy must be one of {', '.join(map(repr, RULES))}, not {entropy!r}.")
        check_above("beta", beta, 1)
        self.nodes, weights = read_graph(graph)
        self.labels, self.seeds = read_seeds(seeds, self.nodes)
        self.edges = Edges(weights.indptr.astype(np.int64), weights.indices.astype(np.int32), weights.data)
        is_seed = np.diff(self.seeds.indptr) > 0
        self.walk = RULES[entropy](entropy_of(self.edges), is_seed, float(beta))
        if len(silent := np.flatnonzero(is_seed & (self.walk.inject == 0))):
            raise ProblemError(
                f"The seed {list(self.nodes)[silent[0]]!r} would never inject its label, as happens under "
                "entropy='paper' to a seed with fewer than two neighbours. Use the default entropy and beta."
            )

    def iterate(
        self,
        *,
        tolerance: float = 1e-9,
        steps: int | None = None,
        top: int | None = None,
        workers: Workers | None = None,
    ) -> Scores:
        """Solve by Jacobi iteration from the seeds, until the error is within `tolerance` or `steps` are taken.

        With `top`, each node keeps only that many labels after every step, besides the dummy.
        """
        check_above("tolerance", tolerance, 0)
        for name, count in (("steps", steps), ("top", top)):
            if count is not None:
                check_whole(name, count, 1)
        solved = jacobi(self.system, self.seeds, tolerance, steps, top, workers or Workers())
        return Scores(self.nodes, self.labels, *solved)

    def push(self, *, tolerance: float = 1e-4, top: int | None = None, workers: Workers | None = None) -> Scores:
        """Solve each label near its seeds, until what is left to push is `tolerance` of the label's first score.

        With `top`, each label keeps only that many nodes, and the error bound covers the scores that are kept.
        """
        check_above("tolerance", tolerance, 0)
        if top is not None:
            check_whole("top", top, 1)
        size, columns = len(self.nodes), self.seeds.tocsc()
        everywhere = np.ones(size, bool)
        seeds = Seeds(columns.indptr.astype(np.int64), columns.indices.astype(np.int32), columns.data)
        found = push(self.system, seeds, tolerance, everywhere, int(min(top or 0, size)), workers or Workers())
        # The dummy is a label that every node injects, at the rate of its ignorance.
        all_nodes = Seeds(np.array([0, size], np.int64), np.arange(size, dtype=np.int32), np.ones(size))
        dummy = push(self.system._replace(injection=self.system.ignorance), all_nodes, tolerance, everywhere)
        rate = contraction_rate(self.system)
        return Scores(
            self.nodes,
            self.labels,
            scipy.sparse.csr_array((found.score, (found.node, found.label)), shape=self.seeds.shape),
            np.bincount(dummy.node, dummy.score, size).astype(np.float64),
            float(max(found.residual.max(), dummy.residual[0]) * rate / (1 - rate)),
        )


class MAD(_Propagation):
    """Modified Adsorption.

    `graph` is a symmetric matrix (scipy sparse or dense) or an undirected networkx graph, with weights of 0 or more.
    `seeds` maps a node to a label, to a list of labels, or to a mapping from labels to weights.
    `mu1` weighs keeping the seeds' labels, `mu2` agreeing with neighbours and `mu3` falling back on the dummy.
    `entropy` is "smoothed", "paper" or "junto".

    >>> import networkx
    >>> MAD(networkx.path_graph("abcd"), {"a": "red", "d": "blue"}).iterate().best()
    {'a': 'red', 'b': 'red', 'c': 'blue', 'd': 'blue'}
    """

    def __init__(
        self,
        graph: Any,
        seeds: Mapping[Any, Any],
        *,
        mu1: float = 1.0,
        mu2: float = 0.01,
        mu3: float = 0.01,
        entropy: str = "smoothed",
        beta: float = 2.0,
    ) -> None:
        for name, mu in (("mu1", mu1), ("mu2", mu2), ("mu3", mu3)):
            check_above(name, mu, 0)
        super().__init__(graph, seeds, entropy, beta)
        self.mu3 = float(mu3)
        self.system = mad_system(self.edges, self.walk, float(mu1), float(mu2), self.mu3)
        if not contraction_rate(self.system) <= SLOWEST_RATE:
            raise ProblemError("mu2 times the weights dwarfs mu3, so MAD cannot converge. Scale the weights down.")

    def objective(self, scores: Scores) -> float:
        """Return the quantity Q that MAD minimises, at any scores for this graph and these labels."""
        if scores.nodes != self.nodes or scores.labels != self.labels:
            raise ProblemError("These scores belong to other nodes or labels.")
        x, dummy = scores.matrix, scores.dummy
        pairs = scipy.sparse.triu(coupling_matrix(self.system), format="coo")
        seeding = self.system.injection @ _squared_norms(x - self.seeds, dummy)
        smoothing = pairs.data @ _squared_norms(x[pairs.row] - x[pairs.col], dummy[pairs.row] - dummy[pairs.col])
        return float(seeding + smoothing + self.mu3 * _squared_norms(x, dummy - self.walk.abandon).sum())


class Adsorption(_Propagation):
    """Adsorption: a node's scores are the labels that a random walk from it is expected to return.

    The arguments are those of MAD. `iterate` and `push` solve the averaging view, and `sample` takes the walks.

    >>> scores = Adsorption([[0, 1], [1, 0]], {0: "red"}).iterate()
    >>> round(scores.of(1)["red"] + float(scores.dummy[1]), 6)
    1.0
    """

    def __init__(self, graph: Any, seeds: Mapping[Any, Any], *, entropy: str = "smoothed", beta: float = 2.0) -> None:
        super().__init__(graph, seeds, entropy, beta)
        if self.walk.proceed.max() > SLOWEST_RATE:
            raise ProblemError(
                f"A walk would never stop at node {list(self.nodes)[self.walk.proceed.argmax()]!r}, as happens under "
                "entropy='junto' at a node with fewer than two neighbours. Use the default entropy and beta."
            )
        self.system = adsorption_system(self.edges, self.walk)

    def sample(self, walks: int = 1000, *, seed: int = 0, workers: Workers | None = None) -> Scores:
        """Average that many walks from every node. With seed weights up to 1, the standard error is at most
        0.5 / sqrt(walks)."""
        check_whole("walks", walks, 1)
        check_whole("seed", seed, 0)
        endings = sample_endings(self.edges, self.walk, int(walks), int(seed), workers or Workers())
        return Scores(self.nodes, self.labels, endings @ self.seeds / walks, 1 - endings.sum(axis=1) / walks, None)


def _squared_norms(rows: Any, dummy: Any) -> Any:
    return rows.power(2).sum(axis=1) + dummy**2
