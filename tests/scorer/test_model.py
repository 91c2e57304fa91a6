import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize

from lexweave.arrays import probability
from lexweave.scorer import network
from lexweave.scorer.model import BUILT_IN, load_model
from lexweave.scorer.regression import logistic_regression
from lexweave.workers import Workers

NAMES = ("a", "b", "c")


def test_the_features_are_those_that_the_built_in_model_was_fitted_to(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    from training_cases import feature_means

    fitted = json.loads(BUILT_IN.read_bytes())["provenance"]["feature_means"]
    assert tuple(fitted) == load_model().network.names
    assert feature_means() == pytest.approx(fitted, rel=0.02, abs=0.1), "run scripts/fit_model.py, and raise FORMAT"


def test_a_network_finds_its_features_by_name_and_ignores_a_new_one():
    rows = np.random.default_rng(0).integers(0, 256, (50, 4)).astype(np.uint8)
    net = network.untrained(NAMES, rows[:, :3])
    expected = network.predict(net, NAMES, rows.T[:3])
    assert network.predict(net, ("c", "new", "b", "a"), rows.T[[2, 3, 1, 0]]) == pytest.approx(expected, abs=1e-5)


def test_the_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    rows, truth = random.integers(0, 256, (20, 3)), random.integers(0, 2, (20, 2))
    net = network.untrained(NAMES, rows, answers=2)
    flat, inputs = net.parameters.astype(float), net.standardised(rows)

    def loss(parameters):
        log_odds = network._forward(net.layers(parameters), inputs)[-1]
        return (np.logaddexp(0, log_odds) - truth * log_odds).sum()

    gradient, outputs = np.zeros_like(flat), network._forward(net.layers(flat), inputs)
    network._backward(net.layers(flat), outputs, probability(outputs[-1]) - truth, net.layers(gradient))
    for direction in random.normal(size=(5, len(flat))):
        slope = (loss(flat + 1e-8 * direction) - loss(flat - 1e-8 * direction)) / 2e-8
        assert gradient @ direction == pytest.approx(slope, rel=1e-4)


def test_training_recovers_known_probabilities_from_the_answers_that_have_weight():
    random = np.random.default_rng(0)
    rows = random.integers(0, 256, (30_000, 3)).astype(np.uint8)
    chance = probability(
        np.stack([np.abs(rows[:, 0] / 40 - rows[:, 1] / 40) - rows[:, 2] / 60, rows[:, 2] / 60 - 2], 1)
    )
    known = random.random(chance.shape) < 0.7
    truth = np.where(known, random.random(chance.shape) < chance, 1).astype(np.float32)
    net = network.fit(network.untrained(NAMES, rows, answers=2), network.Labelled(rows, truth, known), 6, 0.005)
    assert np.abs(probability(network.predict(net, NAMES, rows.T)).T - chance).mean(0).max() < 0.025


def test_predictions_ignore_the_thread_count_and_are_explained_exactly():
    net = load_model().network
    values, names = np.random.default_rng(0).integers(0, 256, (len(net.names), 9000)).astype(np.uint8), net.names[::-1]
    log_odds = network.predict(net, names, values)
    assert np.array_equal(log_odds, network.predict(net, names, values, Workers(3)))
    for column, expected in zip(values.T[:20], log_odds[0], strict=False):
        typical, shares = network.attribute(net, names, column)
        assert typical + shares.sum() == pytest.approx(expected, abs=1e-3)


def test_logistic_regression_minimises_the_penalised_loss():
    random = np.random.default_rng(0)
    inputs, offset = random.normal(size=(500, 3)), random.normal(size=500)
    truth = random.random(500) < probability(offset + inputs @ [-2, 0.3, 1])

    def loss(weights):
        total = offset + inputs @ weights
        return (np.logaddexp(0, total) - truth * total).sum() + 5 * np.square(weights).sum()

    assert logistic_regression(inputs, truth, offset, 10) == pytest.approx(minimize(loss, np.zeros(3)).x, abs=1e-4)
