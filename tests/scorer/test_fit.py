"""`lexweave fit`, and the use of the model that it writes."""

import json
import re
from pathlib import Path

import pytest

from lexweave.scorer.model import BUILT_IN
from sample_rows import sample_rows, write_rows


def write_sample(*pairs):
    for name, rows in sample_rows(*pairs).items():
        write_rows(Path("lists", f"{name}.tsv"), rows)


def test_a_fitted_model_has_a_lower_loss_and_is_used_until_its_file_changes(lexweave):
    write_sample("cat-eng", "cat-spa", "eng-spa", "fra-spa")
    said = lexweave("fit", "lists", "--output", "model.json").out
    after, before = map(float, re.findall(r"\d\.\d{4}", said))
    assert after < before
    assert json.loads(Path("model.json").read_bytes())["adapted_to"] == ["cat-eng", "cat-spa", "eng-spa"]

    def output(*options):
        lexweave("run", "lists", "--pair", "eng-fra", *options)
        return Path("outputs/eng-fra.tsv").read_text("utf-8")

    plain = output()
    assert output("--model", "model.json") != plain
    Path("model.json").write_bytes(BUILT_IN.read_bytes())
    assert "the model's file" in lexweave("status").out
    assert output("--model", "model.json") == plain


def test_dictionaries_that_cannot_check_each_other_are_refused(lexweave):
    write_sample("eng-spa", "fra-spa")
    assert "too little to learn from" in lexweave("fit", "lists", "--output", "model.json", code=1).err
    assert not Path("model.json").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (None, "no such model"),
        (lambda text: text[:5000], "not a model"),
        (lambda _: "[]", "not a model"),
        (lambda text: text.replace('"parameters":[', '"parameters":[1,'), "not a model"),
        (lambda text: text.replace('"scale":[', '"scale":[1,'), "not a model"),
        (lambda text: text.replace('"pivots"', '"hinges"'), "another version"),
        (lambda text: text.replace("lexweave model ", "lexweave model 9"), "another version"),
    ],
)
def test_a_file_that_is_no_usable_model_is_named(lexweave, change, message):
    write_rows(Path("eng-spa.tsv"), [["dog", "perro"]])
    write_rows(Path("spa-fra.tsv"), [["perro", "chien"]])
    if change:
        Path("bad.json").write_text(change(BUILT_IN.read_text("ascii")), "ascii")
    said = lexweave("run", "eng-spa.tsv", "spa-fra.tsv", "--pair", "eng-fra", "--model", "bad.json", code=1).err
    assert "bad.json" in said and message in said
