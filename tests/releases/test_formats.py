"""Projects as each format stored them. Never regenerate one: every later lexweave must open it."""

import json
import shutil
from pathlib import Path

import pytest

from lexweave.project.verdicts import read_notes
from lexweave.releases.manifest import read_manifest
from small_projects import kept, published

STORED = Path(__file__).parents[1] / "updates"


@pytest.fixture
def format_1(lexweave, tmp_path):
    shutil.copytree(STORED / "format_1", tmp_path, dirs_exist_ok=True)


def edit_manifest(number, old, new):
    path = Path(f"outputs/releases/{number:04}/release.json")
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_the_first_update_says_that_lexweave_has_changed_and_can_be_rolled_back(format_1, lexweave):
    before = published()
    assert "lexweave has changed, from 0.1.0" in lexweave("update").err
    assert [cause[:20] for cause in lexweave("releases", "diff", "--json").json["inputs"]] == ["lexweave has changed"]
    assert lexweave("update", "--json").json["status"] == "unchanged"
    lexweave("releases", "rollback")
    assert lexweave("update", "--json").json["status"] == "held" and published() == before


def test_the_default_threshold_can_be_taken_up(format_1, lexweave):
    project = Path("lexweave.toml")
    project.write_text(project.read_text("utf-8").replace("threshold = 0.1", ""), "utf-8")
    assert lexweave("update", "--json").json["release"] == 3
    assert "first_choice_threshold was not set and is now 0.2" in lexweave("releases", "diff", "--json").json["inputs"]


def test_a_table_that_was_cut_off_since_a_release_of_format_1_stops_the_update(format_1, lexweave):
    source = Path("lists/eng-spa.tsv")
    source.write_bytes(source.read_bytes()[:-2])
    assert "no last line end" in lexweave("update", code=3).err


def test_what_an_earlier_lexweave_made_of_the_same_files_trips_no_guard(format_1, lexweave):
    edit_manifest(2, 'entries": 8', 'entries": 80')
    edit_manifest(2, '"most_pairs": 9', '"most_pairs": 90')
    lexweave("update")
    with Path("lists/eng-spa.tsv").open("a") as source:
        source.write("moon\tluna\n")
    assert lexweave("update", "--json").json["release"] == 4


def test_a_guard_names_the_upgrade_among_its_causes(format_1, lexweave):
    Path("verdicts.tsv").unlink()
    message = lexweave("update", code=3).err
    assert "2 of 2 verdicts" in message and "lexweave has changed" in message


def test_a_rollback_of_format_1_outlasts_its_pointer(format_1, lexweave):
    shutil.copyfile("outputs/releases/0001/eng-fra.tsv", "outputs/eng-fra.tsv")
    Path("outputs/releases/current").unlink()
    result = lexweave("update", "--json").json
    assert (result["status"], result["release"]) == ("held", 1)


def test_a_url_of_format_1_is_known_by_its_public_name(format_1):
    edit_manifest(2, "lists/eng-spa.tsv", "https://example.org/s/TOKEN/eng-spa.tsv")
    manifest = read_manifest(Path("outputs/releases/0002"))
    assert "https://example.org/.../eng-spa.tsv" in manifest.sources and "TOKEN" not in manifest.model_dump_json()


def test_format_3_opens(lexweave, tmp_path):
    shutil.copytree(STORED / "format_3", tmp_path, dirs_exist_ok=True)
    verdicts = lexweave("verdicts", "list", "--json").json
    assert [(verdict["target"], verdict["accepted"], verdict["sense"]) for verdict in verdicts] == [
        ("banque", False, "the edge of a river"),
        ("berge", True, "the edge of a river"),
        ("chat", True, ""),
    ]
    assert [row["state"] for row in lexweave("releases", "--json").json] == ["current", "rolled back"]
    assert "new: accept eng-fra 'cat' 'chat'" in lexweave("releases", "diff", 1, 2, "--json").json["verdicts"][0]
    path = Path("lists/eng-ita.tsv")
    path.write_text(path.read_text("utf-8") + "moon\tluna\n", "utf-8")
    held = lexweave("update", "--json").json["held_by"]
    assert list(held) == ["lists/eng-ita.tsv"] and "other dictionaries contradict" in held["lists/eng-ita.tsv"]
    path.write_text("source\ttarget\ndog\tcane\ncat\tgatto\n", "utf-8")
    assert lexweave("update", "--json", "--accept-changes").json["release"] == 3
    assert {("bank", "berge"), ("bank", "banque"), ("dog", "chien")} <= kept()
    lexweave("releases", "rollback", 1)
    assert published()["eng-fra.ifo"] == Path("outputs/releases/0001/eng-fra.ifo").read_bytes()


def test_format_2_opens(lexweave, tmp_path):
    shutil.copytree(STORED / "format_2", tmp_path, dirs_exist_ok=True)
    verdicts = lexweave("verdicts", "list", "--json").json
    assert [(verdict["source"], verdict["accepted"]) for verdict in verdicts] == [("=1+1", False), ("cat", True)]
    assert list(read_notes(Path("verdicts.tsv")).values()) == ["ask a speaker"]
    assert [row["state"] for row in lexweave("releases", "--json").json] == ["current", "rolled back"]
    assert lexweave("releases", "diff", 1, 2, "--json").json["added"] == 1
    assert lexweave("update", "--json").json["status"] == "held"
    path = Path("lists/spa-fra.tsv")
    path.write_text(path.read_text("utf-8").replace("chein", "chien") + "luna\tlune\n", "utf-8")
    assert lexweave("update", "--json").json["release"] == 3
    assert ("dog", "chien") in kept() and ("=1+1", "deux") not in kept()
    assert json.loads(Path("outputs/releases/0003/release.json").read_bytes())["lost_verdicts"] == []
