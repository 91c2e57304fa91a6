import pytest
import rdflib
from hypothesis import example, given
from hypothesis import strategies as st

from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.registry import read_source, write_dictionary
from lexweave.text.spelling import normalise
from xml_dictionaries import CREDITS, columns, dictionary, pair

HARD = [
    *("cafe\u0301", "שָׁלוֹם", "كِتَاب", "می\u200cروم", '"a"', "l'eau", "R&D", "&amp;", "null", "nan", "=1+1", "-ism"),
    *("<b/>", "]]>", "a -- b", "C#", "a; b", "a_b", "?", "a:1", "mir²", "a\\b", "..", "𐐷", "a@b"),
]
TEXT = st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")), min_size=1, max_size=8)
WORDS = st.one_of(st.sampled_from(HARD), TEXT).filter(normalise)
ROWS = st.lists(
    st.builds(
        pair,
        WORDS,
        WORDS,
        st.sampled_from(["", "noun", "verb", "properNoun", "adjective", "suffix", "postposition"]),
        confidence=st.sampled_from([None, 0.0, 0.125, 1.0]),
    ),
    min_size=1,
    max_size=6,
    unique_by=lambda row: (normalise(row["source"]), normalise(row["target"])),
)
EVERY_HARD_WORD = [pair(word, word, confidence=None) for word in HARD]
KEPT = ("source_pos", "target_pos", "source_lang", "target_lang", "confidence")

TRANSLATIONS = """
SELECT ?source ?target ?pos ?confidence WHERE {
    ?set a vartrans:TranslationSet ; vartrans:trans ?translation .
    ?translation vartrans:source/ontolex:isSenseOf ?entry .
    ?entry ontolex:canonicalForm/ontolex:writtenRep ?source .
    ?translation vartrans:target/ontolex:isSenseOf/ontolex:canonicalForm/ontolex:writtenRep ?target .
    OPTIONAL { ?entry lexinfo:partOfSpeech|lexinfo:termElement ?pos }
    OPTIONAL { ?translation lexinfo:confidence ?confidence }
}"""


def expected(rows, *names):
    return {(normalise(row["source"]), normalise(row["target"]), *(row[name] for name in names)) for row in rows}


@pytest.mark.parametrize("suffix", ["dix", "tei", "lift"])
@given(rows=ROWS)
@example(rows=EVERY_HARD_WORD)
def test_hard_words_come_back(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.getbasetemp() / f"out.{suffix}"
    write_dictionary(dictionary(*rows), path)
    reading = read_source(path)
    assert set(columns(reading, *KEPT)) == expected(rows, *KEPT)
    assert (len(reading.entries), reading.credit.licence) == (len(rows), CREDITS[0].licence)


@pytest.mark.parametrize("suffix", ["dix", "tei", "lift"])
def test_genders_and_credits_are_the_same_in_every_format(tmp_path, suffix):
    genders = ["n.m", "n.f", "n.nt", "n.ut", "n.mf"]
    rows = [pair(f"a{i}", f"b{i}", source_tags=tags, target_tags=genders[i - 1]) for i, tags in enumerate(genders)]
    path = tmp_path / f"out.{suffix}"
    write_dictionary(dictionary(*rows), path)
    assert set(columns(read_source(path), "source_tags", "target_tags")) == expected(rows, "source_tags", "target_tags")
    assert "Words -" in path.read_text()
    assert "(licence: GPL-3.0)" in path.read_text()


@given(rows=ROWS)
@example(rows=EVERY_HARD_WORD)
def test_rdflib_finds_the_translations_in_turtle(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "out.ttl"
    write_dictionary(dictionary(*rows), path)
    graph = rdflib.Graph().parse(path)
    found = list(graph.query(TRANSLATIONS))
    assert {(row.source.language, row.target.language) for row in found} == {("en", "es")}
    assert {
        (str(source), str(target), pos.fragment if pos else "", None if score is None else float(score))
        for source, target, pos, score in found
    } == expected(rows, "source_pos", "confidence")
    assert CREDITS[0].title in map(str, graph.objects(predicate=rdflib.DCTERMS.title))


@pytest.mark.parametrize(
    ("code", "typed", "tag"),
    [
        ("eng", "English", "en"),
        ("por", "pt_BR", "pt-BR"),
        ("tgl", "", "tgl"),
        ("swh", "", "swh"),
        ("heb", "", "he"),
        ("qaa-x-kal", "", "qaa-x-kal"),
        ("old kala", "", "mis-x-old-kala"),
    ],
)
def test_language_tags(code, typed, tag):
    assert LanguageTags({code: typed})[code] == tag
