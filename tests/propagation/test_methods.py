import doctest
import subprocess
import sys
from dataclasses import replace

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.stats import entropy

from lexweave.errors import ProblemError
from lexweave.propagation import MAD, Adsorption, jacobi, methods
from lexweave.propagation.push import Seeds, push
from lexweave.workers import Workers

FIXED_POINT = [
    [0.9687383246, 0.0018475424, 0.0047904963],
    [0.0897172213, 0.2837092848, 0.3327015702],
    [0.0634165295, 0.2939654656, 0.3358989103],
    [0.0016953320, 0.9612905708, 0.0093347799],
]
JUNTO_AFTER_TEN_STEPS = [
    [0.9621008357, 0.0030697555, 0.0028080884],
    [0.1015995901, 0.3222618624, 0.2370607627],
    [0.0739168559, 0.3343286504, 0.2377752864],
    [0.0027232937, 0.9535625703, 0.0073785431],
]
BOTH = pytest.mark.parametrize("method", [MAD, Adsorption])
NUMBERS = st.integers(0, 10**6)


def four_nodes(**options):
    graph = networkx.Graph()
    graph.add_weighted_edges_from([(1, 2, 0.18), (1, 3, 0.08), (2, 3, 0.89), (3, 4, 0.5), (2, 4, 0.5)])
    return MAD(graph, {1: "L1", 4: "L2"}, **options)


def table(scores):
    return np.column_stack([scores.matrix.toarray(), scores.dummy])


def random_problem(number):
    """Dense weights and seed values, with isolated nodes, leaves and seeds of several labels."""
    random = np.random.default_rng(number)
    size, labels = random.integers(1, 25), random.integers(1, 7)
    upper = np.triu(random.uniform(0.05, 3, (size, size)) * (random.random((size, size)) < random.uniform(0, 0.4)), 1)
    values = random.uniform(0.1, 2, (size, labels)) * (random.random((size, labels)) < 0.15)
    values[random.integers(size), 0] = 1
    return upper + upper.T, values


def model_of(method, weights, values):
    return method(sparse.csr_array(weights), {node: dict(enumerate(row)) for node, row in enumerate(values)})


def probabilities(weights, values):
    h = np.log(1 + np.exp([entropy(row) if row.any() else 0 for row in weights]))
    c = np.log(2) / np.log(2 + np.exp(h))
    d = values.any(axis=1) * (1 - c) * np.sqrt(h)
    z = np.maximum(c + d, 1)
    return c / z, d / z, 1 - c / z - d / z


def equations(method, weights, values):
    """The diagonal, the coupling and the right-hand sides, straight from the formulas."""
    proceed, inject, abandon = probabilities(weights, values)
    if method is MAD:
        m = 0.01 * (proceed[:, None] * weights + proceed * weights.T)
        return inject + m.sum(axis=1) + 0.01, m, np.column_stack([inject[:, None] * values, 0.01 * abandon])
    strength = weights.sum(axis=1)
    step = proceed[:, None] * weights / np.where(strength, strength, 1)[:, None]
    return np.ones(len(weights)), step, np.column_stack([inject[:, None] * values, abandon + proceed * (strength == 0)])


def direct_solve(method, weights, values):
    diagonal, coupling, right = equations(method, weights, values)
    return spsolve(sparse.csc_array(np.diag(diagonal) - coupling), right).reshape(right.shape)


def test_mad_reaches_the_check_values():
    model = four_nodes(entropy="paper")
    assert np.abs(table(model.iterate()) - FIXED_POINT).max() < 1e-8
    assert np.abs(table(model.push(tolerance=1e-12)) - FIXED_POINT).max() < 1e-8


def test_ten_steps_with_juntos_probabilities_give_juntos_scores():
    scores = four_nodes(entropy="junto").iterate(steps=10)
    assert np.abs(table(scores) - JUNTO_AFTER_TEN_STEPS).max() < 1e-9
    assert (scores.convergence.steps, scores.convergence.converged) == (10, False)


@BOTH
@given(NUMBERS)
def test_iteration_equals_a_direct_solve(method, number):
    problem = random_problem(number)
    model = model_of(method, *problem)
    scores = model.iterate()
    assert np.allclose(model.walk, probabilities(*problem), rtol=0, atol=1e-12)
    assert scores.convergence.converged
    assert np.abs(table(scores) - direct_solve(method, *problem)).max() - 1e-14 <= scores.error_bound <= 1e-9


@BOTH
@given(NUMBERS, st.sampled_from([1, 2, 5, None]), st.sampled_from([1, 2, 3, None]))
def test_the_bound_holds_after_few_steps_and_after_cuts(method, number, steps, top):
    problem = random_problem(number)
    scores = model_of(method, *problem).iterate(steps=steps, top=top)
    assert np.abs(table(scores) - direct_solve(method, *problem)).max() <= scores.error_bound + 1e-14


@given(NUMBERS, st.integers(1, 4))
def test_top_keeps_what_a_dense_iteration_keeps(number, top):
    weights, values = random_problem(number)
    scores = model_of(MAD, weights, values).iterate(steps=4, top=top)
    diagonal, coupling, right = equations(MAD, weights, values)
    dense = values
    for _ in range(scores.convergence.steps):
        dense = (right[:, :-1] + coupling @ dense) / diagonal[:, None]
        np.put_along_axis(dense, np.argsort(-dense)[:, top:], 0, axis=1)
    assert np.allclose(scores.matrix.toarray(), dense, rtol=0, atol=1e-13)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=30), st.integers(1, 12))
def test_top_is_filled_even_when_labels_tie(weights, top):
    model = MAD([[0, 1], [1, 0]], {0: dict(enumerate(weights))})
    everything = list(model.iterate(steps=1).of(1).values())
    assert list(model.iterate(steps=1, top=top).of(1).values()) == everything[:top]


@BOTH
@given(NUMBERS, st.sampled_from([2, 0.3, 1e-2, 1e-4, 1e-10]))
def test_push_falls_short_by_no_more_than_its_bound(method, number, tolerance):
    problem = random_problem(number)
    scores = model_of(method, *problem).push(tolerance=tolerance)
    shortfall = direct_solve(method, *problem) - table(scores)
    assert -1e-14 <= shortfall.min() <= shortfall.max() <= scores.error_bound + 1e-14
    assert scores.error_bound < 200 * tolerance


@given(NUMBERS, st.integers(1, 30))
def test_push_keeps_each_labels_best_wanted_nodes(number, top):
    weights, values = random_problem(number)
    columns, wanted = sparse.csc_array(values), np.arange(len(values)) % 3 > 0
    seeds = Seeds(columns.indptr.astype(np.int64), columns.indices.astype(np.int32), columns.data)
    found = push(model_of(MAD, weights, values).system, seeds, 1e-13, wanted, top)
    for label, exact in enumerate(direct_solve(MAD, weights, values).T[:-1]):
        kept = found.label == label
        assert wanted[found.node[kept]].all()
        assert np.allclose(found.score[kept], exact[found.node[kept]], rtol=0, atol=1e-10)
        best = np.sort(exact[wanted])[::-1][:top]
        assert np.allclose(np.pad(found.score[kept], (0, len(best) - kept.sum())), best, rtol=0, atol=1e-10)


def test_push_carries_on_when_its_output_fills_up():
    size = 1100  # every label reaches every node, which is more than a million scores
    star = networkx.star_graph(size - 1)
    scores = Adsorption(star, {node: node for node in star}).push(tolerance=1e-6, workers=Workers(1))
    exact = direct_solve(Adsorption, networkx.to_numpy_array(star), np.eye(size))
    assert scores.matrix.nnz > 1 << 20
    assert np.abs(table(scores) - exact).max() <= scores.error_bound < 1e-5


@pytest.mark.parametrize("number", range(5))
def test_sampled_walks_converge_to_the_averaging_view(number):
    problem = random_problem(number)
    model, exact = model_of(Adsorption, *problem), direct_solve(Adsorption, *problem)
    for walks in (200, 50_000):
        standard_error = 0.5 * problem[1].max() / np.sqrt(walks)
        assert np.abs(table(model.sample(walks)) - exact).max() < 4 * standard_error


@given(NUMBERS)
def test_the_objective_follows_its_formula_and_is_least_at_the_fixed_point(number):
    weights, values = random_problem(number)
    model = model_of(MAD, weights, values)
    best = model.iterate()
    moved = table(best) + np.random.default_rng(number).normal(0, 0.01, table(best).shape)
    proceed, inject, abandon = probabilities(weights, values)
    expected = inject @ ((moved - np.pad(values, ((0, 0), (0, 1)))) ** 2).sum(axis=1)
    expected += 0.01 * ((moved - np.column_stack([0 * values, abandon])) ** 2).sum()
    for u, v in zip(*np.triu(weights).nonzero(), strict=True):
        expected += 0.01 * (proceed[u] + proceed[v]) * weights[u, v] * ((moved[u] - moved[v]) ** 2).sum()
    found = model.objective(replace(best, matrix=sparse.csr_array(moved[:, :-1]), dummy=moved[:, -1]))
    assert found == pytest.approx(expected, rel=1e-10)
    assert model.objective(best) < found


def test_the_thread_count_changes_no_bit():
    model = Adsorption(networkx.gnm_random_graph(4000, 12000, seed=1), {node: node % 40 for node in range(400)})
    for solve in (
        lambda workers: model.iterate(top=15, steps=8, workers=workers),
        lambda workers: model.push(top=5, workers=workers),
        lambda workers: model.sample(150, workers=workers),
    ):
        assert np.array_equal(table(solve(Workers(1))), table(solve(Workers(3))))


def test_equal_weights_give_the_log_of_the_degree_plus_one():
    graph = networkx.barabasi_albert_graph(50, 1, seed=0)
    degrees = np.array([degree for _, degree in graph.degree])
    assert np.allclose(MAD(graph, {0: "a"}).walk.proceed[1:], np.log(2) / np.log(3 + degrees[1:]))


@BOTH
def test_leaves_and_isolated_seeds_keep_their_labels(method):
    graph = networkx.path_graph(["leaf", "middle", "end"])
    graph.add_nodes_from(["alone", "unreached"])
    scores = method(graph, {"leaf": ("a", 1), "alone": None}).iterate()
    assert scores.best() == {"leaf": ("a", 1), "middle": ("a", 1), "end": ("a", 1), "alone": None}
    assert min(scores.of("leaf")[("a", 1)], scores.of("alone")[None]) > 0.4
    assert scores.of("unreached") == {}


def test_every_form_of_one_graph_gives_the_same_scores():
    dense = np.array([[0, 2, 0], [2, 0, 1], [0, 1, 0]])
    cluttered = networkx.MultiGraph([(0, 1), (0, 1), (1, 2), (2, 2), (0, 2, {"weight": 0})])
    stored_zero = sparse.coo_matrix(([2, 2, 1, 1, 0], ([0, 1, 1, 2, 0], [1, 0, 2, 1, 2])))
    forms = [dense.tolist(), dense.astype(np.float32), cluttered, stored_zero, networkx.DiGraph(dense)]
    expected = table(MAD(sparse.csr_array(dense), {0: {"a": 1, "b": 1}}).iterate())
    for graph, labels in zip(forms, [["a", "b"], {"b", "a"}] * 3, strict=False):
        assert np.array_equal(table(MAD(graph, {0: labels}).iterate()), expected)
    assert stored_zero.nnz == 5


PAIR = [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: MAD([[0, -1], [-1, 0]], {0: "a"}), "from 0 to 1 weighs -1"),
        (lambda: MAD(networkx.Graph([("x", "y", {"weight": np.nan})]), {"x": "a"}), "'x' to 'y' weighs nan"),
        (lambda: MAD(networkx.MultiGraph([(0, 1, {"weight": -1}), (0, 1, {"weight": 2})]), {0: "a"}), "weighs -1"),
        (lambda: MAD(networkx.Graph([(0, 1, {"weight": "heavy"})]), {0: "a"}), "real weights"),
        (lambda: MAD([[0, np.inf], [np.inf, 0]], {0: "a"}), "weighs inf"),
        (lambda: MAD([[0, 1j], [1j, 0]], {0: "a"}), "real weights"),
        (lambda: MAD(np.multiply(PAIR, 1e308), {0: "a"}), "weighs 1e.308"),
        (lambda: MAD(np.multiply(PAIR, 1e20), {0: "a"}), "Scale the weights down"),
        (lambda: MAD([[0, 1, 1], [1, 0, 1]], {0: "a"}), "square"),
        (lambda: MAD("edges.tsv", {0: "a"}), "square"),
        (lambda: MAD(networkx.DiGraph([(0, 1)]), {0: "a"}), "undirected"),
        (lambda: MAD(networkx.Graph(), {0: "a"}), "not a node"),
        (lambda: MAD(PAIR, {-1: "a"}), "not a node"),
        (lambda: MAD(PAIR, {}), "at least one seed"),
        (lambda: MAD(PAIR, ["a", "b"]), "must map"),
        (lambda: MAD(PAIR, {0: [["a"]]}), "hashable"),
        (lambda: MAD(PAIR, {0: {"a": -1}}), "'a' of node 0 weighs -1"),
        (lambda: MAD(PAIR, {0: {"a": np.nan}}), "weighs nan"),
        (lambda: MAD(PAIR, {0: "a"}, entropy="paper"), "fewer than two neighbours"),
        (lambda: MAD(PAIR, {0: "a"}, entropy="bits"), "one of"),
        (lambda: MAD(PAIR, {0: "a"}, mu3=0), "mu3"),
        (lambda: MAD(PAIR, {0: "a"}, beta=1), "beta"),
        (lambda: MAD(PAIR, {0: "a"}).iterate(top=0), "top"),
        (lambda: MAD(PAIR, {0: "a"}).iterate(steps=2.5), "steps"),
        (lambda: MAD(PAIR, {0: "a"}).push(tolerance=np.nan), "tolerance"),
        (lambda: MAD(PAIR, {0: "a"}).objective(four_nodes().iterate()), "other nodes"),
        (lambda: Adsorption(PAIR, {0: "a"}, entropy="junto"), "never stop at node 1"),
        (lambda: Adsorption(PAIR, {0: "a"}).sample(0), "walks"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ProblemError, match=message):
        attempt()


@pytest.mark.parametrize(("limit", "message"), [("MOST_STEPS", "may still be"), ("MOST_SCORES", "top=20")])
def test_iteration_refuses_to_pass_its_limits(monkeypatch, limit, message):
    monkeypatch.setattr(jacobi, limit, 3)
    with pytest.raises(ProblemError, match=message):
        four_nodes().iterate()


def test_the_docstring_examples_run():
    result = doctest.testmod(methods)
    assert result.attempted and not result.failed


def test_the_package_is_light_to_import():
    code = "import sys, lexweave.propagation; sys.exit(any(name in sys.modules for name in ('scipy.sparse', 'numba')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
