import re
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import SourceOptions
from lexweave.dictionary.verdicts import Verdict
from lexweave.project import file as schema
from lexweave.project.context import locate
from lexweave.project.settings import Settings
from small_projects import SIZE, edit_project, kept, write_sources

FORMAT_1 = Path(__file__).parents[1] / "updates" / "format_1"


def test_every_setting_has_a_key():
    for section, kind in ((schema.SettingsSection, Settings), (schema.FiltersSection, Filters)):
        assert set(section.model_fields) == {field.name for field in fields(kind)}
    options = {field.name for field in fields(SourceOptions)} - {"lexicon"}  # which follows from `write_back`
    assert set(schema.SourceEntry.model_fields) == {"path", "url", *options}


def test_init_carries_its_options_and_never_overwrites(lexweave):
    write_sources("eng-spa", "spa-fra")
    Path("lists").rename('my "lists" [é]')
    options = ["--licence", "CC\\BY", "--pos-map", "s.m.=noun", "--threshold", "0.3", "--no-multiwords"]
    lexweave("init", Path('my "lists" [é]').absolute(), "--pair", "eng-fra", "--workspace", "out", *options)
    text, plan = Path("lexweave.toml").read_text("utf-8"), locate().plan
    assert plan.sources[0].options == SourceOptions(licence="CC\\BY", pos_map={"s.m.": "noun"})
    assert (plan.settings, plan.filters) == (Settings(0.3), Filters(multiwords=False))
    assert str(Path.cwd()) not in text
    lexweave("update")
    assert len(kept("out/eng-fra.tsv")) == SIZE
    assert "never overwrites" in lexweave("init", ".", "--pair", "fra-eng", code=1).err
    assert Path("lexweave.toml").read_text("utf-8") == text


@pytest.mark.parametrize(
    "arguments",
    [("lists", "--pair", "eng-deu"), ("typo", "--pair", "eng-fra"), ("lists", "--pair", "all", "--workspace", ".")],
)
def test_init_writes_no_project_that_cannot_be_built(lexweave, arguments):
    write_sources("eng-spa", "spa-fra")
    lexweave("init", *arguments, code=1)
    assert [path.name for path in Path().iterdir()] == ["lists"]


def test_the_commented_defaults_are_the_real_ones_however_the_file_is_saved(project, lexweave):
    text = re.sub(r"(?m)^# (\w+ = )", r"\1", Path("lexweave.toml").read_text())
    Path("lexweave.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert lexweave("update", "--json").json["status"] == "unchanged"


def test_all_faults_come_at_once(lexweave):
    Path("lexweave.toml").write_text(
        'pairs = "eng-fra"\nthreshold = 0.5\n[[source]]\npath = "a"\nweight = 0\nlicense = "x"\n'
        '[[source]]\nurl = "ftp://me:secret@example.org/a"\n[settings]\nmethod = "best"\n[pos_map]\nx = "thing"\n'
    )
    message = lexweave("update", code=1).err
    for expected in ("pairs: write a list", "under [settings]", "source 1, weight", "did you mean licence", "source 2"):
        assert expected in message
    assert "'best' is not one of" in message and "'thing'" in message and "secret" not in message


def test_a_files_own_entry_comes_before_its_folders(project):
    edit_project("[pos_map]", '[[source]]\npath = "./lists/spa-fra.tsv"\nweight = 0.5\n[pos_map]\nx = "verb"')
    options = [source.options for source in locate().plan.sources]
    assert options == [SourceOptions(pos_map={"x": "verb"}, weight=weight) for weight in (1, 0.5)]


@pytest.fixture
def frozen(lexweave, tmp_path):
    """Written by the first lexweave. Never regenerate it: every later one must open it."""
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)


def test_format_1_opens(frozen, lexweave):
    assert Verdict(**lexweave("verdicts", "list", "--json").json[0]) == Verdict("eng", "fra", "bank", "banc", False)
    assert [(row["release"], row["pairs"]) for row in lexweave("releases", "--json").json] == [(1, 9), (2, 8)]
    assert lexweave("releases", "diff", 1, 2, "--json").json["removed"] == 1
    sound = Path("lists/eng-spa.tsv").read_text("utf-8")
    Path("lists/eng-spa.tsv").write_text(sound + "moon\tluna\n", "utf-8")
    assert lexweave("update", "--json").json["release"] == 3
    assert ("cat", "chat") in kept() and ("bank", "banc") not in kept()
    lexweave("releases", "rollback")
    Path("lists/eng-spa.tsv").write_text(sound.replace("\n", "s\n").replace("targets", "target"), "utf-8")
    assert lexweave("update", "--json", code=3).guards == [("rewritten", "lists/eng-spa.tsv")]


@pytest.mark.parametrize("name", ["lexweave.toml", "verdicts.tsv", "outputs/releases/0002/release.json"])
def test_a_newer_format_is_refused(frozen, lexweave, name):
    Path(name).write_text(re.sub(r"(format\W+)1", r"\g<1>99", Path(name).read_text("utf-8")), "utf-8")
    message = lexweave("update", "--accept-changes", code=1).err
    assert name in message and "upgrade lexweave" in message
