"""StarDict and Yomitan, as their readers see them."""

import json
import os
import random
import re
import subprocess
import zipfile
from html import unescape
from pathlib import Path

import jsonschema
import pytest
from pyglossary.glossary_v2 import Glossary

from browser import installed
from lexweave.formats.registry import write_dictionary
from reading_rows import SPANISH, entries, row

FIELD = ("tet", "eng")  # simplemma has no table for it


@pytest.fixture
def sdcv(tmp_path):
    """Return a function that gives the text that sdcv shows for each word."""
    command = [installed("sdcv"), "--non-interactive", "--exact-search", "--json-output", "-x", "--data-dir", tmp_path]

    def look_up(dictionary, *words):
        write_dictionary(dictionary, tmp_path / "out.ifo")
        variables = {**os.environ, "HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}
        lines = subprocess.run([*command, *words], capture_output=True, env=variables).stdout.decode().splitlines()
        found = [json.loads(line) for line in lines if line.startswith("[")]
        return [plain(" ".join(article["definition"] for article in own)) for own in found]

    return look_up


def plain(markup):
    return " ".join(unescape(re.sub("<[^>]*>", "", markup.partition('<small class="credit">')[0])).split())


def test_an_article_has_its_senses_cues_and_marks_of_doubt(sdcv):
    assert sdcv(SPANISH, "banco", "llama") == [
        "banco n 1. banque f /bɑ̃k/ 99% (para dinero) 2. banc 80%, siège 50%? (asiento)",
        "llama1 n flamme llama2 n [llama, alpaca]",
    ]


def test_a_form_finds_all_of_its_words(sdcv):
    assert sdcv(SPANISH, "voy", "vinieron", "fue", "vino") == [
        "ir v aller",
        "venir v venir",
        "ir v aller ser v être",
        "vino /ˈbi.no/ n m vin venir v venir",
    ]


def test_a_word_that_no_table_has_is_inflected_like_its_neighbours(sdcv):
    known = [
        row(f"{letter}uma", "x", languages=FIELD, source_inflections=f"{letter}umi; {letter}umo")
        for letter in "bdfghklm"
    ]
    others = [row("zeluma", "noun", languages=FIELD), row("taruma", "verb", "verb", FIELD)]
    assert sdcv(entries(*known, *others), "zelumi", "tarumi") == ["zeluma n noun", ""]


def test_a_book_s_spelling_finds_the_dictionary_s(sdcv):
    words = entries(*(row(word, "x", languages=FIELD) for word in ("соба́ка", "ёж", "كِتَاب", "d'or", "Bill", "bill")))
    found = sdcv(words, "собака", "еж", "كتاب", "d’or", "Bill", "bill")
    assert found == ["соба́ка n x", "ёж n x", "كِتَاب n x", "d'or n x", "Bill n x bill n x", "bill n x"]


def test_every_key_finds_its_words_whatever_its_case_and_script(sdcv):
    chance = random.Random(0)
    keys = sorted({"".join(chance.choices("aAbB_éÉİΐßςσ", k=chance.randint(1, 3))) for _ in range(400)})
    forms = {word: chance.sample(keys, 3) for word in chance.sample(keys, 60)}
    rows = [
        row(word, f"<{n}>", "", FIELD, source_inflections="; ".join(own)) for n, (word, own) in enumerate(forms.items())
    ]
    wanted = sorted({*forms, *(form for own in forms.values() for form in own)})
    for key, text in zip(wanted, sdcv(entries(*rows), *wanted), strict=True):
        assert all(f"{word} <{n}>" in text for n, (word, own) in enumerate(forms.items()) if key in (word, *own))
        assert key not in forms or text.startswith(f"{key} <")


def test_pyglossary_reads_the_articles_forms_and_imprint(tmp_path):
    write_dictionary(SPANISH, tmp_path / "out.ifo")
    Glossary.init()
    glossary = Glossary()
    glossary.directRead(str(tmp_path / "out.ifo"))
    found = {entry.l_term[0]: (entry.l_term[1:], entry.defi) for entry in glossary}
    assert "bancos" in found["banco"][0]
    assert plain(found["ser"][1]) == "ser v être"
    assert found["ser"][1].endswith("from Spanish–German dictionary, spa-deu.tsv · CC BY-SA 3.0</small>")
    assert set(SPANISH.entries["source"].to_pylist()) <= found.keys()


def yomitan_files(dictionary, folder):
    write_dictionary(dictionary, folder / "out.yomitan.zip")
    with zipfile.ZipFile(folder / "out.yomitan.zip") as archive:
        return {name: json.loads(archive.read(name)) for name in archive.namelist()}


def content_text(content):
    if isinstance(content, dict):
        return content_text(content["content"]) + " " * (content.get("tag") == "div")
    return content if isinstance(content, str) else "".join(map(content_text, content))


def test_yomitan_has_the_articles_and_sends_forms_to_their_words(tmp_path):
    files = yomitan_files(SPANISH, tmp_path)
    about, terms = files["index.json"], files["term_bank_1.json"]
    assert (about["title"], about["revision"], about["sourceLanguage"]) == ("Mi diccionario", "1.0", "es")
    assert about["attribution"].endswith("Licence: CC BY-SA 3.0")
    (banco,) = (term for term in terms if term[0] == "banco")
    assert content_text(banco[5]).startswith("n 1. banque f /bɑ̃k/ 99% (para dinero) 2. banc 80%, siège 50%? (asiento)")
    assert [term[5][0][0] for term in terms if term[0] == "fue"] == ["ir", "ser"]


def test_yomitan_s_schemas_accept_the_files(tmp_path):
    """YOMITAN_SCHEMAS is the folder ext/data/schemas of Yomitan's source."""
    if "YOMITAN_SCHEMAS" not in os.environ:
        pytest.skip("YOMITAN_SCHEMAS is not set")
    for name, content in yomitan_files(SPANISH, tmp_path).items():
        schema = Path(
            os.environ["YOMITAN_SCHEMAS"], f"dictionary-{'index' if 'index' in name else 'term-bank-v3'}-schema.json"
        )
        jsonschema.validate(content, json.loads(schema.read_text("utf-8")))


@pytest.mark.parametrize("name", ["out.ifo", "out.yomitan.zip"])
@pytest.mark.parametrize("words", [[], ["a" * 300, "a" * 301, "a\0b", 'q"\\', "é" * 200]])
def test_odd_dictionaries_are_written(tmp_path, name, words):
    write_dictionary(entries(*(row(word, "x", languages=FIELD) for word in words), title="a\nb=c"), tmp_path / name)
    if name == "out.ifo":
        assert "bookname=a b=c\n" in (tmp_path / name).read_text("utf-8")
        keys = re.findall(rb"(?s)([^\0]*)\0.{8}", (tmp_path / "out.idx").read_bytes())
        assert [len(key.decode()) for key in keys] == [3, 255, 255, 3, 127][: len(words)]


def test_convert_writes_the_same_bytes_each_time_and_spares_other_files(lexweave, tmp_path):
    Path("tet-eng.tsv").write_text("asu\tdog\n", "utf-8")
    Path("out.dict").write_text("mine", "utf-8")
    Path("out.syn").write_text("another dictionary's", "utf-8")
    os.utime("tet-eng.tsv", (0, 1_700_000_000))
    written = []
    for _ in range(2):
        for name in ("out.ifo", "out.yomitan.zip"):
            lexweave("convert", "tet-eng.tsv", name, "--title", "Liafuan")
        written.append({path.name: path.read_bytes() for path in tmp_path.glob("out.*")})
    assert written[0] == written[1]
    assert sorted(written[0]) == [
        "out.dict",
        "out.dict.1.bak",
        "out.idx",
        "out.ifo",
        "out.syn.1.bak",
        "out.yomitan.zip",
    ]
    assert written[0]["out.dict.1.bak"] == b"mine"
    assert b"bookname=Liafuan\n" in written[0]["out.ifo"]
    assert b"date=2023-11-14\n" in written[0]["out.ifo"]
