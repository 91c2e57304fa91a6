"""Evidence from MAD: how well each word's label reached the other."""

import numpy as np

from lexweave.evidence.pool import Named, Pool, log_scaled


def propagation(pool: Pool) -> Named:
    """Yield each side's score, alone and against those of its word's other candidates."""
    yield "agreement", np.sqrt(pool.source.relative_score * pool.target.relative_score)
    for side in pool.sides:
        yield f"{side.name}_score", log_scaled(side.score * 300, 300)
        yield f"{side.name}_relative_score", side.relative_score
        yield f"{side.name}_share_of_score", side.score / (side.total(side.score) + np.float32(1e-9))
