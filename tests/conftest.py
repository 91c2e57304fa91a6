import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from lexweave.cli.app import main

pytest_plugins = ["sample_build", "small_release"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def test_data():
    """The folder of real dictionaries (`corpora/`, `samples/`), which are not part of the project."""
    folder = os.environ.get("LEXWEAVE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("LEXWEAVE_TEST_DATA does not name a folder")
    return Path(folder)


class Ended(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def guards(self):
        return [(finding["guard"], finding["subject"]) for finding in self.json["guards"]]


@pytest.fixture
def lexweave(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["lexweave", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        ended = Ended(end.value.code, *capsys.readouterr())
        assert ended.code == code, ended
        return ended

    return run
