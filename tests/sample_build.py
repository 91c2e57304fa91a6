"""One build of the sample for all these tests, with a few words of their own added."""

import shutil
from pathlib import Path

import pytest

from lexweave.evaluation.sample import sample_folder
from lexweave.project.context import Context
from lexweave.project.pairs import named_pair
from lexweave.project.plan import Plan, sources_under
from lexweave.store.workspace import Workspace
from lexweave.workflow.built import last_built
from lexweave.workflow.run import run

MARKUP = "<script>alert(1)</script>", "<img src=x onerror=alert(2)>", "</text><b>&amp;"
ADDED = {
    "a.tsv": ["eng\tcat", f"{MARKUP[0]}\t{MARKUP[2]}", "zorblatt\tquiquiriquic", "islander\tfifofum"],
    "b.tsv": ["cat\tfra", f"{MARKUP[2]}\t{MARKUP[1]}", "mumumu\tzorblatt"],
}


def write_added(folder):
    folder.mkdir()
    for name, lines in ADDED.items():
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")


@pytest.fixture(scope="session")
def markup():
    """An English word, a French word and their Catalan pivot."""
    return MARKUP


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    write_added(folder / "added")
    plan = Plan(sources_under([sample_folder(), folder / "added"]), ("eng-fra", "spa-eng"))
    run(plan, Workspace(folder / "outputs"))
    return Workspace(folder / "outputs")


@pytest.fixture(scope="session")
def inferred(workspace):
    """Gives the Inference of a pair."""
    context = Context(workspace, workspace.root.parent / "none.tsv")
    return lambda name: last_built(context, named_pair(name)).inference


@pytest.fixture
def small(lexweave):
    """The current folder, with dictionaries of its own to change, and eng-fra built from them."""
    write_added(Path("in"))
    for name in ("cat-eng.tsv.gz", "cat-fra.tsv.gz"):
        shutil.copy(sample_folder() / name, "in")
    assert lexweave("run", "in", "--pair", "eng-fra").code == 0
