"""Examples with known answers, made by hiding the user's own dictionaries in turn and inferring them again."""

import zlib
from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, find, fraction, pair_keys, scrambled
from lexweave.candidates.channels import Channels, channels_of
from lexweave.candidates.propose import propose_around
from lexweave.candidates.spread import system_of
from lexweave.compiled import Array
from lexweave.evidence.features import features_of
from lexweave.evidence.pool import Pool
from lexweave.evidence.ties import FAINT, Ties, ties_among
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.model import Graph, pair_hashes
from lexweave.graph.view import view_of
from lexweave.workers import SERIAL

FOLDS = 12
HEADWORDS = 36_000  # sampled from all the folds together
SMALLEST = 100  # links in a dictionary that is worth hiding
PARTIAL_EVERY = 6  # one fold in so many leaves half its dictionary in view, as when a user extends one


class Fold(NamedTuple):
    source: int
    target: int
    partial: bool
    headwords: int
    salt: int  # so that each fold draws other regions


class Examples(NamedTuple):
    rows: Array  # uint8 (examples, features)
    truth: Array  # bool: the hidden dictionary lists the pair
    hashes: Array  # uint64
    ties: Ties
    names: tuple[str, ...]  # of the features


class FoldInputs(NamedTuple):
    graph: Graph
    channels: Channels  # of the whole graph
    method: str


def fold_inputs(graph: Graph, method: str) -> FoldInputs:
    return FoldInputs(graph, channels_of(view_of(graph, 0, 0)), method)


def choose_folds(graph: Graph, most: int = FOLDS, headwords: int = HEADWORDS) -> list[Fold]:
    """Dictionaries whose languages a pivot still joins without them. Names decide which, so that edits do not."""
    languages = LanguageGraph(graph.language_pairs())
    large = [(int(a), int(b)) for a, b, links in graph.dictionaries if links >= SMALLEST]
    salt = {pair: zlib.crc32(" ".join(graph.languages[side] for side in pair).encode()) for pair in large}
    chosen: list[Fold] = []
    for a, b in sorted(large, key=salt.__getitem__):
        if len(chosen) < most and languages.routes(graph.languages[a], graph.languages[b], 1):
            source, target = (a, b) if salt[a, b] % 2 else (b, a)
            chosen.append(Fold(source, target, False, 0, salt[a, b]))
    partial = [Fold(fold.target, fold.source, True, 0, fold.salt + 1) for fold in chosen[::PARTIAL_EVERY]]
    folds = chosen[: most - len(partial)] + partial
    return [fold._replace(headwords=headwords // len(folds)) for fold in folds]


def examples_of(inputs: FoldInputs, fold: Fold) -> Examples:
    """Only candidates whose two words both occur in the hidden dictionary can be told right from wrong by it."""
    graph = inputs.graph
    left, right = graph.links_between(fold.source, fold.target)
    drawn = fraction(scrambled(pair_hashes(graph, left, right))) < (0.5 if fold.partial else 1)
    hidden = left[drawn], right[drawn]
    system = system_of(inputs.channels.without(hidden), map(graph.span, fold[:2]), inputs.method)
    view = view_of(graph, fold.source, fold.target, hidden)
    headwords = distinct(left)
    headwords = headwords[view.degree[headwords] > 0]
    # Whole regions are drawn, so that most rivals of a drawn word are drawn too.
    draws = fraction(scrambled(graph.words.region[headwords].astype(np.int64) + fold.salt))
    headwords = headwords[draws * len(headwords) < fold.headwords]
    covered = np.zeros(len(view.degree), np.bool_)
    covered[headwords] = covered[right] = True
    candidates = propose_around(view, system, headwords, covered)
    del system
    source, target = candidates.source, candidates.target
    judged = np.flatnonzero(covered[source] & covered[target] & ~view.lists(source, target))
    features = features_of(Pool(view, candidates, SERIAL))
    source, target = source[judged], target[judged]
    truth = find(pair_keys(left, right), pair_keys(source, target)) >= 0
    ties = ties_among(view, source, target, np.minimum(FAINT + candidates.forward[judged], 1))
    return Examples(features.values.T[judged], truth, pair_hashes(graph, source, target), ties, features.names)
