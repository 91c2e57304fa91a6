import errno
from pathlib import Path

import pytest
from lxml.etree import SerialisationError

from lexweave.errors import InputError
from lexweave.progress import SILENT
from lexweave.store.writing import writing


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def write(name, text, inputs=(), sources=()):
    with writing(Path(name), SILENT, list(map(Path, inputs)), list(map(Path, sources))) as draft:
        draft.write_text(text)


def files():
    return {path.as_posix(): path.read_text() for path in Path().rglob("*") if path.is_file()}


def test_its_own_file_is_replaced_until_the_user_edits_it():
    write("out.tsv", "first")
    write("out.tsv", "second")
    assert files() == {"out.tsv": "second"}
    Path("out.tsv").write_text("edited")
    write("out.tsv", "third")
    assert files() == {"out.tsv": "third", "out.tsv.1.bak": "edited"}


def test_a_copy_of_its_own_file_is_the_users():
    write("out.tsv", "first")
    Path("kept.tsv").write_text("first")
    write("kept.tsv", "second")
    assert files()["kept.tsv.1.bak"] == "first"


def test_nothing_is_written_through_a_link():
    Path("mine.xlsx").write_text("mine")
    Path("out.xlsx").symlink_to("mine.xlsx")
    write("out.xlsx", "new")
    assert files() == {"mine.xlsx": "mine", "out.xlsx": "new", "out.xlsx.1.bak": "mine"}


def test_without_a_place_for_the_record_nothing_is_lost(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    for text in ("first", "first", "second"):
        write("out.tsv", text)
    assert "first" in files().values() and files()["out.tsv"] == "second" and len(files()) == 2


PROTECTED = {
    "verdicts.tsv": "eng\tfra\tbank\tbanque\treject\n",
    "shared/rulings.tsv": "# lexweave verdicts format 1\n",
    "lexweave.toml": "",
    "other.toml": 'pairs = ["eng-fra"]\n[[source]]\n',
    "outputs/releases/0001/release.json": "{}",
    "outputs/releases/0001/eng-fra.tsv": "released",
    "outputs/releases/current": "1",
    "outputs/eng-fra.tsv": "released",
    "outputs/.lexweave/plan.json": "{}",
    "in.tsv": "input",
    "d/source.tsv": "source",
}


@pytest.mark.parametrize("route", ["itself", "link", "linked folder"])
@pytest.mark.parametrize("name", PROTECTED)
def test_what_a_project_rests_on_is_refused_by_any_route(name, route):
    for path, text in PROTECTED.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    Path("../link").symlink_to(Path(name).absolute())
    Path("../folder").symlink_to(Path(name).absolute().parent)
    target = {"itself": name, "link": "../link", "linked folder": f"../folder/{Path(name).name}"}[route]
    with pytest.raises(InputError, match="choose another name"):
        write(target, "new", ["in.tsv"], ["d/source.tsv"])
    assert files() == PROTECTED


@pytest.mark.parametrize("name", ["Verdicts.TSV", "new/verdicts.tsv", "."])
def test_some_names_are_refused_though_no_file_has_them(name):
    with pytest.raises(InputError):
        write(name, "new")


def test_a_source_that_lexweave_made_is_renewed_only_from_the_same_input():
    write("source.tsv", "first", ["a.dix"])
    write("source.tsv", "second", ["a.dix"], ["source.tsv"])
    with pytest.raises(InputError, match="one of your sources"):
        write("source.tsv", "third", ["b.dix"], ["source.tsv"])
    assert files() == {"source.tsv": "second"}


@pytest.mark.parametrize("failure", [SerialisationError("IO_ENOSPC"), OSError(errno.ENOSPC, "No space left")])
def test_a_failure_to_write_names_the_file_and_leaves_what_was_there(failure):
    Path("out.xlsx").write_text("mine")
    with pytest.raises(OSError, match="cannot be written") as raised, writing(Path("out.xlsx"), SILENT) as draft:
        draft.write_text("half")
        raise failure
    assert raised.value.filename == "out.xlsx"
    assert [path.name for path in Path().iterdir()] == ["out.xlsx"] and files() == {"out.xlsx": "mine"}
