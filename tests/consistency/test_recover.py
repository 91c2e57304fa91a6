import doctest
import pickle
import subprocess
import sys
from collections import Counter

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from consistency.oracles import brute_force, integer_optimum, small_problem, sparse_problem
from lexweave.consistency import bounds, steps
from lexweave.consistency import recover as recover_module
from lexweave.consistency.recover import Proof, recover
from lexweave.errors import ProblemError
from lexweave.workers import Workers

FORMS = ["joint", "two-stage"]
PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


@pytest.mark.parametrize(
    ("options", "least_optimal", "expected"),
    [
        ({}, 600, [Proof.DOMINANCE, Proof.ROOF_DUALITY, Proof.PARTIAL_CERTIFICATE, Proof.EXHAUSTION]),
        ({"shortcuts": False}, 590, [Proof.CERTIFICATE, Proof.PARTIAL_CERTIFICATE]),
        ({"shortcuts": False, "sweeps": 1, "rank": 2}, 500, [Proof.CERTIFICATE]),
        ({"form": "two-stage"}, 580, [Proof.CERTIFICATE, Proof.PARTIAL_CERTIFICATE]),
    ],
)
def test_no_proof_or_bound_is_ever_wrong(options, least_optimal, expected):
    random, proofs, optimal = np.random.default_rng(least_optimal), Counter(), 0
    for _ in range(600):
        edges, evidence, clamps = small_problem(random)
        found = recover(edges, evidence, clamps=clamps, **options)
        best, optima = brute_force(edges, evidence, clamps, options.get("form", "joint"))
        assert (found.labels[clamps != 0] == clamps[clamps != 0]).all()
        assert ((found.proof == Proof.CLAMPED) == (clamps != 0)).all()
        assert (optima[:, found.proven] == found.labels[found.proven]).all()
        assert found.objective - 1e-9 <= best <= found.objective + found.gap + 1e-9
        assert not found.gap_is_estimate
        proofs.update(found.proof.tolist())
        optimal += found.objective > best - 1e-9
    assert all(proofs[proof] > 50 for proof in expected)
    assert optimal >= least_optimal


@pytest.mark.parametrize("seed", range(4))
def test_proofs_agree_with_integer_programming_on_larger_problems(seed):
    edges, evidence = sparse_problem(np.random.default_rng(seed), 300, 4.5)
    found, (best, optimum) = recover(edges, evidence), integer_optimum(edges, evidence)
    assert found.proven.mean() > 0.3
    assert (found.labels == optimum)[found.proven].all()
    assert 0.998 * best <= found.objective <= best + 1e-9 <= found.objective + found.gap + 2e-9


@pytest.mark.parametrize("penalty", [5, 1e6])
def test_one_to_one_edges_give_nearly_the_best_matching(penalty):
    random = np.random.default_rng(0)
    pairs = np.unique(random.integers(200, size=(450, 2)), axis=0)
    rivals = (pairs[:, None] == pairs).any(axis=2) & ~np.eye(len(pairs), dtype=bool)
    worth = random.uniform(0.1, 3, len(pairs))
    found = recover(-penalty * rivals, worth - penalty * rivals.sum(axis=1))
    words = networkx.Graph((a, 200 + b, {"weight": w}) for (a, b), w in zip(pairs, worth, strict=True))
    best = sum(words.edges[pair]["weight"] for pair in networkx.max_weight_matching(words))
    kept = found.labels > 0
    assert not rivals[kept][:, kept].any()
    assert worth[kept].sum() >= 0.995 * best
    assert 2 * (best - worth[kept].sum()) <= found.gap + 1e-6 < 0.1 * best


class Elsewhere(Workers):
    """Hands each block over as a copy, as a cluster would."""

    def map(self, function, shared, blocks, advance=None):
        calls = [pickle.loads(pickle.dumps((function, shared, block))) for block in blocks]
        return [copied(job, block) for copied, job, block in calls]


@pytest.mark.parametrize("form", FORMS)
def test_the_workers_change_no_bit(form):
    edges, evidence = sparse_problem(np.random.default_rng(1), 3000, 3 if form == "joint" else 1)
    alone = recover(edges, evidence, form=form)
    for workers in (Workers(2), Workers(7), Elsewhere(3)):
        assert pickle.dumps(recover(edges, evidence, form=form, workers=workers)) == pickle.dumps(alone)


@pytest.mark.parametrize("form", FORMS)
@given(seed=st.integers(0, 10_000))
def test_a_component_is_solved_alike_wherever_it_stands(form, seed):
    random = np.random.default_rng(seed)
    (edges, evidence), (others, their_evidence) = sparse_problem(random, 40, 8), sparse_problem(random, 70, 5)
    own = random.permutation(np.arange(110) < 40)
    order = np.argsort(np.concatenate([np.flatnonzero(own), np.flatnonzero(~own)]))
    mixed = sparse.block_diag([edges, 1000 * others], format="csr")[order][:, order]
    together = recover(mixed, np.concatenate([evidence, their_evidence])[order], form=form)
    alone = recover(edges, evidence, form=form)
    assert (together.labels[own] == alone.labels).all()
    assert (together.proof[own] == alone.proof).all()


@pytest.mark.parametrize("form", FORMS)
def test_both_solvers_give_the_same_labels(form):
    edges, evidence = sparse_problem(np.random.default_rng(2), 25, 5)
    ours, theirs = (recover(edges, evidence / 3, form=form, solver=solver) for solver in ("low-rank", "cvxpy"))
    assert (ours.labels == theirs.labels).all()
    assert ours.gap == pytest.approx(theirs.gap, abs=0.05)


def test_two_stages_use_the_evidence_only_for_the_sign():
    assert recover(PATH, [5, 0, -6], form="two-stage").labels.tolist() == [-1, -1, -1]
    assert recover(PATH, [5, 0.5, -6]).labels.tolist() == [1, 1, -1]


@pytest.mark.parametrize("form", FORMS)
def test_a_tie_is_not_proven(form):
    found = recover(sparse.block_diag([PATH, [[0]]]), form=form)
    assert not found.proven.any()
    assert found.objective == 2
    assert found.gap < 1e-9
    assert found.labels[3] == 1


def test_a_component_above_the_limit_gets_an_estimate_and_no_proof():
    edges = networkx.cycle_graph(30)
    assert recover(edges, np.full(30, 0.1), shortcuts=False).proven.all()
    found = recover(edges, np.full(30, 0.1), proof_limit=29, shortcuts=False)
    assert found.gap_is_estimate
    assert not found.proven.any()
    assert (found.labels == 1).all()


def test_a_long_path_is_solved_exactly():
    signs = np.random.default_rng(0).choice([-1.0, 1.0], 1999)
    edges = sparse.diags_array([signs, signs], offsets=[1, -1])
    found = recover(edges, {0: -0.1}, form="two-stage")
    assert (found.labels == np.cumprod([-1, *signs])).all()
    assert (found.proof == Proof.CERTIFICATE).all()


def test_roof_duality_needs_no_limit_and_solves_a_problem_without_rivals():
    edges, evidence = sparse_problem(np.random.default_rng(0), 400, 5)
    found = recover(abs(edges), evidence, proof_limit=0)
    assert (found.proof == Proof.ROOF_DUALITY).sum() > 100
    assert found.proven.all()
    assert (found.labels == integer_optimum(abs(edges), evidence)[1]).all()


def test_clamps_split_components():
    found = recover(networkx.path_graph(5), clamps={2: -1})
    assert found.component.tolist() == [0, 0, 2, 1, 1]
    assert found.labels.tolist() == [-1] * 5


def test_every_kind_of_graph_gives_the_same_answer_and_stays_untouched():
    graph = networkx.Graph([("cat", "chat", {"weight": 2}), ("chat", "talk", {"weight": -1}), ("cat", "cat")])
    dense = np.array([[7.0, 2, 0], [2, 0, -1], [0, -1, 0]])
    halves = sparse.coo_matrix(([1, 1, 2, -1, -1, 0], ([0, 0, 1, 1, 2, 0], [1, 1, 0, 2, 1, 2])))
    matrix, evidence = sparse.csr_array(dense), np.array([0.5, 0, 0])
    cases = [(graph, {"cat": 0.5}), (graph.to_directed(), evidence), (networkx.MultiGraph(graph), evidence)]
    for edges, values in [*cases, (dense, [0.5, 0, 0]), (halves, {0: 0.5}), (matrix, evidence)]:
        found = recover(edges, values)
        assert (found.labels.tolist(), found.objective) == ([1, 1, -1], 3.5)
    assert (matrix.toarray() == dense).all()
    assert evidence.tolist() == [0.5, 0, 0]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("edges", [np.zeros((0, 0)), sparse.csr_array((0, 0)), networkx.Graph()])
def test_no_nodes(form, edges):
    found = recover(edges, form=form)
    assert (len(found.labels), found.objective, found.gap) == (0, 0, 0)


@pytest.mark.parametrize("scale", [2.0**-200, 2.0**200])
def test_the_unit_of_the_weights_does_not_matter(scale):
    edges, evidence = sparse_problem(np.random.default_rng(3), 200, 4)
    plain, scaled = recover(edges, evidence), recover(edges * scale, evidence * scale)
    assert (plain.labels == scaled.labels).all()
    assert (plain.proof == scaled.proof).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"edges": np.triu(PATH)}, r"symmetric, but A\[0, 1\] is 1 and A\[1, 0\] is 0"),
        ({"edges": networkx.DiGraph([(0, 1), (1, 2), (2, 0)])}, "symmetric"),
        ({"edges": np.ones((2, 3))}, "square"),
        ({"edges": sparse.csr_array(PATH * np.nan)}, "NaN"),
        ({"edges": PATH * 1j}, "real numbers"),
        ({"edges": networkx.Graph([(0, 1, {"weight": "heavy"})])}, "real numbers"),
        ({"evidence": [1, np.inf, 0]}, "finite"),
        ({"evidence": [1, 2]}, "each of the 3 nodes"),
        ({"evidence": {"cat": 1}}, "no node 'cat'"),
        ({"clamps": [0, 2, 0]}, "one of 1, -1, 0"),
        ({"form": "three-stage"}, "joint or two-stage"),
        ({"solver": "mosek"}, "low-rank or cvxpy"),
        ({"rank": 1}, "at least 2"),
        ({"tolerance": np.nan}, "tolerance"),
        ({"edges": networkx.cycle_graph(501), "solver": "cvxpy"}, "at most 500"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ProblemError, match=message):
        recover(**{"edges": PATH} | arguments)


def test_importing_the_solver_stays_light():
    code = "import sys, lexweave.consistency.recover; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cvxpy", "networkx", "matplotlib", "pandas", "scipy.stats", "scipy.sparse.linalg"} & set(loaded)


@pytest.mark.parametrize("module", [recover_module, steps, bounds])
def test_the_docstring_examples(module):
    failed, tried = doctest.testmod(module)
    assert tried
    assert not failed
