"""Which candidates a reviewer is asked about first."""

import numpy as np

from lexweave.compiled import Array

DOUBTFUL = 0.25  # the least doubt that is worth a reviewer's time


def doubt(confidence: Array, kept: Array) -> Array:
    """The chance that each decision is wrong, and so that a verdict repairs it."""
    return np.where(kept, 1 - confidence, confidence)
