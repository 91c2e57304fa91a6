import csv
from pathlib import Path

import networkx

from lexweave.dictionary.verdicts import Verdict
from lexweave.explain import neighbourhood
from lexweave.explain.lookup import look_up
from lexweave.text.spelling import normalise


def test_it_lists_what_is_given_and_what_is_written(lexweave, workspace):
    rows = [line.split("\t") for line in (workspace.root / "spa-eng.tsv").read_text("utf-8").splitlines()[1:]]
    for word in [row[0] for row in rows[::400]]:
        found = lexweave("lookup", "spa-eng", word, "--workspace", workspace.root, "--json").json["translations"]
        inferred = [(pair["target"], str(pair["sense"])) for pair in found if pair["status"] == "kept"]
        assert inferred == list(dict.fromkeys((row[1], row[-3]) for row in rows if row[0] == word))
    shown = lexweave("lookup", "spa-eng", "casa", "--workspace", workspace.root).out
    assert [line for line in shown.splitlines() if line.startswith("house") and "eng-spa.tsv.gz:" in line]


def test_without_translations_it_suggests_spellings_and_fails(lexweave, workspace):
    shown = lexweave("lookup", "fra-eng", "Bapteme", "--workspace", workspace.root, code=1)
    assert "Near spellings: baptême" in shown.out
    shown = lexweave("lookup", "eng-ita", "house", "--workspace", workspace.root, code=1)
    assert "casa (spa)" in shown.out


def test_graphml_is_the_ego_graph_with_the_inferred_links(lexweave, workspace, inferred):
    assert lexweave("lookup", "eng-fra", "bank", "--graphml", "bank.graphml", "--workspace", workspace.root).code == 0
    drawn, graph = networkx.read_graphml("bank.graphml"), inferred("eng-fra").graph
    whole = networkx.Graph((w, int(other)) for w in range(len(graph.words.pos)) for other in graph.neighbours(w))
    expected = networkx.ego_graph(whole, graph.find("eng", "bank"), 2)
    word = {node: graph.find(about["language"], about["label"]) for node, about in drawn.nodes.items()}
    links = {status: set() for status in ("listed", "kept")}
    for one, other, about in drawn.edges(data=True):
        links[about["status"]].add(frozenset((word[one], word[other])))
        assert ("rows" in about) != ("confidence" in about)
    assert links["listed"] == set(map(frozenset, expected.edges))
    assert frozenset((graph.find("eng", "bank"), graph.find("fra", "banque"))) in links["kept"]


def test_graphml_keeps_words_as_text_and_has_a_limit(inferred, markup, tmp_path, monkeypatch):
    inference, path = inferred("eng-fra"), tmp_path / "out.graphml"
    found = look_up(inference, normalise(markup[0]), {markup[0]: [Verdict("eng", "fra", markup[0], "bell\x07", True)]})
    networkx.write_graphml(neighbourhood.neighbourhood(inference, found, 2), path)
    assert {label for _, label in networkx.read_graphml(path).nodes("label")} >= {*markup[:2], "bell\ufffd"}
    monkeypatch.setattr(neighbourhood, "MOST_WORDS", 5)
    drawn = neighbourhood.neighbourhood(inference, look_up(inference, "bank", {}), 9)
    assert drawn.graph["truncated"]
    assert sum(distance is not None for _, distance in drawn.nodes("distance")) == 5


def test_senses_and_their_order_are_those_of_the_output(lexweave):
    meanings = {"riba": "land by a river", "marge": "land by a river", "banc": "a firm that keeps money"}
    Path("eng-cat.tsv").write_text(
        "source\ttarget\tdefinition\n" + "".join(f"bank\t{w}\t{d}\n" for w, d in meanings.items())
    )
    Path("cat-fra.tsv").write_text("riba\trive\nmarge\trive\nmarge\tberge\nriba\tberge\nbanc\tbanque\n")
    arguments = "run", "eng-cat.tsv", "cat-fra.tsv", "--pair", "eng-fra", "--threshold", "0.05"
    lexweave(*arguments)
    lexweave("accept", "eng-fra", "bank", "talus")
    lexweave(*arguments)
    with Path("outputs/eng-fra.tsv").open(encoding="utf-8") as stream:
        written = [
            (row["target"], int(row["sense"]), row["definition"]) for row in csv.DictReader(stream, dialect="excel-tab")
        ]
    found = lexweave("lookup", "eng-fra", "bank", "--json").json["translations"]
    assert [(pair["target"], pair["sense"], pair["definition"] or "") for pair in found] == written
    number = next(sense for target, sense, _ in written if target == "banque")
    assert f"Sense {number}: {meanings['banc']}" in lexweave("lookup", "eng-fra", "bank").out
    assert f"sense {number}: {meanings['banc']}" in lexweave("explain", "eng-fra", "bank", "banque").out
