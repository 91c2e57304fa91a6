"""The steps of `recover` one at a time, on the whole graph as it is given, with nothing folded away."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from lexweave.compiled import Array
from lexweave.consistency.certificate import PROOF_LIMIT, Proof, examine, relaxed_support, support
from lexweave.consistency.method import Method, require_count
from lexweave.consistency.problem import Problem, node_signs, read_problem
from lexweave.consistency.reduction import split
from lexweave.errors import ProblemError


@dataclass(frozen=True)
class Relaxation:
    """The SDP's solution Y = VV'. The reference node's vector is the first axis."""

    vectors: Array  # (nodes, rank), with unit rows
    objective: float  # The sum over i < j of A_ij Y_ij, plus w'V[:, 0]. It nears the SDP's value from below.


@dataclass(frozen=True)
class Certificate:
    """What is proven about a labelling. Without evidence, all of it holds up to the sign of each component."""

    holds: bool  # It is the only optimum, by the signed Laplacian's test in every component.
    pinned: Array  # bool (nodes,): every optimum agrees here; without evidence, relative to the component's lowest node
    objective: float
    gap: float
    gap_is_estimate: bool


def _read(edges: Any, evidence: Any) -> Problem:
    problem = read_problem(edges, evidence)
    if not len(problem.evidence):
        raise ProblemError("The graph has no nodes.")
    return problem


def _labelled(edges: Any, labels: Any, evidence: Any) -> tuple[Problem, Array]:
    problem = _read(edges, evidence)
    return problem, node_signs(labels, edges, len(problem.evidence), "labels", (1, -1))


def relax(edges: Any, evidence: Any = None, **method: Any) -> Relaxation:
    """Solve the SDP. `method` is `solver`, `rank`, `tolerance` and `sweeps`, as for `recover`.

    >>> round(relax([[0, -1, -1], [-1, 0, -1], [-1, -1, 0]]).objective, 4)
    1.5
    """
    problem = _read(edges, evidence)
    nodes, batch = split(problem, np.ones(len(problem.evidence), np.bool_))
    vectors = Method(**method).vectors(batch)[np.argsort(nodes)]
    return Relaxation(vectors, float(np.sum(relaxed_support(problem, vectors) + problem.evidence * vectors[:, 0]) / 2))


def signed_laplacian(edges: Any, labels: Any, evidence: Any = None) -> Any:
    """Return L(y) = Diag(y * (A y)) - A, sparse. With evidence, the reference node is added last, with the label +1."""
    problem, signs = _labelled(edges, labels, evidence)
    laplacian = sparse.diags_array(support(problem, signs)) - problem.matrix()
    if evidence is None:
        return laplacian.tocsr()
    column = sparse.csr_array(-problem.evidence[:, None])
    corner = sparse.csr_array([[np.sum(problem.evidence * signs)]])
    return sparse.block_array([[laplacian, column], [column.T, corner]], format="csr")


def certify(
    edges: Any, labels: Any, evidence: Any = None, *, proof_limit: int = PROOF_LIMIT, **method: Any
) -> Certificate:
    """Test any labelling: the certificate, the partial certificate and the gap.

    >>> path = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    >>> certify(path, [1, 1, 1]).holds, certify(path, [1, 1, -1]).holds
    (True, False)
    """
    require_count("proof limit", proof_limit, 0)
    problem, signs = _labelled(edges, labels, evidence)
    nodes, batch = split(problem, np.ones(len(signs), np.bool_))
    vectors = Method(**method).vectors(batch)
    found = examine(batch, signs[nodes], problem.roundoff()[nodes], vectors, evidence is not None, proof_limit)
    return Certificate(
        bool(np.all(found.proof == Proof.CERTIFICATE)),
        (found.proof != Proof.NONE)[np.argsort(nodes)],
        problem.objective(signs),
        float(found.gap.sum()),
        bool(found.estimated.any()),
    )
