"""Fits a model to examples, and adapts one to a user's dictionaries by hiding each in turn."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexweave.arrays import fraction, probability, scrambled
from lexweave.candidates.hiding import hide_and_propose, sample_of_words
from lexweave.compiled import Array
from lexweave.errors import LexweaveError
from lexweave.evidence.features import features_of, mirrored
from lexweave.evidence.pool import Pool
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.model import Graph
from lexweave.progress import SILENT, Progress
from lexweave.scorer.model import Model, load_model
from lexweave.scorer.network import Labelled, Network, fit, loss, predict
from lexweave.workers import SERIAL, Workers

HELD_BACK = 0.05  # of the headwords, whose examples give the validation loss
MOST_DICTIONARIES = 12
HEADWORDS = 36_000  # sampled from all the hidden dictionaries together
SMALLEST = 100  # links in a dictionary that is worth hiding
FEWEST_EXAMPLES = 1000  # with fewer, learning would only add noise
EPOCHS = 4
RATE = 0.002
OWN_SHARE = 0.5  # of an example's truth is the hidden dictionary's word, since it lacks many a right pair


class Examples(NamedTuple):
    """Candidates with what is known about them."""

    names: tuple[str, ...]  # of the features
    labelled: Labelled
    headword: Array  # uint64: a hash of each one's source word


class Fitted(NamedTuple):
    """A network, and its loss for each answer on the examples that were held back."""

    network: Network
    examples: int
    loss_before: Array
    loss_after: Array


def fit_network(start: Network, parts: Sequence[Examples], epochs: int, rate: float) -> Fitted:
    """Return the network after training. A headword's examples are all held back, or none is."""
    held = [fraction(part.headword) < HELD_BACK for part in parts]
    order = [parts[0].names.index(name) for name in start.names]

    def joined(chosen: Sequence[Array]) -> Labelled:
        pieces = ([column[rows] for column in part.labelled] for part, rows in zip(parts, chosen, strict=True))
        rows, truth, weight = map(np.concatenate, zip(*pieces, strict=True))
        return Labelled(rows.take(order, 1), truth, weight)

    training, validation = joined([~rows for rows in held]), joined(held)
    network = fit(start, training, epochs, rate)
    return Fitted(network, len(training.rows), loss(start, validation), loss(network, validation))


def adapt(graph: Graph, method: str, workers: Workers = SERIAL, progress: Progress = SILENT) -> tuple[Model, Fitted]:
    """Return the built-in model after it has learnt which pairs the graph's dictionaries list."""
    model = load_model()
    hideable = _hideable(graph)
    job = model.network, graph, method, HEADWORDS // max(len(hideable), 1)
    with progress.task("Learning from hidden dictionaries", len(hideable) + 1) as advance:
        parts = workers.map(_examples, job, hideable, advance)
        if sum(len(part.headword) for part in parts) < FEWEST_EXAMPLES:
            raise LexweaveError(
                "there is too little to learn from: a model learns from a dictionary that it can infer again through "
                "a third language, as eng-fra from eng-spa and spa-fra, and needs about a thousand entries of those"
            )
        fitted = fit_network(model.network, parts, EPOCHS, RATE)
    names = {"-".join(graph.languages[side] for side in languages) for languages in hideable}
    return model._replace(network=fitted.network, adapted_to=tuple(sorted(names))), fitted


def _hideable(graph: Graph) -> list[tuple[int, int]]:
    """Return dictionaries whose languages a pivot still joins without them, chosen by a hash of their names."""
    neighbours, names = LanguageGraph(graph.language_pairs()).neighbours, graph.languages
    pairs = [
        (a, b)
        for a, b, links in graph.dictionaries.tolist()
        if links >= SMALLEST and neighbours[names[a]] & neighbours[names[b]]
    ]
    return sorted(pairs, key=lambda pair: zlib.crc32(f"{names[pair[0]]} {names[pair[1]]}".encode()))[:MOST_DICTIONARIES]


def _examples(job: tuple[Network, Graph, str, int], languages: tuple[int, int]) -> Examples:
    """Return the candidates of a sample of a hidden dictionary's headwords, read from either side.

    Where the dictionary says nothing, the truth is what the network already believes, so that it keeps to that.
    """
    network, graph, method, size = job
    hidden = graph.links_between(*languages)
    trial = hide_and_propose(graph, languages, hidden, method, sample_of_words(graph, hidden[0], size))
    chosen = np.isin(trial.candidates.source, trial.headwords)
    source, target = trial.candidates.source[chosen], trial.candidates.target[chosen]
    names, _, values = features_of(Pool(trial.view, trial.candidates, SERIAL))
    values = np.hstack([values[:, chosen], values[:, chosen][mirrored(names)]])
    truth = probability(predict(network, names, values)).T
    share, listed = OWN_SHARE * np.tile(trial.judged(source, target), 2), np.tile(trial.right(source, target), 2)
    truth[:, 0] += share * (listed - truth[:, 0])
    headword = np.tile(scrambled(graph.shapes.digest[source]), 2)
    return Examples(names, Labelled(values.T, truth, np.ones_like(truth)), headword)
