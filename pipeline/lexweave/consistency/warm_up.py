"""Solves a small problem that needs each of the SDP's kernels, which puts them in numba's cache.

A first run does this in a second process, while it compiles the earlier stages itself.
"""

import numpy as np

from lexweave.consistency.partition import partition
from lexweave.consistency.recover import recover

NODES = 40


def warm_up() -> None:
    """Recover and partition a graph of random signs, which no shortcut can settle."""
    random = np.random.default_rng(0)
    upper = np.triu(random.choice([-1.0, 1.0], (NODES, NODES)), 1)
    recover(upper + upper.T, random.normal(0, 0.1, NODES))
    partition(upper + upper.T)


if __name__ == "__main__":
    warm_up()
