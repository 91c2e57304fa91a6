import openpyxl
import pytest

from lexweave.errors import InputError
from lexweave.outside.table import best_first, outside_file, read_translations

EXPECTED = [("summer", "été"), ("dog", "chien"), ("dog", "chienne")]
SCORED = "dog|chienne|0.25\nsummer|été|0.9\ndog|chien|0.5\n"
PLAIN = "summer|été\ndog|chien\ndog|chienne\n"


def read(path):
    rows = best_first(read_translations(outside_file(path), ("eng", "fra"), {"dog"}))
    return list(zip(rows["source"].to_pylist(), rows["target"].to_pylist(), strict=True))


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("t.tsv", "source|target|score\n" + SCORED, "utf-8"),
        ("t.tsv", "My results\n\n Source |TARGET|Confidence\n\n" + SCORED + "||\n", "utf-16"),
        ("t.csv", ("source|target|score\r\n" + SCORED).replace("|", ";").replace(".", ","), "utf-8-sig"),
        ("t.csv", ("word|translation\n" + PLAIN).replace("|", ","), "cp1252"),
        ("t.txt", PLAIN.replace("|", " "), "utf-8"),
        ("t.tsv", SCORED, "utf-8"),
        ("t.tsv", SCORED.replace("|0", "|noun|0"), "utf-8"),
        ("t.tsv", "source|target|rank\ndog|chienne|3\nsummer|été|1\ndog|chien|2\n", "utf-8"),
        ("t.tsv", "source|target|score\ndog|chienne|-1e1\nsummer|e\u0301té|90%\ndog|chien|-2\ncat||\n", "utf-8"),
        ("t.tsv", "French|en\nété|summer\nchien|dog\nchienne|dog\n", "utf-8"),
        ("t.tsv", "source|target\nété|summer\nchien|dog\nchienne|dog\n", "utf-8"),
        ("t.tsv", PLAIN.replace("|", "|n|en|").replace("\n", "|n|fr\n") + "dog|n|en|perro|n|es\n", "utf-8"),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.replace("|", "\t").encode(encoding))
    assert read(tmp_path / name) == EXPECTED


def test_a_workbook(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [("score", "source", "target"), (0.25, "dog", "chienne"), (1, "summer", "été"), (0.5, "dog", "chien")]:
        workbook.active.append(row)
    workbook.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx") == EXPECTED


def test_another_pairs_rows_are_not_taken(tmp_path):
    (tmp_path / "t.tsv").write_text("English\tSpanish\ndog\tperro\n")
    assert read(tmp_path / "t.tsv") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("dog\ncat\n", "line 1: it has one column"),
        ("dog|an animal|chien\n", "line 1: its columns are not clear"),
        ("source|target|score\ndog|chien|1\ncat|chat|high\n", "line 3: the score 'high' is not a number"),
        ("source|target\ndog|" + "x" * 20_000, "line 2: a cell is over the limit"),
    ],
    ids=range(5),
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "t.tsv").write_text(text.replace("|", "\t"))
    with pytest.raises(InputError, match=message):
        read(tmp_path / "t.tsv")
