"""Evidence from parts of speech: whether they agree, and which they are."""

import numpy as np

from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Named, Pool, log_scaled
from lexweave.graph.model import pos_bit

OPEN_CLASSES = ("noun", "properNoun", "verb", "adjective", "adverb")


def part_of_speech(pool: Pool) -> Named:
    """Yield how far the words' parts of speech agree, and which open classes they have."""
    measured = path_measures(pool)
    own, other = (pool.view.pos[side.words] for side in pool.sides)
    unknown = (own == 0) | (other == 0)
    yield "pos_unknown", unknown
    yield "pos_shared", (own & other != 0) | unknown
    yield (
        "pos_overlap",
        np.where(unknown, 1, np.bitwise_count(own & other) / np.maximum(np.bitwise_count(own | other), 1)),
    )
    yield "clashing_pivots", log_scaled(measured["clashing_pivots"], 8)
    for name in OPEN_CLASSES:
        yield name, ((own & pos_bit(name) != 0).astype(np.float32) + (other & pos_bit(name) != 0)) / 2
    for side, bits in zip(pool.sides, (own, other), strict=True):
        yield f"{side.name}_pos_fit", measured[f"{side.name}_pos_fit"]
        yield f"{side.name}_parts_of_speech", log_scaled(np.maximum(np.bitwise_count(bits), 1), 5)
