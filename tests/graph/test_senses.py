from lexweave.graph.senses import MOST_SENSES
from sense_graphs import graph_with_senses


def senses_of(graph, language, spelling):
    word = graph.find(language, spelling)
    bits = graph.links.senses[graph.links.indptr[word] : graph.links.indptr[word + 1]]
    return [
        (text, sorted(graph.spelling_of(other) for other in graph.neighbours(word)[bits >> number & 1 == 1]))
        for number, text in enumerate(graph.definitions_of(word))
    ]


def test_dictionaries_share_a_sense_where_they_define_it_alike():
    graph = graph_with_senses(
        {"eng-spa": "bank orilla River's edge.|bank banco money", "eng-ita": "bank riva river’s edge|bank sponda"}
    )
    assert senses_of(graph, "eng", "bank") == [("River's edge.", ["orilla", "riva"]), ("money", ["banco"])]
    assert senses_of(graph, "spa", "orilla") == []


def test_a_number_means_nothing_outside_its_dictionary():
    graph = graph_with_senses({"eng-spa": "bank orilla 1|bank ribera 1", "eng-ita": "bank banca 1"}, "sense")
    assert senses_of(graph, "eng", "bank") == [("", ["orilla", "ribera"]), ("", ["banca"])]


def test_a_word_keeps_its_largest_senses_and_all_its_links():
    lines = [f"set w{number} sense {number}" for number in range(50)]
    graph = graph_with_senses({"eng-spa": "|".join([*lines, "set again sense 49"])})
    senses = senses_of(graph, "eng", "set")
    assert len(senses) == MOST_SENSES and senses[0] == ("sense 49", ["again", "w49"])
    assert len(graph.neighbours(graph.find("eng", "set"))) == 51
