"""Logistic regression, for the few weights that are not a network's."""

import numpy as np

from lexweave.arrays import probability
from lexweave.compiled import Array

STEPS = 25  # of Newton's method, at most


def logistic_regression(inputs: Array, truth: Array, offset: Array | float = 0, penalty: float = 1e-3) -> Array:
    """Return the weights under which `offset + inputs @ weights` are the likeliest log-odds of the truth.

    `inputs` is (examples, weights). Half the squared weights, times `penalty`, are added to the loss.
    """
    weights = np.zeros(inputs.shape[1])
    for _ in range(STEPS):
        chance = probability(offset + inputs @ weights)
        slope = (truth - chance) @ inputs - penalty * weights
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + penalty * np.eye(len(weights))
        weights += (step := np.linalg.solve(curvature, slope))
        if np.abs(step).max() < 1e-6:
            break
    return weights
