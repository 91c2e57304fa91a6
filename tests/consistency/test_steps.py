import cvxpy
import networkx
import numpy as np
import pytest
from scipy.linalg import null_space

from consistency.oracles import brute_force, small_problem, sparse_problem
from lexweave.consistency.generative import model_graph, observe
from lexweave.consistency.recover import recover
from lexweave.consistency.steps import certify, relax, signed_laplacian
from lexweave.errors import ProblemError


def textbook_value(edges, evidence):
    joined = np.block([[edges, evidence[:, None]], [evidence, 0]])
    gram = cvxpy.Variable(joined.shape, PSD=True)
    program = cvxpy.Problem(cvxpy.Maximize(cvxpy.trace(joined @ gram) / 2), [cvxpy.diag(gram) == 1])
    return program.solve(solver=cvxpy.SCS, eps=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_both_solvers_reach_the_value_of_the_textbook_program(seed):
    random = np.random.default_rng(seed)
    edges, evidence = sparse_problem(random, int(random.integers(5, 40)), random.choice([2, 6, 30]))
    evidence *= seed % 3 / 2
    value = textbook_value(edges.toarray(), evidence)
    for solver in ("low-rank", "cvxpy"):
        relaxation = relax(edges, evidence, solver=solver)
        gram = relaxation.vectors @ relaxation.vectors.T
        assert np.diag(gram) == pytest.approx(1, abs=1e-12)
        assert relaxation.objective == pytest.approx((edges * gram).sum() / 2 + evidence @ relaxation.vectors[:, 0])
        assert relaxation.objective == pytest.approx(value, rel=1e-4)
    # The proven bound is the SDP's value too, but for the shift.
    tested = certify(edges, recover(edges, evidence).labels, evidence)
    assert value - 1e-6 <= tested.objective + tested.gap <= value * 1.005


def test_the_three_node_path_fails_its_certificate():
    path = networkx.path_graph(3)
    # One eigenvalue is negative, so the second smallest is the zero that every labelling has.
    values = np.linalg.eigvalsh(signed_laplacian(path, [1, 1, -1]).toarray())
    assert values == pytest.approx([-np.sqrt(3), 0, np.sqrt(3)])
    tested = certify(path, [1, 1, -1])
    assert not tested.holds
    assert tested.gap == pytest.approx(2)
    assert certify(path, [1, 1, 1]).holds
    assert certify(path, [-1, -1, -1]).holds


@pytest.mark.parametrize("joint", [True, False])
def test_nothing_false_is_proven_about_any_labelling(joint):
    random, held, partly = np.random.default_rng(5), 0, 0
    for _ in range(600):
        edges, evidence, clamps = small_problem(random)
        best, optima = brute_force(edges, evidence * joint, clamps * 0)
        labels = optima[0] * random.choice([-1, 1], len(edges), p=[0.06, 0.94])
        tested = certify(edges, labels, evidence if joint else None)
        if not joint:
            lowest = [min(part) for part in networkx.connected_components(networkx.Graph(edges))]
            optima = optima[(optima == labels)[:, lowest].all(axis=1)]
        assert (optima == labels)[:, tested.pinned].all()
        assert best <= tested.objective + tested.gap + 1e-9
        assert tested.pinned.all() or not tested.holds
        held += tested.holds
        partly += tested.pinned.sum() > 2 and not tested.holds
    assert held > 100
    assert partly > 30


def test_the_certificate_is_the_eigenvalue_test_on_the_complement_of_the_labels():
    graph, outcomes = model_graph("regular", 40, 10), []
    for seed in range(40):
        truth, edges, evidence = observe(graph, 0.12, 0.2, seed)
        for values, full in ((None, truth), (evidence, np.append(truth, 1))):
            laplacian, basis = signed_laplacian(edges, truth, values).toarray(), null_space(full[None] * 1.0)
            assert not (laplacian @ full).any()
            outcomes.append(np.linalg.eigvalsh(basis.T @ laplacian @ basis)[0] > 1e-9)
            assert certify(edges, truth, values).holds == outcomes[-1]
    assert 10 < sum(outcomes) < 70


def test_most_nodes_are_pinned_where_the_certificate_fails():
    _, edges, evidence = observe(model_graph("regular", 500, 20), 0.2, 0.3)
    tested = certify(edges, recover(edges, 0.6 * evidence).labels, 0.6 * evidence)
    assert not tested.holds
    assert tested.pinned.mean() > 0.85


def test_labels_must_be_signs():
    with pytest.raises(ProblemError, match="one of 1, -1"):
        certify(networkx.path_graph(3), [1, 0, 1])
