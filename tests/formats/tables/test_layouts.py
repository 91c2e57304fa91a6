"""Tables whose columns could be misunderstood."""

import pytest

from lexweave.errors import InputError
from table_reading import languages, read, rows


def test_a_short_name_that_is_also_a_code_is_not_guessed(tmp_path):
    text = "Ga,English\nnu,water\n"
    with pytest.raises(InputError, match="--columns Ga=gaa"):
        read(tmp_path, "a.csv", text)
    assert languages(read(tmp_path, "a.csv", text, columns=("Ga=gaa",))) == {("gaa", "eng")}
    assert languages(read(tmp_path, "gaa-eng.csv", text)) == {("gaa", "eng")}
    assert languages(read(tmp_path, "a.csv", text.replace("Ga", "ga"))) == {("gle", "eng")}


@pytest.mark.parametrize(("heading", "count"), [("kgv", 3), ("syn", 2), ("sem_type", 2), ("fr (machine draft)", 2)])
@pytest.mark.parametrize("others", ["English,Indonesian", "gloss_en,gloss_id"])
def test_a_third_heading_is_a_language_only_if_it_can_be_nothing_else(tmp_path, others, heading, count):
    reading = read(tmp_path, "a.csv", f"{others},{heading}\nwater,air,per\nhouse,rumah,kewe\n")
    assert len(set().union(*languages(reading))) == count


@pytest.mark.parametrize("header", ["Question\tAnswer", "Term\tDefinition", "Side 1\tSide 2", "Vorderseite\tRückseite"])
def test_the_header_of_flash_cards_is_no_pair(tmp_path, header):
    assert rows(read(tmp_path, "deu-eng.tsv", f"{header}\nHaus\thouse\n")) == [("Haus", "house")]


def test_anki_says_which_columns_are_not_fields(tmp_path):
    text = "#separator:Semicolon\n#guid column:1\n#deck column:2\nq7;Spanish;casa;house<br>home;extra\n"
    assert rows(read(tmp_path, "spa-eng.txt", text), "source", "target", "line") == [
        ("casa", "house", 4),
        ("casa", "home", 4),
    ]


def test_a_tabfile_names_its_languages(tmp_path):
    reading = read(tmp_path, "a.txt", "##sourceLang\tEnglish\n##targetLang\tSpanish\nhouse\tcasa\\nhogar\n")
    assert rows(reading, "target", "target_lang") == [("casa", "spa"), ("hogar", "spa")]


@pytest.mark.parametrize("padding", ["", "\t"])
def test_a_third_column_that_some_rows_lack_holds_notes(tmp_path, padding):
    reading = read(tmp_path, "nld-eng.tsv", f"bank\tbench\tin a park\nslot\tlock\ton a door\nkat\tcat{padding}\n")
    assert rows(reading, "target", "target_label") == [("bench", "in a park"), ("lock", "on a door"), ("cat", None)]


def test_each_further_sense_has_its_own_columns(tmp_path):
    text = "lexeme,en_gloss,partOfSpeech,s2.en_gloss,s2.partOfSpeech\nkaikai,food,n,eat,v\npis,fish,n,,\n"
    reading = read(tmp_path, "tpi-eng.csv", text)
    assert sorted(rows(reading, "target", "source_pos", "sense")) == [
        ("eat", "verb", "2"),
        ("fish", "noun", "1"),
        ("food", "noun", "1"),
    ]
    assert rows(read(tmp_path, "tpi-eng.csv", "word,gloss 1,gloss 2\nmun,moon,month\n"), "target") == [
        ("moon",),
        ("month",),
    ]


@pytest.mark.parametrize("above", ["", "My phrases\n\n", "from,to,phrase,result\n", "sep=,\n"])
def test_rows_that_begin_with_their_languages(tmp_path, above):
    text = "English,French,window,fenêtre\nDetect language,French,pan,pain\nSpanish,English,perro,dog\n"
    reading = read(tmp_path, "a.csv", above + text)
    assert rows(reading, "source", "source_lang", "target") == [("window", "eng", "fenêtre"), ("perro", "spa", "dog")]


def test_the_headword_may_stand_after_its_glosses(tmp_path):
    reading = read(tmp_path, "tpi-eng.csv", "s2.en_gloss,en_gloss,lexeme\nmonth,moon,mun\n")
    assert {frozenset(pair) for pair in rows(reading)} == {frozenset({"mun", "moon"}), frozenset({"mun", "month"})}


def test_a_tabfile_that_a_spreadsheet_saved_keeps_its_comments(tmp_path):
    assert rows(read(tmp_path, "eng-spa.csv", "##name,Sample\nhouse,casa\n")) == [("house", "casa")]
