"""How many labels the SDP recovers under the paper's model. Labels are rounded as there, and not polished."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.consistency.certificate import PROOF_LIMIT, certified
from lexweave.consistency.generative import NoiseModel, evidence_weight
from lexweave.consistency.method import FORMS, Method, require_choice, require_count, require_noise
from lexweave.consistency.problem import Batch, read_problem
from lexweave.consistency.reduction import split
from lexweave.consistency.rounding import oriented, round_by_eigenvector
from lexweave.errors import ProblemError
from lexweave.progress import SILENT, Progress
from lexweave.workers import SERIAL, Workers

TRIALS_PER_BLOCK = 10
MOST_TRIALS = 1_000_000


@dataclass(frozen=True)
class Trials:
    """The trials at one edge noise. When nodes are not observed, labels count as right up to one overall sign."""

    edge_noise: float
    nodes: int
    right: Array  # int64 (trials,): labels recovered
    certified: Array | None  # bool (trials,): the labels found passed the certificate; None if too large to test

    @property
    def shares(self) -> Array:
        return self.right / self.nodes

    def chance_of_at_least(self) -> Array:
        """Return, for k from 0 to the number of nodes, the share of trials that recovered at least k labels."""
        return np.cumsum(np.bincount(self.right, minlength=self.nodes + 1)[::-1])[::-1] / len(self.right)


class _Job(NamedTuple):
    model: NoiseModel
    batch: Batch
    node_noise: float | None
    joint: bool
    seed: int


def _trial(job: _Job, edge_noise: float, number: int) -> tuple[int, bool]:
    truth, edges, evidence = job.model.draw(edge_noise, job.node_noise, np.random.default_rng([job.seed, number]))
    weight = evidence_weight(edge_noise, job.node_noise or 0) if job.joint else 0.0
    batch = job.batch._replace(weights=edges.data, evidence=weight * evidence)
    labels = round_by_eigenvector(batch, Method().vectors(batch), job.joint)
    passed = certified(batch, labels, batch.joined().roundoff(), job.joint, PROOF_LIMIT).all()
    if not job.joint:
        labels = oriented(batch._replace(evidence=evidence), labels)
    right = int(np.count_nonzero(labels == truth))
    return max(right, len(truth) - right) if job.node_noise is None else right, bool(passed)


def _run_block(job: _Job, block: tuple[float, range]) -> list[tuple[int, bool]]:
    return [_trial(job, block[0], number) for number in block[1]]


def _check(edge_noises: Sequence[float], trials: int, node_noise: float | None, form: str, seed: int) -> None:
    for noise in edge_noises:
        require_noise("edge noise", noise)
    require_noise("node noise", node_noise or 0)
    require_count("number of trials", trials, 1)
    require_count("seed", seed, 0)
    require_choice("form", form, FORMS)
    if trials > MOST_TRIALS:
        raise ProblemError(f"The number of trials may be at most {MOST_TRIALS:,}.")
    if form == "joint" and node_noise is None:
        raise ProblemError("The joint form weighs the nodes' reports against the edges', so it needs a node noise.")


def simulate(
    graph: Any,
    edge_noises: Sequence[float],
    trials: int,
    *,
    node_noise: float | None = None,
    form: str = "two-stage",
    seed: int = 0,
    workers: Workers = SERIAL,
    progress: Progress = SILENT,
) -> list[Trials]:
    """Draw and solve `trials` observations of the graph at each edge noise.

    Trial t draws the same random numbers at every noise, so a level's result does not depend on the other levels.
    """
    _check(edge_noises, trials, node_noise, form, seed)
    problem = read_problem(graph)
    size = len(problem.evidence)
    require_count("number of nodes", size, 2)
    _, batch = split(problem, np.ones(size, np.bool_))
    job = _Job(NoiseModel(batch.joined().matrix()), batch, node_noise, form == "joint", seed)
    runs = [range(trials)[first : first + TRIALS_PER_BLOCK] for first in range(0, trials, TRIALS_PER_BLOCK)]
    results, testable = [], batch.sizes().max() <= PROOF_LIMIT
    with progress.task("Simulating", len(edge_noises) * len(runs)) as advance:
        for noise in edge_noises:
            right, passed = np.concatenate(workers.map(_run_block, job, [(noise, run) for run in runs], advance)).T
            results.append(Trials(noise, size, right, passed.astype(np.bool_) if testable else None))
    return results
