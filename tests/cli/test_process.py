"""How the program ends when the system fails it: one plain line, and no half-written file."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lexweave as package
from lexweave.cli import app
from small_projects import write_sources

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limits are those of Linux")
RUN = "run", "lists", "--pair", "eng-fra"


def launch(*arguments, before=""):
    script = f"import os, resource, signal, sys\nfrom lexweave.cli.process import launch\n{before}\nlaunch()"
    # -B: under a limit on file size, Python would leave truncated bytecode for later processes to load.
    return subprocess.run([sys.executable, "-B", "-c", script, *arguments], capture_output=True, text=True, timeout=300)


def last_words(ended):
    lines = [line for line in ended.stderr.splitlines() if not line.endswith(" s")]
    assert ended.returncode > 0 and len(lines) == 1 and lines[0].startswith("error: "), ended
    return lines[0]


@pytest.fixture(autouse=True)
def sources(lexweave):
    write_sources("eng-spa", "spa-fra", size=300)


@pytest.mark.parametrize("name", ["out.xlsx", "out.lift"])
def test_a_full_disk(name):
    ended = launch(
        "convert", "lists/eng-spa.tsv", name, before="resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))"
    )
    assert f"{name}: cannot be written" in last_words(ended)
    assert [path.name for path in Path().iterdir()] == ["lists"]


@pytest.mark.parametrize("library", ["typer", "numpy._core._multiarray_umath", "pyarrow.lib"])
def test_an_interrupt_while_a_library_loads(library):
    hook = f"sys.addaudithook(lambda event, a: event == 'import' and a[0] == {library!r} and signal.raise_signal(2))"
    ended = launch(*RUN, before=f"signal.signal(2, signal.default_int_handler)\n{hook}")
    assert (last_words(ended), ended.returncode) == ("error: interrupted", 130)


@pytest.mark.parametrize("megabytes", [150, 700])
def test_too_little_memory(megabytes):
    ended = launch(*RUN, before=f"resource.setrlimit(resource.RLIMIT_AS, ({megabytes} << 20,) * 2)")
    assert "not enough memory" in last_words(ended)


def test_a_project_file_that_is_nested_too_deeply(lexweave):
    Path("lexweave.toml").write_text("pairs = " + "[" * 2000 + "]" * 2000)
    assert "nested too deeply" in lexweave("update", code=1).err


def test_windows_does_not_expand_the_arguments(monkeypatch):
    calls = []
    monkeypatch.setattr(app, "app", lambda **keywords: calls.append(keywords))
    app.main()
    assert calls == [{"windows_expand_args": False}]


def test_a_kernel_runs_where_no_cache_can_be_written():
    Path("installed").mkdir()
    shutil.copy(Path(package.__file__).with_name("compiled.py"), "installed")
    for name in ("installed/__pycache__", "home"):
        Path(name).touch()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "XDG"))}
    environment = kept | {"HOME": str(Path("home").absolute()), "PYTHONPATH": str(Path("installed").absolute())}
    subprocess.run([sys.executable, "-c", "import compiled; compiled.start_compiler()"], env=environment, check=True)


def test_the_second_process_of_a_first_run_compiles_all_that_a_run_needs(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    subprocess.run([sys.executable, "-W", "error", "-m", "lexweave.workflow.warm_up"], env=environment, check=True)
    everyday = Path(__file__).parents[2] / "data" / "everyday"
    command = [Path(sys.executable).with_name("lexweave"), "run", everyday, "--pair", "fra-eng"]
    done = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
    assert "Scoring fra-eng" in done.stderr
    assert "Compiling" not in done.stderr
