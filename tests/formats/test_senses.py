"""Senses and their definitions, in each format that has them."""

import json

import pyarrow as pa

from lexweave.dictionary.model import Dictionary
from lexweave.formats.registry import read_source, write_dictionary
from table_reading import read, rows
from xml_dictionaries import cit, form, gloss, lift, lift_entry, pair, table, tei, tei_entry


def senses(reading):
    return rows(reading, "source", "target", "sense", "definition")


def test_a_sense_in_words_is_the_definition_too(tmp_path):
    text = "source\ttarget\tsense\nbank\trive\tof a river\nbank\tbanque\t1a\nbank\tbanc\tIII\nbank\ttalus\t\n"
    assert senses(read(tmp_path, "eng-fra.tsv", text)) == [
        ("bank", "rive", "of a river", "of a river"),
        ("bank", "banque", "1a", None),
        ("bank", "banc", "III", None),
        ("bank", "talus", None, None),
    ]


def test_definitions_alone_tell_senses_apart(tmp_path):
    text = "English,French,Definition\nbank,rive,shore\nbank,banque,firm\nbank,berge,shore\nbank,banc,\n"
    assert rows(read(tmp_path, "a.csv", text), "sense") == [("1",), ("2",), ("1",), (None,)]


def test_the_words_of_a_row_share_a_sense(tmp_path):
    text = "English,French,German\nbank,rive; berge,Ufer\ndog,chien,\nbank,banque,Bank\nbank,banque,Bank\n"
    found = {target: sense for source, target, sense, _ in senses(read(tmp_path, "a.csv", text)) if source == "bank"}
    assert found == {"rive": "1", "berge": "1", "Ufer": "1", "banque": "2", "Bank": "2"}
    lists = read(tmp_path, "eng-fra.tsv", "bank\tbanc\nbank\trive; berge\n")
    assert rows(lists, "target", "sense") == [("banc", None), ("rive", "1"), ("berge", "1")]


def test_each_definition_under_wikdicts_translations_is_a_sense(tmp_path):
    inner = "<sense><def>a shore</def></sense><sense><def>a slope</def></sense>"
    body = f"<sense>{cit('rive')}{inner}</sense><sense>{cit('banque')}<def>a firm</def></sense>"
    assert senses(read(tmp_path, "eng-fra.tei", tei(tei_entry("bank", body)))) == [
        ("bank", "rive", "1", "a shore"),
        ("bank", "rive", "2", "a slope"),
        ("bank", "banque", "3", "a firm"),
    ]


def test_a_lift_definition_is_in_the_headwords_language_if_it_can_be(tmp_path):
    definition = form("en", "a dwelling") + form("fr", "un logis")
    entry = lift_entry(
        form("fr", "maison"), f"<sense>{gloss('en', 'house')}<definition>{definition}</definition></sense>"
    )
    assert senses(read(tmp_path, "a.lift", lift(entry))) == [("maison", "house", "1", "un logis")]


def test_wiktextract_definitions_come_from_the_item_or_its_sense(tmp_path):
    items = [{"code": "fr", "word": "rive", "sense": "shore"}, {"code": "fr", "word": "banc", "sense_index": 2}]
    entry = {"word": "bank", "lang_code": "en", "translations": items, "senses": [{}, {"glosses": ["a row"]}]}
    assert rows(read(tmp_path, "a.jsonl", json.dumps(entry)), "definition") == [("shore",), ("a row",)]


def test_an_inferred_table_always_ends_in_its_senses(tmp_path):
    entries = table(pair("a", "b", direction="both")).append_column("basis", pa.array(["paths"]))
    write_dictionary(Dictionary(entries, ()), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text().split("\n")[0].endswith("target_lang\tdirection\tbasis\tsense\tdefinition")
    entries = table(pair("a", "b", sense="1", definition="an a")).append_column("basis", pa.array(["paths"]))
    write_dictionary(Dictionary(entries, ()), tmp_path / "b.xlsx")
    assert senses(read_source(tmp_path / "b.xlsx")) == [("a", "b", "1", "an a")]
