"""Adsorption as a random walk."""

from typing import Any, NamedTuple

import numpy as np
import scipy

from lexweave.compiled import Array
from lexweave.propagation.probabilities import transitions
from lexweave.propagation.system import Edges, Walk
from lexweave.workers import Workers

BATCH = 1 << 18  # walks that share a stream of random numbers; fixed, so that the threads do not change the result


class _Job(NamedTuple):
    edges: Edges
    cumulative: Array  # (entries + 1,): the running sum of the chances of all steps
    walk: Walk
    walks: int
    seed: int


def _step(job: _Job, here: Array, chance: Array) -> Array:
    first, last = job.edges.indptr[here], job.edges.indptr[here + 1] - 1
    entry = np.searchsorted(job.cumulative, job.cumulative[first] + chance, side="right") - 1
    neighbours: Array = job.edges.indices[np.clip(entry, first, last)]
    return neighbours


def _walk_batch(job: _Job, first: int) -> tuple[Array, Array]:
    """Take a batch of walks side by side. Return each distinct start * nodes + seed reached, and how often."""
    random, size = np.random.default_rng([job.seed, first]), len(job.walk.proceed)
    start = here = np.arange(first, min(first + BATCH, size * job.walks)) // job.walks
    endings = []
    while len(here):
        draw = random.random(len(here))
        injects = draw < job.walk.inject[here]
        endings.append(start[injects] * size + here[injects])
        proceeds = (
            (draw >= 1 - job.walk.proceed[here]) & ~injects & (job.edges.indptr[here] < job.edges.indptr[here + 1])
        )
        start, here = start[proceeds], _step(job, here[proceeds], random.random(proceeds.sum()))
    return np.unique(np.concatenate(endings), return_counts=True)


def sample_endings(edges: Edges, walk: Walk, walks: int, seed: int, workers: Workers) -> Any:
    """Return a sparse matrix of how many of each node's walks ended in each seed's labels, and not in the dummy."""
    size = len(walk.proceed)
    job = _Job(edges, np.concatenate(([0.0], np.cumsum(transitions(edges)[1]))), walk, walks, seed)
    batches = workers.map(_walk_batch, job, range(0, size * walks, BATCH))
    endings, counts = (np.concatenate(column) for column in zip(*batches, strict=True))
    return scipy.sparse.csr_array((counts, np.divmod(endings, size)), shape=(size, size))
