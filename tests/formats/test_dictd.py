import gzip
import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.errors import InputError
from lexweave.formats.dictd.columns import read_lists
from lexweave.formats.folders import find_sources, passed_over
from lexweave.formats.printed import SEPARATORS, listed_words
from lexweave.formats.registry import read_source, source_files
from lexweave.text.columns import strings
from table_reading import languages, rows, skips

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
INFO = "Availability:\n  Licensed under the GNU General Public License ver. 2.0 or later.\n"


def database(folder, *articles, title="French-English FreeDict Dictionary", name="words"):
    data, index = b"", []
    about = [("00databaseshort", f"{title}\n"), ("00databaseinfo", INFO)]
    for key, text in [*about, *((article.split()[0], article) for article in articles)]:
        numbers = ["".join(DIGITS[n >> shift & 63] for shift in (12, 6, 0)) for n in (len(data), len(text.encode()))]
        index.append("\t".join([key, *numbers]) + "\n")
        data += text.encode()
    (folder / f"{name}.dict.dz").write_bytes(gzip.compress(data))
    (folder / f"{name}.index").write_text("".join(sorted(index + index[-1:])), "utf-8")
    return folder / f"{name}.index"


def test_wikdict_has_definitions_below_its_translations(tmp_path):
    articles = (
        "tour /tuʁ/ /t<sup>u</sup>ʁ/ <n, fem>\n1. tower, [[keep]] 2.\nÉdifice\n 3.\n2. Gratte-ciel\n2. rook#Noun 2\n",
        "tel père, tel fils //tɛl//\nlike father, like son\n",
    )
    reading = read_source(database(tmp_path, *articles, title="FreeDict+WikDict dictionary", name="fra-eng"))
    assert rows(reading, "source", "source_tags", "target", "sense", "definition") == [
        ("tour", "n.f", "tower", "1", "Édifice"),
        ("tour", "n.f", "keep", "1", "Édifice"),
        ("tour", "n.f", "tower", "2", "2. Gratte-ciel"),
        ("tour", "n.f", "keep", "2", "2. Gratte-ciel"),
        ("tour", "n.f", "rook", "3", None),
        ("tel père, tel fils", None, "like father, like son", "1", None),
    ]


def test_only_the_first_broad_transcriptions_are_kept(tmp_path):
    articles = ("bank /[a]/ //b// //c// //d// <n>\nbanque\n", "eau /[o]/\nwater\n")
    reading = read_source(database(tmp_path, *articles, title="FreeDict+WikDict dictionary", name="eng-fra"))
    assert rows(reading, "source_pronunciation") == [("b; c",), ("o",)]


def test_examples_references_and_phrases_are_no_translations(tmp_path):
    articles = (
        'lire /liʁ/ <v, trans>\n [lit.] to read sth. <v>\n      "je lis"  - I read\n   Synonym: {x}\n\n see: {y}\n',
        "bas /ba/\nI.  <N> 1.  stocking\n 2.  en bas (:en :bas)\n - below\nII.  <Adj>  low\n",
        "clé /kle/, clef /kle/ <n, fem>\n\nkey (of a lock, of a car)\n",
        "vide /vid/\n",
    )
    reading = read_source(database(tmp_path, *articles))
    assert rows(reading, "source", "source_pos", "target", "target_label") == [
        ("lire", "verb", "read", "lit.; ~ sth."),
        ("bas", "noun", "stocking", None),
        ("bas", "adjective", "low", None),
        ("clé", "noun", "key", "of a lock, of a car"),
        ("clef", "noun", "key", "of a lock, of a car"),
    ]
    assert (languages(reading), skips(reading)) == ({("fra", "eng")}, [(6, "no-translation")])
    assert reading.credit.licence == "GNU General Public License ver. 2.0 or later"


def words(tmp_path, name, *articles):
    return [" = ".join(row) for row in rows(read_source(database(tmp_path, *articles, name=name)))]


def test_a_dictionary_in_prose_loses_its_stops_and_run_on_subentries(tmp_path):
    articles = (
        "ev /ev/\n1. (mim.) ev, konut.\n",
        "push /p/\n1. itmek\n2. sürmek. push about kakmak\n3. kakışmak.\n",
        "attract /a/\n1. çekmek attractive  cazip, alımlı.\n",
        "bur /b/\n1. (bak.) burr.\n",
    )
    assert words(tmp_path, "eng-tur", *articles) == [
        *("ev = ev", "ev = konut", "push = itmek", "push = sürmek", "attract = çekmek")
    ]


def test_jmdicts_notes_come_off_the_translations_that_they_run_into(tmp_path):
    articles = (
        " [ichi1]  林檎 /(en)tʃ(ja)l/,  (林檎) りんご /r/\n(noun (common) (futsuumeishi))\n\n"
        "         Note: word usually written using kana alone(n) Apfel, (f) Frucht, etc.\n",
        "まわす /m/\n1. (Godan verb)\n (transitive verb)\ndrehen\n2. {回る}\n         Note: slangkreisen\n",
    )
    reading = read_source(database(tmp_path, *articles, name="jpn-deu"))
    assert rows(reading, "source", "source_pos", "source_label", "target", "target_tags") == [
        *(
            (word, "noun", None, *other)
            for word in ("林檎", "りんご")
            for other in (("Apfel", "n.nt"), ("Frucht", "n.f"))
        ),
        ("まわす", "verb", None, "drehen", None),
        ("まわす", "verb", "slang", "kreisen", None),
    ]


@pytest.mark.parametrize(
    ("name", "article", "pairs"),
    [
        ("hun-eng", "fut /f/\n1. to run\n2. to the left\n3. don`t", ["fut = run", "fut = to the left", "fut = don't"]),
        ("eng-hun", "to heat /t/\nfût, hô", ["heat = fűt", "heat = hő"]),
        ("eng-hin", "wait /w/ <V>\n1. इंतज़ार~करना[होना]", ["wait = इंतज़ार करना"]),
        ("eng-ara", "house /h/\nبيت، منزل", ["house = بيت", "house = منزل"]),
        ("deu-kur", "loben, sich ~ /l/\npesn dan", ["sich loben = pesn dan"]),
        ("fra-bre", " (sans c.) cheveu /ʃ/\ndivlev (divlevioù /d/)", ["sans cheveu = divlev"]),
        ("deu-eng", "Steuer /ʃ/\ntax <n>TX,  /t/ , duty <n>", ["Steuer = tax", "Steuer = duty"]),
        (
            "deu-eng",
            "Ja, das geht. /j/\nYes, it does., It works.",
            ["Ja, das geht. = Yes, it does.", "Ja, das geht. = It works."],
        ),
        ("deu-eng", "usw. /u/\netc.", ["usw. = etc."]),
    ],
)
def test_the_habits_of_print_stay_out_of_the_words(tmp_path, name, article, pairs):
    assert words(tmp_path, name, article + "\n", "a\nb\n", "c\nd\n")[:-2] == pairs


def test_a_capital_on_every_word_is_no_spelling(tmp_path):
    found = words(tmp_path, "eng-ara", *(f"Word{number}\nكلمة\n" for number in range(120)), "NATO\nناتو\n")
    assert (found[0], found[-1]) == ("word0 = كلمة", "NATO = ناتو")


def test_sounds_genders_and_forms_are_kept(tmp_path):
    articles = ("rex /reks/ (regis /r/ <gen>) <n, m>\nKönig <masc>\n", "Roma /(en)r(la)/ <pn, fem>\nRom\n")
    reading = read_source(database(tmp_path, *articles, name="lat-deu"))
    assert rows(reading, "source_pronunciation", "source_inflections", "source_pos", "source_tags", "target_tags") == [
        ("reks", "regis", "noun", "n.m", "n.m"),
        (None, None, "properNoun", "np.f", None),
    ]


PIECES = [
    "to ",
    "a",
    "é b",
    "語",
    " ",
    ", ",
    ";",
    "، ",
    "[x]",
    " [a, b] ",
    " <n, f>",
    "(s)",
    "<",
    "]",
    "sth.",
    "~",
    "1,0",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1, max_size=8))
def test_lists_read_together_give_the_words_of_lists_read_alone(texts):
    found = read_lists(strings(texts), SEPARATORS, "eng", [""] * len(texts), np.zeros(len(texts), bool))
    together = zip(found.row, found.spelling.to_pylist(), (found.grammars[n] for n in found.grammar), strict=True)
    alone = [(row, *word) for row, text in enumerate(texts) for word in listed_words(text, SEPARATORS, "eng")]
    assert list(together) == alone


def test_blocks_do_not_change_the_reading(tmp_path, monkeypatch):
    index = database(tmp_path, *(f"mot{n % 3} /m/ <n>\n1. a{n}, b\n2. c\n" for n in range(9)), "\n\nvide\n")
    whole = read_source(index)
    monkeypatch.setattr("lexweave.formats.dictd.database._BLOCK", 40)
    assert read_source(index) == whole


def test_an_article_that_multiplies_past_the_limit_is_refused(tmp_path):
    article = "mot\n" + "word, " * 5000 + "\n" + "a meaning\n" * 5000
    with pytest.raises(InputError, match="multiply"):
        read_source(database(tmp_path, article, title="FreeDict+WikDict dictionary", name="fra-eng"))


def test_the_two_files_are_one_source(tmp_path):
    index = database(tmp_path, "eau\nwater\n")
    assert (find_sources([tmp_path]), passed_over([tmp_path])) == ([index], [])
    assert source_files(index) == [index, tmp_path / "words.dict.dz"]
    with pytest.raises(InputError, match=r"name the \.index"):
        read_source(tmp_path / "words.dict.dz")


def test_what_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="languages are not stated"):
        read_source(database(tmp_path, "eau\nwater\n", title="Some words"))
    index, data = database(tmp_path, "eau\nwater\n"), tmp_path / "words.dict.dz"
    data.write_bytes(gzip.compress(gzip.decompress(data.read_bytes())[:-3]))
    with pytest.raises(InputError, match=r"line 3.*truncated"):
        read_source(index)
    index.write_text("eau water\n")
    with pytest.raises(InputError, match=r"line 1.*not a dictd index"):
        read_source(index)
    data.unlink()
    with pytest.raises(InputError, match="articles are missing"):
        read_source(index)
