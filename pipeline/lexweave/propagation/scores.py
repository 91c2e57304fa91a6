"""What propagation returns."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lexweave.compiled import Array


class Convergence(NamedTuple):
    """How a Jacobi iteration went."""

    converged: bool  # whether further steps could move no score by more than the tolerance, apart from `top`'s cuts
    steps: int
    change: float  # the most that any score moved in the last step
    rate: float  # each step multiplies the error by at most this
    dropped: float  # the largest score that `top` cut in the last step


@dataclass(frozen=True, eq=False)
class Scores:
    """Each node's score for each label. A node's scores need not sum to 1."""

    nodes: dict[Hashable, int] = field(repr=False)  # each node's row, in the graph's order
    labels: list[Hashable] = field(repr=False)
    matrix: Any  # scipy CSR array (nodes, labels)
    dummy: Array  # (nodes,): the score of the label that stands for ignorance
    error_bound: float | None  # no score is further than this from the exact one; None for sampled walks
    convergence: Convergence | None = None

    def of(self, node: Hashable) -> dict[Hashable, float]:
        """Return the labels that reached a node, best first. In a draw, the one that the seeds name first leads."""
        row = slice(*self.matrix.indptr[self.nodes[node] : self.nodes[node] + 2])
        scored = zip(self.matrix.indices[row].tolist(), self.matrix.data[row].tolist(), strict=True)
        return {self.labels[label]: score for label, score in sorted(scored, key=lambda item: (-item[1], item[0]))}

    def best(self) -> dict[Hashable, Hashable]:
        """Return the best label of each node that any reached. The dummy does not compete."""
        return {node: next(iter(scored)) for node in self.nodes if (scored := self.of(node))}
