import bz2
import gzip
import lzma
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from lexweave.errors import InputError
from lexweave.formats import streams
from lexweave.formats.selection import languages_in_name
from table_reading import languages, read, rows, skips

PAIRS = [("summer", "été"), ("heart", "cœur"), ("null", "nul"), ("pupil", "élève"), ("already", "déjà")]
BODY = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
TABLE = "English\tFrench\n" + BODY


def quoted(text, delimiter):
    return "".join(delimiter.join(f'"{cell}"' for cell in line.split("\t")) + "\n" for line in text.splitlines())


SAVED = {
    "plain.tsv": TABLE,
    "bom.tsv": TABLE.encode("utf-8-sig"),
    "utf16.txt": TABLE.replace("\n", "\r\n").encode("utf-16"),
    "mac.tsv": TABLE.replace("\n", "\r"),
    "decomposed.tsv": unicodedata.normalize("NFD", TABLE),
    "semicolons.tsv": TABLE.replace("\t", ";"),
    "hinted.csv": "sep=;\n" + TABLE.replace("\t", ";"),
    "quoted.csv": quoted(TABLE, ","),
    "quoted.tsv": quoted(TABLE, "\t"),
    "quoted-and-padded.csv": quoted(TABLE, " , "),
    "title.csv": "Words, as collected\nChecked:,2024\n\n" + TABLE.replace("\t", ","),
    "blank.tsv": "\n\t\n" + TABLE.replace("\n", "\n\n\t\n \n"),
    "padded.tsv": TABLE.replace("\t", " \t\u00a0"),
    "margins.csv": "".join(f",{line},,\n" for line in TABLE.replace("\t", ",").splitlines()),
    "unfinished.tsv": TABLE.rstrip(),
    "upper.tsv": "ENGLISH\tFRENCH\n" + BODY,
    "codes.tsv": "en\tfr\n" + BODY,
    "decorated.tsv": "English word\tGloss (French)\n" + BODY,
    "joined.tsv": TABLE + TABLE,
    "eng-fra.tsv": BODY,
    "generic_en-fr.tsv": "Word\tTranslation\n" + BODY,
    "en-fr.0-5000.txt": BODY.replace("\t", " "),
    "turned.eng-fra.tsv": "target\tsource\n" + "".join(f"{b}\t{a}\n" for a, b in PAIRS),
    "six.tsv": "".join(f"{a}\tnoun\teng\t{b}\t\tfra\n" for a, b in PAIRS),
    "six-titled.tsv": "Saved\t2024\n" + "".join(f"{a}\tnoun\teng\t{b}\t\tfra\n" for a, b in PAIRS),
    "six-headed.tsv": "word\tpos\tlang\tword\tpos\tlang\n" + "".join(f"{a}\tn\ten\t{b}\tn\tfr\n" for a, b in PAIRS),
    "six-named.tsv": "".join(f"{a}\tn\tEnglish\t{b}\tn\tFrench\n" for a, b in PAIRS),
    "four.tsv": "".join(f"{a}\teng\t{b}\tfra\n" for a, b in PAIRS),
    "packed.tsv.gz": gzip.compress(TABLE.encode()),
    "packed.tsv.bz2": bz2.compress(TABLE.encode()),
    "packed.tsv.xz": lzma.compress(TABLE.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_same_table_however_it_is_saved(tmp_path, name):
    reading = read(tmp_path, name, SAVED[name])
    assert (rows(reading), languages(reading)) == (PAIRS, {("eng", "fra")})


@pytest.mark.parametrize("name", ["plain.tsv", "utf16.txt", "quoted.csv"])
def test_blocks_may_end_anywhere(tmp_path, monkeypatch, name):
    monkeypatch.setattr(streams, "BLOCK", 37)
    reading = read(tmp_path, name, SAVED[name], encoding="utf-16" if "16" in name else "utf-8")
    assert rows(reading, "source", "target", "line") == [(*pair, line) for line, pair in enumerate(PAIRS, 2)]


def test_a_first_accent_far_into_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK", 400)
    assert rows(read(tmp_path, "eng-fra.tsv", "a\tb\n" * 200 + BODY)) == [("a", "b"), *PAIRS]


def test_a_code_page_that_the_languages_contradict_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("chardet.detect", lambda data, **settings: {"encoding": "Windows-1250"})
    with pytest.raises(InputError, match="--encoding windows-1252"):
        read(tmp_path, "a.tsv", TABLE.encode("cp1252"))
    assert rows(read(tmp_path, "eng-pol.tsv", "boat\tłódź\n".encode("cp1250"))) == [("boat", "łódź")]


@pytest.mark.parametrize(
    ("data", "other", "utf8"),
    [
        (TABLE.encode() + "coffee\tcafé\n".encode("cp1252"), 7, 2),
        (TABLE.encode("cp1252") + "coffee\tcafé\n".encode(), 2, 7),
        (TABLE.encode("cp1252") + "school\técole\n".encode(), 2, 7),
        ("en\tru\ncat\tкот\ndog\tсобака\n".encode() + "house\tдом\n".encode("cp1251"), 4, 2),
        (b"en\tfr\n" + b"cat\tchat\n" * 100 + BODY.encode() + "coffee\tcafé\n".encode("cp1252"), 107, 102),
    ],
)
def test_mixed_encodings_are_refused_with_a_line_of_each(tmp_path, monkeypatch, data, other, utf8):
    monkeypatch.setattr(streams, "BLOCK", 400)
    with pytest.raises(InputError, match=f"line {other}: the file mixes encodings: line {utf8} is UTF-8"):
        read(tmp_path, "a.tsv", data)


def test_a_line_that_is_valid_utf8_by_chance_is_no_mixture(tmp_path, monkeypatch):
    monkeypatch.setattr("chardet.detect", lambda data, **settings: {"encoding": "Windows-1250"})
    reading = read(tmp_path, "eng-pol.tsv", "NORTH\tPÓŁNOC\nboat\tłódź\nturtle\tżółw\n".encode("cp1250"))
    assert rows(reading, "target") == [("PÓŁNOC",), ("łódź",), ("żółw",)]


def test_a_guessed_encoding_is_named_and_can_be_overruled(tmp_path):
    reading = read(tmp_path, "a.csv", "en;es\nyear;año\nsong;canción\nchild;niño\ntree;árbol\n".encode("cp1252"))
    assert rows(reading, "target") == [("año",), ("canción",), ("niño",), ("árbol",)]
    assert "--encoding" in reading.notes[0]
    assert rows(read(tmp_path, "eng-rus.tsv", "cat\tкот\n".encode("koi8-r"), encoding="koi8-r")) == [("cat", "кот")]
    with pytest.raises(InputError, match=r"line 2.*utf-8"):
        read(tmp_path, "a.tsv", TABLE.encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    "pairs",
    [
        [("cat", "chat")],
        [("sun", "son")],
        [("English", "anglais")],
        [("word", "mot"), ("source", "source")],
        [("mango", "manga")],
        [("no", "non"), ("Chinese", "mandarin")],
        [('"open', "a"), ("b", "c"), ("d", 'inch"')],
        [("a", '"b'), ('c"', "d")],
        [('"so"', "a"), ("b", 'say "c"')],
        [("a, b", "c, d"), ("e, f", "g, h")],
        [("NA", "None"), ("nan", "#"), ("#1", "007")],
    ],
)
def test_entries_that_look_like_something_else(tmp_path, pairs):
    reading = read(tmp_path, "eng-fra.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs))
    assert (rows(reading), languages(reading)) == (pairs, {("eng", "fra")})


def test_quotes_that_a_spreadsheet_added_are_taken_off(tmp_path):
    reading = read(tmp_path, "a.txt", 'English\tFrench\n"well, well"\ttiens\n"a ""b"""\tc\n')
    assert rows(reading) == [("well, well", "tiens"), ('a "b"', "c")]


def test_malformed_rows_reach_the_user_with_their_lines(tmp_path):
    good = "a\tn\teng\tb\tn\tfra\n"
    reading = read(
        tmp_path, "a.tsv", good * 2 + "c\tn\teng\td\tfra\n\n" + good + "\tn\teng\tb\tn\tfra\n" + "e\t" + good
    )
    assert skips(reading) == [(3, "malformed-row"), (6, "empty-word"), (7, "malformed-row")]
    assert (rows(reading), reading.merged) == ([("a", "b")], 2)
    assert "a.tsv, line 3: 5 columns instead of 6" in reading.notes[0]


def test_a_stray_quote_swallows_no_row_unnoticed(tmp_path):
    with pytest.raises(InputError, match=r"line 3.*quote"):
        read(tmp_path, "a.csv", 'en,fr\na,b\n"c,d\ne,f\n')
    reading = read(tmp_path, "a.csv", 'en,fr\na,"b\nc,d"\ne,f\n')
    assert (rows(reading), skips(reading)) == ([("e", "f")], [(2, "malformed-row")])


def test_languages_side_by_side(tmp_path):
    table = (
        "id,form,English,POS,French,Spanish,Notes\n1,ka,house; home,n,maison,casa,old\n2,mi,go,v,,ir,\n3,,,,seul,,\n"
    )
    reading = read(tmp_path, "a.csv", table)
    assert sorted(rows(reading, "source", "target", "target_lang", "target_pos")) == [
        ("go", "ir", "spa", "verb"),
        ("home", "casa", "spa", "noun"),
        ("home", "maison", "fra", "noun"),
        ("house", "casa", "spa", "noun"),
        ("house", "maison", "fra", "noun"),
        ("maison", "casa", "spa", "noun"),
    ]
    assert skips(reading) == [(4, "empty-word")]
    assert "'form'" in reading.notes[0]
    assert rows(read(tmp_path, "a.csv", table, languages=("fr", "es"))) == [("maison", "casa")]
    assert languages(read(tmp_path, "a.csv", table, languages=("qaa", "es"))) == {("qaa", "spa")}
    assert len(languages(read(tmp_path, "a.csv", table, columns=("form=qaa",)))) == 6
    for columns in [("Form=qaa", "spanish"), ("-", "qaa", "-", "pos", "-", "spa")]:
        assert rows(read(tmp_path, "a.csv", table, columns=columns)) == [("ka", "casa"), ("mi", "ir")]


def test_a_language_goes_to_no_column_by_chance(tmp_path):
    reading = read(tmp_path, "eng-fra.csv", "Word,Translation,Source\ncat,chat,Smith\n")
    assert rows(reading) == [("cat", "chat")]
    with pytest.raises(InputError, match="which column is qaa"):
        read(tmp_path, "qaa-eng.csv", "Kalaba,English,Meaning\nka,cat,a pet\n")


def test_id_is_indonesian_only_above_words(tmp_path):
    assert languages(read(tmp_path, "a.csv", "id,en,fr\n1,a,b\n")) == {("eng", "fra")}
    assert ("ind", "eng") in languages(read(tmp_path, "a.csv", "id,en,fr\nair,water,eau\n"))


def test_a_language_that_only_the_user_knows(tmp_path):
    table = "Kalaba\tEnglish\nka\thouse\n"
    with pytest.raises(InputError, match="--columns"):
        read(tmp_path, "a.tsv", table)
    for name, settings in [
        ("qaa-eng.tsv", {}),
        ("a.tsv", {"languages": ("qaa", "en")}),
        ("a.tsv", {"columns": ("Kalaba=qaa",)}),
    ]:
        reading = read(tmp_path, name, table, **settings)
        assert (rows(reading), languages(reading)) == ([("ka", "house")], {("qaa", "eng")})


@pytest.mark.parametrize(
    ("split_on", "targets"),
    [(None, ["a, b (c; d)", "R&D"]), (";,", ["a", "b (c; d)", "R&D"]), ("", ["a, b (c; d); R&D"])],
)
def test_several_translations_in_a_cell(tmp_path, split_on, targets):
    reading = read(tmp_path, "eng-fra.tsv", "x\ta, b (c; d); R&amp;D\n", split_on=split_on)
    assert rows(reading) == [("x", target) for target in targets]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("go\tv\taller\n", ("verb", "verb", None)),
        ("go\taller\tverb\t0,5\n", ("verb", "verb", 0.5)),
        ("go\tv\taller\tn\n", ("verb", "noun", None)),
        ("7\tgo\taller\t1200\n", ("", "", None)),
        ("English\tFrench\tFrench POS\ngo\taller\tv\n", ("", "verb", None)),
        ("en\tfr\tPart-of-speech\tConfidence\ngo\taller\tv\t50%\n", ("verb", "verb", 0.5)),
    ],
)
def test_columns_beside_the_words(tmp_path, table, expected):
    reading = read(tmp_path, "eng-fra.tsv", table)
    assert rows(reading, "source", "target", "source_pos", "target_pos", "confidence") == [("go", "aller", *expected)]


@pytest.mark.parametrize(
    ("name", "table", "cause"),
    [
        ("words.tsv", BODY, "languages are not known"),
        ("eng-fra.tsv", "", "empty"),
        ("eng-fra.tsv", "\n \n", "empty"),
        ("a.tsv", "English\tFrench\n", "no translation pair"),
        ("eng-fra.tsv", "one\ntwo\n", "two columns"),
        ("eng-fra.tsv", "go\taller\tirregular\n", "--columns"),
        ("eng-fra.csv", "a;b,c\nd;e,f\n", "--delimiter"),
        ("eng-spa.tsv", "in\ten\nhouse\tcasa\n", "header or a pair"),
        ("a.xls", "x", "save it as .xlsx"),
    ],
)
def test_what_cannot_be_known_is_refused(tmp_path, name, table, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, table)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eng-fra.tsv.gz", "eng fra"),
        ("TransSetEN-ES.csv", "eng spa"),
        ("trans_EN-ES.sample.tsv", "eng spa"),
        ("my_new_en-de (1).csv", "eng deu"),
        ("English to French.xlsx", "eng fra"),
        ("pt_BR-en.tsv", "por eng"),
        ("en_fr_v2.tsv", "eng fra"),
        ("zzz-qaa.tsv", "zzz qaa"),
        ("my-new.tsv", ""),
        ("word-list.tsv", ""),
        ("eng-fra-spa.tsv", ""),
    ],
)
def test_languages_in_a_files_name(name, expected):
    assert languages_in_name(Path(name)) == tuple(expected.split())


def test_the_common_layout_loads_no_library_of_another_format(tmp_path):
    (tmp_path / "a.tsv").write_text(SAVED["six.tsv"], encoding="utf-8")
    script = """
import sys, pathlib
from lexweave.dictionary import filters
from lexweave.dictionary import model
from lexweave.formats import registry
entries = registry.read_source(pathlib.Path("a.tsv")).entries
entries = filters.apply_filters(entries, filters.Filters(("noun",), False, False, 0.5))
registry.write_dictionary(model.Dictionary(entries, ()), pathlib.Path("b.tsv"))
print([name for name in ("pandas", "pycldf", "lxml", "openpyxl") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "[]\n"


@pytest.mark.parametrize("placeholder", ["?", "??", " - ", "—", "...", "n/a", "N/A", "#N/A"])
def test_a_placeholder_is_no_word(tmp_path, placeholder):
    reading = read(tmp_path, "a.csv", f"English,Spanish\nhouse,casa\nsun,{placeholder}\nNA,-ismo\n")
    assert rows(reading) == [("house", "casa"), ("NA", "-ismo")] and skips(reading) == [(3, "empty-word")]


@pytest.mark.parametrize("heading", ["Pl", "Sg", "Lit", "Syn", "Ant", "Var", "Reg", "Sem", "Art", "Cat."])
def test_an_abbreviation_beside_named_languages_is_no_language(tmp_path, heading):
    reading = read(tmp_path, "a.csv", f"English,Spanish,{heading}\nhouse,casa,casas\ndog,perro,perros\n")
    assert languages(reading) == {("eng", "spa")} and f"not read: {heading!r}" in reading.notes[0]
    tagged = read(tmp_path, "b.csv", f"English,Spanish,{heading}\nhouse,casa,n\nrun,correr,v\n")
    assert rows(tagged, "target", "target_pos") == [("casa", "noun"), ("correr", "verb")]


@pytest.mark.parametrize("cell", ["coche, carro", "niño/niña", "luna (astro)"])
def test_a_cell_that_may_hold_more_than_a_word_is_reported(tmp_path, cell):
    assert repr(cell) in read(tmp_path, "a.tsv", f"English\tSpanish\nhouse\tcasa\nthing\t{cell}\n").notes[0]
