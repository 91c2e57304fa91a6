import json

import pytest
from typer.testing import CliRunner

from lexweave.cli.app import app
from lexweave.errors import LexweaveError
from lexweave.scorer.model import BUILT_IN
from sample_rows import sample_rows, write_rows

SMALL = "small --pair eng-spa --gold gold-eng-spa.tsv --method pivot"


@pytest.fixture(autouse=True)
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "small" / "eng-cat.tsv", [("dog", "gos"), ("cat", "gat")])
    write_rows(tmp_path / "small" / "cat-spa.tsv", [("gos", "perro"), ("gat", "minino")])
    gold = [("dog", "perro"), ("cat", "gato"), ("owl", "búho"), ("yak", "yac")]
    write_rows(tmp_path / "gold-eng-spa.tsv", gold)


def lexweave(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False).stdout


def test_words_that_no_input_has_are_counted_and_named(tmp_path):
    result = json.loads(lexweave(f"evaluate {SMALL} --json"))
    assert (result["test_words"], result["unknown_words"], result["judged_words"]) == (4, 2, 2)
    assert (result["scores"]["p_at_1"], result["scores"]["first_right"]) == (1 / 4, 1 / 2)
    for shown in (lexweave(f"evaluate {SMALL}"), (tmp_path / "outputs/eng-spa.evaluation.html").read_text("utf-8")):
        assert "Of the 4 test words, this leaves out 2 that are in no input." in shown


def test_a_headword_whose_gloss_is_a_phrase_is_a_test_word(tmp_path):
    write_rows(tmp_path / "gold-eng-spa.tsv", [("dog", "perro (animal)"), ("pug", "perro de cara chata y arrugada")])
    assert json.loads(lexweave(f"evaluate {SMALL} --json"))["test_words"] == 2


def test_predictions_are_ranked_by_their_scores(tmp_path):
    rows = [("dog", "gato", "-2"), ("dog", "perro", "-1"), ("owl", "ave", "3"), ("owl", "búho", "2")]
    write_rows(tmp_path / "otic", [*rows, *(("yak", f"w{n}", "9") for n in range(5)), ("yak", "yac", "1")])
    result = json.loads(lexweave(f"evaluate {SMALL} --predictions otic --json"))
    theirs = result["predictions"]["otic (2)"]
    assert (theirs["p_at_1"], theirs["p_at_5"], theirs["mrr"]) == pytest.approx((1 / 4, 2 / 4, (1 + 1 / 2 + 1 / 6) / 4))
    assert theirs["calibration_error"] is None and result["baselines"]["otic"]["mrr"] == 1 / 4
    assert (result["leads"]["otic (2)"]["p_at_1"], result["leads"]["otic (2)"]["p_at_1_p_value"]) == (0, 1)
    assert "otic (2)" in lexweave(f"evaluate {SMALL} --predictions otic")


def test_what_run_writes_scores_as_lexweave_does(tmp_path):
    for name, rows in sample_rows("cat-eng", "cat-spa", "eng-spa").items():
        write_rows(tmp_path / ("hidden" if name == "eng-spa" else "in") / f"{name}.tsv", rows)
    lexweave("run in --pair eng-spa")
    result = json.loads(lexweave("evaluate in hidden --pair eng-spa --predictions outputs/eng-spa.tsv --json"))
    own, theirs = result["scores"], result["predictions"]["eng-spa.tsv"]
    assert {name for name in own if own[name] != theirs[name]} <= {"method", "threshold", "curve"}
    assert result["leads"]["eng-spa.tsv"]["p_value"] == 1 and result["leads"]["pivot"]["p_at_1_p_value"] < 0.01


@pytest.mark.parametrize(("options", "message"), [("none.tsv", "no such file"), ("other.tsv", "translates none")])
def test_predictions_that_cannot_be_scored_are_refused(tmp_path, options, message):
    write_rows(tmp_path / "other.tsv", [("Hund", "perro")])
    with pytest.raises(LexweaveError, match=message):
        lexweave(f"evaluate {SMALL} --predictions {options}")


def test_a_model_is_signed_and_refused_if_it_has_seen_the_answers(tmp_path):
    for pair in ("eng-spa", "cat-eng"):
        (tmp_path / f"{pair}.json").write_text(json.dumps(json.loads(BUILT_IN.read_text()) | {"adapted_to": [pair]}))
    command = ["evaluate", "small", "--pair", "eng-spa", "--gold", "gold-eng-spa.tsv", "--json"]
    with pytest.raises(LexweaveError, match="learnt from the eng-spa dictionary"):
        lexweave(" ".join([*command, "--model", "eng-spa.json"]))
    plain, fitted = (CliRunner().invoke(app, command + more) for more in ([], ["--model", "cat-eng.json"]))
    assert json.loads(plain.stdout)["signature"] != json.loads(fitted.stdout)["signature"]
