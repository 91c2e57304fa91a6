"""A held-out score that costs a fraction of a run, for the guard of every update.

It hides a dictionary in the graph that is already built, and infers a sample of its headwords.
"""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, scrambled
from lexweave.candidates.hiding import hide_and_propose
from lexweave.compiled import Array
from lexweave.decision.decide import decide
from lexweave.decision.rulings import rulings_in
from lexweave.evaluation.bootstrap import interval, resampled_totals
from lexweave.evaluation.counts import harmonic_mean
from lexweave.graph.view import Pairs
from lexweave.project.settings import Settings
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
    """Score a dictionary that is hidden and inferred again, or return None if nothing could be found.

    The sample goes by a hash of the spelling, so edits hardly move it.
    """
    graph, settings, workers = pipeline.graph.value(), pipeline.settings, pipeline.workers
    languages = graph.languages.index(source_lang), graph.languages.index(target_lang)
    left, right = graph.links_between(*languages)
    links, hidden = np.diff(graph.links.indptr), np.bincount(np.append(left, right), minlength=len(graph.words.pos))
    is_linked = links > hidden
    headwords = distinct(left[is_linked[left]])
    headwords = np.sort(headwords[np.argsort(scrambled(graph.shapes.digest[headwords]))[:HEADWORDS]])
    findable = left[np.isin(left, headwords) & is_linked[right]]
    if not len(findable):
        return None
    method = settings.method if pipeline.learns else Settings.method
    trial = hide_and_propose(graph, languages, (left, right), method, headwords, workers)
    view, candidates = trial.view, trial.candidates

    def counts(kept: Pairs) -> Array:
        """Count, for each headword, the pairs that are right, judged and findable."""
        judged = trial.judged(*kept)
        groups = kept[0][judged & trial.right(*kept)], kept[0][judged], findable
        return np.column_stack([np.bincount(words, minlength=len(links))[headwords] for words in groups])

    pivoted, model = pivot_pairs(view), pipeline.model.value()
    if pipeline.learns:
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
