"""The two classic methods, for comparison: plain pivoting, and one-time inverse consultation (OTIC).

As published, both take a pivot only where the two words meet it as the same part of speech.
"""

import numpy as np

from lexweave.arrays import distinct, pair_keys, ranges, split_keys
from lexweave.candidates.propose import Candidates
from lexweave.compiled import Array, kernel
from lexweave.evidence.features import Features
from lexweave.evidence.paths import HUB
from lexweave.graph.model import Links, entry_of
from lexweave.graph.view import Pairs, View
from lexweave.scorer.score import BASES, Scored

SURE = 20.0  # the log-odds that stand for a score of 1


def _link_pos(view: View) -> Array:
    """Return each link's parts of speech. An untagged link may be any."""
    return np.where(view.graph.links.pos, view.graph.links.pos, -1)


def pivot_pairs(view: View) -> Candidates:
    """Return every pair that shares a translation, unless one of the three words is a hub."""
    links = view.graph.links
    ends = []
    for _, start, stop in (view.source, view.target):
        entry = np.arange(links.indptr[start], links.indptr[stop])
        word = np.repeat(np.arange(start, stop), view.degree[start:stop])
        order = np.argsort(links.indices[entry], kind="stable")
        order = order[np.maximum(view.degree[word], view.degree[links.indices[entry]])[order] <= HUB]
        ends.append((word[order], links.indices[entry[order]], _link_pos(view)[entry[order]]))
    (sources, pivots, own), (targets, their_pivots, theirs) = ends
    left, right = ranges(np.searchsorted(their_pivots, pivots), np.searchsorted(their_pivots, pivots, "right"))
    source, target = split_keys(distinct(pair_keys(sources[left], targets[right])[own[left] & theirs[right] != 0]))
    return Candidates(source, target, *np.zeros((2, len(source)), np.float32))


def score_baseline(view: View, candidates: Candidates, method: str) -> Scored:
    """Return uncalibrated scores: pivoting is sure of every pair, and OTIC gives Dice's coefficient of the pivots."""
    (source, target, _, _), links = candidates, view.graph.links
    share, shared_pos = np.zeros(len(source)), np.zeros(len(source), np.int64)
    _consult(links._replace(pos=_link_pos(view)), view.graph.words.language, (source, target), share, shared_pos)
    with np.errstate(divide="ignore"):
        log_odds = np.log(share) - np.log1p(-share) if method == "otic" else np.full(len(source), SURE)
    basis = np.full(len(source), BASES.index("pivot"), np.int8)
    features = Features((), (), np.empty((0, len(source)), np.uint8))
    log_odds, first_choice = log_odds.clip(-SURE, SURE).astype(np.float32), np.zeros(len(source), np.bool_)
    return Scored(source, target, log_odds, basis, shared_pos.clip(0), features, np.stack([log_odds] * 2), first_choice)


@kernel
def _consult(links: Links, language: Array, pairs: Pairs, share: Array, shared_pos: Array) -> None:
    """Fill in OTIC's share, from the links in the parts of speech and the languages that both words have."""
    indptr, indices, pos, (source, target) = links.indptr, links.indices, links.pos, pairs
    counts = np.zeros((2, language[-1] + 1), np.int64)
    for c in range(len(source)):
        a, b, shared, comparable = source[c], target[c], 0, 0
        for e in range(indptr[a], indptr[a + 1]):
            low = entry_of(indptr, indices, b, indices[e])
            if indices[low] == indices[e] and pos[e] & pos[low]:
                shared += 1
                shared_pos[c] |= pos[e] & pos[low]
        for side, word in enumerate((a, b)):
            for e in range(indptr[word], indptr[word + 1]):
                counts[side, language[indices[e]]] += pos[e] & shared_pos[c] != 0
        for code in range(counts.shape[1]):
            if counts[0, code] and counts[1, code]:
                comparable += counts[0, code] + counts[1, code]
            counts[0, code] = counts[1, code] = 0
        share[c] = 2 * shared / comparable
