"""The linear system behind both Adsorption and MAD (Talukdar and Crammer, 2009).

Each label's scores x solve (Diag(diagonal) - coupling) x = injection * y, where y holds the label's seeds.
"""

from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel


class Edges(NamedTuple):
    """A symmetric matrix of positive weights in CSR form, without a diagonal."""

    indptr: Array  # int64 (nodes + 1,)
    indices: Array  # int32 (entries,)
    weights: Array  # float64 or float32 (entries,)


class Walk(NamedTuple):
    """What a random walk does at each node. The three probabilities sum to 1."""

    proceed: Array
    inject: Array
    abandon: Array


class System(NamedTuple):
    coupling: Edges
    diagonal: Array
    injection: Array  # multiplies a node's seed labels
    ignorance: Array  # the right-hand side of the dummy label


def walk_from_entropy(entropy: Array, is_seed: Array, beta: float = 2.0) -> Walk:
    """Return the paper's probabilities, from each node's entropy in nats."""
    c = np.log(beta) / np.log(beta + np.exp(entropy))
    d = np.where(is_seed, (1 - c) * np.sqrt(entropy), 0.0)
    z = np.maximum(c + d, 1.0)
    return Walk(c / z, d / z, 1 - (c + d) / z)


@kernel
def _couple(edges: Edges, share: Array, coupling: Array, total: Array) -> None:
    indptr, indices, weights = edges
    for v in range(len(share)):
        row = 0.0
        for e in range(indptr[v], indptr[v + 1]):
            coupling[e] = (share[v] + share[indices[e]]) * weights[e]
            row += coupling[e]
        total[v] = row


def _coupled(edges: Edges, share: Array) -> tuple[Edges, Array]:
    """Return the matrix (share_u + share_v) W_uv, and its row sums."""
    coupling, total = np.empty_like(edges.weights), np.empty_like(share)
    _couple(edges, share, coupling, total)
    return edges._replace(weights=coupling), total


def mad_system(edges: Edges, walk: Walk, mu1: float, mu2: float, mu3: float) -> System:
    """Return the system whose solution minimises MAD's objective."""
    coupling, total = _coupled(edges, mu2 * walk.proceed)
    injection = mu1 * walk.inject
    return System(coupling, injection + total + mu3, injection, mu3 * walk.abandon)


def adsorption_system(edges: Edges, walk: Walk) -> System:
    """Return Adsorption's averaging equations, each scaled by strength / p_cont, which makes them symmetric.

    A walk that proceeds from an isolated node has nowhere to go, so it ends in the dummy label.
    """
    coupling, strength = _coupled(edges, np.full_like(walk.proceed, 0.5))
    isolated = strength == 0
    scale = np.where(isolated, 1.0, strength / walk.proceed)
    return System(coupling, scale, scale * walk.inject, scale * (walk.abandon + isolated * walk.proceed))
