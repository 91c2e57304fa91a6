import csv
import gzip
import math
from itertools import pairwise
from pathlib import Path

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.consistency.certificate import Proof
from lexweave.dictionary.model import entry_table
from lexweave.explain.explanation import PROOFS, explain
from lexweave.explain.paths import FARTHEST, connection_of
from lexweave.explain.terms import TIES
from lexweave.graph.build import build_graph
from lexweave.graph.numbering import number_entries
from lexweave.text.columns import strings


def rows_of(path):
    with Path(path).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def some_candidates(inference, count):
    outcome = inference.outcome
    for place in np.random.default_rng(0).choice(len(outcome.confidence), count, replace=False):
        yield tuple(inference.graph.spelling_of(words[place]) for words in outcome.words)


@pytest.mark.parametrize("name", ["eng-fra", "spa-eng"])
def test_the_terms_add_up_to_the_confidence_in_the_output(inferred, workspace, name):
    inference, rows = inferred(name), rows_of(workspace.root / f"{name}.tsv")
    for row in rows[:: len(rows) // 40]:
        told = explain(inference, row["source"], row["target"], {})
        total = sum(term.log_odds for term in told.evidence)
        assert told.status == "kept"
        assert 1 / (1 + math.exp(-total)) == pytest.approx(float(row["confidence"]), abs=0.0006)
        assert (told.rests_on == "pivot") == (row["basis"] == "pivot")
        assert (told.rests_on == "longer paths") == (row["basis"] == "longer paths")


def test_rivals_and_allies_account_for_their_term_and_only_kept_pairs_are_written(inferred, workspace):
    inference, moved = inferred("spa-eng"), 0
    written = {(row["source"], row["target"]) for row in rows_of(workspace.root / "spa-eng.tsv")}
    for source, target in some_candidates(inference, 150):
        told = explain(inference, source, target, {})
        term = next(term.log_odds for term in told.evidence if term.kind == TIES)
        assert sum(tied.log_odds for tied in told.ties) == pytest.approx(term, abs=1e-4)
        assert all((tied.source == source) != (tied.target == target) for tied in told.ties)
        assert (told.status == "kept") == ((source, target) in written)
        moved += abs(term) > 0.01
    assert moved


def test_every_cited_line_holds_both_words_of_its_link(inferred):
    inference = inferred("eng-fra")
    told = explain(inference, "house", "maison", {}, most_paths=100)
    assert len(told.paths) == len(told.pivots) + told.three_link_paths > 2
    for path in told.paths:
        for before, step in zip([told.source, *(step.to for step in path)], path, strict=False):
            assert step.rows
            for row in step.rows:
                line = gzip.decompress(Path(row.file).read_bytes()).decode().split("\n")[row.line - 1]
                assert {before.spelling, step.to.spelling} <= set(line.split("\t"))


def test_both_directions_give_the_same_account(inferred):
    forward = explain(inferred("eng-fra"), "house", "maison", {})
    backward = explain(inferred("fr-en"), "maison", "house", {})
    assert (forward.status, forward.confidence) == (backward.status, backward.confidence)
    assert {(tied.source, tied.target) for tied in forward.ties} == {(t.target, t.source) for t in backward.ties}


@pytest.mark.parametrize(
    ("pair", "source", "target", "status", "said"),
    [
        ("eng-fra", "zorblatt", "zorblatt", None, "rests on spelling alone"),
        ("eng-fra", "islander", "maison", "never proposed", "No dictionary path"),
        ("eng-fra", "hosue", "maison", "unknown word", "Near spellings: house"),
        ("eng-fra", "maison", "house", "unknown word", "the right way round"),
        ("eng-fra", "\udcff", "", "unknown word", "No dictionary has"),
        ("spa-eng", "casa", "house", "listed", "eng-spa.tsv.gz:"),
        ("eng-ita", "house", "casa", "not inferred", "casa (spa)"),
        ("English-French", " house\u00a0", "maison", "kept", "Certificate:"),
    ],
)
def test_any_pair_gets_an_answer(lexweave, workspace, pair, source, target, status, said):
    arguments = "explain", pair, source, target, "--workspace", workspace.root
    shown = lexweave(*arguments)
    assert (shown.code, shown.err) == (0, "")
    assert said in shown.out
    assert status in (None, lexweave(*arguments, "--json").json["status"])


def test_a_tie_of_spelling_is_not_shown_as_a_dictionary(inferred):
    told = explain(inferred("eng-fra"), "zorblatt", "zorblatt", {})
    assert told.rests_on == "spelling"
    assert [[(step.by, step.rows) for step in path] for path in told.paths] == [[("spelling", [])]]


def test_a_filtered_pair_names_the_filter(lexweave, small):
    lexweave("run", "in", "--pair", "eng-fra", "--pos", "verb")
    told = lexweave("explain", "eng-fra", "door", "porte", "--json").json
    assert told["status"] == "filtered"
    assert "only verb" in told["reasons"][0]


@pytest.mark.parametrize("setting", [["--method", "otic"], ["--consistency", "none"], ["--one-to-one"]])
def test_other_settings_are_explained_as_they_were_built(lexweave, small, setting):
    lexweave("run", "in", "--pair", "eng-fra", *setting)
    for row in rows_of("outputs/eng-fra.tsv")[::1500]:
        told = lexweave("explain", "eng-fra", "--json", "--", row["source"], row["target"]).json
        total = sum(term["log_odds"] for term in told["evidence"])
        assert (told["status"], told["notes"]) == ("kept", [])
        assert 1 / (1 + math.exp(-total)) == pytest.approx(float(row["confidence"]), abs=0.0006)


def test_every_proof_has_its_words():
    assert set(PROOFS) == set(Proof)


words = st.tuples(st.sampled_from(["cat", "eng", "fra", "spa"]), st.sampled_from("abcde"))


@given(st.lists(st.tuples(words, words).filter(lambda link: link[0][0] != link[1][0]), min_size=6, max_size=24))
def test_paths_agree_with_networkx(links):
    cells = zip(*(one + other for one, other in links), strict=True)
    columns = dict(zip(("source_lang", "source", "target_lang", "target"), map(strings, cells), strict=True))
    untagged = strings([""] * len(links))
    graph = build_graph(
        number_entries(entry_table(columns | {"source_pos": untagged, "target_pos": untagged}, len(links)))
    )
    oracle = networkx.Graph((graph.find(*one), graph.find(*other)) for one, other in links)
    for source, target in pairwise(oracle):
        others = networkx.restricted_view(oracle, [], [(source, target)])
        paths = set(map(tuple, networkx.all_simple_paths(others, source, target, FARTHEST)))
        short = {path for path in paths if len(path) <= 4}
        found = connection_of(graph, source, target)
        assert set(found.best(source, target, 1000)) - {*found.by_spelling, *found.distant} == short
        assert bool(found.distant) == bool(paths and not short)
        assert all(path in paths and len(path) == min(map(len, paths)) for path in found.distant)
        assert not any(networkx.is_path(oracle, path) for path in found.by_spelling)
