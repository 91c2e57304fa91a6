"""The pairs that the graph alone makes likely, from which spelling and the worth of each pivot language are learnt."""

import numpy as np

from lexweave.arrays import distinct, fraction, pair_keys, split_keys
from lexweave.compiled import Array
from lexweave.evidence.pool import Pool, once
from lexweave.graph.model import pair_hashes
from lexweave.graph.view import Pairs


@once
def sure_pairs(pool: Pool) -> Array:
    """Return the sorted keys of the pairs whose words are each other's best, or a pivot's only two translations."""
    view, (forward, backward) = pool.view, (side.score > side.best_rival(side.score) for side in pool.sides)
    mutual_best = pair_keys(*pool.pairs)[forward & backward]
    links, partners = view.graph.links, np.full((2, len(view.degree)), -1, np.int32)
    for partner, (_, start, stop) in zip(partners, (view.source, view.target), strict=True):
        pivots = links.indices[links.indptr[start] : links.indptr[stop]]
        words = np.repeat(np.arange(start, stop, dtype=np.int32), view.degree[start:stop])
        partner[pivots] = words
        partner[pivots[partner[pivots] != words]] = -1
    return distinct(np.concatenate([mutual_best, pair_keys(*partners[:, (partners[0] >= 0) & (partners[1] >= 0)])]))


def sample_of_sure_pairs(pool: Pool, size: int) -> Pairs:
    """Return about so many sure pairs. They are drawn by their spellings, and the share that is drawn moves in steps,
    so that an edit of a source seldom changes the sample.
    """
    source, target = split_keys(sure_pairs(pool))
    drawn = fraction(pair_hashes(pool.view.graph, source, target)) < 2 ** np.round(np.log2(size / max(len(source), 1)))
    return source[drawn], target[drawn]
