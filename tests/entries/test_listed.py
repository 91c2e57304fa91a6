import csv
from pathlib import Path

from lexweave import infer
from small_projects import kept, pair, write_source, write_sources


def rows():
    with Path("outputs/eng-fra.tsv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_the_summary_says_what_is_left_out_and_the_whole_dictionary_names_each_origin(lexweave):
    write_sources("eng-spa", "spa-fra", size=6)
    write_source("fra-eng", range(3))
    write_source("eng-fra", range(2, 4))
    assert "already list (4) are left out" in lexweave("run", "lists", "--pair", "eng-fra").out
    said = lexweave("run", "--with-listed", "--format", "dix,tei,lift,xlsx,turtle").out
    assert "2 new and 4 listed pairs" in said and "left out" not in said
    origins = (
        ["lists/fra-eng.tsv"] * 2 + ["lists/eng-fra.tsv; lists/fra-eng.tsv", "lists/eng-fra.tsv"] + ["inferred"] * 2
    )
    expected = sorted((*pair(meaning), origin) for meaning, origin in enumerate(origins))
    assert [(row["source"], row["target"], row["origin"]) for row in rows()] == expected
    assert infer("lists", "eng-fra", with_listed=True)["origin"].tolist() == [row["origin"] for row in rows()]
    lexweave("reject", "eng-fra", *pair(0))
    lexweave("run")
    assert kept() == set(map(pair, range(1, 6)))
    lexweave("run", "--only-new")
    assert kept() == {pair(4), pair(5)}


def test_a_project_publishes_the_whole_dictionary(lexweave):
    write_sources("eng-spa", "spa-fra", size=6)
    write_source("eng-fra", range(3))
    lexweave("init", "lists", "--pair", "eng-fra", "--with-listed")
    lexweave("update")
    assert kept() == set(map(pair, range(6)))
