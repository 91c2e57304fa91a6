"""A workspace keeps its own verdicts, sources and settings, wherever a command starts and wherever it is copied."""

import json
import shutil
from pathlib import Path

import pytest

from lexweave import LexweaveError, infer, read
from small_projects import kept, pair, write_sources

RUN = "run", "lists", "--pair", "eng-fra"


@pytest.fixture
def first(lexweave, tmp_path, monkeypatch):
    """The current folder, with a run and then a verdict against pair 0."""
    (folder := tmp_path / "first").mkdir()
    monkeypatch.chdir(folder)
    write_sources("eng-spa", "spa-fra", size=5)
    lexweave(*RUN)
    lexweave("reject", "eng-fra", *pair(0))
    return folder


def pairs(*meanings):
    return set(map(pair, meanings))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("cache_deleted", [False, True])
def test_a_run_from_another_folder_keeps_the_verdicts(first, lexweave, monkeypatch, cache_deleted):
    if cache_deleted:
        shutil.rmtree("outputs/.lexweave")
    (first / "other").mkdir()
    monkeypatch.chdir(first / "other")
    lexweave("run", "../lists", "--pair", "eng-fra", "--workspace", "../outputs")
    assert kept("../outputs/eng-fra.tsv") == pairs(1, 2, 3, 4)
    lexweave("reject", "eng-fra", *pair(1), "--workspace", "../outputs")
    monkeypatch.chdir(first)
    lexweave("run")
    assert kept() == pairs(2, 3, 4)


def test_two_files_of_verdicts_stop_the_command(first, lexweave, monkeypatch):
    (first / "other").mkdir()
    shutil.copy("verdicts.tsv", "other")
    monkeypatch.chdir(first / "other")
    assert "this folder has its own" in lexweave("run", "--workspace", "../outputs", code=1).err


@pytest.mark.parametrize("by_the_first_version", [False, True])
def test_a_copy_uses_its_own_files_and_never_changes_the_original(first, lexweave, monkeypatch, by_the_first_version):
    if by_the_first_version:
        record = json.loads(Path("outputs/.lexweave/plan.json").read_text())
        Path("outputs/.lexweave/plan.json").write_text(
            json.dumps({k: record[k] for k in record.keys() - {"workspace"}})
        )
    before = contents(first)
    monkeypatch.chdir(shutil.copytree(first, first.parent / "deep" / "copy"))
    lexweave("reject", "eng-fra", *pair(1))
    write_sources("eng-spa", size=4)
    lexweave("run")
    assert kept() == pairs(2, 3) and contents(first) == before


def test_a_copy_that_has_no_verdicts_does_not_borrow_any(first, lexweave, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first, first.parent / "copy", ignore=shutil.ignore_patterns("verdicts.tsv")))
    lexweave("run")
    assert kept() == pairs(*range(5))


def test_a_workspace_that_moves_alone_keeps_its_verdicts_and_sources(first, lexweave, monkeypatch):
    monkeypatch.chdir(first.parent)
    (first / "outputs").rename("moved")
    monkeypatch.chdir("moved")
    lexweave("run", "--workspace", ".")
    assert kept("eng-fra.tsv") == pairs(1, 2, 3, 4)


def test_a_workspace_that_is_copied_alone_is_not_run_without_its_verdicts(first, lexweave, monkeypatch):
    monkeypatch.chdir(first.parent)
    shutil.copytree(first / "outputs", "backup/outputs")
    assert "is a copy of a workspace" in lexweave("run", "--workspace", "backup/outputs", code=1).err


@pytest.mark.parametrize("ruling", [("reject", *pair(1)), ("accept", pair(1)[0], pair(2)[1])])
def test_another_output_that_goes_against_a_verdict_is_set_aside(first, lexweave, ruling):
    lexweave(*RUN, "--pair", "fr-en", "--format", "tei")
    assert "warning" not in lexweave(*RUN).err
    lexweave(ruling[0], "eng-fra", *ruling[1:])
    assert "fr-en.tsv goes against the verdict" in lexweave(*RUN).err
    assert not list(Path("outputs").glob("fr-en.*"))
    assert len(list(Path("outputs/set-aside").glob("*fr-en.*"))) == 3


def add_rows(english_spanish, spanish_french):
    for name, row in (("eng-spa", english_spanish), ("spa-fra", spanish_french)):
        with Path(f"lists/{name}.tsv").open("a") as file:
            file.write(f"{row}\n")


def test_source_options_apply_to_the_remembered_sources(first, lexweave):
    add_rows("hound,mutt\tperro", "perro\tchien")
    lexweave("run", "--split-on", ",", "--method", "pivot")
    assert {("hound", "chien"), ("mutt", "chien")} <= kept()
    assert "nonsense" in lexweave("run", "--encoding", "nonsense", code=1).err
    assert "its name says" in lexweave("run", "--languages", "eng,spa", code=1).err


def test_each_filter_that_is_given_replaces_that_filter_alone(first, lexweave):
    add_rows("ice cream\thelado", "helado\tglace")
    for options, written in [
        ("--no-multiwords", 4),
        ("--min-confidence 0.01", 4),
        ("--multiwords", 5),
        ("--pos verb", 0),
        ("--no-proper-names", 0),
        ("--pos all", 5),
    ]:
        lexweave("run", *options.split())
        assert len(kept()) == written, options


def test_python_honours_the_verdicts_that_it_is_given(first):
    frame = infer("lists", "eng-fra", verdicts="verdicts.tsv")
    assert set(zip(frame.source, frame.target, strict=True)) == pairs(1, 2, 3, 4)
    with pytest.raises(LexweaveError, match="no such file"):
        infer("lists", "eng-fra", verdicts="verdict.tsv")


@pytest.mark.parametrize("languages", ["eng-spa", "eng,spa", "en, es", ["eng-spa"], ["eng,spa"], ("eng", "spa")])
@pytest.mark.parametrize("pos_map", ["Nomen!=noun", ["Nomen!=n"], {"Nomen!": "noun"}])
def test_a_keyword_takes_what_its_option_takes(tmp_path, languages, pos_map):
    (path := tmp_path / "words.tsv").write_text("source\ttarget\tpos\ndog\tperro\tNomen!\n")
    (row,) = read(path, languages=languages, pos_map=pos_map).itertuples()
    assert (row.source_lang, row.target_lang, row.source_pos) == ("eng", "spa", "noun")


@pytest.mark.parametrize("place", ["lists", "lists/*.tsv"])
def test_an_output_among_the_sources_is_passed_over_by_name(first, lexweave, place):
    shutil.copy("outputs/eng-fra.tsv", "lists")
    assert "lists/eng-fra.tsv was inferred by lexweave" in lexweave(*RUN).err
    lexweave("init", place, "--pair", "eng-fra")
    assert "lists/eng-fra.tsv was inferred by lexweave" in lexweave("update").err
    assert kept() == pairs(1, 2, 3, 4)


def test_a_stored_verdict_follows_its_word_to_a_new_spelling(first, lexweave):
    add_rows("water\tagua", "agua\tl'eau")
    lexweave("reject", "eng-fra", "water", "l’eau")
    lexweave("run")
    assert kept() == pairs(1, 2, 3, 4)
