"""The scorer: a small neural network from features to log-odds.

A network rather than trees, because it can go on learning from a built-in prior, and because a small change in its
examples makes a small change in its answers. Matrix products run on one BLAS thread over fixed chunks, so the bits
never depend on the number of cores.
"""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from lexweave.arrays import ordering, probability, scrambled
from lexweave.compiled import Array
from lexweave.evidence.features import Features
from lexweave.workers import SERIAL, Workers

HIDDEN = (64, 24)
CHUNK = 1024
BATCH = 512
DECAY = 0.2
_NUMBERS = ("centre", "scale", "parameters")


class Network(NamedTuple):
    names: tuple[str, ...]  # of the features
    centre: Array  # float32 (features,): a typical candidate
    scale: Array  # float32 (features,)
    mirror: Array  # the order of the features that swaps source and target
    parameters: Array  # float32: each layer's weights, then its biases

    def layers(self, flat: Array | None = None) -> list[tuple[Array, Array]]:
        """Views of the parameters, or of another vector that is laid out like them."""
        flat, layers = self.parameters if flat is None else flat, []
        for inputs, outputs in pairwise((len(self.centre), *HIDDEN, 1)):
            weights, biases, flat = np.split(flat, [inputs * outputs, (inputs + 1) * outputs])
            layers.append((weights.reshape(inputs, outputs), biases))
        return layers

    def standardised(self, rows: Array) -> Array:
        result: Array = (rows - self.centre) * self.scale
        return result


def untrained(names: tuple[str, ...], rows: Array, mirror: Array, seed: int = 0) -> Network:
    """A random network whose inputs are scaled for these (examples, features) rows, read both ways."""
    mean, square = rows.mean(0), np.square(rows, dtype=np.float32).mean(0, dtype=np.float64)
    centre = (mean + mean[mirror]) / 2
    spread = np.sqrt(np.maximum((square + square[mirror]) / 2 - centre**2, 0)) + 10
    size = sum((inputs + 1) * outputs for inputs, outputs in pairwise((len(mirror), *HIDDEN, 1)))
    network = Network(
        names, centre.astype(np.float32), (1 / spread).astype(np.float32), mirror, np.zeros(size, np.float32)
    )
    random = np.random.default_rng(seed)
    for weights, _ in network.layers():
        weights[:] = random.normal(0, len(weights) ** -0.5, weights.shape)
    return network


def matched(network: Network, names: tuple[str, ...], mirror: Array) -> Network:
    """The network for these features. One that it has never seen starts with no weight, and can be learnt."""
    known = np.array([name in network.names for name in names])
    place = [network.names.index(name) if name in network.names else 0 for name in names]
    weights = network.layers()[0][0]
    parameters = np.concatenate([(weights[place] * known[:, None]).ravel(), network.parameters[weights.size :]])
    centre, scale = np.where(known, network.centre[place], 128), np.where(known, network.scale[place], 1 / 64)
    return Network(names, centre.astype(np.float32), scale.astype(np.float32), mirror, parameters)


def _forward(layers: list[tuple[Array, Array]], inputs: Array) -> list[Array]:
    """The inputs, each hidden layer's output, and the log-odds."""
    outputs = [inputs]
    for depth, (weights, biases) in enumerate(layers, 1):
        output = outputs[-1] @ weights
        output += biases
        outputs.append(np.maximum(output, 0, out=output) if depth < len(layers) else output[:, 0])
    return outputs


def _predict_chunks(job: tuple[Network, Array], span: tuple[int, int]) -> Array:
    """It works on columns, and its first layer also standardises them, which saves two passes over the features."""
    network, values = job
    (weights, biases), *later = network.layers()
    has_sides = (network.mirror != np.arange(len(network.mirror))).any()
    first = np.hstack([weights, weights[network.mirror]] if has_sides else [weights]).T * network.scale
    shift, parts = np.tile(biases, 1 + has_sides) - first @ network.centre, [np.empty((2, 0), np.float32)]
    for chunk in range(*span):
        output = first @ values[:, chunk * CHUNK : (chunk + 1) * CHUNK].astype(np.float32)
        output += shift[:, None]
        output = output.reshape(1 + has_sides, len(biases), -1)
        for inner, offset in later:
            output = inner.T @ np.maximum(output, 0, out=output)
            output += offset[:, None]
        parts.append(output[[0, -1], 0])
    return np.hstack(parts)


def predict_both_ways(network: Network, values: Array, workers: Workers) -> Array:
    """The log-odds of each column of (features, candidates), read from its source and from its target."""
    workers = workers.local()
    with threadpool_limits(1, "blas"):
        spans = workers.spans(-(-values.shape[1] // CHUNK))
        return np.hstack(workers.map(_predict_chunks, (network, values), spans))


def predict(network: Network, values: Array, workers: Workers) -> Array:
    """The mean of reading each pair from either side."""
    result: Array = predict_both_ways(network, values, workers).mean(0)
    return result


def predict_one_way(network: Network, features: Features, workers: Workers = SERIAL) -> Array:
    """Reads the features only as they are named."""
    network = matched(network, features.names, np.arange(len(features.names)))
    result: Array = predict_both_ways(network, features.values, workers)[0]
    return result


def attribute(network: Network, column: Array) -> tuple[float, Array]:
    """A typical candidate's log-odds, and each feature's share of the way from there to this one's.

    The shares are those of DeepLIFT's rescale rule (Shrikumar et al., 2017), so they add up exactly.
    """
    layers = [(weights.astype(float), biases.astype(float)) for weights, biases in network.layers()]
    inputs, shares = network.standardised(column).astype(float), np.zeros(len(column))
    typical = _forward(layers, np.zeros((1, len(column))))
    for order in (np.arange(len(column)), network.mirror):
        actual, slope = _forward(layers, inputs[None, order]), layers[-1][0][:, 0]
        for depth in reversed(range(len(layers) - 1)):
            before = (actual[depth] - typical[depth])[0] @ layers[depth][0]
            after = (actual[depth + 1] - typical[depth + 1])[0]
            slope = layers[depth][0] @ (slope * np.divide(after, before, out=np.zeros_like(after), where=before != 0))
        shares[order] += slope * inputs[order] / 2
    return float(typical[-1][0]), shares


class Labelled(NamedTuple):
    """Examples to learn from."""

    rows: Array  # uint8 (examples, features)
    truth: Array  # from 0 to 1
    hashes: Array  # uint64
    offset: Array  # float32: log-odds that the network's own are added to


def fit(start: Network, examples: Labelled, epochs: int, rate: float) -> Network:
    """Go on training by AdamW, with a rate that falls to nothing.

    Each example's hash decides its batches and the side that it is read from, so that one example more or less
    leaves all the others where they were.
    """
    rows, truth, hashes, offset = examples
    network = start._replace(parameters=start.parameters.copy())
    gradient, mean, square = np.zeros((3, len(network.parameters)), np.float32)
    layers, gradients = network.layers(), network.layers(gradient)
    batches = 1 << max(round(np.log2(len(rows) / BATCH)), 0)
    both_ways = np.stack([rows, rows.take(network.mirror, 1)])
    truth, weight = truth.astype(np.float32), np.float32(batches / len(rows))
    with threadpool_limits(1, "blas"):
        for epoch in range(epochs):
            draw = (scrambled(hashes + np.uint64(epoch)) >> np.uint64(1)).astype(np.int64)
            batch, side = draw % batches, draw >> 40 & 1
            members = np.split(ordering(batch), np.cumsum(np.bincount(batch, minlength=batches))[:-1])
            for step, chosen in enumerate(members, epoch * batches + 1):
                outputs = _forward(layers, network.standardised(both_ways[side[chosen], chosen]))
                _backward(
                    layers, outputs, (probability(outputs[-1] + offset[chosen]) - truth[chosen]) * weight, gradients
                )
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                pace = rate * min(step / 30, 1) * (1 - step / (epochs * batches + 1))
                direction = mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-5)
                network.parameters[:] -= pace * (direction + DECAY * network.parameters)
    return network


def _backward(
    layers: list[tuple[Array, Array]], outputs: list[Array], error: Array, gradients: list[tuple[Array, Array]]
) -> None:
    error = error[:, None]
    for depth in reversed(range(len(layers))):
        np.matmul(outputs[depth].T, error, out=gradients[depth][0])
        error.sum(0, out=gradients[depth][1])
        if depth:
            error = error @ layers[depth][0].T
            error *= outputs[depth] > 0


def save_networks(path: Path, networks: dict[str, Network]) -> None:
    def stored(network: Network) -> dict[str, object]:
        numbers = {name: [float(f"{value:.3g}") for value in getattr(network, name)] for name in _NUMBERS}
        return {"names": network.names, "mirror": network.mirror.tolist()} | numbers

    path.write_text(
        json.dumps({name: stored(each) for name, each in networks.items()}, separators=(",", ":")) + "\n", "ascii"
    )


def network_from(stored: dict[str, list[Any]]) -> Network:
    numbers = {name: np.array(stored[name], np.float32) for name in _NUMBERS}
    return Network(tuple(stored["names"]), mirror=np.array(stored["mirror"]), **numbers)


def load_networks(path: Path) -> dict[str, Network]:
    return {name: network_from(stored) for name, stored in json.loads(path.read_text("ascii")).items()}
