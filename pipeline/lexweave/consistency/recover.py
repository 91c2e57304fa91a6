"""Recovers ±1 labels from signed edges and node evidence, and proves as much of the answer as it can."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.consistency.certificate import PROOF_LIMIT, Proof, examine
from lexweave.consistency.cvxpy_solver import solve_with_cvxpy
from lexweave.consistency.low_rank import solve_low_rank
from lexweave.consistency.problem import EPSILON, Batch, Problem, node_signs, read_problem
from lexweave.consistency.reduction import Reduction, component_numbers, split
from lexweave.consistency.rounding import best_polished, round_by_eigenvector, signs
from lexweave.errors import ProblemError
from lexweave.workers import SERIAL, Workers

__all__ = ["Proof", "Recovery", "recover"]

FORMS = ("joint", "two-stage")
SOLVERS = ("low-rank", "cvxpy")
ROUNDS = 8


@dataclass(frozen=True)
class Recovery:
    """A labelling, and what is known about it. A proof shows the best reading of the evidence, not the truth."""

    labels: Array  # int8 (nodes,): +1 or -1
    proof: Array  # int8 (nodes,): a Proof
    component: Array  # int32 (nodes,): connected components of the free nodes; a clamped node is alone in its own
    objective: float
    gap: float  # No labelling has an objective above objective + gap,
    gap_is_estimate: bool  # unless a component was too large to prove that.

    @property
    def proven(self) -> Array:
        """Where every optimal labelling agrees with `labels`."""
        return np.asarray(self.proof != Proof.NONE)


@dataclass(frozen=True)
class Method:
    """How each component is solved."""

    solver: str = "low-rank"
    rank: int = 16
    tolerance: float = 1e-7
    sweeps: int = 1000
    proof_limit: int = PROOF_LIMIT

    def __post_init__(self) -> None:
        if self.solver not in SOLVERS:
            raise ProblemError(f"There is no solver {self.solver!r}. Choose {' or '.join(SOLVERS)}.")
        for name, least in (("rank", 2), ("sweeps", 1), ("proof_limit", 0)):
            if not isinstance(value := getattr(self, name), int | np.integer) or value < least:
                raise ProblemError(f"{name} must be a whole number of at least {least}, not {value!r}.")
        if not 0 <= self.tolerance < 1:
            raise ProblemError(f"tolerance must be at least 0 and below 1, not {self.tolerance!r}.")

    def vectors(self, batch: Batch) -> Array:
        if self.solver == "cvxpy":
            return solve_with_cvxpy(batch)
        return solve_low_rank(batch, self.rank, self.tolerance, self.sweeps)


class _Block(NamedTuple):
    batch: Batch
    doubt: Array
    guess: Array


class _Solved(NamedTuple):
    labels: Array
    proof: Array
    gap: Array
    estimated: Array


def _solve_block(job: tuple[Method, bool], block: _Block) -> _Solved:
    (method, joint), (batch, doubt, guess) = job, block
    vectors = method.vectors(batch)
    guesses = [round_by_eigenvector(batch, vectors, joint)]
    if joint:
        guesses += [signs(vectors[:, 0]), guess]
    labels = best_polished(batch, doubt, guesses)
    return _Solved(labels, *examine(batch, labels, doubt, vectors, joint, method.proof_limit))


def _solve(whole: _Block, method: Method, joint: bool, workers: Workers) -> _Solved:
    batch, blocks = whole.batch, []
    for first, stop in batch.spans(workers.count):
        rows = slice(batch.starts[first], batch.starts[stop])
        blocks.append(_Block(batch.part(first, stop), whole.doubt[rows], whole.guess[rows]))
    return _Solved(*map(np.concatenate, zip(*workers.map(_solve_block, (method, joint), blocks), strict=True)))


def _joint(reduction: Reduction, method: Method, workers: Workers) -> _Solved:
    """Settle, split and solve. What a partial certificate pins is settled too, and the rest is solved again."""
    reduction.settle_dominated()
    labels, proof = signs(reduction.problem.evidence), np.zeros_like(reduction.settled)
    waiting, gaps, estimated = reduction.settled == 0, [np.empty(0)], [np.empty(0, np.bool_)]
    for rounds_left in reversed(range(ROUNDS)):
        if not waiting.any():
            break
        nodes, batch = split(reduction.problem, waiting)
        solved = _solve(_Block(batch, reduction.doubt[nodes], labels[nodes]), method, True, workers)
        labels[nodes], proof[nodes] = solved.labels, solved.proof
        proven = solved.proof != Proof.NONE
        again = (batch.totals(proven) > 0) & (rounds_left > 0)
        gaps.append(solved.gap[~again])
        estimated.append(solved.estimated[~again])
        waiting[nodes] = np.repeat(again, batch.sizes())
        pinned = nodes[proven & waiting[nodes]]
        reduction.settle(pinned, labels[pinned])
        waiting &= reduction.settled == 0
    settled = reduction.settled != 0
    proof[settled & (proof == Proof.NONE)] = Proof.DOMINANCE
    return _Solved(np.where(settled, reduction.settled, labels), proof, np.concatenate(gaps), np.concatenate(estimated))


def _two_stage(reduction: Reduction, method: Method, workers: Workers) -> _Solved:
    """Solve the edges alone, then give each component the sign that its evidence favours."""
    labels, proof = reduction.settled.copy(), np.zeros_like(reduction.settled)
    if labels.all():
        return _Solved(labels, proof, np.empty(0), np.empty(0, np.bool_))
    nodes, batch = split(reduction.problem, labels == 0)
    doubt, sizes = reduction.doubt[nodes], batch.sizes()
    edges_alone = batch._replace(evidence=np.zeros(len(nodes)))
    solved = _solve(_Block(edges_alone, doubt, labels[nodes]), method, False, workers)
    votes = batch.evidence * solved.labels
    total = batch.totals(votes)
    # Without a vote, a component's lowest node, which is in its last row, gets +1.
    sign = np.repeat(np.where(total == 0, solved.labels[batch.starts[1:] - 1], signs(total)), sizes)
    # The sign is proven if it wins even when every node that is not pinned votes against it.
    worst = np.where(solved.proof != Proof.NONE, votes * sign, -np.abs(votes))
    sure = batch.totals(worst - doubt) > sizes * EPSILON * batch.totals(np.abs(votes))
    labels[nodes], proof[nodes] = solved.labels * sign, solved.proof * np.repeat(sure, sizes)
    return solved._replace(labels=labels, proof=proof)


def _objective(problem: Problem, labels: Array, free: Array, form: str) -> float:
    if form == "joint":
        return problem.objective(labels)
    return problem._replace(evidence=np.zeros(len(labels))).objective(labels * free)


def recover(
    edges: Any,
    evidence: Any = None,
    *,
    form: str = "joint",
    clamps: Any = None,
    solver: str = "low-rank",
    workers: Workers = SERIAL,
    rank: int = Method.rank,
    tolerance: float = Method.tolerance,
    sweeps: int = Method.sweeps,
    proof_limit: int = PROOF_LIMIT,
) -> Recovery:
    """Label each node +1 or -1.

    `edges` is the symmetric signed matrix A (sparse, dense or a networkx graph) and `evidence` is w. `clamps` holds
    +1 or -1 for a node whose label is given and 0 for a free one. Both may also be mappings from nodes.

    The joint form maximises the sum over i < j of A_ij y_i y_j, plus w'y. The two-stage form maximises that sum
    over the edges between free nodes, which is its objective, and then w'y, with edges to clamped nodes counted in w.

    >>> found = recover([[0, 2, 0], [2, 0, -1], [0, -1, 0]], [1.0, -0.5, 0.2])
    >>> found.labels.tolist(), bool(found.proven.all()), found.gap
    ([1, 1, -1], True, 0.0)
    """
    if form not in FORMS:
        raise ProblemError(f"There is no form {form!r}. Choose {' or '.join(FORMS)}.")
    method, problem = Method(solver, rank, tolerance, sweeps, proof_limit), read_problem(edges, evidence)
    given = node_signs(clamps, edges, len(problem.evidence), "clamps", (1, -1, 0))
    solved = (_joint if form == "joint" else _two_stage)(Reduction(problem, given), method, workers)
    free = given == 0
    solved.proof[~free] = Proof.CLAMPED
    return Recovery(
        solved.labels,
        solved.proof,
        component_numbers(problem, free),
        _objective(problem, solved.labels, free, form),
        math.fsum(solved.gap[solved.gap > 0]),
        bool(solved.estimated.any()),
    )
