"""TEI, LIFT and Turtle carry each word's senses."""

import os
from dataclasses import replace
from pathlib import Path

import pyarrow.compute as pc
import pytest
import rdflib
from lxml import etree

from lexweave.formats.registry import read_source, write_dictionary
from reading_rows import SPANISH
from xml_dictionaries import columns, dictionary, pair

LEXINFO = rdflib.Namespace("http://www.lexinfo.net/ontology/2.0/lexinfo#")
TRANSLATED = replace(SPANISH, entries=SPANISH.entries.filter(pc.field("target") != ""))
BANK = dictionary(
    pair("bank", "banco", sense="1", definition='for "money" & <loans>', confidence=0.9),
    pair("bank", "orilla", sense="2", definition="of a river", confidence=0.8),
    pair("bank", "ribera", sense="2", definition="of a river", confidence=0.7),
    pair("bank", "fila", sense="3", confidence=0.6),
)


@pytest.mark.parametrize("suffix", ["tei", "lift"])
def test_senses_and_definitions_come_back(tmp_path, suffix):
    write_dictionary(BANK, tmp_path / f"out.{suffix}")
    assert columns(read_source(tmp_path / f"out.{suffix}"), "sense", "definition") == columns(
        BANK, "sense", "definition"
    )


@pytest.mark.parametrize("written", [BANK, TRANSLATED, replace(BANK, credits=())])
def test_tei_with_definitions_is_valid(tmp_path, written):
    schema = Path(os.environ.get("LEXWEAVE_TEST_DATA", ""), "samples/freedict-tei/freedict-P5.rng")
    if not schema.is_file():
        pytest.skip("FreeDict's schema is not under LEXWEAVE_TEST_DATA")
    write_dictionary(written, tmp_path / "out.tei")
    etree.RelaxNG(file=str(schema)).assertValid(etree.parse(tmp_path / "out.tei"))


def test_translations_share_a_sense_in_turtle(tmp_path):
    write_dictionary(BANK, tmp_path / "out.ttl")
    query = """SELECT ?sense ?definition ?word WHERE {
        ?translation vartrans:source ?sense ;
            vartrans:target/ontolex:isSenseOf/ontolex:canonicalForm/ontolex:writtenRep ?word .
        OPTIONAL { ?sense skos:definition ?definition } }"""
    senses = {}
    for sense, definition, word in rdflib.Graph().parse(tmp_path / "out.ttl").query(query):
        senses.setdefault((sense, definition and str(definition)), set()).add(str(word))
    assert {definition: words for (_, definition), words in senses.items()} == {
        'for "money" & <loans>': {"banco"},
        "of a river": {"orilla", "ribera"},
        None: {"fila"},
    }


@pytest.mark.parametrize(
    ("pos", "name", "value"),
    [
        ("noun", "partOfSpeech", "noun"),
        ("participle", "verbFormMood", "participle"),
        ("abbreviation", "termType", "abbreviation"),
        ("symbol", "termType", "symbol"),
        ("suffix", "termElement", "suffix"),
        ("circumfix", "termElement", "affix"),
    ],
)
def test_a_category_stands_under_the_property_that_lexinfo_has_for_it(tmp_path, pos, name, value):
    write_dictionary(dictionary(pair("a", "b", pos)), tmp_path / "out.ttl")
    graph = rdflib.Graph().parse(tmp_path / "out.ttl")
    assert {(p, o) for _, p, o in graph if p in LEXINFO} == {(LEXINFO[name], LEXINFO[value])}


def test_tei_has_the_imprint_and_what_the_inputs_know_where_freedict_s_tools_look(tmp_path):
    write_dictionary(TRANSLATED, tmp_path / "out.tei")
    tree = etree.parse(tmp_path / "out.tei")

    def texts(path):
        return [element.text for element in tree.iterfind(path, {"": "http://www.tei-c.org/ns/1.0"})]

    header = [text for path in ("titleStmt/title", "name", "edition", "date", "ref") for text in texts(f".//{path}")]
    assert header == ["Mi diccionario", "The dictionary group", "1.0", "2026-03-01", "CC BY-SA 3.0"]
    assert (texts(".//form/pron"), texts(".//cit/pron"), texts(".//usg")) == (["ˈbi.no"], ["bɑ̃k"], ["asiento"])
    assert texts(".//form[@type='infl']/orth") == ["fue", "voy", "fue", "soy", "vino"]
    assert [etree.QName(child).localname for child in tree.find(".//{*}sense")] == ["cit", "def"]


def test_lift_and_turtle_have_pronunciations_and_cues(tmp_path):
    for name in ("out.lift", "out.ttl"):
        write_dictionary(TRANSLATED, tmp_path / name)
    paths = "//pronunciation/form[@lang='es-fonipa']//text() | //note//text() | //gloss/*[3]/@value"
    assert etree.parse(tmp_path / "out.lift").xpath(paths) == ["bɑ̃k", "asiento", "ˈbi.no"]
    graph = rdflib.Graph().parse(tmp_path / "out.ttl")
    sounds = graph.objects(predicate=rdflib.URIRef("http://www.w3.org/ns/lemon/ontolex#phoneticRep"))
    assert {(str(sound), sound.language) for sound in sounds} == {("bɑ̃k", "fr-fonipa"), ("ˈbi.no", "es-fonipa")}
    assert list(map(str, graph.objects(predicate=rdflib.SKOS.scopeNote))) == ["asiento"]
