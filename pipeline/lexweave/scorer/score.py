"""The score stage: calibrated log-odds for each candidate."""

from typing import NamedTuple

import numpy as np

from lexweave.candidates.propose import Candidates
from lexweave.compiled import Array
from lexweave.evidence.features import Features, features_of
from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Pool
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
    pool = Pool(view, candidates, workers)
    features, paths = features_of(pool), path_measures(pool)
    basis = np.where(paths["pivots"] > 0, 2, paths["detours"] > 0).astype(np.int8)
    return Scored(*pool.pairs, np.zeros(len(basis), np.float32), basis, paths["shared_pos"], features)


def score(weighed: Scored, model: Model, workers: Workers = SERIAL) -> Scored:
    return weighed._replace(log_odds=predict(model.network, weighed.features.values, workers))
