import gzip
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from lexweave.evaluation.sample import sample_folder
from lexweave.formats.registry import WRITABLE
from lexweave.releases.changes import read_kept
from lexweave.scorer.model import BUILT_IN
from small_projects import SIZE, edit_project, kept, pair, published, word, write_source, write_sources


def test_a_release_records_its_sources_settings_and_changes(project, lexweave):
    assert kept() == {pair(meaning) for meaning in range(SIZE)}
    write_source("eng-spa", range(1, SIZE + 1))
    changed = write_source("spa-fra", range(SIZE + 1))
    result = lexweave("update", "--json").json
    assert (result["status"], result["release"]) == ("published", 2)
    assert result["pairs"] == {"eng-fra": {"pairs": SIZE, "added": 1, "removed": 1, "rescored": 0}}
    release = Path("outputs/releases/0002")
    manifest = json.loads((release / "release.json").read_text())
    digest = hashlib.sha256(changed.read_bytes()).hexdigest()
    assert manifest["sources"]["lists/spa-fra.tsv"]["sha256"] == {"spa-fra.tsv": digest}
    assert manifest["settings"]["method"] == "mad"
    rows = [line.split("\t")[1:4] for line in (release / "changes.tsv").read_text().splitlines()[1:]]
    assert rows == [["added", *pair(SIZE)], ["removed", *pair(0)]]
    assert word("fra", SIZE) in (release / "report.html").read_text()
    assert lexweave("releases", "diff").out == (release / "changes.tsv").read_text()
    assert not [path for path in Path("outputs").rglob("*") if path.is_symlink()]


def test_only_what_changed_is_redone(project, lexweave):
    os.utime("lists/eng-spa.tsv")
    again = lexweave("update")
    assert (again.out, again.err) == ("Nothing has changed: release 1 stays current.\n", "")
    edit_project("#   threshold = 0.6", "threshold = 0.3")
    log = lexweave("update").err
    assert "Deciding" in log and "Propagating" not in log and "\x1b" not in log
    assert "stale" not in lexweave("status").out


def test_an_idle_update_starts_no_compiler(project):
    script = (
        "import atexit, sys; from lexweave.cli.app import main; atexit.register(lambda: print(*sys.modules)); main()"
    )
    for _ in range(2):
        ended = subprocess.run([sys.executable, "-c", script, "update"], capture_output=True, text=True, check=True)
    assert ended.stdout.startswith("Nothing has changed")
    assert not {"numba", "pandas", "matplotlib"} & set(ended.stdout.split())


def test_the_cache_may_be_deleted_and_the_project_moved(project, lexweave, monkeypatch):
    before = published()
    shutil.rmtree("outputs/.lexweave")
    moved = shutil.copytree(project, project.with_name(project.name + " [moved]"))
    monkeypatch.chdir("/")
    assert lexweave("update", "--project", moved, "--json").json["status"] == "unchanged"
    monkeypatch.chdir(project)
    write_source("eng-spa", range(SIZE // 2))
    assert lexweave("update", "--json", code=3).guards == [("shrunken", "lists/eng-spa.tsv")]
    assert published() == before


def test_a_small_change_makes_a_small_diff_whatever_the_history(lexweave):
    shutil.copytree(sample_folder(), "lists")
    lexweave("init", "lists", "--pair", "eng-fra")
    first = lexweave("update", "--json").json
    source = Path("lists/cat-eng.tsv.gz")
    lines = gzip.decompress(source.read_bytes()).splitlines(keepends=True)
    del lines[500::1000]
    source.write_bytes(gzip.compress(b"".join(lines)))
    second = lexweave("update", "--json").json
    assert second["quality"]["hidden"] == first["quality"]["hidden"]
    lexweave("run", "--workspace", "elsewhere")
    assert Path("elsewhere/eng-fra.tsv").read_bytes() == Path("outputs/eng-fra.tsv").read_bytes()
    counts = second["pairs"]["eng-fra"]
    assert counts["added"] + counts["removed"] < counts["pairs"] / 100


def test_an_output_that_is_no_longer_wanted_goes(project, lexweave):
    edit_project("formats = []", 'formats = ["dix"]')
    lexweave("update")
    assert set(published()) == {"eng-fra.tsv", "eng-fra.dix", "eng-fra.untranslated.tsv", "current"}
    edit_project('formats = ["dix"]', "")
    edit_project('["eng-fra"]', '["fr-en"]')
    lexweave("update")
    assert set(published()) == {"fr-en.tsv", "fr-en.untranslated.tsv", "current"}


def test_files_of_the_user_are_never_lost(lexweave):
    write_sources("eng-spa", "spa-fra")
    lexweave("init", "lists", "--pair", "eng-fra")
    Path("outputs").mkdir()
    for number, command in enumerate(["run", "update", "update"], 1):
        Path("outputs/eng-fra.tsv").write_text(f"my work {number}")
        assert f"set-aside/{number}-eng-fra.tsv" in lexweave(command).err
        assert Path(f"outputs/set-aside/{number}-eng-fra.tsv").read_text() == f"my work {number}"
        assert len(kept()) == SIZE


def test_its_own_files_are_replaced_without_fuss(lexweave):
    write_sources("eng-spa", "spa-fra")
    for size, command in enumerate([("run", "lists", "--pair", "eng-fra"), ("run",), ("update",), ("update",)], SIZE):
        write_sources("eng-spa", "spa-fra", size=size)
        if size == SIZE + 2:
            lexweave("init", "lists", "--pair", "eng-fra")
        lexweave(*command)
        assert len(kept()) == size
    assert not Path("outputs/set-aside").exists()


def test_a_plain_run_leaves_the_release_alone(project, lexweave):
    before = published()
    write_source("eng-spa", range(10))
    assert "outputs/trial/eng-fra.tsv" in lexweave("run").out
    assert (published(), len(kept("outputs/trial/eng-fra.tsv"))) == (before, 10)


def test_what_lexweave_writes_never_becomes_a_source(lexweave):
    write_sources("eng-spa", "spa-fra")
    lexweave("init", "**/*.tsv", ".", "--pair", "eng-fra")
    lexweave("reject", "eng-fra", *pair(1))
    lexweave("update")
    lexweave("verdicts", "sheet", "eng-fra")
    assert lexweave("update", "--json").json["status"] == "unchanged"


def test_every_format_is_released_whole_and_again_alike(project, lexweave):
    edit_project("formats = []", 'formats = ["stardict", "yomitan", "html", "tei", "xlsx"]')
    lexweave("update")
    second = published()
    assert {"eng-fra.ifo", "eng-fra.idx"} <= second.keys()
    shutil.rmtree("outputs/.lexweave")
    os.utime("lists/eng-spa.tsv", (0, 10**9)), os.utime("lists/spa-fra.tsv", (0, 10**9))
    assert lexweave("update", "--json").json["status"] == "unchanged"
    lexweave("releases", "rollback")
    assert published().keys() == {"eng-fra.tsv", "eng-fra.untranslated.tsv", "current"}
    lexweave("releases", "rollback", 2)
    assert published() == second


def test_a_change_of_the_evidence_or_the_model_is_named(project, lexweave):
    def causes():
        assert lexweave("update", "--json").json["status"] == "published"
        return lexweave("releases", "diff", "--json").json["inputs"]

    evidence, model = Path("suggested.tsv"), Path("model.json")
    evidence.write_text("source\ttarget\n{}\t{}\n".format(*pair(1)))
    model.write_bytes(BUILT_IN.read_bytes())
    edit_project("pairs = ", 'evidence = ["suggested.tsv"]\nmodel = "model.json"\npairs = ')
    assert causes() == ["the model is new", "the evidence suggested.tsv is new"]
    evidence.write_text(evidence.read_text() + "{}\t{}\n".format(*pair(2)))
    assert causes() == ["the evidence suggested.tsv has changed"]
    model.write_text(model.read_text() + " ")
    assert causes() == ["the model has changed"]
    lexweave("releases", "rollback")
    assert list(lexweave("update", "--json").json["held_by"]) == ["the model"]


def test_a_pair_in_two_senses_counts_once_at_its_best(tmp_path):
    rows = ["source\ttarget\tconfidence\tsense\tcue", "bank\tbanc\t0.9\t1\tshoal", "bank\tbanc\t0.5\t2\tbench", ""]
    (tmp_path / "out.tsv").write_text("\n".join(rows))
    assert read_kept(tmp_path / "out.tsv") == {("bank", "banc"): 0.9}


def test_a_language_without_a_code_is_released_in_every_format(lexweave):
    write_sources("kal-eng", "eng-spa")
    sources = 'path = "lists/ours.tsv"\nlanguages = ["Upper Kalaba", "eng"]', 'path = "lists/eng-spa.tsv"'
    top = f'pairs = ["Upper Kalaba-spa", "spa-Upper Kalaba"]\nformats = {list(WRITABLE)}'
    Path("lists/kal-eng.tsv").rename("lists/ours.tsv")
    Path("lexweave.toml").write_text("\n[[source]]\n".join([top, *sources]))
    lexweave("update")
    assert (word("kal", 1), word("spa", 1)) in kept("outputs/Upper Kalaba-spa.tsv")
