"""Spreads each word of one language through the graph as a label of its own."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import run_starts
from lexweave.candidates.channels import channels_of
from lexweave.compiled import Array
from lexweave.graph.view import View
from lexweave.propagation.push import Seeds, push
from lexweave.propagation.system import System, Walk, adsorption_system, mad_system, walk_from_entropy
from lexweave.workers import Workers

MU = (1.0, 0.1, 0.03)
TOLERANCE = 0.01  # of a label's first score
TOP = 10
WEAKEST = 0.1  # of a label's best score in the other language


class Reached(NamedTuple):
    word: Array  # int32: where the label started
    other: Array  # int32: a word of the other language
    score: Array  # float32: relative to the label's first score at its own word


def system_of(view: View, method: str) -> System:
    """Return the method's linear system. Each word of the two languages absorbs the labels of the others, which keeps
    senses apart.
    """
    edges = channels_of(view)
    # With the paper's entropy, a word with one translation would inject nothing. ln(degree + 1) is never 0.
    kind = np.diff(edges.indptr).astype(np.int32)
    degrees = int(kind.max()) + 1
    table = walk_from_entropy(np.tile(np.log1p(np.arange(degrees)), 2), np.arange(2 * degrees) >= degrees)
    for _, start, stop in (view.source, view.target):
        kind[start:stop] += degrees
    walk = Walk(*(column.astype(np.float32)[kind] for column in table))
    return adsorption_system(edges, walk) if method == "adsorption" else mad_system(edges, walk, *MU)


def spread(view: View, system: System, words: Array, workers: Workers) -> Reached:
    """Return the target words that each of the source `words` reaches best."""
    wanted = np.zeros(len(view.degree), np.bool_)
    wanted[view.present(view.target)] = True
    seeds = Seeds(np.arange(len(words) + 1), words, system.diagonal[words] / system.injection[words])
    pushed = push(system, seeds, TOLERANCE, wanted, TOP, workers)
    best = run_starts(pushed.label)
    strong = pushed.score >= WEAKEST * pushed.score[best][np.cumsum(best) - 1]
    return Reached(words[pushed.label[strong]], pushed.node[strong], pushed.score[strong].astype(np.float32))
