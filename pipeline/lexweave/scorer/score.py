"""The score stage: calibrated log-odds for each candidate."""

from typing import NamedTuple

import numpy as np

from lexweave.candidates.propose import Candidates
from lexweave.compiled import Array
from lexweave.evidence.cognates import LIKENESS
from lexweave.evidence.features import Features, features_of, joined, mirrored
from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Pool
from lexweave.graph.view import View
from lexweave.memory import release_memory
from lexweave.scorer.comparison import comparison_features, frequencies_of
from lexweave.scorer.first_choices import first_choices
from lexweave.scorer.model import Model
from lexweave.scorer.network import Network, attribute, matched, predict, predict_both_ways, predict_one_way
from lexweave.workers import SERIAL, Workers

BASES = ("spelling or distant paths", "longer paths", "pivot")
HOPELESS = -5.0  # log-odds of being listed, below which the other networks are not asked
FAINT = 0.01
INDIRECT_LIKENESS = np.float32(1)  # log-odds
TRUST_FACTOR = 3  # pivots confirm only some of the true cognates, so a share of a third is full trust


class Weighed(NamedTuple):
    """All the evidence, before a model has scored it."""

    basis: Array
    shared_pos: Array
    features: Features


class Scored(NamedTuple):
    """One value for each candidate."""

    source: Array  # int32
    target: Array  # int32
    log_odds: Array  # float32: that the pair is a right translation
    basis: Array  # int8: index into BASES, the shortest kind of path between the two words
    shared_pos: Array  # int64: the parts of speech in which they meet at a pivot
    features: Features
    usual: Array  # float32 (2, candidates): log-odds that the target is the source's usual translation, and the reverse
    first_choice: Array  # bool: whether the lower of the default thresholds holds; see first_choices.py


def weigh(view: View, candidates: Candidates, workers: Workers = SERIAL) -> Weighed:
    pool = Pool(view, candidates, workers)
    paths = path_measures(pool)
    basis = np.where(paths["pivots"] > 0, 2, paths["detours"] > 0).astype(np.int8)
    shared_pos = paths["shared_pos"]
    del paths
    return Weighed(basis, shared_pos, features_of(pool))


def score(view: View, candidates: Candidates, model: Model, workers: Workers = SERIAL, flipped: bool = False) -> Scored:
    """`flipped` scores the pairs for a reader who looks up the view's target language."""
    pairs = candidates.source, candidates.target
    weighed, frequencies = workers.together(
        lambda: weigh(view, candidates, workers), lambda: frequencies_of(view, pairs)
    )
    basis, shared_pos, features = weighed
    del weighed
    release_memory()
    model = _ignoring(model, features)
    listing = predict(_reading(model.listing, features), features.values, workers)
    features = joined([features, comparison_features(pairs, listing, frequencies, features)])
    model = _ignoring(model, features)
    plausible = np.flatnonzero(listing > HOPELESS)
    usual, log_odds, values = np.stack([listing, listing]), listing.copy(), features.values.take(plausible, 1)
    usual[:, plausible] = predict_both_ways(_reading(model.usual, features), values, workers)
    if flipped:
        features = features._replace(names=tuple(features.names[place] for place in mirrored(features.names)))
    for network, weight in _second_scores(model, listing[plausible]):
        log_odds[plausible] += weight * predict_one_way(network, features._replace(values=values), workers)
    lowered = sum(_limits(features, log_odds).values())
    log_odds, usual = log_odds + lowered, usual + lowered
    first_choice = first_choices(view.flipped() if flipped else view, pairs[::-1] if flipped else pairs, log_odds)
    # With one dictionary on each side, nothing can confirm a pivot or oppose it, so its pairs get the benefit of doubt.
    if _feature(features, "source_isolated").any() and _feature(features, "target_isolated").any():
        first_choice |= basis == BASES.index("pivot")
    return Scored(*pairs, log_odds, basis, shared_pos, features, usual, first_choice)


def _ignoring(model: Model, features: Features) -> Model:
    ignored = [name for name, kind in zip(features.names, features.kinds, strict=True) if kind in model.ignored]
    networks = {name: getattr(model, name) for name in Model._fields[:4]}
    return model._replace(
        **{name: each._replace(scale=each.scale * ~np.isin(each.names, ignored)) for name, each in networks.items()}
    )


def _second_scores(model: Model, listing: Array) -> list[tuple[Network, Array]]:
    """The two networks that add to the listing network's log-odds, each with its weight.

    The correction counts in full for a pair that a dictionary would surely list, and less for the others: wordnets
    attest many a loose synonym that no lexicographer would give, and lack many a rare word that one would.
    """
    weight = np.clip(0.35 + listing / 6, 0.35, 1)
    return [(model.rescoring, (1 - weight) / 2), (model.correction, weight)]


def _feature(features: Features, name: str) -> Array:
    values: Array = features.values[features.names.index(name)] / np.float32(255)
    return values


def _limits(features: Features, log_odds: Array) -> dict[str, Array]:
    """What three features take off the log-odds by rule, since the prior's dictionaries have too few such cases.

    A pair is no surer than its links. And a pair of lookalikes that no short path joins is held down where spelling
    has earned little trust between the two languages. So is a pair that no label reached, and whose only tie is that
    one word resembles a translation of the other.
    """
    weight = np.log(np.maximum(_feature(features, "link_weight"), FAINT))
    ceiling = np.clip(TRUST_FACTOR * _feature(features, "earned_trust"), FAINT, 1 - 1e-6)
    pathless = _feature(features, "pivots") + _feature(features, "detours") == 0
    unreached = _feature(features, "source_score") + _feature(features, "target_score") == 0
    alike = _feature(features, "likeness") >= LIKENESS[0]
    like_gloss = np.maximum(_feature(features, "source_like_gloss"), _feature(features, "target_like_gloss"))
    excess = np.maximum(log_odds + weight - np.log(ceiling / (1 - ceiling)), 0)
    return {
        "link_weight": weight,
        "earned_trust": -excess * (pathless & alike),
        "agreement": -INDIRECT_LIKENESS * (pathless & unreached & ~alike & (like_gloss >= LIKENESS[0])),
    }


def shares_of(model: Model, features: Features, place: int) -> tuple[float, Array]:
    """A typical candidate's log-odds, and what each feature adds to them for this one."""
    model = _ignoring(model, features)
    column, same = features.values[:, place], np.arange(len(features.names))
    typical, shares = attribute(_reading(model.listing, features), column)
    listing = typical + shares.sum()
    for network, weight in _second_scores(model, listing) if listing > HOPELESS else ():
        base, added = attribute(matched(network, features.names, same), column)
        typical, shares = typical + float(weight) * base, shares + weight * added
    for name, (change,) in _limits(features._replace(values=column[:, None]), typical + shares.sum()).items():
        shares[features.names.index(name)] += change
    return typical, shares


def _reading(network: Network, features: Features) -> Network:
    return matched(network, features.names, mirrored(features.names))
