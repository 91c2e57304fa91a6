"""Recovers ±1 labels from signed edges and node evidence, and proves as much of the answer as it can."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.consistency.certificate import PROOF_LIMIT, Proof, examine
from lexweave.consistency.method import FORMS, Method, require_choice, require_count
from lexweave.consistency.problem import EPSILON, Batch, Problem, node_signs, read_problem
from lexweave.consistency.reduction import Reduction, component_numbers, soften, split
from lexweave.consistency.roof import settle_groups
from lexweave.consistency.rounding import best_polished, oriented, round_by_eigenvector, signs
from lexweave.consistency.search import SEARCH_LIMIT, exhaust, follow_chains
from lexweave.workers import SERIAL, Workers

__all__ = ["Proof", "Recovery", "recover"]

ROUNDS = 8
TOLERANCE = 1e-5  # Labels and proofs settle long before the SDP's value does.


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
        """Mark the nodes on which every optimal labelling agrees with `labels`."""
        return np.asarray(self.proof != Proof.NONE)


class _Job(NamedTuple):
    method: Method
    joint: bool
    proof_limit: int
    shortcuts: bool


class _Block(NamedTuple):
    batch: Batch
    roundoff: Array
    guess: Array


class _Solved(NamedTuple):
    labels: Array
    proof: Array
    gap: Array
    estimated: Array


def _solve_block(job: _Job, block: _Block) -> _Solved:
    batch, roundoff, guess = block
    if job.joint:
        batch, roundoff = soften(batch, roundoff), 2 * roundoff
    vectors = job.method.vectors(batch)
    guesses = [round_by_eigenvector(batch, vectors, job.joint), np.zeros_like(guess)]
    if job.joint:
        guesses += [signs(vectors[:, 0]), guess]
    labels = follow_chains(batch, roundoff, best_polished(batch, roundoff, guesses))
    # Ending on single flips ensures that no softened edge has both its nodes at +1, so that the gap carries over.
    labels = best_polished(batch, roundoff, [labels])
    solved = _Solved(labels, *examine(batch, labels, roundoff, vectors, job.joint, job.proof_limit))
    return _exhausted(batch, roundoff, solved) if job.joint and job.shortcuts else solved


def _exhausted(batch: Batch, roundoff: Array, solved: _Solved) -> _Solved:
    """Finish the tiny components that the SDP left open."""
    wanted = (batch.sizes() <= SEARCH_LIMIT) & (batch.totals(solved.proof == Proof.NONE) > 0)
    labels, shared, margins = exhaust(batch, roundoff, solved.labels, wanted)
    labels = best_polished(batch, roundoff, [labels])
    proof = solved.proof * (labels == solved.labels)
    proof[shared & (proof == Proof.NONE)] = Proof.EXHAUSTION
    return _Solved(labels, proof, np.where(wanted, margins, solved.gap), solved.estimated & ~wanted)


def _blocks(batch: Batch, roundoff: Array, guess: Array, spans: list[tuple[int, int]]) -> list[_Block]:
    blocks = []
    for first, stop in spans:
        rows = slice(batch.starts[first], batch.starts[stop])
        blocks.append(_Block(batch.part(first, stop), roundoff[rows], guess[rows]))
    return blocks


def _solve(batch: Batch, roundoff: Array, guess: Array, job: _Job, workers: Workers) -> _Solved:
    spans = batch.spans(workers.count)
    if job.method.solver == "cvxpy":
        # Its vectors are as long as a block's largest component, and its global state is not safe between threads.
        spans, workers = [(c, c + 1) for c in range(len(batch.sizes()))], SERIAL
    solved = workers.map(_solve_block, job, _blocks(batch, roundoff, guess, spans))
    return _Solved(*map(np.concatenate, zip(*solved, strict=True)))


def _groups_of_block(_: None, block: _Block) -> Array:
    return settle_groups(block.batch, block.roundoff)


def _settle_groups(reduction: Reduction, workers: Workers) -> Array:
    """Settle what roof duality can, and return those nodes."""
    nodes, batch = split(reduction.problem, reduction.settled == 0)
    blocks = _blocks(batch, reduction.roundoff[nodes], reduction.settled[nodes], batch.spans(workers.count))
    labels = np.concatenate(workers.map(_groups_of_block, None, blocks))
    reduction.settle(nodes[labels != 0], labels[labels != 0])
    return np.asarray(nodes[labels != 0])


def _joint(reduction: Reduction, job: _Job, workers: Workers) -> _Solved:
    """Settle, split and solve. What a partial certificate pins is settled too, and the rest is solved again."""
    reduction.settle_dominated()
    proof = np.zeros_like(reduction.settled)
    if job.shortcuts and not reduction.settled.all():
        proof[_settle_groups(reduction, workers)] = Proof.ROOF_DUALITY
    labels = signs(reduction.problem.evidence)
    waiting, gaps, estimated = reduction.settled == 0, [np.empty(0)], [np.empty(0, np.bool_)]
    for rounds_left in reversed(range(ROUNDS)):
        if not waiting.any():
            break
        nodes, batch = split(reduction.problem, waiting)
        solved = _solve(batch, reduction.roundoff[nodes], labels[nodes], job, workers)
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


def _two_stage(reduction: Reduction, job: _Job, workers: Workers) -> _Solved:
    """Solve the edges alone, then give each component the sign that its evidence favours."""
    labels, proof = reduction.settled.copy(), np.zeros_like(reduction.settled)
    if labels.all():
        return _Solved(labels, proof, np.empty(0), np.empty(0, np.bool_))
    nodes, batch = split(reduction.problem, labels == 0)
    roundoff, sizes = reduction.roundoff[nodes], batch.sizes()
    edges_alone = batch._replace(evidence=np.zeros(len(nodes)))
    solved = _solve(edges_alone, roundoff, labels[nodes], job, workers)
    labels[nodes] = oriented(batch, solved.labels)
    votes = batch.evidence * labels[nodes]
    # The sign is proven if it wins even when every node that is not pinned votes against it.
    worst = np.where(solved.proof != Proof.NONE, votes, -np.abs(votes))
    sure = batch.totals(worst - roundoff) > sizes * EPSILON * batch.totals(np.abs(votes))
    proof[nodes] = solved.proof * np.repeat(sure, sizes)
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
    tolerance: float = TOLERANCE,
    sweeps: int = Method.sweeps,
    proof_limit: int = PROOF_LIMIT,
    shortcuts: bool = True,
) -> Recovery:
    """Label each node +1 or -1.

    `edges` is the symmetric signed matrix A (sparse, dense or a networkx graph) and `evidence` is w. `clamps` holds
    +1 or -1 for a node whose label is given and 0 for a free one. Both may also be mappings from nodes.

    The joint form maximises the sum over i < j of A_ij y_i y_j, plus w'y. The two-stage form maximises that sum
    over the edges between free nodes, which is its objective, and then w'y, with edges to clamped nodes counted in w.

    `rank`, `tolerance` and `sweeps` set the low-rank solver. A component of over `proof_limit` nodes is solved but not
    proven. `shortcuts` lets the joint form use roof duality before the SDP, and try every labelling of a tiny
    component after it.

    >>> found = recover([[0, 2, 0], [2, 0, -1], [0, -1, 0]], [1.0, -0.5, 0.2])
    >>> found.labels.tolist(), bool(found.proven.all()), found.gap
    ([1, 1, -1], True, 0.0)
    """
    require_choice("form", form, FORMS)
    require_count("proof limit", proof_limit, 0)
    job = _Job(Method(solver, rank, tolerance, sweeps), form == "joint", proof_limit, shortcuts)
    problem = read_problem(edges, evidence)
    given = node_signs(clamps, edges, len(problem.evidence), "clamps", (1, -1, 0))
    solved = (_joint if job.joint else _two_stage)(Reduction(problem, given), job, workers)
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
