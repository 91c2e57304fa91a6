import pytest

from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats.registry import read_source
from table_reading import languages, read, rows, skips

LEXICON = r"""\_sh v3.0  400  MDF 4.0

\lx -ulan
\hm 2
\lc fulan
\ps n
\sn 1
\ge moon
\de the fv:fulan that lights
the night
\gn bulan
\sn 2
\de month
\ps v
\ge go_round ; circle
\se fulan foun
\ps n
\ge new moon
\g_spa luna nueva
\g_fra lune
\nt_draft 0.7

\lx mamuk
\ge
"""


def test_senses_subentries_and_definitions(tmp_path):
    reading = read(tmp_path, "tet-eng.db", LEXICON)
    assert rows(reading, "source", "source_pos", "target", "place", "definition", "line") == [
        ("fulan", "noun", "moon", "3", "the fulan that lights the night", 8),
        ("fulan", "noun", "month", "12", None, 13),
        ("fulan", "verb", "go round", "14", None, 15),
        ("fulan", "verb", "circle", "14", None, 15),
        ("fulan foun", "noun", "new moon", "16", None, 18),
        ("fulan foun", "noun", "luna nueva", "16", None, 19),
    ]
    assert skips(reading) == [(23, "no-translation")] and "\\gn" in reading.notes[0]


@pytest.mark.parametrize(
    ("name", "settings", "glosses"),
    [
        ("tet-ind.txt", {}, "eng ind spa"),
        ("eng-tet.txt", {}, "eng spa"),
        ("a.sfm", {"languages": ("tet",)}, "eng spa"),
        ("a.sfm", {"languages": ("tet", "ind")}, "ind"),
        ("a.sfm", {"languages": ("tet", "eng"), "columns": ("gn=Indonesian",)}, "eng ind"),
        ("a.sfm", {"columns": ("\\lx=tet", "gn=ind", "g_spa=-")}, "eng ind"),
    ],
)
def test_the_languages_of_the_markers(tmp_path, name, settings, glosses):
    assert languages(read(tmp_path, name, LEXICON, **settings)) == {("tet", code) for code in glosses.split()}


def test_markers_of_the_users_own(tmp_path):
    reading = read(tmp_path, "a.txt", "\\w uma\n\\cat n\n\\pt casa\n", columns=("w=tet", "cat=pos", "pt=por"))
    assert rows(reading, "source", "source_pos", "target", "target_lang") == [("uma", "noun", "casa", "por")]


def test_sense_numbers_above_subentries_return_to_the_headword(tmp_path):
    text = "\\lx a\n\\sn 1\n\\ge one\n\\se ab\n\\ps n\n\\ge two\n\\sn 2\n\\ge three\n"
    assert rows(read(tmp_path, "tet-eng.sfm", text)) == [("a", "one"), ("ab", "two"), ("a", "three")]


@pytest.mark.parametrize(
    ("name", "columns", "cause"),
    [("a.sfm", (), "--languages"), ("tet-por.sfm", (), "--columns ge="), ("tet-eng.sfm", ("zz=por",), "'zz=por'")],
)
def test_a_language_is_never_guessed(tmp_path, name, columns, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, "\\lx uma\n\\ge casa\n", columns=columns)


def test_a_real_lexicon_agrees_with_its_cldf_edition(test_data):
    markers, columns = SourceOptions(columns=("lx=mue", "gxx=spa")), SourceOptions(columns=("alt_translation1=spa",))
    toolbox = set(rows(read_source(test_data / "samples/toolbox/medialengua.sfm", markers)))
    cldf = set(rows(read_source(test_data / "samples/cldf/medialengua/cldf-metadata.json", columns)))
    assert len(toolbox & cldf) > 0.98 * len(toolbox | cldf) > 5000


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lexicon_is_known_however_it_was_saved(tmp_path, line_end, encoding):
    assert read(tmp_path, "tet-eng.txt", LEXICON.replace("\n", line_end).encode(encoding)).format == "toolbox"


def test_each_sense_has_its_place_and_each_homonym_its_number(tmp_path):
    text = "\\lx asu\n\\ge dog\n\\lx asu\n\\ge dog\n\\sn 2\n\\ge cur\n"
    text += "\\lx ai\n\\hm 2\n\\ge tree\n\\lx ai\n\\hm 1\n\\ge oh\n"
    reading = read(tmp_path, "tet-eng.sfm", text + "\\lx uma\n\\ge house")
    assert rows(reading, "homonym", "sense_id") == [(number, None) for number in (*"12221", None)]
    assert len(set(rows(reading, "place"))) == 6


def test_an_entry_s_pronunciation_and_a_sense_s_first_example(tmp_path):
    text = "\\lx uma\n\\ph [ˈuma]\n\\ge house\n\\xv a\n\\xv b\n\\xe B\n\\sn 2\n\\ge clan\n\\pl umas\n\\xv c\n\\xe C\n"
    assert rows(read(tmp_path, "tet-eng.sfm", text), "source_pronunciation", "source_inflections", "example") == [
        ("ˈuma", None, "a"),
        ("ˈuma", "umas", "c – C"),
    ]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ("mr are boha|ge certainly say|ps v|sn 1|de ask|sn 2|de beg", ["ask", "beg"]),
        ("ge CAUS-die|de extinguish", ["extinguish"]),
        ("ge DAT|de to; for", ["to", "for"]),
        ("ge 3PL", ["3PL"]),
        ("ge sun-dried|de dried in the sun", ["sun-dried"]),
        ("de be afraid of|re afraid of, be; fear (to); dread", ["be afraid of", "to fear", "dread"]),
        ("ge bream|re fish, k.o.", ["bream", "k.o. fish"]),
        ("ps_en n|g_en bird|d_en it has feathers|sn 2|d_en hen", ["bird", "hen"]),
    ],
)
def test_translations_are_told_from_interlinear_glosses_and_index_words(tmp_path, fields, words):
    text = "".join(f"\\{field}\n" for field in ["lx a", *fields.split("|")])
    assert [target for _, target in rows(read(tmp_path, "tet-eng.sfm", text))] == words


def test_flex_s_abbreviation_of_a_name_is_not_taken_for_a_code(tmp_path):
    text = "\\lx a\n\\lc_Kal ab\n\\ps_Eng Noun\n\\g_Eng back\n\\g_Mal belakang\n\\sn 2\n\\d_Mal punggung\n"
    reading = read(tmp_path, "kgv-eng.sfm", text)
    assert rows(reading, "source", "source_pos", "target") == [("ab", "noun", "back")] and "g_Mal=" in reading.notes[0]
    named = read(tmp_path, "kgv-eng.sfm", text, columns=("g_Mal=msa",))
    assert rows(named, "target", "target_lang")[1:] == [("belakang", "msa"), ("punggung", "msa")]


def test_one_long_line_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 3.*limit"):
        read(tmp_path, "tet-eng.sfm", "\\lx a\n\\ge b\n\\nt " + "c" * 2_000_000 + "\n\\lx d\n")
