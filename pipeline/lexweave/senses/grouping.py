"""Gives each pair a sense: a group among its source word's translations, and a definition."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from lexweave.arrays import numbered, probability
from lexweave.compiled import Array
from lexweave.consistency.partition import partition
from lexweave.evidence.ties import sharing
from lexweave.graph.texts import unpacked
from lexweave.graph.view import Pairs, View
from lexweave.graph.words import spellings_of
from lexweave.scorer.network import Network, load_networks, predict_one_way
from lexweave.senses.definitions import Options, sense_options
from lexweave.senses.matrices import Matrices, Matrix, best_columns, members_of, overlap
from lexweave.senses.synonymy import synonymy_features
from lexweave.text.columns import take, to_numpy
from lexweave.text.folding import folded
from lexweave.workers import SERIAL, Workers

NETWORKS = Path(__file__).with_name("networks.json")
COMPARED = 24  # likeliest translations of a word that are compared with each other
CAUTION = 1.5  # log-odds. Joining two senses hides a meaning, where parting two synonyms only adds a number
AS_FITTING = 0.65  # share of the chance of a translation's likeliest sense
MISFIT = 0.45  # share of the chance of its likeliest sense, below which a translation leaves its group's for that
LABELLED = 0.8  # the weight of a sense with a label, so that it loses to a general one that fits as well
VARIANTS = 8.0  # the log-odds between two spellings of one word


class Grouped(NamedTuple):
    """One value for each pair."""

    group: Array  # equal for the translations of one word that share a meaning
    sense: Array  # the group's sense among Graph.senses, or -1 where the inputs give the word none
    fitting: Matrix  # pairs by senses: those that fit the pair about as well as its group's


@cache
def networks() -> dict[str, Network]:
    """Return the networks that scripts/fit_senses.py fitted, on language pairs that no benchmark scores."""
    return load_networks(NETWORKS)


def group_by_sense(matrices: Matrices, pairs: Pairs, chance: Array, workers: Workers = SERIAL) -> Grouped:
    """Return each pair's group and sense. A pair that an input lists under a definition stays under it."""
    belonging = sparse.csr_array((len(chance), matrices.owners.shape[0]), dtype=np.float32)
    if belonging.shape[1]:
        belonging = belonging_of(matrices, sense_options(matrices, pairs), len(chance), networks()["belonging"])
    group = partition(signed_graph(matrices, pairs, chance, belonging, networks()["synonymy"]), workers)
    belonging.data *= np.where(_is_labelled(matrices.view, belonging.indices), LABELLED, 1)
    sense = sense_of_groups(group, belonging)
    stated = belonging.multiply(matrices.word_senses[pairs[1]]).tocsr()
    is_stated, best = np.diff(stated.indptr) > 0, _row_maxima(belonging)
    chosen = members_of(sense + 1, stated.shape[1] + 1).T.tocsr()[:, 1:]
    sense = np.where(overlap(belonging, chosen) < MISFIT * best, best_columns(belonging), sense)
    sense = np.where(is_stated & (overlap(stated, chosen) == 0), best_columns(stated), sense)
    cells = belonging.tocoo()
    cells.data *= (cells.data >= AS_FITTING * best[cells.row]) & ~is_stated[cells.row]
    return Grouped(np.where(sense < 0, group, len(group) + sense), sense, (cells + stated).tocsr())


def sense_of_groups(group: Array, belonging: Matrix) -> Array:
    """Return, for each pair, the sense that most of its group belongs to, or -1."""
    sense: Array = best_columns(members_of(group, len(group)) @ belonging)[group]
    return sense


def _is_labelled(view: View, sense: Array) -> Array:
    """Say which senses' definitions start with a label of their usage, as `(law)` and `colloquial:` do."""
    texts = take(unpacked(view.graph.senses.texts), view.graph.senses.definition[sense])
    return to_numpy(pc.match_substring_regex(texts, r"^(\(|\S+( \S+)?:)"))


def _row_maxima(matrix: Matrix) -> Array:
    cells, best = matrix.tocoo(), np.zeros(matrix.shape[0])
    np.maximum.at(best, cells.row, cells.data)
    return best


def belonging_of(matrices: Matrices, options: Options, size: int, network: Network) -> Matrix:
    """Return pairs by senses: the chance that a dictionary would list the pair under that sense."""
    chance = probability(predict_one_way(network, options.features))
    return sparse.csr_array((chance, (options.pair, options.sense)), (size, matrices.owners.shape[0]))


def signed_graph(matrices: Matrices, pairs: Pairs, chance: Array, belonging: Matrix, network: Network) -> Matrix:
    """Return pairs by pairs: the evidence, in log-odds, that two translations of one word share a meaning."""
    first, second = sharing(pairs[0], chance, np.arange(len(chance)), COMPARED)
    compared, ends = numbered(np.concatenate([first, second]))  # most words have one translation
    features = synonymy_features(
        matrices, (pairs[0][compared], pairs[1][compared]), belonging[compared], *np.split(ends, 2)
    )
    log_odds = predict_one_way(network, features) - CAUTION
    log_odds[_are_variants(matrices.view, pairs[1][first], pairs[1][second])] = VARIANTS
    edges = sparse.csr_array((log_odds, (first, second)), (len(chance), len(chance)))
    return edges + edges.T


def _are_variants(view: View, one: Array, other: Array) -> Array:
    """Say which are two spellings of one word, as `cœur` and `coeur` are. Homophones in Chinese are not."""
    shapes = view.graph.shapes
    variants: Array = (shapes.digest[one] == shapes.digest[other]) & (view.pos[one] == view.pos[other])
    one, other = (spellings_of(view.graph, words[variants]).to_pylist() for words in (one, other))
    variants[variants] = [folded(a) == folded(b) for a, b in zip(one, other, strict=True)]
    return variants
