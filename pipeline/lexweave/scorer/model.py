"""The scorer's model, and the file that holds it."""

import json
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.errors import InputError
from lexweave.scorer.network import Network, network_from
from lexweave.store.files import file_digest

BUILT_IN = Path(__file__).with_name("model.json")
RESOURCES = ("wordfreq",)  # the packages whose data are evidence


class Model(NamedTuple):
    listing: Network
    rescoring: Network
    correction: Network
    usual: Network
    tie_weights: Array  # log-odds, for each kind of tie
    ignored: tuple[str, ...] = ()  # kinds of evidence on which every candidate counts as typical


def load_model(path: Path | None = None) -> Model:
    """Return the model in a file that `lexweave fit` wrote, or the built-in one."""
    try:
        stored = json.loads((path or BUILT_IN).read_bytes())
        listing, rescoring, correction, usual = (network_from(stored["networks"][name]) for name in Model._fields[:4])
        return Model(listing, rescoring, correction, usual, np.array(stored["tie_weights"]))
    except (ValueError, KeyError, TypeError):
        raise InputError(path or BUILT_IN, "this is not a model that `lexweave fit` wrote") from None


def model_digests(path: Path | None = None) -> dict[str, str]:
    """Return what identifies a model and the resources that it reads: its file's digest, and their versions."""
    return {"model": file_digest(path or BUILT_IN)} | resource_versions()


@cache
def resource_versions() -> dict[str, str]:
    """Return the version of each package whose data are evidence."""
    return {name: version(name) for name in RESOURCES}
