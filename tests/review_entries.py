"""A field lexicon with homonyms and blank senses, and a dictionary that defines its senses. Paths are relative."""

import csv
from pathlib import Path

import pytest

RECORDS = [
    r"\lx pan / \hm 1 / \ps adj / \ge forked",
    r"\lx pan / \hm 2 / \ps n / \ge swamp harrier",
    r"\lx uma / \ps n / \sn 1 / \ge house / \xv uma boot / \sn 2 / \ge bread / \sn 3 / \ge ritual clan group",
    r"\lx asu / \ps n / \ge dog",
    r"\lx asu / \ps n / \ge fire",
    r"\lx sira / \ge 3PL",
    r"\lx busa / \ps n / \ge cat; kitten",
]
FRENCH = "dog chien, cat chat, house maison, fire feu, bread pain, house domicile, kitten chaton, go aller"


def write_lexicon(records):
    Path("tet-eng.db").write_text("\n\n".join(records).replace(" / ", "\n") + "\n")


@pytest.fixture
def field(lexweave):
    write_lexicon(RECORDS)
    Path("eng-fra.tsv").write_text(FRENCH.replace(", ", "\n").replace(" ", "\t") + "\n")
    lexweave("run", "tet-eng.db", "eng-fra.tsv", "--pair", "tet-fra")
    return lexweave


@pytest.fixture
def defined(lexweave):
    rows = ["bank\tbanco\t1\ta firm that lends money", "bank\torilla\t2\tthe edge of a river", "dog\tperro\t1\t"]
    Path("eng-spa.tsv").write_text("\n".join(["source\ttarget\tsense\tdefinition", *rows]) + "\n")
    Path("spa-fra.tsv").write_text("banco\tbanque\norilla\trive\norilla\tberge\nperro\tchien\n")
    lexweave("run", "eng-spa.tsv", "spa-fra.tsv", "--pair", "eng-fra", "--threshold", 0.1)
    return lexweave


def senses(lexweave, headword):
    """Builds again, and returns the headword's translations by what each sense means."""
    lexweave("run")
    (path,) = Path("outputs").glob("???-fra.tsv")
    found = {}
    for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
        if row["source"] == headword:
            found.setdefault(row["definition"] or row["cue"], []).append(row["target"])
    return found
