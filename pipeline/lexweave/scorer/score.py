"""The score stage: for each candidate, the log-odds that it is right and that it is the usual translation."""

from typing import NamedTuple

import numpy as np

from lexweave.candidates.propose import Candidates
from lexweave.compiled import Array
from lexweave.evidence.features import Features, features_of, mirrored
from lexweave.evidence.frequency import frequencies
from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Pool
from lexweave.graph.view import View
from lexweave.memory import release_memory
from lexweave.scorer.first_choices import first_choices
from lexweave.scorer.model import Model
from lexweave.scorer.network import Network, attribute, predict
from lexweave.workers import SERIAL, Workers

BASES = ("spelling or distant paths", "longer paths", "pivot")


class Scored(NamedTuple):
    """One value for each candidate."""

    source: Array  # int32
    target: Array  # int32
    log_odds: Array  # float32: that the pair is a right translation
    basis: Array  # int8: index into BASES, the shortest kind of path between the two words
    shared_pos: Array  # int64: the parts of speech in which they meet at a pivot
    features: Features  # named for the reader: "source" is the word that they look up
    usual: Array  # float32 (2, candidates): log-odds that the target is the source's usual translation, and the reverse
    first_choice: Array  # bool: whether the lower of the default thresholds holds; see first_choices.py


def score(view: View, candidates: Candidates, model: Model, workers: Workers = SERIAL, flipped: bool = False) -> Scored:
    """Return the model's answers. `flipped` is for a reader who looks up the view's target language."""
    pool = Pool(view, candidates, workers)

    def measure() -> tuple[tuple[Array, Array], Features]:
        closest = _closest_ties(pool)
        release_memory()
        return closest, features_of(pool)

    # Frequencies are looked up by Python, which leaves the other cores to the kernels.
    closest, features = workers.together(lambda: frequencies(pool), measure)[1]
    names = features.names, tuple(features.names[place] for place in mirrored(features.names))
    network = _network(model, features)
    right, usual = np.stack([predict(network, reading, features.values, workers) for reading in names], 1)
    log_odds, features = right[int(flipped)], features._replace(names=names[flipped])
    source, target = candidates[:2]
    reader, pairs = (view.flipped(), (target, source)) if flipped else (view, (source, target))
    return Scored(source, target, log_odds, *closest, features, usual, first_choices(reader, pairs, log_odds))


def _closest_ties(pool: Pool) -> tuple[Array, Array]:
    """Return each candidate's index into BASES, and the parts of speech in which its words meet at a pivot."""
    paths = path_measures(pool)
    return np.where(paths["pivots"] > 0, 2, paths["detours"] > 0).astype(np.int8), paths["shared_pos"]


def shares_of(model: Model, features: Features, place: int) -> tuple[float, Array]:
    """Return a typical candidate's log-odds, and what each feature adds to them for this one."""
    return attribute(_network(model, features), features.names, features.values[:, place])


def _network(model: Model, features: Features) -> Network:
    """Return the model's network, blind to the kinds of evidence that it is to ignore."""
    ignored = [name for name, kind in zip(features.names, features.kinds, strict=True) if kind in model.ignored]
    return model.network._replace(scale=model.network.scale * ~np.isin(model.network.names, ignored))
