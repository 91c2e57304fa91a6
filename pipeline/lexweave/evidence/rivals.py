"""Evidence from rivals: the best of the main measures among each word's other candidates."""

import numpy as np

from lexweave.compiled import Array
from lexweave.evidence.correspondences import letter_odds
from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import ByWord, Named, Pool, log_scaled, once
from lexweave.evidence.spelling import spelling_measures


@once
def plausibility(pool: Pool) -> Array:
    """Return a rough weight from 0 to 1 for each candidate, by which its rivals are compared with it."""
    reached = (pool.source.relative_score + pool.target.relative_score) / 2
    supported = 0.3 + 0.7 * np.minimum(path_measures(pool)["pivots"] + pool.view.lists(*pool.pairs), 1)
    result: Array = (reached**2 * supported + 0.001).astype(np.float32)
    return result


def lead(side: ByWord, values: Array, weight: Array) -> Array:
    """Return how far each value lies above the weighted mean of its word's candidates."""
    result: Array = values - side.total(values * weight) / side.total(weight)
    return result


def rivals(pool: Pool) -> Named:
    """Yield, for each side, the best measures among a candidate's rivals and how far it leads them."""
    measured, odds = path_measures(pool) | spelling_measures(pool), letter_odds(pool)
    weight = plausibility(pool)
    for side, other in (pool.sides, pool.sides[::-1]):
        relative = side.relative_score
        contests = {
            "score": log_scaled(side.score * 300, 300),
            "letter_odds": odds,
            "pivots": log_scaled(measured["pivots"], 30),
            "overlap": measured["overlap"],
            "mutual_claim": log_scaled(measured["mutual_claim"] * 4, 40),
            "glosses_matching": measured["glosses_matching"],
            "strength": relative / 2 + np.clip(odds - 0.4, 0, 0.4) * 1.25,
            "degree": log_scaled(pool.view.degree[other.words], 100) * (relative > 0.5),
        }
        yield f"{side.name}_strength", contests["strength"]
        yield from ((f"{side.name}_rival_{name}", side.best_rival(values)) for name, values in contests.items())
        yield f"{side.name}_rivals", log_scaled(side.total(np.minimum(measured["pivots"], 1)), 50)
        yield f"{side.name}_plausible_rivals", log_scaled(side.total(weight) - weight * 0.999, 12)
        leads = {
            "degree": log_scaled(pool.view.degree[other.words], 100),
            "languages": log_scaled(measured[f"{other.name}_languages"], 12),
            "pivot_languages": log_scaled(measured["pivot_languages"], 12),
            "pos_fit": measured[f"{other.name}_pos_fit"],
        }
        yield from ((f"{side.name}_lead_in_{name}", lead(side, values, weight) + 0.5) for name, values in leads.items())
