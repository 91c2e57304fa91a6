import csv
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


def test_the_example_in_the_docs_runs(monkeypatch, capsys):
    monkeypatch.chdir(Path(__file__).parents[1])
    exec(re.search(r"```python\n(.*?)```", Path("docs/python.md").read_text("utf-8"), re.DOTALL)[1], {})
    assert "papillon" in capsys.readouterr().out
