import numpy as np
import pytest
from scipy.optimize import minimize

from lexweave.arrays import scrambled
from lexweave.candidates.propose import propose
from lexweave.evidence.ties import fit_tie_weights
from lexweave.scorer import network
from lexweave.scorer.model import load_model
from lexweave.scorer.score import score, weigh
from lexweave.workers import SERIAL, Workers
from toy_graphs import first_view

NAMES, MIRROR = ("source_a", "target_a", "both"), np.array([1, 0, 2])


def test_the_prior_was_fitted_to_todays_features():
    view = first_view([("a", "", "aaa", "p", "", "ccc"), ("b", "", "bbb", "p", "", "ccc")])
    names = score(view, propose(view, "mad"), load_model()).features.names
    assert load_model().rescoring.names == load_model().correction.names == load_model().usual.names == names
    assert load_model().listing.names == weigh(view, propose(view, "mad")).features.names


def test_a_network_finds_its_features_by_name_and_ignores_a_new_one():
    rows = np.random.default_rng(0).integers(0, 256, (50, 4)).astype(np.uint8)
    net = network.untrained(NAMES, rows[:, :3], MIRROR)
    wider = network.matched(net, ("both", "new", "target_a", "source_a"), np.array([0, 1, 3, 2]))
    expected = network.predict(net, rows.T[:3], SERIAL)
    assert network.predict(wider, rows.T[[2, 3, 1, 0]], SERIAL) == pytest.approx(expected, abs=1e-5)


def test_the_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    rows, truth = random.integers(0, 256, (20, 3)), random.integers(0, 2, 20)
    net = network.untrained(NAMES, rows, MIRROR)
    flat, inputs = net.parameters.astype(float), net.standardised(rows)

    def loss(parameters):
        log_odds = network._forward(net.layers(parameters), inputs)[-1]
        return (np.logaddexp(0, log_odds) - truth * log_odds).sum()

    gradient, outputs = np.zeros_like(flat), network._forward(net.layers(flat), inputs)
    network._backward(net.layers(flat), outputs, network.probability(outputs[-1]) - truth, net.layers(gradient))
    for direction in random.normal(size=(5, len(flat))):
        slope = (loss(flat + 1e-8 * direction) - loss(flat - 1e-8 * direction)) / 2e-8
        assert gradient @ direction == pytest.approx(slope, rel=1e-4)


def test_training_recovers_known_probabilities_and_barely_moves_for_a_few_examples():
    random = np.random.default_rng(0)
    rows = random.integers(0, 256, (30_000, 3)).astype(np.uint8)
    chance = network.probability(np.abs(rows[:, 0] / 40 - rows[:, 1] / 40) - rows[:, 2] / 60)
    truth, hashes = random.random(len(rows)) < chance, scrambled(np.arange(len(rows)))
    start = network.untrained(NAMES, rows, MIRROR)
    columns = rows, truth, hashes, np.zeros(len(rows), np.float32)
    whole, fewer = (
        network.fit(start, network.Labelled(*(column[skip:] for column in columns)), 6, 0.005) for skip in (0, 10)
    )
    predicted, again = (network.probability(network.predict(net, rows.T, SERIAL)) for net in (whole, fewer))
    assert np.abs(predicted - chance).mean() < 0.025
    assert np.abs(predicted - again).mean() < 0.003


def test_predictions_ignore_the_thread_count_and_the_side_and_are_explained_exactly():
    net = load_model().listing
    values = np.random.default_rng(0).integers(0, 256, (len(net.centre), 9000)).astype(np.uint8)
    log_odds = network.predict(net, values, SERIAL)
    assert np.array_equal(log_odds, network.predict(net, values, Workers(3)))
    assert network.predict(net, values[net.mirror], SERIAL) == pytest.approx(log_odds, abs=1e-3)
    for column, expected in zip(values.T[:20], log_odds, strict=False):
        typical, shares = network.attribute(net, column)
        assert typical + shares.sum() == pytest.approx(expected, abs=1e-3)


def test_tie_weights_minimise_the_penalised_loss():
    random = np.random.default_rng(0)
    surprise, log_odds, start = random.normal(size=(500, 3)), random.normal(size=500), np.array([-1.0, 0, 0.5])
    truth = random.random(500) < network.probability(log_odds + surprise @ [-2, 0.3, 1])

    def loss(weights):
        total = log_odds + surprise @ weights
        return (np.logaddexp(0, total) - truth * total).sum() + 5 * np.square(weights - start).sum()

    assert fit_tie_weights(surprise, log_odds, truth, start, 10) == pytest.approx(minimize(loss, start).x, abs=1e-4)
