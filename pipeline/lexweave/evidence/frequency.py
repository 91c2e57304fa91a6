"""Evidence from how common each word is in running text, alone and against its rivals."""

import numpy as np

from lexweave.arrays import numbered
from lexweave.compiled import Array
from lexweave.evidence.pool import Named, Pool, once
from lexweave.evidence.rivals import lead, plausibility
from lexweave.graph.words import spellings_of
from lexweave.text.frequencies import zipf_frequencies

COMMONEST = 7  # Zipf units
LIKELY = 0.3  # of the plausibility of a word's best candidate: a rival that is compared by its frequency


@once
def frequencies(pool: Pool) -> list[Array]:
    """Return for each side two rows from 0 to 1, for the form and the lemma of each word; 0 where there is no list."""
    graph, found = pool.view.graph, []
    for side, (language, _, _) in zip(pool.sides, (pool.view.source, pool.view.target), strict=True):
        words, place = numbered(side.words)
        zipf = zipf_frequencies(spellings_of(graph, words).to_pylist(), graph.languages[language])
        found.append(np.zeros((2, len(place)), np.float32) if zipf is None else zipf.clip(0.1)[:, place] / COMMONEST)
    return found


def word_frequency(pool: Pool) -> Named:
    """Yield the features. A word's expected share is how much of its use would fall to the other word, if each word's
    occurrences were divided among its plausible translations.
    """
    both, weight = frequencies(pool), plausibility(pool)
    for (side, other), ((form, own), (_, partner)) in ((pool.sides, both), (pool.sides[::-1], both[::-1])):
        yield f"{side.name}_has_frequency", own > 0
        yield f"{side.name}_frequency", own
        yield f"{side.name}_inflected", 2 * (own - form) + 0.5
        yield f"{side.name}_commoner", (own - partner) * (own * partner > 0) + 0.5
        yield f"{side.name}_lead_in_frequency", 1.5 * lead(side, partner, weight) + 0.5
        yield f"{side.name}_rival_frequency", side.best_rival(partner * (weight >= LIKELY * side.best_rival(weight)))
        claimed = other.total(weight * 10 ** (COMMONEST * own))
        offered = weight * 10 ** (COMMONEST * partner) / claimed
        yield f"{side.name}_expected_share", np.sqrt(offered / side.total(offered))
