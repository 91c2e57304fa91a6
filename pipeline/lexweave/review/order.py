"""Which candidates a reviewer is asked about first. scripts/simulate_review.py compares this order with others."""

import numpy as np

from lexweave.compiled import Array

DOUBTFUL = 0.25  # the least doubt that is worth a reviewer's time


def doubt(confidence: Array, thresholds: Array) -> Array:
    """Greatest at a pair's threshold. Verdicts on both sides of it repair nearly as much as any, and teach most."""
    result: Array = 0.5 - np.abs(confidence - thresholds)
    return result


def priority(source: Array, doubts: Array) -> Array:
    """A word's doubtful pairs are asked together, so each ranks by their mean."""
    doubtful = doubts >= DOUBTFUL
    mean = np.bincount(source, doubts * doubtful) / np.maximum(np.bincount(source, doubtful), 1)
    return np.where(doubtful, mean[source], doubts)
