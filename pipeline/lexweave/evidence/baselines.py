"""The two classic methods, for comparison: plain pivoting, and one-time inverse consultation (OTIC)."""

import numpy as np

from lexweave.arrays import distinct, pair_keys, ranges, split_keys
from lexweave.compiled import Array
from lexweave.evidence.candidates import Candidates
from lexweave.evidence.features import Features
from lexweave.evidence.paths import HUB, MEASURES, measure_paths, standing_of
from lexweave.evidence.score import BASES, Scored
from lexweave.evidence.view import View

SURE = 20.0  # the log-odds that stand for a score of 1


def pivot_pairs(view: View) -> Candidates:
    """Every pair that shares a translation, unless that pivot is a hub."""
    links, (_, low, high), (_, first, last) = view.graph.links, view.source, view.target
    sources = np.repeat(np.arange(low, high), view.degree[low:high])
    pivots = links.indices[links.indptr[low] : links.indptr[high]]
    sources, pivots = (column[view.degree[pivots] <= HUB] for column in (sources, pivots))
    before = np.concatenate([[0], np.cumsum(links.indices < first)])
    within = np.concatenate([[0], np.cumsum(links.indices < last)])
    start, stop = links.indptr[pivots], links.indptr[pivots + 1]
    path, entry = ranges(start + before[stop] - before[start], start + within[stop] - within[start])
    source, target = split_keys(distinct(pair_keys(sources[path], links.indices[entry])))
    return Candidates(source, target, *np.zeros((2, len(source)), np.float32))


def score_baseline(view: View, candidates: Candidates, method: str) -> Scored:
    """Pivoting is sure of every pair. OTIC's score is Dice's coefficient of the two words' pivots. Neither is calibrated."""
    source, target = candidates[:2]
    measured, shared_pos = measure_paths(view, standing_of(view, distinct(source), distinct(target)), source, target)
    share = measured[MEASURES.index("overlap")] if method == "otic" else np.ones(len(source), np.float32)
    basis = np.full(len(source), BASES.index("pivot"), np.int8)
    return Scored(
        source, target, _log_odds(share), basis, shared_pos, Features((), (), np.empty((0, len(source)), np.uint8))
    )


def _log_odds(share: Array) -> Array:
    with np.errstate(divide="ignore"):
        result: Array = np.clip(np.log(share) - np.log1p(-share), -SURE, SURE)
    return result
