"""The scripts that fit the models and take the measurements must keep up with the code that they call."""

import importlib
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"


@pytest.mark.parametrize("name", sorted(path.stem for path in SCRIPTS.glob("*.py")))
def test_a_script_loads_and_says_what_it_does(monkeypatch, name):
    monkeypatch.delenv("LEXWEAVE_TEST_DATA", raising=False)
    monkeypatch.syspath_prepend(SCRIPTS)
    assert importlib.import_module(name).__doc__
