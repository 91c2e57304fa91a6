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


@pytest.mark.parametrize(
    "other", ["Description [en]", "Hint [en]", "Erklärung (Deutsch)", "Status [de]", "Description:English"]
)
def test_a_column_that_only_mentions_a_language_holds_no_words(tmp_path, other):
    reading = read(tmp_path, "a.csv", f"Term [en],{other},Term [de]\nladder,For climbing,Leiter\nsaw,Sharp,Säge\n")
    assert rows(reading) == [("ladder", "Leiter"), ("saw", "Säge")]


@pytest.mark.parametrize(
    ("heading", "code"),
    [
        ("Term:Chinese Simplified", "zho"),
        ("Portuguese, Brazilian", "por"),
        ("Chinese Traditional, Hong Kong", "zho"),
        ("Term:Spanish (Modern)", "spa"),
    ],
)
def test_a_variety_may_follow_a_language_s_name(tmp_path, heading, code):
    assert languages(read(tmp_path, "a.tsv", f"Term:English\t{heading}\nbook\tx\n")) == {("eng", code)}


@pytest.mark.parametrize("header", ["单词\t翻译", "英语\t法语", "słowo\ttłumaczenie", "शब्द\tअर्थ", "Gair\tCyfieithiad"])
def test_a_header_in_any_language_is_no_pair(tmp_path, header):
    body = "dog\tchien\ncat\tchat\nfire\tfeu\nMonday\tlundi\n"
    assert rows(read(tmp_path, "eng-fra.tsv", f"{header}\n{body}")) == rows(read(tmp_path, "eng-fra.tsv", body))
    assert "'Gair, Ystyr' was read as its header" in read(tmp_path, "eng-fra.tsv", f"Gair\tYstyr\n{body}").notes[0]
    assert ("Africa", "Afrique") in rows(read(tmp_path, "eng-fra.tsv", f"Africa\tAfrique\n{body}"))


def test_the_note_on_unread_columns_counts_them_all(tmp_path):
    others = [f"Spalte {letter * 5}" for letter in "abcdefghijkl"]
    table = "\t".join(["English", "French", *others]) + "\ndog\tchien" + "\tetwas" * 12
    assert "and 2 more" in read(tmp_path, "a.tsv", table).notes[0]


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda table: table.replace('"', "").replace(",", ";"),
        lambda table: table.replace("#name", "#NAME").replace("Lang", "LANG"),
        lambda table: table.replace("\n", ',""\n\n', 3),
    ],
)
def test_pyglossary_s_metadata_and_alternate_headwords_are_no_words(tmp_path, saved):
    table = '"#name","Words"\n"#sourceLang","Italian"\n"#targetLang","English"\n"tazza","cup","tazze"\n"re","king"\n'
    reading = read(tmp_path, "a.csv", saved(table))
    assert (rows(reading), languages(reading)) == ([("tazza", "cup"), ("re", "king")], {("ita", "eng")})


def test_a_wordnet_s_table_pairs_words_only_through_synsets(tmp_path):
    italian, spanish = "00000101-n\tita:lemma\tcane\n", "# A\tspa\turl\tCC0\n00000101-n\tlemma\tperro\n"
    assert rows(read(tmp_path, "a.tab", italian + spanish), "source", "target_pos", "target") == [
        ("cane", "noun", "perro")
    ]
    with pytest.raises(InputError, match="join the tables of two"):
        read(tmp_path, "a.tab", italian, columns=("-", "eng", "ita"))
    assert (
        "line 4: '102 n' is not a synset" in read(tmp_path, "a.tab", f"{italian}{spanish}102 n\tlemma\tgato").notes[0]
    )


@pytest.mark.parametrize("sign", [":", "=", "–"])
def test_a_sign_between_spaces_may_part_the_two_sides(tmp_path, sign):
    text = "bona tago : good day\nhundo : dog, hound\nakvo : water, aqua\n".replace(":", sign)
    assert rows(read(tmp_path, "epo-eng.txt", text))[:2] == [("bona tago", "good day"), ("hundo", "dog, hound")]


@pytest.mark.parametrize("cell", ["1. time 2. weather", "1) time; 2) weather", '"1. time\n2. weather"'])
def test_the_numbers_of_senses_in_a_cell_part_its_words(tmp_path, cell):
    reading = read(tmp_path, "ita-eng.csv", f"tempo,{cell}\nprimo,1. Mai\n", delimiter=",")
    assert [target for _, target in rows(reading)] == ["time", "weather", "1. Mai"]


def test_a_pronunciation_belongs_to_the_headword_alone(tmp_path):
    reading = read(tmp_path, "a.csv", "Tetum,IPA,English,French,Example\nasu,ˈasu,dog,chien,Asu boot.\n")
    assert rows(reading, "source", "source_pronunciation") == [("asu", "ˈasu"), ("asu", "ˈasu"), ("dog", None)]
    assert rows(reading, "example")[0] == ("Asu boot.",)
