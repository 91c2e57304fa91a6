import itertools

import networkx
import numpy as np
import pytest
from scipy.stats import binom

from lexweave.consistency import bounds
from lexweave.consistency.bounds import cheeger_constant, paper_failure_term, recovery_bounds, wrong_sign_bound
from lexweave.consistency.generative import model_graph, observe
from lexweave.consistency.steps import certify
from lexweave.errors import ProblemError


@pytest.mark.parametrize("seed", range(8))
def test_the_cheeger_constant_equals_brute_force_and_lies_within_the_spectral_bounds(seed, monkeypatch):
    graph = networkx.gnp_random_graph(5 + seed, 0.5, seed)
    sets = (part for size in range(1, len(graph) // 2 + 1) for part in itertools.combinations(graph, size))
    exact = min(networkx.edge_expansion(graph, set(part)) for part in sets)
    assert cheeger_constant(graph) == bounds.Cheeger(exact, exact, "exact")
    monkeypatch.setattr(bounds, "EXACT_LIMIT", 0)
    spectral = cheeger_constant(graph)
    assert spectral.lower <= exact <= spectral.upper


def test_known_cheeger_constants():
    assert cheeger_constant(np.ones((20, 20))).lower == 10
    complete, ring = cheeger_constant(np.ones((100, 100))), cheeger_constant(networkx.cycle_graph(100))
    assert (complete.lower, complete.upper, complete.source) == (pytest.approx(50), 50, "spectral")
    assert ring.upper == 2 / 50


def test_an_iterative_eigenvalue_is_called_an_estimate(monkeypatch):
    graph = model_graph("regular", 200, 60)
    dense = recovery_bounds(graph, 0.01)
    monkeypatch.setattr(bounds, "DENSE_LIMIT", 100)
    iterative = recovery_bounds(graph, 0.01)
    assert iterative.cheeger.lower == pytest.approx(dense.cheeger.lower, rel=1e-3)
    assert iterative.cheeger.source == "spectral estimate"
    assert iterative.resistance >= dense.resistance
    assert str(dense.certificate).startswith("at most")
    assert str(iterative.certificate).startswith("estimated at")


def test_the_resistance_equals_networkx():
    graph = networkx.connected_watts_strogatz_graph(30, 4, 0.3, seed=1)
    largest = max(networkx.resistance_distance(graph, *edge) for edge in graph.edges)
    assert recovery_bounds(graph, 0.1).resistance == pytest.approx(largest)


def test_the_papers_bound_needs_a_complete_graph_of_about_25000_nodes():
    assert paper_failure_term(20_000, 19_999, 10_000, 0.05) > 1 > paper_failure_term(30_000, 29_999, 15_000, 0.05)
    paper = recovery_bounds(np.ones((500, 500)), 0.05).paper
    assert paper.vacuous
    assert "vacuous" in str(paper)


def test_the_certificate_fails_no_more_often_than_its_bound():
    graph = model_graph("complete", 30)
    bound = recovery_bounds(graph, 0.17).certificate
    failures = np.mean([not certify(*observe(graph, 0.17, seed=seed)[1::-1]).holds for seed in range(200)])
    assert not bound.vacuous
    assert failures <= bound.value
    assert bound.value == pytest.approx(29 * (4 * 0.17 * 0.83) ** 7.5)


@pytest.mark.parametrize("noise", [0, 0.1, 0.3, 0.5])
@pytest.mark.parametrize("right", [5, 20, 25, 35, 40])
def test_the_sign_bound_covers_the_exact_binomial_tail(noise, right):
    votes = np.convolve(binom.pmf(range(right + 1), right, 1 - noise), binom.pmf(range(41 - right), 40 - right, noise))
    assert votes[:21].sum() <= wrong_sign_bound(40, noise, right).value + 1e-12
    assert wrong_sign_bound(40, noise, right).vacuous == (right <= 20 or noise == 0.5)


def test_what_has_no_bound_is_refused():
    with pytest.raises(ProblemError, match="connected"):
        recovery_bounds(networkx.Graph([(0, 1), (2, 3)]), 0.1)
    with pytest.raises(ProblemError, match=r"from 0 to 0\.5"):
        recovery_bounds(np.ones((3, 3)), 0.7)
