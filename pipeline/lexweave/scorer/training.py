"""The scorer's model: a built-in prior, adapted to the user's own dictionaries where some can be hidden."""

from collections.abc import Callable, Sequence

import numpy as np

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.evidence.features import mirrored
from lexweave.evidence.ties import FAINT, Ties, fit_tie_weights, surprises
from lexweave.graph.model import Graph
from lexweave.memory import release_memory
from lexweave.progress import SILENT, Advance, Progress
from lexweave.scorer.folds import Examples, Fold, choose_folds, examples_of, fold_inputs
from lexweave.scorer.network import Labelled, Network, fit, matched, predict
from lexweave.scorer.prior import Model, prior
from lexweave.workers import SERIAL, Workers

FEWEST_EXAMPLES = 1000  # with fewer, learning would only add noise to the prior
LARGE = 8_000_000  # ends of links. A fold copies them all, so in a larger graph the folds take turns
EPOCHS = 3
RATE = 0.002  # higher gains little, and lets a small edit of a source change more pairs
STRIDE = 0.6  # of the way from the prior to the trained network, which has also learnt the quirks of its few folds


def train(
    graph: Graph,
    method: str,
    workers: Workers = SERIAL,
    progress: Progress = SILENT,
    meanwhile: Callable[[], object] = lambda: None,
) -> Model:
    """Fitting the network has work for one core only, so `meanwhile` is called beside it, if there is any fitting."""
    if not (folds := choose_folds(graph)):
        return prior()
    with progress.task("Learning from hidden dictionaries", len(folds) + 1) as advance:
        examples = _examples(graph, method, folds, workers, advance)
        if (count := sum(len(part.truth) for part in examples)) < FEWEST_EXAMPLES:
            return prior()
        names = {"-".join(graph.languages[side] for side in sorted(fold[:2])) for fold in folds}
        start = matched(prior().listing, examples[0].names, mirrored(examples[0].names))
        listing, ties = workers.together(lambda: learn(start, prior().tie_weights, examples), meanwhile)[0]
        return prior()._replace(listing=listing, tie_weights=ties, folds=tuple(sorted(names)), examples=count)


def _examples(graph: Graph, method: str, folds: list[Fold], workers: Workers, advance: Advance) -> list[Examples]:
    inputs = fold_inputs(graph, method)
    if workers.remote or len(graph.links.indices) < LARGE:
        return workers.map(examples_of, inputs, folds, advance)
    examples = []
    for fold in folds:
        release_memory()
        examples.append(examples_of(inputs, fold))
        advance()
    return examples


def learn(
    start: Network,
    ties: Array,
    examples: Sequence[Examples],
    epochs: int = EPOCHS,
    rate: float = RATE,
    stride: float = STRIDE,
) -> tuple[Network, Array]:
    """Train the network, then weigh the ties by what the truth about one candidate adds to the score of another."""
    rows, truth, hashes = (np.concatenate([getattr(part, name) for part in examples]) for name in Examples._fields[:3])
    network = fit(start, Labelled(rows, truth, hashes, np.zeros(len(truth), np.float32)), epochs, rate)
    network.parameters[:] = stride * network.parameters + (1 - stride) * start.parameters
    tied = [_tied(network, part) for part in examples]
    surprise, log_odds, answers = (np.concatenate(column) for column in zip(*tied, strict=True))
    return network, fit_tie_weights(surprise, log_odds, answers, ties)


def _tied(network: Network, examples: Examples) -> tuple[Array, Array, Array]:
    log_odds = predict(network, examples.rows.T, SERIAL)
    chance, ties = probability(log_odds), examples.ties
    live = np.minimum(chance[ties.first], chance[ties.second]) >= FAINT
    surprise = surprises(Ties(*(column[live] for column in ties)), examples.truth - chance)
    tied = surprise.any(1)
    return surprise[tied], log_odds[tied], examples.truth[tied]
