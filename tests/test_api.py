import csv
import doctest
import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import lexweave
from lexweave.api import functions
from lexweave.api import graph as graph_module
from lexweave.cli.app import app
from lexweave.evaluation.sample import sample_folder
from sample_rows import sample_rows

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SIX = [["null", "adjective", "eng", "nul", None, "cat"], ["house", "noun", "eng", "casa", "noun", "cat"]]
TWO = [["null", "nul"], ["house", "casa"]]
NAMES = ["source", "source_pos", "source_lang", "target", "target_pos", "target_lang"]


def pairs(frame):
    return frame[["source", "source_lang", "target", "target_lang"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("", {}),
        ("--threshold 0.7 --pos n,verb --no-multiwords", {"threshold": 0.7, "pos": ["n", "verb"], "multiwords": False}),
    ],
)
def test_infer_gives_the_rows_that_run_writes(tmp_path, options, keywords):
    command = ["run", str(sample_folder()), "--pair", "fr-en", "--workspace", str(tmp_path), *options.split()]
    assert CliRunner().invoke(app, command).exit_code == 0
    written = pd.read_csv(tmp_path / "fr-en.tsv", sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    frames = [pd.DataFrame(rows) for rows in sample_rows().values()]
    assert len(written) > 1000
    pd.testing.assert_frame_equal(lexweave.infer(frames, "fr-en", **keywords), written)


def test_paths_frames_and_what_read_returns_are_interchangeable(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = (sample_folder() / f"{name}.tsv.gz" for name in ("cat-eng", "cat-fra"))
    expected = lexweave.infer([first, str(second)], "eng-fra")
    for given in (lexweave.read([first, second]), (lexweave.read(first), second)):
        pd.testing.assert_frame_equal(lexweave.infer(given, "all"), expected)
    assert len(lexweave.read(expected)) == len(expected)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "given",
    [
        pd.DataFrame(SIX),
        pd.DataFrame(SIX, columns=NAMES),
        pd.DataFrame(SIX, columns=NAMES)[NAMES[::-1]].astype("category"),
        pd.DataFrame(SIX, index=[7, 7]),
        pd.DataFrame(TWO, columns=["eng", "cat"]),
        pd.DataFrame(TWO, columns=["English", "Catalan"]).convert_dtypes(),
        pd.DataFrame(TWO, columns=["en", "ca"]).set_index("en"),
        pd.DataFrame(TWO, columns=["en", "ca"]).assign(notes=[["a list"], pd.Timestamp(0)]),
        pd.read_csv(io.StringIO(",eng,cat\n0,null,nul\n1,house,casa"), keep_default_na=False),
        {"eng-cat": pd.DataFrame(TWO)},
        {("eng", "cat"): pd.DataFrame(TWO, columns=["source", "target"])},
    ],
)
def test_frames_as_people_have_them(given):
    assert pairs(lexweave.read(given)) == [["null", "eng", "nul", "cat"], ["house", "eng", "casa", "cat"]]


@pytest.mark.parametrize(
    "frame",
    [pd.DataFrame(SIX, columns=["w1", "p1", "l1", "w2", "p2", "l2"]), pd.DataFrame(TWO, columns=["tree", "arbre"])],
)
def test_column_names_never_become_an_entry_nor_vanish_unnoticed(frame):
    with pytest.warns(UserWarning, match="header=None"):
        assert lexweave.read({"eng-cat": frame})["source"].tolist() == ["null", "house"]


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_cell_is_no_word_and_is_reported(missing):
    frame = pd.DataFrame({"eng": ["nan", missing, 7], "cat": ["nan", "nul", "set"]})
    with pytest.warns(UserWarning) as heard:
        assert pairs(lexweave.read(frame)) == [["nan", "eng", "nan", "cat"], ["7", "eng", "set", "cat"]]
    first, second = (str(warning.message) for warning in heard)
    assert "keep_default_na=False" in first and "line 2 (empty-word)" in second


def test_read_takes_the_options_of_a_source():
    frame = pd.DataFrame([["big, large", "Adjektiv!", "gran"]])
    entries = lexweave.read(frame, columns="eng,pos,cat", pos_map={"Adjektiv!": "adj"}, split_on=",")
    assert entries[["source", "source_pos"]].to_numpy().tolist() == [["big", "adjective"], ["large", "adjective"]]
    assert lexweave.read(pd.DataFrame(TWO), languages=["eng", "cat"])["target_lang"].tolist() == ["cat", "cat"]


@pytest.mark.parametrize(
    ("given", "pair", "message"),
    [
        (pd.DataFrame(TWO), "eng-fra", "its languages are not known.*a dict's key"),
        ([pd.DataFrame(SIX), pd.DataFrame(columns=NAMES)], "eng-fra", "data frame 2: it is empty"),
        (pd.DataFrame({"eng": ["big"], "cat": [["gran", "gros"]]}), "eng-fra", "'cat' holds a list.*explode"),
        (pd.DataFrame({"eng": [True], "cat": ["cert"]}), "eng-fra", "'eng' holds a bool"),
        (pd.DataFrame({"eng": ["\udce9"], "cat": ["e"]}, dtype=object), "eng-fra", "not valid Unicode"),
        (pd.DataFrame(SIX), "eng-fra", "no dictionary has the language 'fra'"),
        (pd.DataFrame(SIX), ("eng", "fra"), "'eng' is not a language pair"),
        (pd.DataFrame(SIX), None, "None is not a language pair"),
        (TWO, "eng-fra", "a pandas data frame or a path, not a value of type list"),
        ([], "eng-fra", "no dictionary was given"),
        ("nowhere", "eng-fra", "no such file or folder"),
    ],
)
def test_bad_input_is_refused_with_its_cause(given, pair, message):
    with pytest.raises(lexweave.LexweaveError, match=message):
        lexweave.infer(given, pair)


def test_an_empty_result_is_not_silent():
    frame = pd.DataFrame({"eng": ["house"], "cat": ["casa"], "fra": ["maison"]})
    with pytest.warns(UserWarning, match="the result is empty"):
        assert lexweave.infer(frame, "eng-fra")["confidence"].empty


def test_evaluate_takes_frames_and_writes_a_report_only_when_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *pivots, gold = (pd.DataFrame(rows) for rows in sample_rows("cat-eng", "cat-spa", "eng-spa").values())
    hidden = lexweave.evaluate([*pivots, gold], "eng-spa")
    assert not list(tmp_path.iterdir())
    assert lexweave.evaluate(pivots, "eng-spa", gold=gold, report="r.html").scores == hidden.scores
    assert f"{hidden.scores.f1:.3f}" in (tmp_path / "r.html").read_text("utf-8")


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, lexweave; assert 'infer' in dir(lexweave); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "lexweave" in loaded and not {"numpy", "pandas", "pyarrow", "numba", "typer"} & set(loaded)


@pytest.mark.parametrize(("page", "printed"), [("python", "papillon"), ("research", "shared pivots")])
def test_the_examples_in_the_docs_run(monkeypatch, capsys, recwarn, page, printed):
    monkeypatch.chdir(Path(__file__).parents[1])
    exec("".join(re.findall(r"```python\n(.*?)```", Path(f"docs/{page}.md").read_text("utf-8"), re.DOTALL)), {})
    assert printed in capsys.readouterr().out


@pytest.fixture(scope="module")
def graph():
    return lexweave.Graph([sample_folder() / f"{name}.tsv.gz" for name in ("cat-eng", "cat-fra")])


def small(**more):
    english = pd.DataFrame({"eng": ["dog", "cat", "owl"], "cat": ["gos", "gat", "mussol"], **more})
    return {"mine": english, "theirs": pd.DataFrame({"cat": ["gos", "gat"], "fra": ["chien", "chat"]})}


def confidences(dictionaries, **keywords):
    frame = lexweave.infer(dictionaries, "eng-fra", threshold=0.001, **keywords)
    return dict(zip(frame["source"], frame["confidence"], strict=True))


@pytest.mark.parametrize("column", ["weight", "confidence", "score"])
def test_a_column_weighs_its_rows(column):
    weighed = confidences(small(**{column: [0.1, 1, 1]}))
    assert weighed["dog"] < confidences(small())["dog"] - 0.1 < weighed["cat"]
    with pytest.warns(lexweave.LexweaveWarning, match="not from 0 to 1"):
        confidences(small(**{column: [5, 1, 1]}))


def test_weights_weigh_frames_and_files(tmp_path):
    small()["mine"].to_csv(path := tmp_path / "eng-cat.csv", index=False)
    expected = confidences(small(weight=[0.1] * 3))
    assert confidences(small(), weights={"mine": 0.1}) == confidences(small(), weights=[0.1, 1]) == expected
    for weights in {"eng-cat": 0.1}, {path: 0.1}, {"mine": 0.1}:
        assert confidences(small() | {"mine": tmp_path}, weights=weights) == expected


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"weights": {"mien": 0.5}}, "'mien', which is none of the dictionaries: mine, theirs"),
        ({"weights": {"mine": 0}}, "above 0"),
        ({"weights": [1]}, "a list of 2"),
        ({"without": "speling"}, "no kind of evidence; choose from"),
        ({"model": "none.json"}, "no such file"),
        ({"evidence": pd.DataFrame({"source": ["owl"], "target": [["hibou"]]})}, "line 1: the target is not text"),
    ],
)
def test_bad_keywords_are_refused_with_their_cause(keywords, message):
    with pytest.raises(lexweave.LexweaveError, match=message):
        lexweave.infer(small(), "eng-fra", **keywords)
    with pytest.raises(TypeError, match="treshold"):
        lexweave.infer(small(), "eng-fra", treshold=0.5)


def test_a_graph_redoes_only_what_an_option_changes_and_answers_as_a_new_one_would():
    class Stages(lexweave.Progress):
        def task(self, title, steps=1):
            titles.append(title.split()[0])
            return super().task(title, steps)

    titles, evidence = [], pd.DataFrame({"source": ["owl"], "target": ["hibou"]})
    graph = lexweave.Graph(small(), progress=Stages())
    graph.infer("eng-fra")
    for options, first in [
        ({}, []),
        ({"multiwords": False}, ["Making"]),
        ({"threshold": 0.1}, ["Deciding"]),
        ({"evidence": evidence}, ["Deciding"]),
        ({"evidence": evidence}, []),
        ({"evidence": evidence.assign(target="chouette")}, ["Deciding"]),
        ({"without": "shared pivots", "threshold": 0.01}, ["Scoring"]),
        ({"method": "pivot"}, ["Propagating"]),
    ]:
        titles.clear()
        frame = graph.infer("eng-fra", **options)
        assert titles[:1] == first
        pd.testing.assert_frame_equal(
            frame, lexweave.infer(small(), "eng-fra", progress=lexweave.Progress(), **options)
        )


def test_candidates_top_and_explain_agree_with_the_dictionary(graph):
    kept, candidates = graph.infer("fra-eng"), graph.candidates("fra-eng")
    assert candidates.columns.is_unique and set(candidates.attrs["kinds"].values()) == set(graph.kinds)
    assert set(map(tuple, candidates.query("status == 'kept'")[["source", "target"]].to_numpy())) == {
        (source, target) for source, _, target, _ in pairs(kept)
    }
    assert (candidates["pivots"] > 0).equals(candidates["basis"] == "pivot")
    first = kept.drop_duplicates("source").iloc[::-50]
    with pytest.warns(lexweave.LexweaveWarning, match="1 of the .* words have no candidate: zzz"):
        top = graph.top("fra-eng", [*first["source"], "zzz"], k=3)
    assert top.query("rank == 1")["target"].tolist() == first["target"].tolist() and top["rank"].max() == 3
    row = top.query("status == 'dropped'").iloc[0]
    why = graph.explain("fra-eng", row["source"], row["target"])
    assert (why.status, why.confidence) == ("dropped", pytest.approx(row["confidence"], abs=0.001))


def test_a_kind_of_evidence_that_is_left_out_has_no_share(graph):
    def share(**options):
        why = graph.explain("eng-fra", "house", "maison", **options)
        return {term.kind: term.log_odds for term in why.evidence}, why.log_odds

    (whole, _), (terms, total) = share(), share(without="shared pivots")
    assert (
        whole["shared pivots"] and not terms["shared pivots"] and sum(terms.values()) == pytest.approx(total, abs=0.01)
    )


def test_what_is_written_is_read_back(tmp_path):
    graph = lexweave.Graph(small())
    graph.write("eng-fra", tmp_path / "one.tei")
    lexweave.write(graph.infer("eng-fra"), tmp_path / "other.xlsx")
    for name in ("one.tei", "other.xlsx"):
        assert pairs(lexweave.read(tmp_path / name)) == [["cat", "eng", "chat", "fra"], ["dog", "eng", "chien", "fra"]]


def test_the_split_and_each_words_outcome():
    gold = pd.DataFrame({"eng": ["dog", "owl", "yak"], "fra": ["chien", "hibou", "yak"]})
    graph, theirs = lexweave.Graph(small() | {"gold": gold}), pd.DataFrame([["owl", "grue"], ["owl", "hibou"]])
    visible, hidden = graph.split("eng-fra")
    assert list(visible) == ["mine", "theirs"] and hidden["source"].tolist() == ["dog", "owl", "yak"]
    result = graph.evaluate("eng-fra", predictions={"my system": theirs}, without="spelling")
    words = result.words().set_index("system")
    assert words.loc["mad", ["known", "rank"]].to_numpy().tolist() == [[True, 1], [True, 0], [False, 0]]
    assert words.loc["my system"].iloc[1].tolist() == ["owl", True, ["hibou"], ["grue", "hibou"], 2]
    assert "|without:spelling|" in result.signature and "|model:" in result.signature and len(repr(result)) < 200


@pytest.mark.parametrize("module", [functions, graph_module])
def test_the_examples_in_the_docstrings_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1])
    names = {"lexweave": lexweave, "pandas": pd, "folder": tmp_path, "graph": lexweave.Graph("data/sample")}
    failed, tried = doctest.testmod(module, globs=names)
    assert tried and not failed
