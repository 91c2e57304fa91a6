"""Intervals from resampling headwords, since the translations of one word are right or wrong together."""

from collections.abc import Sequence

import numpy as np

from lexweave.compiled import Array

RESAMPLES = 1000
SEED = 0


def resampled_totals(counts: Sequence[Array]) -> list[Array]:
    """Return the sums of RESAMPLES draws from each system's (headwords, counts). All systems get the same draws.

    Headwords with equal counts are interchangeable, so one multinomial draw over the distinct rows is an exact
    resample, and its cost does not grow with the dictionary.
    """
    rows, repeats = np.unique(np.hstack(counts), axis=0, return_counts=True)
    draws = np.random.default_rng(SEED).multinomial(repeats.sum(), repeats / repeats.sum(), RESAMPLES)
    # Sums of whole numbers are exact in float64, in whatever order the threads add them.
    return list(np.hsplit(draws.astype(np.float64) @ rows, len(counts)))


def interval(samples: Array) -> tuple[float, float]:
    """Return the central 95% of the samples."""
    low, high = np.percentile(samples, (2.5, 97.5))
    return float(low), float(high)


def p_value(differences: Array, observed: float) -> float:
    """Return how often luck alone gives so large a difference, in either direction, by the shifted bootstrap."""
    return float((np.count_nonzero(np.abs(differences - observed) >= abs(observed) - 1e-12) + 1) / (RESAMPLES + 1))
