"""The scorer's model: a built-in prior, adapted to the user's own dictionaries where some can be hidden."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.evidence.folds import Examples, choose_folds, examples_of
from lexweave.evidence.network import Network, fit
from lexweave.graph.model import Graph
from lexweave.progress import SILENT, Progress
from lexweave.workers import SERIAL, Workers

PRIOR = Path(__file__).with_name("prior.json")
FEWEST_EXAMPLES = 1000  # with fewer, learning would only add noise to the prior
EPOCHS = 4
RATE = 0.002


class Model(NamedTuple):
    network: Network
    tie_weights: Array  # log-odds, for each kind of tie
    folds: tuple[str, ...]  # the language pairs that were hidden to teach it
    examples: int


@cache
def prior() -> Model:
    """Fitted by scripts/fit_prior.py, on language pairs that no benchmark of this project scores."""
    stored = json.loads(PRIOR.read_text("ascii"))
    centre, scale, parameters = (np.array(stored[name], np.float32) for name in ("centre", "scale", "parameters"))
    return Model(Network(centre, scale, np.array(stored["mirror"]), parameters), np.array(stored["ties"]), (), 0)


def train(graph: Graph, method: str, workers: Workers = SERIAL, progress: Progress = SILENT) -> Model:
    folds = choose_folds(graph)
    with progress.task("Learning from hidden dictionaries", len(folds) + 1) as advance:
        made = workers.map(examples_of, (graph, method), folds, advance)
        examples = [part for part in made if len(part.truth)]
        if (size := sum(len(part.truth) for part in examples)) < FEWEST_EXAMPLES:
            return prior()
        network = learn(prior().network, examples, EPOCHS, RATE)
        names = {"-".join(graph.languages[side] for side in sorted(fold[:2])) for fold in folds}
        return Model(network, prior().tie_weights, tuple(sorted(names)), size)


def learn(start: Network, examples: Sequence[Examples], epochs: int, rate: float) -> Network:
    rows, truth, hashes = (np.concatenate([getattr(part, name) for part in examples]) for name in Examples._fields[:3])
    return fit(start, rows, truth, np.ones(len(truth)), hashes, epochs, rate)
