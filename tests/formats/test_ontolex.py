import pytest

from lexweave.errors import InputError
from table_reading import read, rows, skips

PREFIXES = """@prefix : <http://example.org/> . @prefix o: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix v: <http://www.w3.org/ns/lemon/vartrans#> . @prefix l: <http://www.lexinfo.net/ontology/2.0/lexinfo#> .
@prefix d: <http://kaiko.getalp.org/dbnary#> . @prefix r: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
"""
ENTRIES = """:dog o:canonicalForm [ o:writtenRep "dog"@en ; o:phoneticRep "/dɒɡ/" ] ; l:partOfSpeech l:noun ;
  o:otherForm [ o:writtenRep "dogs"@en ] ; o:sense :s1 .
:gos o:lexicalForm [ o:writtenRep "gos"@ca ] ; l:gender l:masculine . :s2 o:isSenseOf :gos .
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "link",
    [
        "[] v:source :s1 ; v:target :s2 .",
        "[] :translationSource :s1 ; :translationTarget :s2 .",
        ":s1 v:translation :s2 .",
        ":dog v:translatableAs :gos .",
        '[] d:isTranslationOf :dog ; d:writtenForm "gos"@ca ; l:gender l:masculine .',
    ],
)
def test_each_way_to_state_a_translation(tmp_path, link, encoding):
    reading = read(tmp_path, "a.ttl", f"{PREFIXES}{link}\n{ENTRIES}".encode(encoding))
    columns = ("source", "source_pos", "source_pronunciation", "source_inflections", "target_lang", "target_tags")
    assert rows(reading, *columns) == [("dog", "noun", "dɒɡ", "dogs", "cat", "n.m")]


def test_a_translation_without_its_entry_is_skipped(tmp_path):
    reading = read(tmp_path, "a.ttl", f"{PREFIXES}{ENTRIES}:dog v:translatableAs :gos, :absent .")
    assert (rows(reading), skips(reading)) == ([("dog", "gos")], [(2, "empty-word")])


def test_bad_turtle_is_refused_by_line(tmp_path):
    with pytest.raises(InputError, match="line 4: it is not Turtle"):
        read(tmp_path, "a.ttl", f"{PREFIXES}:dog nowhere:a :b .\n")
