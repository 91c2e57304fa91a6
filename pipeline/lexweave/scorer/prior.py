"""The built-in model, which scripts/fit_prior.py fits on language pairs that no benchmark of this project scores."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.scorer.network import Network, load_networks, save_networks

NETWORKS = Path(__file__).with_name("prior.json")
TIES = Path(__file__).with_name("prior_ties.json")


class Model(NamedTuple):
    listing: Network  # would a dictionary that has both words list the pair? The user's dictionaries teach it too
    rescoring: Network  # what to add to those log-odds, once the rivals' and the words' frequencies are known
    correction: Network  # what to add instead, for the chance that the pair is a right translation
    usual: Network  # is the target word the usual translation of the source word?
    tie_weights: Array  # log-odds, for each kind of tie
    folds: tuple[str, ...] = ()  # the language pairs that were hidden to teach it
    examples: int = 0


@cache
def prior() -> Model:
    listing, rescoring, correction, usual = map(load_networks(NETWORKS).__getitem__, Model._fields[:4])
    return Model(listing, rescoring, correction, usual, np.array(json.loads(TIES.read_text("ascii"))))


def save_prior(model: Model) -> None:
    save_networks(NETWORKS, {name: getattr(model, name) for name in Model._fields[:4]})
    TIES.write_text(json.dumps(model.tie_weights.round(3).tolist()) + "\n", "ascii")
