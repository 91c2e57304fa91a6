import pytest

from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.formats.registry import write_dictionary
from table_reading import languages, read, rows, skips

ROOT = "http://example.org/apertium"
NOUN = "http://www.lexinfo.net/ontology/2.0/lexinfo#noun"
HEADER = ["written_rep_a", "lex_entry_a", "sense_a", "trans", "sense_b", "lex_entry_b", "written_rep_b", "POS"]
URIS = [f"{ROOT}/lexiconEN/a,b-n-en", f"{ROOT}/s1", f"{ROOT}/t", f"{ROOT}/s2", f"{ROOT}/lexiconES/c-n-es"]
TERMS = "\t".join(f"<{uri}>" for uri in URIS)


def table(delimiter, *lines):
    return "".join(delimiter.join(f'"{cell}"' for cell in line) + "\n" for line in lines)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", table("\t", HEADER, ['a, "b"', *URIS, "año", NOUN])),
        ("a.csv", table(" , ", HEADER, ['a, "b"', *URIS, "año", NOUN])),
        ("a.csv", table(" , ", ['a, "b"', *URIS, "año", NOUN])),
        ("a.csv", table(";", HEADER, ['a, ""b""', *URIS, "año", NOUN])),
        ("a.tsv", f'"a, \\"b\\""@en\t{TERMS}\t"a\\u00F1o"@es\t<{NOUN}>\n'),
        ("a.tsv", f'"a, \\"b\\""@en\t{TERMS}\t\t"año"@es\t\n'),
    ],
)
def test_every_dialect(tmp_path, name, text):
    reading = read(tmp_path, name, text)
    assert rows(reading, "source", "target", "source_pos", "target_pos") == [('a, "b"', "año", "noun", "noun")]
    assert (reading.format, languages(reading), skips(reading)) == ("tiad", {("eng", "spa")}, [])


def test_a_word_with_two_uris_is_one_word_and_a_short_row_is_reported(tmp_path):
    other = [f"{uri}2" for uri in URIS]
    reading = read(tmp_path, "a.tsv", table("\t", ["a", *URIS, "b", NOUN], ["a", *other, "b", NOUN], ["c", *URIS]))
    assert (rows(reading), reading.merged, skips(reading)) == ([("a", "b")], 1, [(3, "malformed-row")])


def test_a_submission(tmp_path):
    reading = read(
        tmp_path, "a.tsv", "en\tfr\tpos\tsense\tconfidence\ngo\taller\tv\t1\t0.5\ngo\taller\tv\t2\t0.5\nby\tpar\t\t\t\n"
    )
    write_dictionary(Dictionary(reading.entries, ()), tmp_path / "out.tiad.tsv")
    assert (tmp_path / "out.tiad.tsv").read_text() == "go\taller\tverb\t0.5\nby\tpar\t\t1\n"
    three = read(tmp_path, "a.tsv", "en\tfr\tes\ngo\taller\tir\n")
    with pytest.raises(InputError, match=r"out\.tiad\.tsv.*--pair"):
        write_dictionary(Dictionary(three.entries, ()), tmp_path / "out.tiad.tsv")
    assert (tmp_path / "out.tiad.tsv").read_text().startswith("go\taller")


@pytest.mark.parametrize("first", ["año\tFrench", "word\ttranslation", "English\tFrench"])
def test_a_submission_has_no_header_whatever_its_first_words(tmp_path, first):
    reading = read(tmp_path, "eng-fra.tiad.tsv", f"{first}\tnoun\t1\ndog\tchien\tnoun\t0.5\n")
    assert rows(reading) == [tuple(first.split("\t")), ("dog", "chien")]
