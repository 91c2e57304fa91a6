"""Ding, dict.cc, CEDICT and JMdict."""

import csv
import gzip
import io

import pytest

from lexweave.errors import InputError
from table_reading import languages, read, rows, skips

JMDICT = """<?xml version="1.0"?><!DOCTYPE JMdict [<!-- a <b> -->
<!ENTITY v5 "Godan verb with 'u' ending"><!ENTITY sK "search-only kanji form"><!ENTITY col "colloquial">]>
<JMdict><entry><ent_seq>1</ent_seq><k_ele><keb>会う</keb></k_ele><k_ele><keb>遭う</keb></k_ele>
<k_ele><keb>逢ふ</keb><ke_inf>&sK;</ke_inf></k_ele><r_ele><reb>あう</reb></r_ele>
<sense><pos>&v5;</pos><gloss>to meet (a person)</gloss><gloss g_type="expl">to come together</gloss></sense>
<sense><stagk>遭う</stagk><misc>&col;</misc><gloss xml:lang="ger">erleiden</gloss></sense></entry></JMdict>"""


def test_ding_keeps_what_its_notes_tell(tmp_path):
    text = (
        "# License :: GPL\netw. lesen; schmökern [ugs.] {vt} :: to read sth.\n"
        "Haus {n} (Bau; Heim) /Hs./ | Häuser {pl} :: house <hous> | houses\na | b :: c\n"
    )
    reading = read(tmp_path, "de-en", text)
    assert rows(reading, "source", "source_pos", "source_tags", "source_label", "target") == [
        ("lesen", "verb", None, "etw. ~", "read"),
        ("schmökern", "verb", None, "ugs.", "read"),
        ("Haus", "noun", "n.nt", "Bau; Heim; Hs.", "house"),
        ("Häuser", "noun", None, "pl", "houses"),
    ]
    assert (skips(reading), reading.credit.licence) == ([(4, "malformed-row")], "GPL")


def test_dictcc_takes_its_languages_from_its_first_line(tmp_path):
    text = "\ufeff# EN-DE vocabulary database\tcompiled by dict.cc\r\n\r\nto wash\t(sich) waschen\tverb\r\n"
    reading = read(tmp_path, "deu-eng.txt", text + "R&amp;D\tForschung {f}\r\n")
    assert languages(reading) == {("eng", "deu")}
    assert rows(reading, "source", "target", "target_tags") == [("wash", "waschen", None), ("R&D", "Forschung", "n.f")]


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
def test_dictcc_saved_by_a_spreadsheet(tmp_path, delimiter, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(
        [
            ["# DE-EN vocabulary database", "compiled by dict.cc", "", ""],
            ["# License", "Private use, only", "", ""],
            ["", "", "", ""],
            ["Apfel {m}", "apple", "noun", "[bot.]"],
            ["Maxi {f} [Platte; groß, alt]", '12" single', "noun", ""],
        ]
    )
    reading = read(tmp_path, "export.csv", text.getvalue())
    assert rows(reading, "source", "source_tags", "target") == [
        ("Apfel", "n.m", "apple"),
        ("Maxi", "n.f", '12" single'),
    ]
    assert (languages(reading), skips(reading), reading.credit.licence) == ({("deu", "eng")}, [], "Private use, only")


def test_dictcc_keeps_the_quotes_of_its_own_words(tmp_path):
    reading = read(tmp_path, "export.txt", '# DE-EN vocabulary database\n"Ja" sagen\tsay "yes"\tverb\n')
    assert rows(reading, "source", "target") == [('"Ja" sagen', 'say "yes"')]


def test_cedict_has_both_scripts_and_no_references(tmp_path):
    text = "說 说 [shuo1] /to speak; to say/(literary) theory/see 說話|说话[shuo1 hua4]/\n乙 乙 [yi3] /surname Yi/\n"
    reading = read(tmp_path, "cedict.txt", text, languages=("zh-Hans", "en"))
    assert rows(reading, "source", "source_script", "source_pos", "target", "sense") == [
        ("说", "Hans", "verb", "speak", "1"),
        ("说", "Hans", "verb", "say", "1"),
        ("说", "Hans", "", "theory", "2"),
    ]
    assert skips(reading) == [(2, "no-translation")]
    assert languages(read(tmp_path, "a.u8", "# HanDeDict\n書 书 [shu1] /Buch/\n")) == {("zho", "deu")}


def test_jmdict_senses_keep_to_their_spellings(tmp_path):
    reading = read(tmp_path, "JMdict.gz", gzip.compress(JMDICT.encode()))
    assert rows(reading, "source", "source_pos", "source_label", "target", "target_lang", "definition") == [
        ("会う", "verb", None, "meet", "eng", "to come together"),
        ("遭う", "verb", None, "meet", "eng", "to come together"),
        ("遭う", "verb", "colloquial", "erleiden", "deu", None),
    ]


@pytest.mark.parametrize("text", ["Haus :: house\n", "書 书 [shu1] /livre/\n"])
def test_unstated_languages_are_asked_for(tmp_path, text):
    with pytest.raises(InputError, match="--languages"):
        read(tmp_path, "words.txt", text)


def test_a_line_whose_words_multiply_is_refused(tmp_path):
    words = "; ".join(f"w{number}" for number in range(700))
    with pytest.raises(InputError, match=r"line 1.*limit"):
        read(tmp_path, "de-en.txt", f"{words} :: {words}\n")


def test_cedicts_see_is_a_reference_only_before_a_chinese_word(tmp_path):
    text = "明天見 明天见 [ming2 tian1 jian4] /see you tomorrow/see 再見|再见[zai4 jian4]/\n"
    found = rows(read(tmp_path, "cedict.u8", text), "target", "source_pronunciation")
    assert set(found) == {("see you tomorrow", "ming2 tian1 jian4")}


def test_a_word_that_jmdict_marks_as_usually_kana_has_its_kana(tmp_path):
    senses = "<sense><misc>uk</misc><gloss>apple</gloss></sense><sense><gloss>apple tree</gloss></sense>"
    text = f"<JMdict><entry><k_ele><keb>林檎</keb></k_ele><r_ele><reb>りんご</reb></r_ele>{senses}</entry></JMdict>"
    assert rows(read(tmp_path, "a.xml", text)) == [("林檎", "apple"), ("りんご", "apple"), ("林檎", "apple tree")]


def test_a_line_break_in_tmx_parts_two_words(tmp_path):
    sides = {"en": "hot<ph>&lt;br/&gt;</ph>water", "de": "Heiß<bpt>&lt;b&gt;</bpt>wasser<ept>&lt;/b&gt;</ept>"}
    unit = "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in sides.items())
    assert rows(read(tmp_path, "a.tmx", f"<tmx><tu>{unit}</tu></tmx>")) == [("hot water", "Heißwasser")]
