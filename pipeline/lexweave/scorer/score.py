"""The score stage: calibrated log-odds for each candidate."""

from typing import NamedTuple

import numpy as np

from lexweave.candidates.propose import Candidates
from lexweave.compiled import Array
from lexweave.evidence.case import Case, examine
from lexweave.evidence.features import Features, features_of
from lexweave.graph.view import View
from lexweave.scorer.network import predict
from lexweave.scorer.training import Model
from lexweave.workers import SERIAL, Workers

BASES = ("spelling or distant paths", "longer paths", "pivot")


class Scored(NamedTuple):
    """One value for each candidate."""

    source: Array  # int32
    target: Array  # int32
    log_odds: Array  # float32
    basis: Array  # int8: index into BASES, the shortest kind of path between the two words
    shared_pos: Array  # int64: the parts of speech in which they meet at a pivot
    features: Features


def weigh(view: View, candidates: Candidates, workers: Workers = SERIAL) -> Scored:
    """All the evidence, before a model has scored it: the log-odds are still 0."""
    case = examine(view, candidates, workers)
    log_odds = np.zeros(len(candidates.source), np.float32)
    return Scored(*candidates[:2], log_odds, basis_of(case), case.shared_pos, features_of(case, workers))


def score(weighed: Scored, model: Model, workers: Workers = SERIAL) -> Scored:
    return weighed._replace(log_odds=predict(model.network, weighed.features.values, workers))


def basis_of(case: Case) -> Array:
    return np.where(case.measured["pivots"] > 0, 2, case.measured["detours"] > 0).astype(np.int8)
