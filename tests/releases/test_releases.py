import json
import shutil
import subprocess
from pathlib import Path

import pytest

from small_projects import SIZE, edit_project, kept, pair, published, word, write_source, write_sources


@pytest.fixture
def grow(project, lexweave):
    def publish(extra):
        write_sources("eng-spa", "spa-fra", size=SIZE + extra)
        return lexweave("update", "--json").json

    return publish


def states(lexweave):
    return {row["release"]: row["state"] for row in lexweave("releases", "--json").json}


def test_any_two_releases_can_be_compared(grow, lexweave):
    grow(1), grow(3)
    forward, backward = (lexweave("releases", "diff", *ends, "--json").json for ends in ((1, 3), (3, 1)))
    assert (forward["added"], forward["removed"], backward["added"], backward["removed"]) == (3, 0, 0, 3)
    assert forward["inputs"][0] == "lists/eng-spa.tsv has changed, from 60 to 63 entries"
    assert "no release 9" in lexweave("releases", "diff", 9, code=1).err


def test_a_rollback_holds_until_its_change_is_undone(grow, lexweave):
    first = published()
    grow(1)
    lexweave("releases", "rollback")
    assert published() == first and states(lexweave) == {1: "current", 2: "rolled back"}
    shutil.rmtree("outputs/.lexweave")
    lexweave("releases", "prune", "--keep", 1)
    held = lexweave("update", "--json")
    assert held.json["status"] == "held" and "--resume" in held.err and published() == first
    assert grow(2)["status"] == "held"
    write_sources("eng-spa", "spa-fra", size=SIZE)
    write_source("eng-ita")
    assert lexweave("update", "--json").json["release"] == 3
    lexweave("releases", "rollback")
    assert published() == first
    assert "ends the rollback" in lexweave("update", "--resume").err
    assert states(lexweave)[4] == "current"


def test_a_rollback_respects_later_verdicts(grow, lexweave):
    lexweave("reject", "fra-eng", *pair(1)[::-1])
    lexweave("update")
    assert pair(1)[0] in lexweave("releases", "rollback", 1, code=3).err
    assert pair(1) not in kept()
    assert pair(1)[0] in lexweave("releases", "rollback", 1, "--ignore-verdicts").err
    assert pair(1)[0] in lexweave("update").err and pair(1) in kept()
    lexweave("reject", "eng-fra", *pair(2))
    lexweave("update")
    assert not {pair(1), pair(2)} & kept()


def test_a_verdict_during_a_rollback_neither_ends_it_nor_goes_unheard(grow, lexweave):
    grow(1)
    lexweave("releases", "rollback")
    lexweave("reject", "eng-fra", *pair(1))
    assert lexweave("update", "--json", code=3).guards == [("verdicts", "release 1")]
    grow(0)
    assert len(kept()) == SIZE - 1


def test_pruning_spares_the_users_files(grow, lexweave):
    grow(1), grow(2), grow(3)
    Path("outputs/releases/0001/notes.txt").write_text("mine")
    assert lexweave("releases", "prune", "--keep", 2, "--json").json["deleted"] == [1, 2]
    assert states(lexweave) == {3: "earlier", 4: "current"}
    assert [path.name for path in Path("outputs/releases").glob("000[12]/*")] == ["notes.txt"]


def test_a_damaged_release_is_replaced_and_never_restored(grow, lexweave):
    good = published()["eng-fra.tsv"]
    Path("outputs/releases/0001/eng-fra.tsv").write_text("damaged")
    result = lexweave("update", "--json").json
    assert (result["release"], result["pairs"]["eng-fra"]["added"], published()["eng-fra.tsv"]) == (2, 0, good)
    assert "damaged" in lexweave("releases", "rollback", code=1).err


@pytest.mark.parametrize("repair", [("releases", "rollback"), ("update", "--accept-changes")])
def test_a_damaged_manifest_does_not_turn_the_guards_off(grow, lexweave, repair):
    grow(1)
    Path("outputs/releases/0002/release.json").write_text("{")
    assert "release.json" in lexweave("update", code=1).err
    lexweave(*repair)
    assert grow(2)["status"] == "published"


def test_deleted_outputs_and_pointer_come_back(grow, lexweave):
    grow(1)
    before = published()
    Path("outputs/eng-fra.tsv").unlink()
    Path("outputs/releases/current").unlink()
    assert grow(1)["status"] == "unchanged" and published() == before


def test_a_manifest_cannot_name_a_file_outside_its_release(grow, lexweave):
    grow(1)
    path = Path("outputs/releases/0001/release.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"records": {"../../../lexweave.toml": ""}}))
    lexweave("releases", "prune", "--keep", 1)
    assert Path("lexweave.toml").exists()


@pytest.fixture
def rolled_back(project, lexweave):
    """Release 2 came from a fault in spa-fra. Gives the files of release 1."""
    first = published()
    write_source("spa-fra", wrong=range(3))
    lexweave("update")
    lexweave("releases", "rollback")
    return first


@pytest.mark.parametrize("lost", [["releases/current"], ["releases/current", "eng-fra.tsv"]])
def test_a_rollback_outlasts_its_pointer(rolled_back, lexweave, lost):
    for name in lost:
        Path("outputs", name).unlink()
    assert lexweave("update", "--json").json["status"] == "held" and published() == rolled_back


def test_a_rollback_holds_for_as_long_as_its_source_is_bad(rolled_back, lexweave):
    write_sources("eng-spa", "eng-ita", size=SIZE + 1)
    held = lexweave("update", "--json")
    assert held.json["status"] == "held" and "lists/spa-fra.tsv" in held.err and published() == rolled_back
    write_source("spa-fra")
    assert lexweave("update", "--json").json["release"] == 3
    write_source("spa-fra", wrong=range(3))
    assert lexweave("update", "--json").json["status"] == "held"
    assert states(lexweave) == {1: "earlier", 2: "rolled back", 3: "current"}


@pytest.mark.parametrize("damage", [{"wrong": range(3)}, {"meanings": range(5, SIZE)}])
def test_no_other_edit_of_the_bad_source_ends_a_rollback(project, lexweave, damage):
    path = write_source("spa-fra", **damage)
    lexweave("update"), lexweave("releases", "rollback")
    header, *lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([header, "luna\tlune\n", *lines[-2::-1]]))
    assert list(lexweave("update", "--json").json["held_by"]) == ["lists/spa-fra.tsv"]
    edit_project('path = "lists"', 'path = "lists"\nweight = 2')
    assert lexweave("update", "--json").json["status"] == "held"
    write_source("spa-fra", range(SIZE + 1))
    assert lexweave("update", "--json").json["status"] == "published"


def test_a_rollback_from_a_change_of_weight_outlasts_an_edit_of_the_file(project, lexweave):
    edit_project('path = "lists"', 'path = "lists"\nweight = 0.5')
    lexweave("update"), lexweave("releases", "rollback")
    write_sources("eng-spa", "spa-fra", size=SIZE + 1)
    assert lexweave("update", "--json").json["status"] == "held"
    edit_project("weight = 0.5", "")
    assert lexweave("update", "--json").json["status"] == "published"


def test_of_two_sources_that_changed_only_the_bad_one_ends_a_rollback(project, lexweave):
    write_source("spa-fra", wrong=range(3))
    write_source("eng-spa", range(1, SIZE))
    lexweave("update")
    lexweave("releases", "rollback")
    for meanings in (range(2, SIZE), range(SIZE)):
        write_source("eng-spa", meanings)
        assert lexweave("update", "--json").json["status"] == "held"
    write_source("eng-spa", range(1, SIZE))
    write_source("spa-fra")
    assert lexweave("update", "--json").json["status"] == "published"


@pytest.mark.parametrize("has_attributes", [True, False])
def test_releases_work_in_a_clone_with_crlf_line_ends(rolled_back, lexweave, monkeypatch, has_attributes):
    if not has_attributes:
        Path("outputs/.gitattributes").unlink()
    for command in ("init", "add .", "commit -m releases", "clone -c core.autocrlf=true . clone"):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *settings, *command.split()], check=True, capture_output=True)
    monkeypatch.chdir("clone")
    assert b"\r\n" in Path("lists/spa-fra.tsv").read_bytes() and (published() == rolled_back) == has_attributes
    assert lexweave("releases", "diff", 1, 2, "--json").json["added"] == 3
    assert lexweave("update", "--json").json["status"] == "held"
    lexweave("releases", "rollback", 2)
    assert lexweave("update", "--json").json["status"] == "unchanged"
    assert not Path("outputs/set-aside").exists()


def test_changes_are_not_made_up_when_the_last_table_is_lost(grow):
    for path in ("outputs/eng-fra.tsv", "outputs/releases/0001/eng-fra.tsv"):
        Path(path).unlink()
    assert grow(1)["pairs"]["eng-fra"]["added"] == 0
    assert not json.loads(Path("outputs/releases/0002/release.json").read_text())["pairs"]["eng-fra"]["compared"]


def test_no_word_of_the_changes_is_a_formula(project, lexweave):
    with Path("lists/eng-spa.tsv").open("a") as source:
        source.write(f"=1+1\t{word('spa', 1)}\n")
    lexweave("update")
    assert ("=1+1", pair(1)[1]) in kept() and "\t'=1+1\t" in Path("outputs/releases/0002/changes.tsv").read_text()
    assert lexweave("releases", "diff", "--json").json["changes"][0]["source"] == "=1+1"
