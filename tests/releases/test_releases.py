import json
import shutil
from pathlib import Path

import pytest

from small_projects import SIZE, kept, pair, published, write_sources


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


def test_a_rollback_holds_until_the_inputs_change(grow, lexweave):
    first = published()
    grow(1)
    lexweave("releases", "rollback")
    assert published() == first and states(lexweave) == {1: "current", 2: "rolled back"}
    shutil.rmtree("outputs/.lexweave")
    lexweave("releases", "prune", "--keep", 1)
    held = lexweave("update", "--json")
    assert held.json["status"] == "held" and "--resume" in held.err and published() == first
    assert grow(2)["release"] == 3
    lexweave("releases", "rollback")
    assert published() == first
    assert "ends the rollback" in lexweave("update", "--resume").err
    assert len(kept()) == SIZE + 2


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
