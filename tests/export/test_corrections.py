"""An accepted translation that no input has keeps the sense and the part of speech of what it corrects."""

import csv
from pathlib import Path

import pytest

FILES = {
    "sag-eng": "sag\tPOS\teng\nkpe\tverb\tto run (of animals)\nda\tnoun\thouse, home\nda\tnoun\tfish\n",
    "eng-spa": "run\tcorrer\nhouse\tcasa\nhome\tcasa\nfish\tpez\n",
}


@pytest.fixture
def rows_after(lexweave):
    Path("d").mkdir()
    for name, text in FILES.items():
        Path("d", f"{name}.tsv").write_text(text)

    def rows_after(word, *verdicts):
        lexweave("run", "d", "--pair", "sag-spa")
        for verdict, target in verdicts:
            lexweave(verdict, "sag-spa", word, target)
        lexweave("run")
        with Path("outputs/sag-spa.tsv").open(encoding="utf-8") as lines:
            rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["source"] == word]
        return [(row["target"], row["source_pos"], row["sense"], row["definition"]) for row in rows]

    return rows_after


def test_a_word_with_one_sense_keeps_it(rows_after):
    rows = rows_after("kpe", ("accept", "trotar"), ("accept", "correr"))
    assert rows == [(target, "verb", "1", "to run (of animals)") for target in ("correr", "trotar")]


def test_corrections_take_the_sense_of_the_rejected_translation(rows_after):
    assert rows_after("da", ("reject", "pez"), ("accept", "pescado"), ("accept", "peje")) == [
        ("peje", "noun", "1", "fish"),
        ("pescado", "noun", "1", "fish"),
        ("casa", "noun", "2", "house, home"),
    ]


def test_an_addition_to_a_word_of_several_senses_claims_none_of_them(rows_after):
    assert rows_after("da", ("accept", "choza"))[0] == ("choza", "noun", "1", "")
