"""A held-out score that costs a fraction of a run, for the guard of every update.

It hides a dictionary in the graph that is already built, and infers a sample of its headwords.
"""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, find, pair_keys, scrambled
from lexweave.candidates.propose import propose_around
from lexweave.compiled import Array
from lexweave.decision.decide import decide
from lexweave.decision.rulings import rulings_in
from lexweave.evaluation.bootstrap import interval, resampled_totals
from lexweave.evaluation.counts import harmonic_mean
from lexweave.graph.view import Pairs, view_of
from lexweave.scorer.baselines import pivot_pairs, score_baseline
from lexweave.scorer.score import score
from lexweave.workflow.pipeline import Pipeline

HEADWORDS = 3000


class QuickScore(NamedTuple):
    """The both-word measures of docs/evaluation.md."""

    headwords: int
    findable: int
    precision: float
    recall: float
    f1: float
    interval: tuple[float, float]  # 95%, of F1
    pivoting_f1: float


def quick_score(pipeline: Pipeline, source_lang: str, target_lang: str) -> QuickScore | None:
    """None if nothing could be found again. The sample goes by a hash of the spelling, so edits hardly move it."""
    graph, settings, workers = pipeline.graph.value(), pipeline.settings, pipeline.workers
    languages = [graph.languages.index(code) for code in (source_lang, target_lang)]
    left, right = graph.links_between(*languages)
    view = view_of(graph, languages[0], languages[1], (left, right))
    headwords = distinct(left[view.degree[left] > 0])
    headwords = np.sort(headwords[np.argsort(scrambled(graph.shapes.digest[headwords]))[:HEADWORDS]])
    covered = np.zeros(len(view.degree), np.bool_)
    covered[headwords] = covered[right] = True
    findable = left[covered[left] & (view.degree[right] > 0)]
    if not len(findable):
        return None

    def counts(kept: Pairs) -> Array:
        """For each headword, the pairs that are right, judged and findable."""
        source, target = (words[covered[kept[0]] & covered[kept[1]]] for words in kept)
        found = source[find(pair_keys(left, right), pair_keys(source, target)) >= 0]
        return np.column_stack(
            [np.bincount(words, minlength=len(covered))[headwords] for words in (found, source, findable)]
        )

    pivoted, model = pivot_pairs(view), pipeline.model.value()
    if pipeline.learns:
        candidates = propose_around(view, settings.method, headwords)
        scored = score(view, candidates, model, workers) if len(candidates.source) else None
    else:
        scored = score_baseline(view, pivoted, settings.method) if len(pivoted.source) else None
    if scored is None:
        return None
    consistency = settings.consistency if pipeline.learns else "none"
    rulings = rulings_in(graph, (source_lang, target_lang), ())
    needed = np.where(scored.first_choice, settings.first_choice_cut, settings.cut)
    decided = decide(view, scored, model.tie_weights, rulings, needed, consistency, settings.one_to_one, workers)
    own, baseline = counts((decided.source[decided.kept], decided.target[decided.kept])), counts(pivoted[:2])
    precision, recall, f1 = map(float, _measures(own.sum(0)))
    spread = interval(_measures(resampled_totals([own])[0])[2])
    return QuickScore(
        len(headwords), len(findable), precision, recall, f1, spread, float(_measures(baseline.sum(0))[2])
    )


def _measures(totals: Array) -> tuple[Array, Array, Array]:
    right, judged, findable = np.moveaxis(totals, -1, 0)
    precision, recall = right / np.maximum(judged, 1), right / np.maximum(findable, 1)
    return precision, recall, harmonic_mean(precision, recall)
