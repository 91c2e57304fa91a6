"""Examples with known answers, made by hiding the user's own dictionaries in turn and inferring them again."""

import zlib
from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, find, fraction, pair_keys, scrambled
from lexweave.compiled import Array
from lexweave.evidence.candidates import propose_around
from lexweave.evidence.case import examine, pair_hashes
from lexweave.evidence.features import features_of
from lexweave.evidence.view import view_of
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.model import Graph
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


class Examples(NamedTuple):
    rows: Array  # uint8 (examples, features)
    truth: Array  # bool: the hidden dictionary lists the pair
    hashes: Array  # uint64
    source: Array  # int32
    target: Array  # int32


def choose_folds(graph: Graph, most: int = FOLDS, headwords: int = HEADWORDS) -> list[Fold]:
    """Dictionaries whose languages a pivot still joins without them. Names decide which, so that edits do not."""
    languages = LanguageGraph(graph.language_pairs())
    large = [(int(a), int(b)) for a, b, links in graph.dictionaries if links >= SMALLEST]
    large.sort(key=lambda pair: zlib.crc32(" ".join(graph.languages[side] for side in pair).encode()))
    chosen: list[tuple[int, int, bool]] = []
    for a, b in large:
        if len(chosen) < most and languages.routes(graph.languages[a], graph.languages[b], 1):
            chosen.append((*((a, b) if len(chosen) % 2 else (b, a)), False))
    partial = [(b, a, True) for a, b, _ in chosen[::PARTIAL_EVERY]]
    folds = chosen[: most - len(partial)] + partial
    return [Fold(*fold, headwords // len(folds)) for fold in folds]


def examples_of(job: tuple[Graph, str], fold: Fold) -> Examples:
    """Only candidates whose two words both occur in the hidden dictionary can be told right from wrong by it."""
    graph, method = job
    left, right = graph.links_between(fold.source, fold.target)
    hidden = np.ones(len(left), np.bool_)
    if fold.partial:
        hidden = fraction(scrambled(pair_hashes(graph, left, right))) < 0.5
    view = view_of(graph, fold.source, fold.target, (left[hidden], right[hidden]))
    headwords = distinct(left)
    headwords = headwords[view.degree[headwords] > 0]
    draw = fraction(scrambled(graph.shapes.digest[graph.words.spelling[headwords]] + fold.partial))
    headwords = headwords[draw * len(headwords) < fold.headwords]
    candidates = propose_around(view, method, headwords)
    source, target = candidates.source, candidates.target
    covered = np.zeros(len(view.degree), np.bool_)
    covered[headwords] = covered[right] = True
    judged = np.flatnonzero(covered[source] & covered[target] & ~view.lists(source, target))
    rows = features_of(examine(view, candidates, SERIAL), SERIAL).values[:, judged].T
    source, target = source[judged], target[judged]
    truth = find(pair_keys(left, right), pair_keys(source, target)) >= 0
    return Examples(np.ascontiguousarray(rows), truth, pair_hashes(graph, source, target), source, target)
