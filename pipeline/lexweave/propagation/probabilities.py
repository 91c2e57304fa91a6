"""The three probabilities of the walk at each node, by each rule for a node's entropy."""

from collections.abc import Callable

import numpy as np

from lexweave.compiled import Array
from lexweave.propagation.system import Edges, Walk, walk_from_entropy


def transitions(edges: Edges) -> tuple[Array, Array]:
    """Return for each entry the node that it leaves and the chance that a step from there takes it."""
    origin = np.repeat(np.arange(len(edges.indptr) - 1), np.diff(edges.indptr))
    return origin, edges.weights / np.bincount(origin, edges.weights)[origin]


def entropy_of(edges: Edges) -> Array:
    """Return the entropy of each node's next step, in nats. It is 0 at a node with one neighbour or none."""
    origin, chance = transitions(edges)
    surprise = -np.log(np.where(chance > 0, chance, 1.0))
    return np.bincount(origin, chance * surprise, len(edges.indptr) - 1).astype(np.float64)


def _smoothed(entropy: Array, is_seed: Array, beta: float) -> Walk:
    """Count one more neighbour, so that equal weights give ln(degree + 1) and no seed loses its label."""
    return walk_from_entropy(np.logaddexp(entropy, 0.0), is_seed, beta)


def _junto(entropy: Array, is_seed: Array, beta: float) -> Walk:
    """Follow the authors' toolkit: entropy in bits, no exponential, and fixed values for a seed without entropy."""
    bits = entropy / np.log(2)
    c = np.log(beta) / np.log(beta + bits)
    d = is_seed * (1 - c) * np.sqrt(bits)
    stranded = is_seed & (d == 0)
    c[stranded], d[stranded] = 0.01, 0.99
    z = np.maximum(c + d, 1.0)
    return Walk(c / z, d / z, 1 - (c + d) / z)


RULES: dict[str, Callable[[Array, Array, float], Walk]] = {
    "smoothed": _smoothed,
    "paper": walk_from_entropy,
    "junto": _junto,
}
