"""A graph with added words, against one that was built with them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexweave.outside.words import with_languages, with_words
from toy_graphs import graph_of

WORDS = st.text("abé", min_size=1, max_size=3)


def described(graph):
    def name(word):
        return graph.languages[graph.words.language[word]], graph.spelling_of(word)

    shapes, words = graph.shapes, range(len(graph.words.pos))
    assert all(graph.find(*name(word)) == word for word in words)
    assert all(np.all(np.diff(graph.neighbours(word)) > 0) for word in words)
    return graph.language_pairs(), {
        name(word): (
            sorted(map(name, graph.neighbours(word))),
            shapes.letters[shapes.start[word] : shapes.start[word + 1]].tolist(),
            [int(column[word]) for column in shapes[2:]],
        )
        for word in words
    }


@given(st.sets(st.tuples(WORDS, WORDS), min_size=1), st.sets(st.tuples(st.sampled_from(["aaa", "bbb", "ccc"]), WORDS)))
def test_added_words_are_found_and_disturb_nothing(pairs, words):
    rows = [(a, "", "aaa", b, "", "ccc") for a, b in sorted(pairs)]
    graph = graph_of(rows)
    new = sorted((*word, "") for word in words if graph.find(*word) is None)
    grown, moved = with_words(with_languages(graph, {code for code, _ in words}), new)
    assert described(grown) == described(graph_of(rows + [(text, "", code) * 2 for code, text, _ in new]))
    spellings = [*map(graph.spelling_of, range(len(graph.words.pos))), *(text for _, text, _ in new)]
    assert list(map(grown.spelling_of, moved)) == spellings
