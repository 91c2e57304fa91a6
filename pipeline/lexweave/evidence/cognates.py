"""Evidence of how far spelling can be trusted between these two languages, learnt where pivots can check it."""

import numpy as np

from lexweave.candidates.agreement import DOUBT, SHORT
from lexweave.candidates.lookalikes import GRADES
from lexweave.compiled import Array
from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Named, Pool, once
from lexweave.evidence.spelling import spelling_measures


@once
def earned_trust(pool: Pool) -> Array:
    """Return the share that a pivot confirms, of the pairs that look as alike as each and that one could confirm."""
    paths, shapes = path_measures(pool), pool.view.graph.shapes
    likeness = np.digitize(spelling_measures(pool)["likeness"], np.array(GRADES, np.float32))
    is_short = np.minimum(*map(pool.lengths, pool.sides)) < SHORT
    is_name = shapes.capital[pool.source.words] & shapes.capital[pool.target.words]
    kind = (likeness * 2 + is_short) * 2 + is_name
    confirmed = paths["pivots"] > 0
    checked = confirmed | (paths["opposing_languages"] > 0)
    share = np.bincount(kind, confirmed) / (np.bincount(kind, checked) + DOUBT)
    return np.where(likeness, share.round(2)[kind], 0)


def cognates(pool: Pool) -> Named:
    """Yield how far each pair's likeness can be trusted, and the same where no pivot joins it."""
    trust = earned_trust(pool)
    yield "earned_trust", trust
    yield "earned_trust_alone", trust * (path_measures(pool)["pivots"] == 0)
