import pytest

from lexweave.errors import InputError
from xml_dictionaries import codes, columns, dix, dix_entry, read_text


@pytest.fixture
def read(tmp_path):
    def read(entries, paradigms="", name="apertium-en-es.en-es.dix", **options):
        return read_text(tmp_path / name, dix(entries, paradigms), **options)

    return read


def test_tags_directions_languages_and_lines(read):
    reading = read(dix_entry("house|n", "casa|n.f") + dix_entry("big|adj.sint", "gran|adj", 'r="RL" alt="x" i="no"'))
    assert columns(reading, "source_pos", "target_tags", "direction", "source_lang", "target_lang", "line") == [
        ("house", "casa", "noun", "n.f", "both", "eng", "spa", 3),
        ("big", "gran", "adjective", "adj", "RL", "eng", "spa", 4),
    ]


@pytest.mark.parametrize(
    ("lemma", "word", "form"),
    [
        ("take<g><b/>out</g>", "take out", "take# out"),
        ("ice<b/>cream", "ice cream", None),
        ("bear:1", "bear", "bear:1"),
        ("мир²", "мир", "мир²"),
        ("km²", "km²", None),
        ("16:9", "16:9", None),
        ("C#", "C#", None),
        ("to<!-- remark -->day", "today", None),
    ],
)
def test_a_lemma_gives_a_spelling_and_a_lookup_form(read, lemma, word, form):
    assert columns(read(dix_entry(f"{lemma}|n", "x|n")), "source_form") == [(word, "x", form)]


def test_a_tail_after_the_tags_belongs_to_the_lemma(read):
    entry = dix_entry('give<s n="vblex"/><g><b/>up</g>', "ceder|vblex")
    assert columns(read(entry), "source_form", "source_tags") == [("give up", "ceder", "give# up", "vblex")]


def test_the_inflections_in_a_paradigm_are_one_pair(read):
    rows = dix_entry("|n.sg", "|n.f.sg", 'r="LR"') + dix_entry("|n.pl", "|n.f.pl", 'r="RL"')
    reading = read(dix_entry("house", "casa", rest='<par n="p"/>'), f'<pardef n="p">{rows}</pardef>')
    assert columns(reading, "source_tags", "target_tags", "direction") == [("house", "casa", "n", "n.f", "both")]


def test_nested_paradigms_add_letters_and_restrict_directions(read):
    paradigms = (
        f'<pardef n="noun">{dix_entry("|n", "|n")}</pardef><pardef n="our">'
        + dix_entry("our", "or", rest='<par n="noun"/>')
        + dix_entry("or", "or", 'r="LR"', '<par n="noun"/>')
        + dix_entry("er", "or", 'i="yes"', '<par n="noun"/>')
        + "</pardef>"
    )
    reading = read('<e><i>col</i><par n="our"/></e><e r="RL"><i>hon</i><par n="our"/></e>', paradigms)
    expected = [("colour", "color", "both"), ("color", "color", "LR"), ("honour", "honor", "RL")]
    assert columns(reading, "direction") == expected


def test_participles_do_not_make_a_verb_an_adjective(read):
    paradigm = f'<pardef n="v">{dix_entry("|vblex", "|vblex")}{dix_entry("|adj.pp", "|adj.pp")}</pardef>'
    reading = read(dix_entry("eat", "comer", rest='<par n="v"/>'), paradigm)
    assert columns(reading, "source_pos") == [("eat", "comer", "verb")]


def test_metadix_parameters(read):
    paradigm = '<pardef n="p"><e><p><l><prm/><s n="n"/></l><r><prm/>o<s n="n"/><sa/></r></p></e></pardef>'
    entries = '<e><i>pla</i><par n="p" prm="t" sa="m"/></e><e><i>pian</i><par n="p"/></e>'
    reading = read(entries, paradigm, name="apertium-eng-spa.eng-spa.metadix")
    assert columns(reading, "target_tags") == [("plat", "plato", "n.m"), ("pian", "piano", "n")]


def test_what_is_not_a_pair_of_words_is_counted(read):
    digits = "".join(f"<e><i>{digit}</i></e>" for digit in range(10))
    reading = read(
        dix_entry("sun|n", "sol|n")
        + dix_entry("a|n", "b|n", 'i="yes"')
        + '<e><re>[0-9]+</re><i><s n="num"/></i></e>\n'
        + dix_entry('of<s n="pr"/><j/>the|det', "del|pr")
        + dix_entry("do|vbdo", "")
        + "<e>"
        + '<par n="digit"/>' * 5
        + "</e>",
        f'<pardef n="digit">{digits}</pardef>',
    )
    assert columns(reading) == [("sun", "sol")]
    assert codes(reading) == ["ignored", "regular-expression", "text-after-tags", "empty-word", "generated"]


def test_languages_must_come_from_somewhere(read):
    entry = dix_entry("sun|n", "sol|n")
    with pytest.raises(InputError, match="--languages"):
        read(entry, name="bilingual.dix")
    assert columns(read(entry, name="apertium-en-gl.new.dix"), "target_lang") == [("sun", "sol", "glg")]
    assert columns(read(entry, name="bilingual.dix", languages=("en", "pt")), "target_lang") == [("sun", "sol", "por")]


@pytest.mark.parametrize("name", ["apertium-en-es.en.metadix", "apertium-en-es.post-es.dix", "en-es.dix"])
def test_a_monolingual_dictionary_is_refused(read, name):
    with pytest.raises(InputError, match="monolingual"):
        read(dix_entry("mice", "mouse|n.pl", 'lm="mouse"'), name=name)
