"""The compiled measures against plain definitions."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from rapidfuzz.distance import Indel
from scipy import sparse
from scipy.sparse.linalg import spsolve

from lexweave.candidates.propose import propose
from lexweave.candidates.spread import spread, system_of
from lexweave.evidence import paths, spelling
from lexweave.evidence.correspondences import learn_correspondences, measure_correspondence
from lexweave.evidence.features import features_of, mirrored
from lexweave.evidence.pool import Pool, once
from lexweave.graph.view import view_of
from lexweave.scorer.baselines import pivot_pairs
from lexweave.workers import SERIAL, Workers
from toy_graphs import every_pair, first_view, graph_of, name_of, random_rows


def matrix(edges):
    return sparse.csr_array((edges.weights, edges.indices, edges.indptr), shape=(len(edges.indptr) - 1,) * 2)


@given(random_rows)
def test_paths_are_counted_as_sets_count_them(rows):
    view = first_view([(row[0], "", *row[2:4], "", row[5]) for row in rows])
    graph, (source, target) = view.graph, every_pair(view)
    support = paths.support_of(view, view.present(view.source), view.present(view.target))
    measured = dict(
        zip(
            paths.MEASURES,
            paths.measure_paths((view, support, np.ones((2, 4)), np.zeros(4, bool)), (source, target))[0],
            strict=True,
        )
    )
    near = [set(graph.neighbours(word).tolist()) for word in range(len(view.degree))]
    for place, (a, b) in enumerate(zip(source, target, strict=True)):
        own, other, shared = (
            Counter(graph.words.language[list(words)]) for words in (near[a], near[b], near[a] & near[b])
        )
        both = own.keys() & other.keys()
        expected = {
            "pivots": shared.total(),
            "pivot_languages": len(shared),
            "opposing_languages": len(both - shared.keys()),
            "overlap": 2 * shared.total() / max(sum(own[language] + other[language] for language in both), 1),
            "detours": sum(len(near[p] & near[b] - {a}) for p in near[a]),
            "source_support": sum(len(near[a] & near[p]) for p in near[a] & near[b]),
            "source_languages": len(own),
            "source_listed": own[1],
            "target_listed": other[0],
        }
        assert {name: measured[name][place] for name in expected} == pytest.approx(expected)


@given(random_rows)
def test_likeness_is_the_normalised_indel_similarity(rows):
    view = first_view(rows)
    source, target = every_pair(view)
    plain = [view.graph.spelling_of(word).replace("é", "e") for word in range(len(view.degree))]
    expected = [Indel.normalized_similarity(plain[a], plain[b]) for a, b in zip(source, target, strict=True)]
    assert spelling.measure_likeness(view, (source, target))[0][0] == pytest.approx(expected)


def test_words_longer_than_the_bit_vector_are_compared_by_their_start():
    view = first_view([("ab" * 200, "", "aaa", "p", "", "ccc"), ("ab" * 100, "", "bbb", "p", "", "ccc")])
    assert spelling.measure_likeness(view, every_pair(view))[0][0].tolist() == [1]


@given(random_rows)
def test_spreading_is_a_lower_bound_on_a_direct_solve_and_near_it(rows):
    view = first_view(rows)
    system = system_of(view, "mad")
    whole = (sparse.diags_array(system.diagonal) - matrix(system.coupling)).tocsc()
    reached = spread(view, system, view.present(view.source), SERIAL)
    for word in set(reached.word.tolist()):
        exact = spsolve(whole, system.diagonal * (np.arange(len(view.degree)) == word))
        shortfall = exact[reached.other[reached.word == word]] - reached.score[reached.word == word]
        assert ((shortfall > -1e-12) & (shortfall < 0.05)).all()


@given(random_rows)
def test_a_hidden_link_leaves_no_trace_in_the_view(rows):
    rows = [(row[0], "", row[2], row[3], "", row[5]) for row in rows]
    # Every word stays listed somewhere else.
    rows += [(row[side], "", row[side + 2], "z", "", "zzz") for row in rows for side in (0, 3)]
    graph = graph_of(rows)
    hidden = graph.links_between(0, 1)
    view, rest = view_of(graph, 0, 1, hidden), graph_of([row for row in rows if {row[2], row[5]} != {"aaa", "bbb"}])
    for word in range(len(view.degree)):
        expected = {name_of(rest, other) for other in rest.neighbours(rest.find(*name_of(graph, word)))}
        assert {name_of(graph, other) for other in view.graph.neighbours(word)} == expected


@given(random_rows)
def test_pivoting_joins_the_words_that_meet_as_one_part_of_speech(rows):
    rows = [(row[0], row[1] or "noun", row[2], row[3], row[1] or "noun", row[5]) for row in rows]
    links = {side for row in rows for side in (row, row[3:] + row[:3])}
    expected = {(a[0], b[0]) for a in links for b in links if (a[2], b[2]) == ("aaa", "bbb") and a[3:] == b[3:]}
    view = first_view(rows)
    assert {tuple(map(view.graph.spelling_of, pair)) for pair in zip(*pivot_pairs(view)[:2], strict=True)} == expected


@given(random_rows)
def test_blocks_change_no_feature_and_each_has_a_mirror(rows):
    view = first_view(rows)
    alone, shared = (
        features_of(Pool(view, propose(view, "mad", workers), workers)) for workers in (SERIAL, Workers(3))
    )
    assert np.array_equal(alone.values, shared.values)
    mirror = mirrored(alone.names)
    assert mirror[mirror].tolist() == list(range(len(mirror)))


def test_a_regular_change_of_spelling_is_learnt():
    random = np.random.default_rng(0)
    stems = sorted({"".join(random.choice(list("aeioulmnrst"), 6)) for _ in range(300)})
    rows = [(f"{stem}p", "", "aaa", f"{stem}f", "", "bbb") for stem in stems]
    graph = graph_of([*rows, ("solp", "", "aaa", "solf", "", "bbb"), ("solp", "", "aaa", "solk", "", "bbb")])
    view = view_of(graph, 0, 1)
    examples = (np.array([graph.find(row[side + 2], row[side]) for row in rows], np.int32) for side in (0, 3))
    source = np.full(2, graph.find("aaa", "solp"), np.int32)
    target = np.array([graph.find("bbb", "solf"), graph.find("bbb", "solk")], np.int32)
    regular, irregular = measure_correspondence(view, source, target, learn_correspondences(view, *examples))
    assert regular > irregular + 2


def test_a_measurement_reaches_its_asker_though_another_thread_frees_it_at_once():
    class Freed(dict):
        def __setitem__(self, key, value):
            super().__setitem__(key, value)
            self.clear()

    assert once(lambda pool: "measured")(SimpleNamespace(results=Freed(), locks={})) == "measured"
