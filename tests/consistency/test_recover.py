import itertools

import numpy as np
import pytest

from lexweave.consistency.recover import Proof, recover


def small_problem(random):
    """Up to 12 nodes. Whole-number weights make ties, and a few very strong edges strain the arithmetic."""
    size = int(random.integers(1, 13))
    kind = random.integers(4)
    edges = random.normal(size=(size, size)) * (random.random((size, size)) < random.uniform(0.15, 1))
    evidence = random.normal(size=size) * random.choice([0, 0.3, 1, 3])
    if kind == 0:
        edges, evidence = np.sign(edges), np.round(evidence)
    edges = np.triu(edges, 1)
    if kind == 1:
        strong = np.triu(random.random((size, size)) < 0.15, 1) * random.choice([10.0, 1e4])
        edges, evidence = edges - strong, evidence - (strong + strong.T).sum(axis=1)
    clamps = random.choice([-1, 0, 1], size, p=[0.1, 0.8, 0.1]) * (random.random() < 0.3)
    return edges + edges.T, evidence, clamps.astype(np.int8)


def brute_force(edges, evidence, clamps, form):
    """The best objective, and every labelling that is optimal."""
    labellings = np.array(list(itertools.product(*([clamp] if clamp else [-1, 1] for clamp in clamps))), float)
    joint = np.einsum("li,li->l", labellings @ edges, labellings) / 2 + labellings @ evidence
    first = joint
    if form == "two-stage":
        free = labellings * (clamps == 0)
        first = np.einsum("li,li->l", free @ edges, free) / 2
    best = first >= first.max() - 1e-9
    return first.max(), labellings[best & (joint >= joint[best].max() - 1e-9)]


@pytest.mark.parametrize("form", ["joint", "two-stage"])
@pytest.mark.parametrize("sweeps", [1, 1000])
def test_no_proof_or_bound_is_ever_wrong(form, sweeps):
    random, proofs, optimal = np.random.default_rng(sweeps), [], 0
    for _ in range(600):
        edges, evidence, clamps = small_problem(random)
        found = recover(edges, evidence, clamps=clamps, form=form, sweeps=sweeps)
        best, optima = brute_force(edges, evidence, clamps, form)
        assert (found.labels[clamps != 0] == clamps[clamps != 0]).all()
        assert (optima[:, found.proven] == found.labels[found.proven]).all()
        assert found.objective - 1e-9 <= best <= found.objective + found.gap + 1e-9
        assert not found.gap_is_estimate
        proofs.extend(found.proof)
        optimal += found.objective > best - 1e-9
    assert proofs.count(Proof.CERTIFICATE) > 100
    assert proofs.count(Proof.PARTIAL_CERTIFICATE) > (50 if sweeps > 1 else 5)
    assert optimal > (540 if sweeps > 1 else 300)
