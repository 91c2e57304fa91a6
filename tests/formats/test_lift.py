import pytest
from lxml import etree

from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.formats.registry import write_dictionary
from xml_dictionaries import codes, columns, dictionary, form, gloss, lift, lift_entry, pair, read_text

GUID = "11111111-2222-3333-4444-555555555555"
WATER = f"<sense>{gloss('en', 'water')}</sense>"


@pytest.fixture
def read(tmp_path):
    return lambda entries, **options: read_text(tmp_path / "lexicon.lift", lift(entries), **options)


@pytest.fixture
def written(tmp_path):
    def written(dictionary):
        write_dictionary(dictionary, tmp_path / "out.lift")
        return etree.parse(tmp_path / "out.lift")

    return written


@pytest.fixture
def inferred(lexweave, tmp_path):
    """Runs on the lexicon that was last read, and returns the LIFT output."""

    def inferred(pair, pivot, links):
        (tmp_path / pivot).write_text(links, "utf-8")
        lexweave("run", "lexicon.lift", pivot, "--pair", pair, "--format", "lift", "--threshold", "0.05")
        return etree.parse(tmp_path / "outputs" / f"{pair}.lift")

    return inferred


def test_glosses_reversals_and_subsenses(read):
    body = (
        f'<etymology>{gloss("en", "wet")}</etymology><sense id="s"><grammatical-info value="Noun"/>'
        f"{gloss('en', 'wa<span>ter</span>; fresh_water')}{gloss('fr', 'eau')}"
        f"<reversal>{form('en', 'water')}<main>{form('en', 'liquid')}</main></reversal>"
        f"<example><translation>{form('en', 'I drink')}</translation></example>"
        f'<definition>{form("en", "a drink")}</definition><subsense id="t">{gloss("en", "river")}</subsense></sense>'
    )
    reading = read(lift_entry(form("sg", "ngû"), body, f'id="x" guid="{GUID}"'))
    assert columns(reading, "target_lang", "sense", "sense_id") == [
        ("ngû", "water", "eng", "1", "s"),
        ("ngû", "fresh water", "eng", "1", "s"),
        ("ngû", "eau", "fra", "1", "s"),
        ("ngû", "river", "eng", "2", "t"),
    ]
    assert {row[2:] for row in columns(reading, "source_pos", "source_id")} == {("noun", GUID)}


def test_a_short_definition_stands_in_for_a_missing_gloss(read):
    definition = form("en", "water") + form("fr", "ce que l'on boit") + form("en-Zxxx-x-audio", "a.wav")
    forms = form("sg", "ngû") + form("sg-Zxxx-x-audio", "b.wav") + form("sg-fonipa", "ŋɡú")
    assert columns(read(lift_entry(forms, f"<sense><definition>{definition}</definition></sense>"))) == [
        ("ngû", "water")
    ]


def test_entries_that_give_no_pair(read):
    word = form("sg", "ngû")
    reading = read(
        lift_entry(word, WATER)
        + lift_entry(word, "")
        + lift_entry(form("sg", "-a"), f'<trait name="morph-type" value="suffix"/>{WATER}')
        + lift_entry(word, WATER, 'dateDeleted="2020-01-01T00:00:00Z"')
        + lift_entry("", WATER)
    )
    assert codes(reading) == ["no-translation", "affix", "deleted", "empty-word"]


@pytest.mark.parametrize(
    "grammar",
    [
        '<grammatical-info value="nf"/>',
        '<grammatical-info value="feminine noun"/>',
        '<grammatical-info value="Noun"><trait name="inflection-feature" value="{a}[gen:f]"/></grammatical-info>',
    ],
)
def test_gender(read, grammar):
    reading = read(lift_entry(form("fr", "eau"), f"<sense>{grammar}{gloss('en', 'water')}</sense>"))
    assert columns(reading, "source_pos", "source_tags") == [("eau", "water", "noun", "n.f")]


def test_languages_name_a_placeholder_and_choose_glosses(read):
    entry = lift_entry(form("qaa", "ngu"), f"<sense>{gloss('en', 'water')}{gloss('fr', 'eau')}</sense>")
    assert "placeholder" in read(entry).notes[0]
    assert columns(read(entry, languages=("sag", "fr")), "source_lang") == [("ngu", "eau", "sag")]
    with pytest.raises(InputError, match="headwords' language first"):
        read(entry, languages=("en", "fr"))


def test_new_glosses_return_to_their_entry_sense_and_writing_systems(read, inferred):
    senses = f'<sense id="s1">{gloss("en", "water")}</sense><sense id="s2">{gloss("en", "year")}</sense>'
    read(lift_entry(form("sg-Latn", "ngû") + form("sg-Arab", "نغو"), senses, f'guid="{GUID}"'))
    (entry,) = inferred("sag-spa", "eng-spa.tsv", "water\tagua\nyear\taño\n").findall("entry")
    assert entry.get("guid") == GUID
    assert entry.xpath("lexical-unit/form/@lang") == ["sg-Latn", "sg-Arab"]
    assert {s.get("id"): s.xpath("gloss[@lang='es']/text/text()") for s in entry.iter("sense")} == {
        "s1": ["agua"],
        "s2": ["año"],
    }


def test_identifiers_are_unique_and_repeat_between_exports(written):
    rows = [
        pair("a", "x", source_id="e1", sense_id="s1"),
        pair("b", "y", source_id="e1", sense_id="s1"),
        pair("c", "z"),
    ]
    identifiers = written(dictionary(*rows)).xpath("//@id")
    assert len(set(identifiers)) == 6
    assert written(dictionary(pair("c", "w"))).xpath("//@id") == identifiers[-2:]


def test_a_sense_keeps_its_place_order_and_grammar(read, written, inferred):
    grammar = '<grammatical-info value="Nom"><trait name="class" value="3"/></grammatical-info>'
    inner = f'<subsense id="s1a">{gloss("es", "orilla")}</subsense>'
    senses = f'<sense id="s1" order="1">{grammar}{gloss("es", "banco")}{inner}</sense>'
    senses += f'<sense id="s2" order="2">{gloss("es", "fila")}</sense>'
    lexicon = read(lift_entry(form("en", "bank"), senses, f'guid="{GUID}"')).entries
    for tree in (written(Dictionary(lexicon, ())), inferred("eng-fra", "spa-fra.tsv", "orilla\trive\nfila\trang\n")):
        assert [dict(sense.attrib) for sense in tree.xpath("entry/sense")] == [
            {"id": "s1", "order": "1"},
            {"id": "s2", "order": "2"},
        ]
        assert tree.xpath("entry/sense[1]/subsense/@id") == ["s1a"]
        kept = tree.xpath("//sense/grammatical-info | //subsense/grammatical-info")
        assert [etree.tostring(info, with_tail=False).decode() for info in kept] == [grammar]
    assert tree.xpath("//subsense/gloss/text/text()") == ["rive"]


def test_a_citation_form_does_not_replace_the_stem(read, written):
    entry = lift_entry(form("sg", "ng"), f"<citation>{form('sg', 'ngû')}</citation>{WATER}", f'guid="{GUID}"')
    tree = written(Dictionary(read(entry).entries, ()))
    assert tree.xpath("entry/@guid") == [GUID]
    assert (tree.xpath("//citation//text/text()"), tree.xpath("//lexical-unit")) == (["ngû"], [])


def test_credits_are_a_comment_because_fieldworks_reads_no_description(written):
    tree = written(dictionary(pair("a", "x")))
    assert [child.tag for child in tree.getroot()] == ["entry"]
    assert "(licence: GPL-3.0)" in tree.getroot().getprevious().text


def test_each_sense_has_its_place_whatever_the_identifiers(read):
    entry = lift_entry(form("sg", "ngû"), f'<sense id="s">{gloss("en", "water")}</sense>' * 2, 'id="x"').strip()
    found = columns(read(entry * 2), "homonym", "place")
    assert [row[2] for row in found] == ["1", "1", "2", "2"] and len(set(found)) == 4


def test_pronunciations_inflections_and_examples(read):
    example = f"<example>{form('sg', 'Mbi nyön ngû.')}<translation>{form('en', 'I drink.')}</translation></example>"
    body = (
        f"<pronunciation>{form('sg-fonipa', '[ŋɡú]')}</pronunciation><field type='Plural'>{form('sg', 'âgû')}</field>"
    )
    reading = read(lift_entry(form("sg", "ngû"), f"{body}<sense>{gloss('en', 'water')}{example}</sense>"))
    assert columns(reading, "source_pronunciation", "source_inflections", "example") == [
        ("ngû", "water", "ŋɡú", "âgû", "Mbi nyön ngû. – I drink.")
    ]


def test_a_short_definition_still_translates_beside_a_gloss_in_another_language(read):
    sense = f"<sense><definition>{form('en', 'water')}</definition>{gloss('fr', 'eau')}</sense>"
    assert sorted(columns(read(lift_entry(form("sg", "ngû"), sense)))) == [("ngû", "eau"), ("ngû", "water")]


def test_a_reversal_that_only_files_the_gloss_is_no_word(read):
    sense = f"<sense><reversal>{form('en', 'potato, sweet')}</reversal>{gloss('en', 'sweet potato')}</sense>"
    assert columns(read(lift_entry(form("sg", "bäbolo"), sense))) == [("bäbolo", "sweet potato")]
