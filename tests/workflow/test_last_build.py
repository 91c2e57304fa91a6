"""The reading commands show the last build, whatever has happened since or is happening now."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from lexweave.dictionary.verdicts import Verdict
from lexweave.progress import Progress
from lexweave.project.context import locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdicts import record_verdicts
from lexweave.store.workspace import Workspace
from lexweave.workflow import built, stored
from lexweave.workflow.run import build, pipeline_for

DOOR = "explain", "eng-fra", "door", "porte", "--json"


def add_row():
    with Path("in/a.tsv").open("a") as stream:
        stream.write("doorlet\tporta\n")


def contents():
    return {path: path.read_bytes() for path in Path("outputs").rglob("*") if path.is_file()}


def test_a_changed_source_is_reported_and_not_read(lexweave, small):
    before, files = lexweave(*DOOR).json, contents()
    add_row()
    after = lexweave(*DOOR).json
    assert before.pop("notes") == []
    assert "a.tsv has changed" in after.pop("notes")[0]
    assert (after, contents()) == (before, files)
    Path("in/a.tsv").unlink()
    assert "gone" in lexweave(*DOOR).json["notes"][0]


def test_a_verdict_shows_at_once_and_so_does_its_withdrawal(lexweave, small):
    verdict = Verdict("fra", "eng", "porte", "door", False)
    record_verdicts(Path("verdicts.tsv"), [verdict, Verdict("eng", "fra", "door", "portounette", True)])
    told = lexweave(*DOOR).json
    assert told["status"] == "rejected"
    assert "newer than the output" in told["reasons"][1]
    assert "verdicts" in told["notes"][0]
    listed = [pair["target"] for pair in lexweave("lookup", "eng-fra", "door", "--json").json["translations"]]
    assert listed[0] == "portounette"
    assert "porte" not in listed

    lexweave("run", "in", "--pair", "eng-fra")
    told = lexweave(*DOOR).json
    assert (told["status"], told["proof"], len(told["reasons"]), told["notes"]) == ("rejected", "clamped", 1, [])
    record_verdicts(Path("verdicts.tsv"), [], [verdict])
    assert "withdrawn" in lexweave(*DOOR).json["reasons"][1]


def test_an_accepted_pair_that_was_no_candidate(lexweave, small):
    record_verdicts(Path("verdicts.tsv"), [Verdict("eng", "fra", "islander", "porte", True)])
    lexweave("run", "in", "--pair", "eng-fra")
    told = lexweave("explain", "eng-fra", "islander", "porte", "--json").json
    assert (told["status"], told["confidence"]) == ("accepted", None)
    assert ("islander", "accepted") in [(tied["source"], tied["status"]) for tied in lexweave(*DOOR).json["ties"]]


def test_a_held_lock_does_not_stop_a_reader(lexweave, small):
    with Workspace().locked():
        assert lexweave(*DOOR).json["status"] == "kept"


def test_a_reader_waits_for_a_half_made_build(small, monkeypatch):
    monkeypatch.setattr(stored, "PAUSE", 0.05)
    waiting, found, context = threading.Event(), [], locate()

    class Watch(Progress):
        def note(self, message):
            waiting.set()

    reader = threading.Thread(target=lambda: found.append(built.last_built(context, named_pair("eng-fra"), Watch())))
    add_row()
    with context.workspace.locked():
        pipeline = pipeline_for(context.plan, context.workspace)
        build(pipeline, context.plan, "graph")
        reader.start()
        assert waiting.wait(30)
        build(pipeline, context.plan)
    reader.join()
    inference = found[0].inference
    assert inference.outcome.place(inference.graph.find("eng", "doorlet"), inference.graph.find("fra", "porte"))


def test_decisions_are_never_read_against_another_graph(lexweave, small):
    add_row()
    lexweave("graph")
    told = lexweave(*DOOR).json
    assert (told["status"], told["evidence"]) == ("not inferred", [])
    assert told["paths"]
    assert "has not been decided" in told["notes"][0]


@pytest.mark.parametrize("stage", ["graph", "score", "decide"])
def test_a_damaged_checkpoint_is_refused(lexweave, small, stage):
    for path in Path("outputs/.lexweave", stage).rglob("*.npy"):
        path.write_bytes(path.read_bytes()[:-1] + b"\x07")
    shown = lexweave(*DOOR, code=1)
    assert f"{stage} checkpoint is damaged. Run `lexweave run`" in shown.err


def test_an_output_that_is_not_this_build_is_pointed_out(lexweave, small):
    Path("outputs/eng-fra.tsv").write_text("source\ttarget\n")
    assert "differs from the last build" in lexweave(*DOOR).json["notes"][0]


def test_an_empty_folder_is_left_empty(lexweave):
    shown = lexweave(*DOOR, code=1)
    assert (shown.code, list(Path().iterdir())) == (1, [])
    assert "lexweave run" in shown.err


def test_a_project_is_explained_after_its_update(lexweave, small):
    Path("outputs").rename("elsewhere")
    assert lexweave("init", "in", "--pair", "eng-fra").code == 0
    assert "Run `lexweave update` first" in lexweave(*DOOR, code=1).err
    assert lexweave("update").code == 0
    told = lexweave(*DOOR).json
    assert (told["status"], told["notes"]) == ("kept", [])
    assert told["paths"][0][0]["rows"][0]["file"] == "in/cat-eng.tsv.gz"
    lexweave("reject", "eng-fra", "door", "porte")
    assert lexweave(*DOOR).json["status"] == "rejected"


def test_a_run_of_all_pairs_keeps_no_arrays_of_theirs_and_loses_nothing_by_it(lexweave, small):
    told, written = lexweave(*DOOR).json, Path("outputs/eng-fra.tsv").read_bytes()
    shutil.rmtree("outputs")
    lexweave("run", "in", "--pair", "all")
    assert [path.parent.name for path in Path("outputs").rglob("eng-fra.tsv")] == ["outputs"]
    assert not list(Path("outputs/.lexweave").glob("*/eng-fra/*/*.npy"))
    assert lexweave(*DOOR).json == told
    assert lexweave("run").err == "" and "stale" not in lexweave("status").out
    Path("outputs/eng-fra.tsv").unlink()
    lexweave("run")
    assert Path("outputs/eng-fra.tsv").read_bytes() == written
    lexweave("reject", "eng-fra", "door", "porte")
    lexweave("run")
    assert b"\ndoor\tporte\t" in written and b"\ndoor\tporte\t" not in Path("outputs/eng-fra.tsv").read_bytes()


def test_a_look_up_loads_no_stage_while_the_entries_are_current(lexweave, small):
    def loads_the_scorer():
        code = "import sys; from lexweave.cli.app import app; app(standalone_mode=False); print('scipy' in sys.modules)"
        command = [sys.executable, "-c", code, "lookup", "eng-fra", "door"]
        ended = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "porte" in ended.stdout
        return ended.stdout.endswith("True\n"), "out of date" in ended.stderr

    assert loads_the_scorer() == (False, False)
    lexweave("accept", "eng-fra", "door", "portail")
    assert loads_the_scorer() == (True, True)
