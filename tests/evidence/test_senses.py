import networkx as nx
import numpy as np
from hypothesis import given

from lexweave.evidence.senses import Measure, infer_senses, measure_senses
from sense_graphs import graph_with_senses, pairs_of, view_between
from toy_graphs import graph_of, random_rows


def test_a_path_keeps_to_a_sense_of_its_pivot_or_leaves_it():
    graph = graph_with_senses(
        {"spa-eng": "banco bank money|banco bench seat", "spa-fra": "banco banque money|banco banc seat"}
    )
    view = view_between(graph, "eng", "fra")
    (rows,) = measure_senses((view, np.ones(3, bool)), pairs_of(view, "bank banque", "bank banc"))
    assert rows[[Measure.SAME_SENSE, Measure.OTHER_SENSE]].tolist() == [[1, 0], [0, 1]]
    (rows,) = measure_senses((view, np.zeros(3, bool)), pairs_of(view, "bank banc"))
    assert rows[Measure.OTHER_SENSE].tolist() == [0]


@given(random_rows)
def test_inferred_senses_are_the_components_that_networkx_finds(rows):
    graph = graph_of(rows)
    (indptr, indices, *_), size = graph.links, len(graph.words.pos)
    owner, sense = np.full(size, -1, np.int32), np.zeros(len(indices), np.int32)
    for word in range(size):
        infer_senses(indptr, indices, word, owner, sense)
        others, own = graph.neighbours(word).tolist(), sense[indptr[word] : indptr[word + 1]]
        near = nx.Graph((a, b) for a in others for b in [a, *graph.neighbours(a).tolist()] if b != word)
        expected = {frozenset(part.intersection(others)) for part in nx.connected_components(near)}
        found = {frozenset(np.array(others)[own == number].tolist()) for number in own[own > 0]}
        assert found == {part for part in expected if len(part) > 1}
