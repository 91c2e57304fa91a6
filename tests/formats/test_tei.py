import pytest
from lxml import etree

from lexweave.dictionary.model import Credit, Dictionary
from lexweave.errors import InputError
from lexweave.formats.registry import write_dictionary
from lexweave.formats.tei.reader import companions
from xml_dictionaries import cit, codes, columns, dictionary, pair, read_text, tei, tei_entry

HAUS = tei_entry("Haus", f"<sense>{cit('house')}</sense>")


@pytest.fixture
def read(tmp_path):
    return lambda entries, header="", name="deu-eng.tei", **more: read_text(
        tmp_path / name, tei(entries, header), **more
    )


def include(href):
    return f'<include xmlns="http://www.w3.org/2001/XInclude" href="{href}"/>'


def test_every_headword_pairs_with_every_quote(read):
    entry = (
        '<entry><form><orth>Foto</orth><orth>Photo</orth><form type="infl"><orth>Fotos</orth>'
        "<gramGrp><gen>n</gen></gramGrp></form></form><gramGrp><pos>n</pos></gramGrp>"
        '<sense><cit type="trans"><quote>photo</quote><quote>picture</quote></cit></sense></entry>'
    )
    expected = [(word, quote, "noun", "n.nt") for word in ("Foto", "Photo") for quote in ("photo", "picture")]
    assert columns(read(entry), "source_pos", "source_tags") == expected


def test_examples_notes_and_definitions_are_not_translations(read):
    sense = (
        cit("<usg>rare</usg>dw<hi>ell</hi>ing", f'<note>old</note><cit type="colloc">{cit("x")}</cit>')
        + f'<cit type="example"><quote>ein Haus</quote>{cit("a house")}</cit><sense><def>Gebäude</def></sense>'
    )
    reading = read(
        tei_entry("Haus", f"<sense>{sense}</sense>") + tei_entry("zu", "<sense><def>a particle</def></sense>")
    )
    assert columns(reading) == [("Haus", "dwelling")]
    assert codes(reading) == ["only-definition"]


def test_a_dictionary_that_translates_in_def(read):
    entry = tei_entry("tauschen", "<sense><def><note>of goods</note> swap, trade (cards, stamps); barter</def></sense>")
    assert [target for _, target in columns(read(entry))] == ["swap", "trade", "barter"]
    assert len(read(entry, split_on="").entries) == 1


def test_grammar_belongs_to_the_word_that_it_stands_by(read):
    entries = tei_entry(
        "See", f"<hom><gramGrp><pos>n</pos><gen>m</gen></gramGrp><sense>{cit('lac', '<gen>masc</gen>')}</sense></hom>"
    ) + (
        "<entry><form><orth>gern</orth><gramGrp><pos>adv</pos></gramGrp></form>"
        '<sense><cit><quote type="trans">aimer</quote></cit><gramGrp><pos>v</pos></gramGrp></sense></entry>'
    )
    assert columns(read(entries), "source_pos", "target_pos", "source_tags", "target_tags") == [
        ("See", "lac", "noun", "", "n.m", "n.m"),
        ("gern", "aimer", "adverb", "verb", None, None),
    ]


def test_homographs_never_share_a_sense_number(read):
    first = tei_entry("Bank", f'<sense n="1">{cit("bench")}{cit("pew")}</sense><sense n="3">{cit("shoal")}</sense>')
    second = tei_entry("Bank", f'<sense n="1">{cit("bank")}</sense>')
    numbers = [number for *_, number in columns(read(f"<superEntry>{first}{second}</superEntry>"), "sense")]
    assert numbers == ["1", "1", "3", "2"]


def test_a_sense_with_its_own_form_translates_that_form(read):
    entry = tei_entry("Arm", f"<sense>{cit('arm')}</sense><sense><form><orth>Arme</orth></form>{cit('arms')}</sense>")
    assert columns(read(entry)) == [("Arm", "arm"), ("Arme", "arms")]


def test_empty_words_are_skipped_with_their_lines(read):
    reading = read(HAUS + tei_entry(" ", f"<sense>{cit('x')}</sense>") + tei_entry("a", '<cit type="trans"/>'))
    assert [skip[:2] for skip in reading.skipped] == [(3, "empty-word"), (4, "empty-word"), (4, "no-translation")]


def test_languages(read):
    def languages(*arguments, **options):
        return columns(read(*arguments, **options), "source_lang", "target_lang")[0][2:]

    tagged = HAUS.replace("<form>", '<form xml:lang="sw">').replace("<quote>", '<quote xml:lang="pl">')
    title = "<titleStmt><title>German-French FreeDict Dictionary</title></titleStmt>"
    assert languages(tagged, name="words.tei") == ("swa", "pol")
    assert languages(tagged, name="swh-pol.tei") == ("swh", "pol")
    assert languages(HAUS, title, name="words.tei") == ("deu", "fra")
    assert languages(HAUS, languages=("nl", "Danish")) == ("nld", "dan")
    with pytest.raises(InputError, match="--languages"):
        read(HAUS, name="words.tei")


def test_the_header_gives_the_credit(read):
    header = (
        "<titleStmt><title>Kleines\n Wörterbuch</title></titleStmt><availability><p>By <ref>us</ref>.</p>"
        "<p>Under the <ref>GNU General Public License 3</ref>.</p></availability>"
    )
    assert read(HAUS, header).credit == ("Kleines Wörterbuch", "GNU General Public License 3")


def test_included_files_are_read_and_listed(read, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a.xml").write_text(f"<div>{HAUS}{include('b%20c.xml')}</div>")
    (tmp_path / "parts/b c.xml").write_text(HAUS.replace("house", "home"))
    assert columns(read(include("parts/a.xml"))) == [("Haus", "house"), ("Haus", "home")]
    assert companions(tmp_path / "deu-eng.tei") == [tmp_path / "parts/a.xml", tmp_path / "parts/b c.xml"]


@pytest.mark.parametrize(
    ("href", "cause"),
    [
        ("../outside.xml", "outside"),
        ("{}/outside.xml", "outside"),
        ("file://{}/outside.xml", "outside"),
        ("link.xml", "outside"),
        ("gone.xml", "missing"),
        ("deu-eng.tei", "second time"),
    ],
)
def test_other_includes_are_refused(read, tmp_path, href, cause):
    (tmp_path / "inner").mkdir()
    (tmp_path / "outside.xml").write_text(HAUS)
    (tmp_path / "inner/link.xml").symlink_to(tmp_path / "outside.xml")
    with pytest.raises(InputError, match=f", (which is |a ){cause}"):
        read(include(href.format(tmp_path)), name="inner/deu-eng.tei")


def test_output_validates_against_freedicts_schema(test_data, tmp_path):
    schema = etree.RelaxNG(file=str(test_data / "samples/freedict-tei/freedict-P5.rng"))
    full = dictionary(
        pair("a & b", "<c>", target_tags="n.mf", confidence=0.5, sense="1 (a)"),
        pair("x", "y", "", ("qaa-x-kal", "proto polynesian"), sense="«2»"),
        pair("x", "y", "postposition", ("кала", "spa")),
    )
    for written in (full, Dictionary(full.entries, (Credit("Notes", ""),)), Dictionary(dictionary().entries, ())):
        write_dictionary(written, tmp_path / "out.tei")
        schema.assertValid(etree.parse(tmp_path / "out.tei"))


@pytest.mark.parametrize(
    ("headword", "quote", "header", "words"),
    [
        ("a", "kid [informal], child", "", ["kid", "child"]),
        ("ja, also", "well, yes", "", ["well, yes"]),
        ("a", "he who laughs last of all, laughs best", "", ["he who laughs last of all, laughs best"]),
        ("a", "well, yes", "<p>From WikDict</p>", ["well, yes"]),
    ],
)
def test_a_quote_is_split_only_if_it_is_a_list(tmp_path, headword, quote, header, words):
    reading = read_text(tmp_path / "deu-eng.tei", tei(tei_entry(headword, cit(quote)), header))
    assert [target for _, target in columns(reading)] == words


def test_sounds_and_forms_are_kept_and_the_habits_of_print_are_not(tmp_path):
    form = '<form><orth>fut</orth><pron>/fut/</pron><form type="infl"><orth>futott</orth></form></form>'
    text = (
        f'<TEI><entry>{form}<sense><cit type="trans"><quote>to run, to race, etc.</quote></cit></sense></entry></TEI>'
    )
    found = columns(read_text(tmp_path / "hun-eng.tei", text), "source_pronunciation", "source_inflections")
    assert found == [("fut", word, "fut", "futott") for word in ("run", "race")]
