"""Which candidates a reviewer is asked about first."""

import numpy as np

from lexweave.compiled import Array

DOUBTFUL = 0.25  # the least doubt that is worth a reviewer's time


def doubt(confidence: Array, kept: Array) -> Array:
    """The chance that each decision is wrong, and so that a verdict repairs it."""
    return np.where(kept, 1 - confidence, confidence)


def priority(source: Array, doubts: Array) -> Array:
    """A word's doubtful pairs are asked together, so each ranks by the errors that they repair per verdict."""
    doubtful = doubts >= DOUBTFUL
    mean = np.bincount(source, doubts * doubtful) / np.maximum(np.bincount(source, doubtful), 1)
    return np.where(doubtful, mean[source], doubts)
