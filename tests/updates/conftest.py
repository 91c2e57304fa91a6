import json
import sys
from typing import NamedTuple

import jinja2
import pytest

from lexweave.cli.app import main
from small_projects import write_sources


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


@pytest.fixture(autouse=True, scope="module")
def templates_compiled_once():
    """Compiling the report's template takes longer than all the rest of a tiny update."""
    compile_anew, compiled = jinja2.Environment.compile, {}

    def compile_once(environment, source):
        if source not in compiled:
            compiled[source] = compile_anew(environment, source)
        return compiled[source]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jinja2.Environment, "compile", compile_once)
        yield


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


@pytest.fixture
def project(lexweave, tmp_path):
    """Two dictionaries in the folder `lists`, with one release of eng-fra."""
    write_sources("eng-spa", "spa-fra")
    lexweave("init", "lists", "--pair", "eng-fra")
    lexweave("update")
    return tmp_path
