from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexweave.arrays import probability
from lexweave.decision.decide import BETWEEN_GUESSES, decide
from lexweave.decision.rulings import Rulings
from lexweave.scorer.score import Scored
from toy_graphs import first_view

WEIGHTS = np.array([-2.0, 3.0, -1.0, 2.0])
WORDS = ("bank", "banks", "river")
VIEW = first_view(
    [(word, "", language, word[0], "", "ccc") for language in ("aaa", "bbb") for word in WORDS],
)
PAIRS = np.array(list(product(range(3), range(3, 6))), np.int32)
CHOICES = np.array(list(product((0, 1), repeat=len(PAIRS))))

log_odds = st.lists(st.floats(-3, 3, width=32), min_size=len(PAIRS), max_size=len(PAIRS)).map(np.float32)
verdicts = st.dictionaries(st.integers(0, len(PAIRS) - 1), st.booleans(), max_size=2)


def decided(odds, ruled, consistency="sdp", one_to_one=False):
    zeros = np.zeros(len(PAIRS), np.int8)
    scored = Scored(*PAIRS.T, odds, zeros, zeros, None, np.stack([odds, odds]), zeros > 0)
    rulings = Rulings(*PAIRS[list(ruled)].T, np.array(list(ruled.values()), bool))
    return decide(VIEW, scored, WEIGHTS, rulings, 0.5, consistency, one_to_one)


def objective(choices, odds, result):
    """The formula in the module's docstring."""
    departure, (first, second, _) = choices - probability(odds.astype(float)), result.ties
    return choices @ odds + (departure[..., first] * departure[..., second]) @ result.tie_weight


@given(log_odds, verdicts)
def test_the_decisions_are_the_best_that_obey_the_verdicts(odds, ruled):
    result = decided(odds, ruled)
    allowed = CHOICES[(CHOICES[:, list(ruled)] == list(ruled.values())).all(1)]
    assert result.kept[list(ruled)].tolist() == list(ruled.values())
    assert objective(result.kept, odds, result) >= objective(allowed, odds, result).max() - 1e-4


@given(log_odds)
def test_one_to_one_finds_the_best_matching(odds):
    result, grid = decided(odds, {}, one_to_one=True), CHOICES.reshape(-1, 3, 3)
    matchings = CHOICES[(grid.sum(1).max(1) <= 1) & (grid.sum(2).max(1) <= 1)]
    assert result.kept.tolist() in matchings.tolist()
    assert objective(result.kept, odds, result) >= objective(matchings, odds, result).max() - 1e-4


@given(log_odds)
def test_without_consistency_the_threshold_alone_decides(odds):
    result = decided(odds, {}, "none")
    assert (result.kept == (odds >= 0))[np.abs(odds) > 1e-5].all()
    assert np.array_equal(result.log_odds, odds) and not result.proof.any()


def test_allies_and_rivals_follow_a_verdict():
    def place(source, target):
        return PAIRS.tolist().index([VIEW.graph.find("aaa", source), VIEW.graph.find("bbb", target)])

    ruled, ally, rival = place("bank", "bank"), place("bank", "banks"), place("bank", "river")
    odds = np.full(len(PAIRS), -9, np.float32)
    odds[[ruled, ally, rival]] = -2, -0.5, 0.5
    before, after = decided(odds, {}), decided(odds, {ruled: True})
    assert before.kept[[ruled, ally, rival]].tolist() == [False, False, True]
    assert after.kept[[ruled, ally, rival]].tolist() == [True, True, False]
    assert np.abs(before.tie_weight).max() == BETWEEN_GUESSES * np.abs(after.tie_weight).max()
