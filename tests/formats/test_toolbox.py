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
