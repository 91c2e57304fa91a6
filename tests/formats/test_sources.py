import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary import repeats
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError
from lexweave.formats import collect
from lexweave.formats.folders import find_sources, passed_over
from lexweave.formats.registry import detect_format, read_source
from table_reading import languages, rows


def test_what_counts_as_a_source_in_a_folder(tmp_path):
    sources = ["a.tsv.gz", "b.XLSX", "deep/c.csv", "sources-eng-fra.tsv"]
    others = [
        "README.txt",
        "LICENSE",
        ".d.tsv",
        "~$b.xlsx",
        "lexweave.toml",
        "verdicts.tsv",
        "out/.lexweave",
        "out/e.tsv",
    ]
    for name in sources + others:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    assert find_sources([tmp_path / "deep/c.csv", tmp_path]) == [tmp_path / name for name in sources]
    assert find_sources([tmp_path / "out/e.tsv"]) == [tmp_path / "out/e.tsv"]
    assert [path.name for path in passed_over([tmp_path])] == ["LICENSE", "lexweave.toml"]
    with pytest.raises(InputError, match="no such"):
        find_sources([tmp_path / "gone"])


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ('<?xml version="1.0"?><!-- <lift> --><dictionary/>', "dix"),
        ('<!DOCTYPE TEI [<!ENTITY a "<b>">]><tei:TEI/>', "tei"),
        ("<lift/>", "lift"),
        ("<html/>", None),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_is_told_apart_by_its_root(tmp_path, text, format, encoding):
    (tmp_path / "a.xml").write_text(text, encoding=encoding)
    assert detect_format(tmp_path / "a.xml") == format


found = st.tuples(
    st.sampled_from(["é", "e\u0301 ", "b"]), st.sampled_from(["n", "Noun", ""]), st.sampled_from([None, "1", "2"])
)


@given(st.lists(found, min_size=1, max_size=20), st.integers(1, 7))
def test_repeats_are_merged_across_batches(added, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(collect, "BATCH", batch)
        patch.setattr(repeats, "ROWS_PER_PART", batch * 2)
        collector = collect.Collector(Path("a"), SourceOptions(), "test")
        collector.add(1, "", "", "en", "x", "", "fr")
        for word, pos, sense in added:
            collector.add(2, word, pos, "en", "x", "", "fr", **({"sense": sense} if sense else {}))
        reading = collector.finish()
    expected = list(dict.fromkeys(("b" if w == "b" else "é", p and "noun", sense) for w, p, sense in added))
    assert (rows(reading, "source", "source_pos", "sense"), reading.merged) == (expected, len(added) - len(expected))


@pytest.mark.parametrize(
    ("name", "count", "pair"),
    [
        ("samples/tiad/trans_EN-ES.sample.tsv", 49, ("quit", "eng", "abandonar", "spa")),
        ("samples/spreadsheet/no-translation-now-translated.xlsx", 183, ("hair", "eng", "rambut", "ind")),
        ("samples/kaikki/en-en-extract.jsonl", 661, ("bring", "eng", "sjell", "sqi")),
        ("samples/kaikki/fr-fr-extract.jsonl", 293, ("manger", "fra", "eet", "afr")),
        ("samples/cldf/lingpy-polynesian/Wordlist-metadata.json", 126_107, ("waru", "mri", "valu", "wall1257")),
    ],
)
def test_real_files(test_data, name, count, pair):
    found = rows(read_source(test_data / name), "source", "source_lang", "target", "target_lang")
    assert len(found) == count
    assert pair in found


def test_the_real_corpus_agrees_with_a_plain_split(test_data):
    path = test_data / "corpora/apertium/eng-cat.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        expected = [tuple(line.split("\t")[0:4:3]) for line in lines]
    reading = read_source(path)
    assert (rows(reading), languages(reading)) == (expected, {("eng", "cat")})
