"""Senses that no lexicon gives: their cues, and what verdicts do to them."""

from pathlib import Path

import pytest

from entry_rows import rule, senses_of, table_rows, write_pairs

PIVOTS = {
    "eng_spa": "bank banco|bank orilla|shore orilla|dog perro|hound perro",
    "eng_ita": "bank banca|bank riva|shore riva|dog cane|hound cane",
    "spa_fra": "banco banque|orilla rive|orilla berge|perro chien|perro cabot",
    "ita_fra": "banca banque|riva rive|cane chien|cane cabot",
}


@pytest.fixture
def run(lexweave):
    write_pairs(**PIVOTS)

    def run(word="bank"):
        lexweave("run", "d", "--pair", "eng-fra", "--threshold", "0.1")
        return list(senses_of(word, "eng-fra").values())

    return run


def rows_of(word):
    return {row["target"]: row for row in table_rows("outputs/eng-fra.tsv") if row["source"] == word}


def test_a_cue_is_a_synonym_or_else_a_pivot(run):
    assert sorted(run()) == [["banque"], ["rive", "berge"]]
    rows = rows_of("bank")
    assert rows["rive"]["cue"] == rows["berge"]["cue"] == "shore"
    assert rows["banque"]["cue"] in ("banco (spa)", "banca (ita)")


def test_translations_that_no_cue_tells_apart_are_one_sense_without_a_cue(run):
    assert [sorted(sense) for sense in run("dog")] == [["cabot", "chien"]]
    assert rows_of("dog")["chien"]["cue"] == ""


def test_accepting_a_synonym_changes_neither_the_order_nor_the_default(run):
    before, directions = run(), {word: row["direction"] for word, row in rows_of("bank").items()}
    rule("eng-fra", "bank", "berge")
    assert run() == before
    assert {word: row["direction"] for word, row in rows_of("bank").items()} == directions


def test_an_added_word_comes_last_in_its_sense_or_in_the_entry(run):
    before = run()
    rule("eng-fra", "bank", "talus", sense="like: berge")
    rule("eng-fra", "bank", "virer", pos="verb")
    assert run() == [[*sense, *["talus"] * ("rive" in sense)] for sense in before] + [["virer"]]
    assert (rows_of("bank")["virer"]["source_pos"], rows_of("bank")["virer"]["target_pos"]) == ("verb", "verb")


def test_words_that_are_added_without_a_sense_share_one_with_the_headwords_class(lexweave):
    write_pairs(spa_fra=PIVOTS["spa_fra"])
    Path("d/eng-spa.tsv").write_text("source\tsource_pos\ttarget\nbank\tnoun\tbanco\nbank\tnoun\torilla\n")
    rule("eng-fra", "bank", "talus")
    rule("eng-fra", "bank", "remblai")
    lexweave("run", "d", "--pair", "eng-fra", "--threshold", "0.05")
    assert senses_of("bank", "eng-fra")[3] == ["remblai", "talus"]
    assert rows_of("bank")["talus"]["source_pos"] == rows_of("bank")["talus"]["target_pos"] == "noun"


def test_the_usual_word_comes_first_and_is_the_default(run):
    rule("eng-fra", "bank", "berge", usual=True)
    assert run() == [["berge", "rive"], ["banque"]]
    assert [word for word, row in rows_of("bank").items() if row["direction"] in ("both", "LR")] == ["berge"]


def test_a_word_moves_to_another_sense(run):
    rule("eng-fra", "bank", "berge", False, sense="like: rive")
    rule("eng-fra", "bank", "berge", sense="like: banque")
    assert sorted(run()) == [["banque", "berge"], ["rive"]]


def test_a_word_is_split_off_under_a_persons_cue(run):
    rule("eng-fra", "bank", "berge", sense="new: steep")
    assert sorted(run()) == [["banque"], ["berge"], ["rive"]]
    assert rows_of("bank")["berge"]["cue"] == "steep"


def test_senses_are_joined_whichever_way_the_verdicts_point(run):
    rule("eng-fra", "bank", "like: rive", sense="like: banque", joins=True)
    rule("eng-fra", "bank", "like: banque", sense="like: berge", joins=True)
    assert [sorted(sense) for sense in run()] == [["banque", "berge", "rive"]]


def test_an_added_word_does_not_take_the_only_definition_that_was_translated(lexweave):
    write_pairs(spa_fra="perseguir poursuivre")
    rows = ["source\tsource_pos\ttarget\tdefinition", "dog\tverb\tperseguir\tto pursue", "dog\tnoun\tperro\tan animal"]
    Path("d/eng-spa.tsv").write_text("\n".join(rows) + "\n")
    rule("eng-fra", "dog", "chien")
    rule("eng-fra", "dog", "cabot", sense="an animal", pos="noun")
    lexweave("run", "d", "--pair", "eng-fra")
    assert {word: (row["source_pos"], row["definition"]) for word, row in rows_of("dog").items()} == {
        "poursuivre": ("verb", "to pursue"),
        "cabot": ("noun", "an animal"),
        "chien": ("", ""),
    }


def test_a_reader_sees_each_definition_under_which_a_translation_is_listed(lexweave):
    write_pairs(eng_spa="dog perro", spa_fra="perro chien")
    rows = ["source\ttarget\tdefinition", "see\tvoir\tto understand", "see\tvoir\tto perceive"]
    Path("d/eng-fra.tsv").write_text("\n".join(rows) + "\n")
    lexweave("run", "d", "--pair", "eng-fra", "--format", "html")
    page = Path("outputs/eng-fra.html").read_text("utf-8")
    assert "to perceive; to understand" in page or "to understand; to perceive" in page


def test_a_headword_counts_once_whatever_its_parts_of_speech(lexweave):
    write_pairs(spa_fra="pez poisson|pescar pêcher")
    rows = ["fish\tnoun\tpez", "fish\tverb\tpescar", "dog\tnoun\tperro", "dog\tverb\tseguir", "dog\t\tcan"]
    Path("d/eng-spa.tsv").write_text("\n".join(["source\tsource_pos\ttarget", *rows]) + "\n")
    assert "Headwords with a translation: 1 of 2 (50%)" in lexweave("run", "d", "--pair", "eng-fra").out


def test_noise_among_the_inputs_words_makes_no_entry(lexweave):
    write_pairs(eng_spa="dog perro|& perro|cat gato", spa_fra="perro chien|gato chat|gato chat#Nom")
    lexweave("run", "d", "--pair", "eng-fra", "--threshold", "0.01")
    assert [(row["source"], row["target"]) for row in table_rows("outputs/eng-fra.tsv")] == [
        ("cat", "chat"),
        ("dog", "chien"),
    ]
