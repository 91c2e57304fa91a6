"""A small neural network from features to log-odds.

A network rather than trees, because it can go on learning from where it stands, and because a small change in a feature
makes a small change in its answers. Matrix products run on one BLAS thread over fixed chunks, so the bits never depend
on the number of cores.
"""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from lexweave.arrays import probability
from lexweave.compiled import Array
from lexweave.evidence.features import Features
from lexweave.workers import SERIAL, Workers

HIDDEN = (64, 24)
CHUNK = 1024
BATCH = 512
DECAY = 0.1
_NUMBERS = ("centre", "scale", "parameters")


class Network(NamedTuple):
    """The weights of a network that has two hidden layers and gives one or more answers."""

    names: tuple[str, ...]  # of the features
    centre: Array  # float32 (features,): a typical candidate
    scale: Array  # float32 (features,)
    parameters: Array  # float32: each layer's weights, then its biases

    def layers(self, flat: Array | None = None) -> list[tuple[Array, Array]]:
        """Return views of the parameters, or of another vector that is laid out like them."""
        flat, layers = self.parameters if flat is None else flat, []
        for inputs, outputs in pairwise((len(self.centre), *HIDDEN)):
            weights, biases, flat = np.split(flat, [inputs * outputs, (inputs + 1) * outputs])
            layers.append((weights.reshape(inputs, outputs), biases))
        last = flat.reshape(HIDDEN[-1] + 1, -1)
        return [*layers, (last[:-1], last[-1])]

    def standardised(self, rows: Array) -> Array:
        """Return (examples, features) rows as the first layer reads them."""
        result: Array = (rows - self.centre) * self.scale
        return result


class Labelled(NamedTuple):
    """Examples to learn from."""

    rows: Array  # uint8 (examples, features)
    truth: Array  # float32 (examples, answers): from 0 to 1
    weight: Array  # float32 (examples, answers): 0 where the truth is unknown


def untrained(names: tuple[str, ...], rows: Array, answers: int = 1, seed: int = 0) -> Network:
    """Return a random network whose inputs are scaled for these (examples, features) rows."""
    size = sum((inputs + 1) * outputs for inputs, outputs in pairwise((len(names), *HIDDEN, answers)))
    centre, scale = rows.mean(0).astype(np.float32), (1 / (rows.std(0) + 10)).astype(np.float32)
    network, random = Network(names, centre, scale, np.zeros(size, np.float32)), np.random.default_rng(seed)
    for weights, _ in network.layers():
        weights[:] = random.normal(0, len(weights) ** -0.5, weights.shape)
    return network


def _forward(layers: list[tuple[Array, Array]], inputs: Array) -> list[Array]:
    """Return the inputs, each hidden layer's output, and the log-odds."""
    outputs = [inputs]
    for depth, (weights, biases) in enumerate(layers, 1):
        output = outputs[-1] @ weights
        output += biases
        outputs.append(np.maximum(output, 0, out=output) if depth < len(layers) else output)
    return outputs


def predict(network: Network, names: tuple[str, ...], values: Array, workers: Workers = SERIAL) -> Array:
    """Return (answers, candidates) log-odds for the (features, candidates) `values`, whose rows have these names."""
    (weights, biases), *later = network.layers()
    # The first layer also standardises the features and puts them in order, which saves passes over them.
    first = np.zeros((len(biases), len(names)), np.float32)
    first[:, [names.index(name) for name in network.names]] = weights.T * network.scale
    shift = biases - (network.centre * network.scale) @ weights
    log_odds = np.empty((len(later[-1][1]), values.shape[1]), np.float32)

    def fill(_: None, span: tuple[int, int]) -> None:
        for chunk in (slice(number * CHUNK, (number + 1) * CHUNK) for number in range(*span)):
            output = first @ values[:, chunk].astype(np.float32)
            output += shift[:, None]
            for inner, offset in later:
                output = inner.T @ np.maximum(output, 0, out=output)
                output += offset[:, None]
            log_odds[:, chunk] = output

    workers = workers.local()
    with threadpool_limits(1, "blas"):
        workers.map(fill, None, workers.spans(-(-values.shape[1] // CHUNK)))
    return log_odds


def predict_one_way(network: Network, features: Features, workers: Workers = SERIAL) -> Array:
    """Return the log-odds of a network's first answer."""
    result: Array = predict(network, features.names, features.values, workers)[0]
    return result


def attribute(network: Network, names: tuple[str, ...], column: Array) -> tuple[float, Array]:
    """Return the first answer for a typical candidate, and each feature's share of the way from there to this one's.

    The shares are those of DeepLIFT's rescale rule (Shrikumar et al., 2017), so they add up exactly.
    """
    layers = [(weights.astype(float), biases.astype(float)) for weights, biases in network.layers()]
    order, shares = [names.index(name) for name in network.names], np.zeros(len(column))
    inputs = network.standardised(column[order]).astype(float)
    typical, actual, slope = _forward(layers, inputs[None] * 0), _forward(layers, inputs[None]), layers[-1][0][:, 0]
    for depth in reversed(range(len(layers) - 1)):
        before = (actual[depth] - typical[depth])[0] @ layers[depth][0]
        after = (actual[depth + 1] - typical[depth + 1])[0]
        slope = layers[depth][0] @ (slope * np.divide(after, before, out=np.zeros_like(after), where=before != 0))
    shares[order] = slope * inputs
    return float(typical[-1][0, 0]), shares


def loss(network: Network, examples: Labelled) -> Array:
    """Return each answer's mean cross-entropy, in nats."""
    log_odds = predict(network, network.names, examples.rows.T).T
    each = np.logaddexp(0, log_odds) - examples.truth * log_odds
    mean: Array = (each * examples.weight).sum(0, float) / np.maximum(examples.weight.sum(0, float), 1e-9)
    return mean


def fit(start: Network, examples: Labelled, epochs: int, rate: float) -> Network:
    """Return the network after more training by AdamW, with a rate that falls to nothing."""
    rows, truth, weight = examples
    network, random = start._replace(parameters=start.parameters.copy()), np.random.default_rng(0)
    gradient, mean, square = np.zeros((3, len(network.parameters)), np.float32)
    layers, gradients, batches = network.layers(), network.layers(gradient), -(-len(rows) // BATCH)
    weight = (weight * (batches / weight.sum(dtype=float))).astype(np.float32)
    with threadpool_limits(1, "blas"):
        for epoch in range(epochs):
            for step, chosen in enumerate(np.array_split(random.permutation(len(rows)), batches), epoch * batches + 1):
                outputs = _forward(layers, network.standardised(rows[chosen]))
                _backward(layers, outputs, (probability(outputs[-1]) - truth[chosen]) * weight[chosen], gradients)
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient + 1e-20 - square)  # subnormal numbers would be slow
                pace = rate * min(step / 30, 1) * (1 - step / (epochs * batches + 1))
                direction = mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-5)
                network.parameters[:] -= pace * (direction + DECAY * network.parameters)
    return network


def _backward(
    layers: list[tuple[Array, Array]], outputs: list[Array], error: Array, gradients: list[tuple[Array, Array]]
) -> None:
    """Fill in the gradients, given that of the loss in the log-odds."""
    for depth in reversed(range(len(layers))):
        np.matmul(outputs[depth].T, error, out=gradients[depth][0])
        error.sum(0, out=gradients[depth][1])
        if depth:
            error = error @ layers[depth][0].T
            error *= outputs[depth] > 0


def network_as_json(network: Network) -> dict[str, object]:
    """Return a network as lists, with its numbers to four digits."""
    numbers = {name: [float(f"{value:.4g}") for value in getattr(network, name).round(5)] for name in _NUMBERS}
    return {"names": network.names, **numbers}


def network_from(stored: dict[str, list[Any]]) -> Network:
    """Return the network that `network_as_json` described."""
    return Network(tuple(stored["names"]), *(np.array(stored[name], np.float32) for name in _NUMBERS))


def save_networks(path: Path, networks: dict[str, Network]) -> None:
    """Write networks to a file, by name."""
    stored = {name: network_as_json(network) for name, network in networks.items()}
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", "ascii")


def load_networks(path: Path) -> dict[str, Network]:
    """Return the networks that `save_networks` wrote."""
    return {name: network_from(stored) for name, stored in json.loads(path.read_text("ascii")).items()}
