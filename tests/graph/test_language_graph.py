from itertools import combinations, islice, pairwise

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from lexweave.graph.languages import LanguageGraph, routes

language = st.sampled_from("abcdefgh")


@given(st.lists(st.tuples(language, language), max_size=14))
def test_routes_are_the_shortest_paths_beside_the_direct_one(pairs):
    expected = {}
    for source, target in combinations("abcdefgh", 2):
        oracle = nx.Graph(pair for pair in pairs if set(pair) != {source, target})
        oracle.add_nodes_from([source, target])
        paths = nx.all_shortest_paths(oracle, source, target) if nx.has_path(oracle, source, target) else []
        expected[source, target] = sorted(tuple(path[1:-1]) for path in paths)
        assert routes(pairs, source, target) == expected[source, target]
    graph = LanguageGraph(pairs)
    found = {(pair.source, pair.target): pair.routes for pair in graph.connections(graph.neighbours)}
    assert found == {pair: chains for pair, chains in expected.items() if chains}


def test_500_languages_with_more_routes_than_could_be_listed():
    layers = [["start"], *([f"{layer}.{place}" for place in range(5)] for layer in range(100)), ["end"]]
    pairs = [(a, b) for near, far in pairwise(layers) for a in near for b in far]
    assert [len(route) for route in routes(pairs, "start", "end", limit=3)] == [100] * 3
    graph = LanguageGraph(pairs)
    assert len(list(islice(graph.connections(graph.neighbours), 1000))) == 1000
