"""The scorer's model, and the file that holds it."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.errors import InputError
from lexweave.evidence.ties import KINDS
from lexweave.scorer.network import Network, network_as_json, network_from
from lexweave.store.files import file_digest
from lexweave.text.frequencies import resource_versions

BUILT_IN = Path(__file__).with_name("model.json")
FORMAT = "lexweave model 2"  # it changes with the features, since a model fitted to others would give nonsense
ANSWERS = ("right", "usual")  # of the network


class Model(NamedTuple):
    """All that was learnt before a run."""

    network: Network  # is the pair a right translation, and is it the one that a translator would use?
    tie_weights: Array  # log-odds, for each kind of tie
    adapted_to: tuple[str, ...] = ()  # the user's dictionaries that it learnt from, each as its two languages, sorted
    ignored: tuple[str, ...] = ()  # kinds of evidence in which every candidate counts as typical


def save_model(path: Path, model: Model, provenance: dict[str, object]) -> None:
    """Write a model, with a description of how it was made. Each part has a line, so that the first can be read."""
    parts = {
        "format": FORMAT,
        "adapted_to": model.adapted_to,
        "provenance": provenance | {"resources": resource_versions()},
        "tie_weights": dict(zip(KINDS, model.tie_weights.round(3).tolist(), strict=True)),
        "network": network_as_json(model.network),
    }
    lines = (f'"{name}":{json.dumps(part, separators=(",", ":"))}' for name, part in parts.items())
    path.write_text("{" + ",\n".join(lines) + "}\n", "ascii")


def load_model(path: Path | None = None) -> Model:
    """Return the model in a file that `lexweave fit` wrote, or the built-in one."""
    path = path or BUILT_IN
    try:
        stored = json.loads(path.read_bytes())
        if path != BUILT_IN and (
            stored["format"] != FORMAT or stored["network"]["names"] != [*load_model().network.names]
        ):
            raise InputError(path, "this model is for another version of lexweave; make it again with `lexweave fit`")
        network, tie_weights = network_from(stored["network"]), [stored["tie_weights"][kind] for kind in KINDS]
        model = Model(network, np.array(tie_weights, float), tuple(stored["adapted_to"]))
        numbers = np.concatenate([*network[1:], model.tie_weights])
        has_shape = len(network.names) == len(network.centre) == len(network.scale)
        if has_shape and len(network.layers()[-1][1]) == len(ANSWERS) and np.isfinite(numbers).all():
            return model
    except OSError as error:
        raise InputError(path, f"the model cannot be read: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(path, "this is not a model that `lexweave fit` wrote")


def model_digests(path: Path | None = None) -> dict[str, str]:
    """Return what identifies a model and the resources that it reads: its file's digest, and their versions."""
    if path and not path.is_file():
        raise InputError(path, "there is no such model; `lexweave fit` makes one")
    return {"model": file_digest(path or BUILT_IN)} | resource_versions()
