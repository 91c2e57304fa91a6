"""A run says which headwords got no translation, and why."""

import csv

import pytest
from typer.testing import CliRunner

from lexweave.cli.app import app

LEXICON = """\
sag\tPOS\teng
kpe\tverb\tto run; flee (of animals)
da\tnoun\thouse, home
da\tnoun\tfish
=ngu\tnoun\twater
kota\tnoun\tdibble
mbi\tpronoun\t1SG
wa\tnoun\tfire
ndo\tnoun\tbig place
"""
PIVOTS = {
    "eng-spa": "run correr|flee huir|house casa|home casa|fish pez|fire fuego|big_place plaza",
    "eng-deu": "water Wasser|house Haus",
    "deu-ita": "Haus casa|Fisch pesce",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    (folder / "d").mkdir()
    (folder / "d/lexicon.tsv").write_text(LEXICON)
    for name, rows in PIVOTS.items():
        (folder / f"d/{name}.tsv").write_text(rows.replace(" ", "\t").replace("|", "\n").replace("_", " ") + "\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        CliRunner().invoke(app, ["run", "d", "--pair", "sag-spa"])
        CliRunner().invoke(app, ["reject", "sag-spa", "wa", "fuego"])
        result = CliRunner().invoke(app, ["run", "--write-back", "d/lexicon.tsv"])
    assert result.exit_code == 0, result.output
    return folder / "outputs", " ".join(result.output.split())


def rows_of(path):
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_each_untranslated_headword_has_its_gloss_and_reason(run):
    assert [tuple(row.values())[:4] for row in rows_of(run[0] / "sag-spa.untranslated.tsv")] == [
        ("'=ngu", "noun", "water", "no dictionary translates the gloss into the target language"),
        ("kota", "noun", "dibble", "the gloss is in no other dictionary"),
        ("mbi", "pronoun", "1SG", "the gloss is a grammatical label"),
        ("wa", "noun", "fire", "rejected by a verdict"),
    ]


def test_the_summary_gives_coverage_and_advice(run):
    assert "3 of 7 (42%)" in run[1]
    assert "noun 2 of 5 (40%), pronoun 0 of 1 (0%), verb 1 of 1 (100%)" in run[1]
    assert "Another eng-spa dictionary would help most: it could reach up to 2 of them" in run[1]


def test_each_sense_gets_its_own_gloss(run):
    rows = rows_of(run[0] / "sag-spa.lexicon.tsv")
    assert [row["es (machine draft)"] for row in rows if row["sag"] == "da"] == ["casa", "pez"]


def test_a_candidate_below_the_threshold_is_the_guess(run, monkeypatch):
    monkeypatch.chdir(run[0].parent)
    CliRunner().invoke(app, ["run", "d", "--pair", "sag-spa", "--threshold", "0.9999", "--workspace", "strict"])
    rows = {row["headword"]: row for row in rows_of(run[0].parent / "strict/sag-spa.untranslated.tsv")}
    assert (rows["ndo"]["reason"], rows["ndo"]["guess"]) == ("below the threshold", "plaza")
    assert 0 < float(rows["ndo"]["confidence"]) < 0.9999


def test_a_gloss_that_was_taken_apart_is_no_untranslated_headword(run, monkeypatch):
    monkeypatch.chdir(run[0].parent)
    CliRunner().invoke(app, ["run", "d", "--pair", "eng-ita", "--workspace", "english"])
    headwords = {row["headword"] for row in rows_of(run[0].parent / "english/eng-ita.untranslated.tsv")}
    assert "dibble" in headwords
    assert not headwords & {"to run", "house, home"}


def test_a_crowded_pivot_is_the_reason(lexweave, tmp_path):
    (tmp_path / "eng-spa.tsv").write_text("dog\tperro\n" + "".join(f"big{n}\tgrande\n" for n in range(100)))
    (tmp_path / "spa-fra.tsv").write_text("perro\tchien\n" + "".join(f"grande\tgros{n}\n" for n in range(100)))
    lexweave("run", "eng-spa.tsv", "spa-fra.tsv", "--pair", "eng-fra")
    reasons = [row["reason"] for row in rows_of(tmp_path / "outputs/eng-fra.untranslated.tsv")]
    assert reasons == ["the gloss has too many translations to tell apart"] * 100
