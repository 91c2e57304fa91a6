"""Evidence from rivals: the best of the main measures among each word's other candidates."""

import numpy as np

from lexweave.evidence.correspondences import letter_odds
from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Named, Pool, log_scaled
from lexweave.evidence.spelling import spelling_measures


def rivals(pool: Pool) -> Named:
    measured, odds = path_measures(pool) | spelling_measures(pool), letter_odds(pool)
    for side, other in (pool.sides, pool.sides[::-1]):
        relative = side.relative_score()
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
