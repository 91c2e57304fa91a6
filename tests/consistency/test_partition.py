import numpy as np
import pytest

from lexweave.consistency.partition import partition


def partitions(size):
    """Every one, as each node's group."""
    found = [[0]]
    for _ in range(size - 1):
        found = [[*groups, new] for groups in found for new in range(max(groups) + 2)]
    return np.array(found)


def held(edges, groups):
    return (edges * (groups[..., :, None] == groups[..., None, :])).sum((-1, -2)) / 2


def signed(random, size, noise):
    """Planted groups, under so much noise."""
    planted = random.integers(0, 3, size)
    edges = np.triu(np.where(planted[:, None] == planted, 1, -1) + random.normal(0, noise, (size, size)), 1)
    return edges + edges.T


@pytest.mark.parametrize(("noise", "optimal"), [(0.3, 1), (1.5, 0.9)])
def test_it_finds_what_brute_force_finds(noise, optimal):
    random = np.random.default_rng(0)
    graphs = [signed(random, size, noise) for size in [2, 3, 4, 5, 6, 7] * 10]
    best = np.array([held(edges, partitions(len(edges))).max() for edges in graphs])
    found = np.array([held(edges, partition(edges)) for edges in graphs])
    assert np.isclose(found, best).mean() >= optimal and found.sum() >= 0.98 * best.sum()


def test_it_parts_a_chain_that_a_threshold_would_link():
    assert partition([[0, 2, -3], [2, 0, 1], [-3, 1, 0]]).tolist() == [0, 0, 1]


def test_nodes_without_edges_stand_alone():
    assert partition(np.zeros((3, 3))).tolist() == [0, 1, 2]
