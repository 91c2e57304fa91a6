import random
from itertools import pairwise

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexweave.arrays import numbered, ordering
from lexweave.graph.build import TWIN_REACH
from lexweave.graph.model import pos_names
from lexweave.text.romanised import LETTERS
from toy_graphs import graph_of, leaves, name_of, random_rows


@given(random_rows)
def test_the_graph_is_the_one_that_networkx_builds(rows):
    graph, expected = graph_of(rows), nx.Graph(((row[2], row[0]), (row[5], row[3])) for row in rows)
    assert len(graph.words.pos) == len(expected)
    for name in expected:
        neighbours = graph.neighbours(graph.find(*name))
        assert sorted(name_of(graph, word) for word in neighbours) == sorted(expected[name])
        assert (np.diff(neighbours) > 0).all()
    assert graph.dictionaries[:, 2].sum() == expected.number_of_edges()
    assert graph.find("aaa", "absent") is None


@given(random_rows)
def test_order_repeats_and_direction_make_no_difference(rows):
    changed = rows + [row[3:] + row[:3] for row in rows]
    random.Random(0).shuffle(changed)
    assert leaves(graph_of(changed)) == leaves(graph_of(rows))


def test_an_untagged_word_is_its_tagged_namesake():
    graph = graph_of([("dog", "noun", "eng", "perro", "", "spa"), ("perro", "adjective", "spa", "vil", "", "fra")])
    perro = graph.find("spa", "perro")
    assert len(graph.neighbours(perro)) == 2
    assert pos_names(graph.words.pos[perro]) == ["adjective"]
    assert pos_names(graph.words.pos[graph.find("fra", "vil")]) == []


def test_case_and_accents_tell_words_apart_but_make_twins():
    graph = graph_of([("año", "", "spa", "Ano", "", "por"), ("ano", "", "spa", "Ано", "", "rus")])
    assert len(graph.words.pos) == 4
    word = graph.find("por", "Ano")
    twins = graph.twins.indices[graph.twins.indptr[word] : graph.twins.indptr[word + 1]]
    assert sorted(graph.spelling_of(twin) for twin in twins) == ["ano", "año", "Ано"]


def test_spellings_are_romanised_without_case_or_punctuation():
    graph = graph_of([("L'Œil-de bœuf", "", "fra", "?", "", "eng")])
    shapes, word = graph.shapes, graph.find("fra", "L'Œil-de bœuf")
    letters = shapes.letters[shapes.start[word] : shapes.start[word + 1]]
    assert "".join(LETTERS[letter - 1] for letter in letters) == "loeil de boeuf"
    assert (shapes.capital[word], shapes.parts[word]) == (True, 2)


def test_a_name_in_many_languages_has_few_twins():
    graph = graph_of([("Paris", "", f"l{k:03}", "Paris", "", f"l{k + 1:03}") for k in range(300)])
    assert np.diff(graph.twins.indptr).max() == 2 * TWIN_REACH


def test_a_link_has_the_greatest_trust_among_its_rows():
    rows = [("a", "", "eng", "b", "", "spa"), ("b", "", "spa", "a", "", "eng")]
    assert graph_of(rows, np.array([0.25, 0.5])).links.weights.tolist() == [0.5, 0.5]


@given(st.lists(st.one_of(st.integers(0, 5), st.integers(0, 2**63 - 1))))
def test_packed_sorting_agrees_with_numpy(values):
    values = np.array(values, np.int64)
    assert ordering(values).tolist() == np.argsort(values, kind="stable").tolist()
    assert [part.tolist() for part in numbered(values)] == [
        part.tolist() for part in np.unique(values, return_inverse=True)
    ]


@given(random_rows)
def test_twins_are_the_words_of_other_languages_with_the_same_letters(rows):
    graph = graph_of(rows)
    start, language = graph.shapes.start, graph.words.language
    letters = [graph.shapes.letters[a:b].tobytes() for a, b in pairwise(start)]
    for word, own in enumerate(letters):
        alike = [other for other, text in enumerate(letters) if text == own and own]
        near = [other for other in alike if abs(alike.index(other) - alike.index(word)) <= TWIN_REACH]
        twins = graph.twins.indices[graph.twins.indptr[word] : graph.twins.indptr[word + 1]]
        assert twins.tolist() == [other for other in near if language[other] != language[word]]
