"""Random problems, and answers to them that owe nothing to the solver."""

import itertools

import numpy as np
from scipy import sparse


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


def brute_force(edges, evidence, clamps, form="joint"):
    """The best objective, and every labelling that is optimal."""
    labellings = np.array(list(itertools.product(*([clamp] if clamp else [-1, 1] for clamp in clamps))), float)
    joint = np.einsum("li,li->l", labellings @ edges, labellings) / 2 + labellings @ evidence
    first = joint
    if form == "two-stage":
        free = labellings * (clamps == 0)
        first = np.einsum("li,li->l", free @ edges, free) / 2
    best = first >= first.max() - 1e-9
    return first.max(), labellings[best & (joint >= joint[best].max() - 1e-9)]


def sparse_problem(random, size, degree=3.0):
    count = int(size * degree / 2)
    weights = random.uniform(0.05, 1.5, count) * random.choice([-1, 1], count)
    upper = sparse.triu(sparse.csr_array((weights, random.integers(size, size=(2, count))), shape=(size, size)), 1)
    return (upper + upper.T).tocsr(), random.uniform(0.1, 3, size) * random.choice([-1, 1], size)


def integer_optimum(edges, evidence, clamps=None):
    """The best objective, by integer programming over x = (y + 1) / 2 and one variable an edge for x_i x_j."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    upper, size = sparse.triu(edges).tocoo(), len(evidence)
    clamps = np.zeros(size) if clamps is None else clamps
    both = sparse.eye_array(upper.nnz)
    left, right = (sparse.eye_array(size, format="csr")[end] for end in (upper.row, upper.col))
    rules = sparse.block_array([[-left, both], [-right, both], [left + right, -both]])
    result = milp(
        -np.concatenate([2 * (evidence - edges.sum(axis=1)), 4 * upper.data]),
        constraints=LinearConstraint(rules, ub=np.repeat([0, 0, 1], upper.nnz)),
        bounds=Bounds(np.append(clamps > 0, np.zeros(upper.nnz)), np.append(clamps >= 0, np.ones(upper.nnz))),
        integrality=np.arange(size + upper.nnz) < size,
        options={"mip_rel_gap": 0},
    )
    labels = np.where(result.x[:size] > 0.5, 1, -1)
    return labels @ (edges @ labels / 2 + evidence), labels
