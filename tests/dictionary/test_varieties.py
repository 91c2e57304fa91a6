"""Scripts and regions."""

import pytest

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.varieties import in_scripts, with_varieties
from lexweave.errors import InputError
from lexweave.formats.registry import read_source, write_dictionary
from table_reading import read, rows
from xml_dictionaries import pair, table

BOTH = "en,zh-Hans,zh-Hant\nbook,书,書\nhill,山,山\n"


@pytest.mark.parametrize(
    ("name", "text", "variety"),
    [
        ("a.csv", "English,Chinese (Traditional)\nbook,書\n", ("zho", "Hant", None)),
        ("a.csv", "English,gloss_sr_Latn\nbook,knjiga\n", ("srp", "Latn", None)),
        ("a.csv", "English,Brazilian Portuguese\nbus,ônibus\n", ("por", None, "BR")),
        ("en-zh_TW.csv", "book,書\n", ("zho", "Hant", "TW")),
        ("eng-fra-list.csv", "book,livre\n", ("fra", None, None)),
        ("a.tsv", "book\t\teng_Latn\tlivre\t\tfra_Latn\n", ("fra", None, None)),
    ],
)
def test_a_script_is_a_detail_and_a_region_a_label(tmp_path, name, text, variety):
    assert rows(read(tmp_path, name, text), "target_lang", "target_script", "target_label") == [variety]


@pytest.mark.parametrize("suffix", ["tsv", "xlsx", "tei", "lift"])
def test_a_written_file_says_which_script_is_which(tmp_path, suffix):
    write_dictionary(Dictionary(read(tmp_path, "a.csv", BOTH).entries, ()), tmp_path / f"b.{suffix}")
    found = rows(read_source(tmp_path / f"b.{suffix}"), "target", "target_script")
    assert sorted(found) == [("书", "Hans"), ("山", "Hans"), ("山", "Hant"), ("書", "Hant")]


@pytest.mark.parametrize("suffix", ["dix", "tiad.tsv"])
def test_a_format_that_cannot_say_takes_one_script(tmp_path, suffix):
    entries, path = read(tmp_path, "a.csv", BOTH).entries, tmp_path / f"eng-zho.{suffix}"
    with pytest.raises(InputError, match="zho-Hans or zho-Hant in --pair"):
        write_dictionary(Dictionary(entries, ()), path)
    write_dictionary(Dictionary(in_scripts(entries, ["eng", "zh-Hant"]), ()), path)
    assert sorted(rows(read_source(path))) == [("book", "書"), ("hill", "山")]


def test_inferred_words_get_their_scripts_from_the_inputs(tmp_path):
    inferred = table(*(pair("x", word, languages=("fra", "zho")) for word in "书山猫"))
    labelled = with_varieties(inferred, read(tmp_path, "a.csv", BOTH).entries)
    assert labelled["target_script"].to_pylist() == ["Hans", None, None]
    assert labelled["target_label"].to_pylist() == [None, "Hans; Hant", None]
