"""Times whole processes, for the benchmarks.

A child's peak memory starts at its parent's, so this module and its users import nothing large.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

COST_HEADER = ["wall s", "CPU s", "peak MB"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def cells(self) -> list[str]:
        return [f"{self.wall:.2f}", f"{self.cpu:.2f}", f"{self.megabytes:.0f}".replace("nan", "")]


def measure(command: Sequence[object], folder: Path | None = None, settings: Mapping[str, str] | None = None) -> Cost:
    """Run a command to its end. If it fails, show its output and exit."""
    words, environment = [str(word) for word in command], {**os.environ, **(settings or {})}
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            output = log.read()[-2000:].decode(errors="replace")
            sys.exit(f"{shlex.join(words)[:200]} ended with status {process.returncode}:\n{output}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(wall, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def median_run(run: Callable[[], Cost], repeats: int) -> Cost:
    return sorted(run() for _ in range(max(repeats, 1)))[repeats // 2]


def lexweave(*arguments: object, settings: Mapping[str, str] | None = None) -> Cost:
    """Run the command in LEXWEAVE, or else the lexweave that is installed beside this Python."""
    program = shlex.split(os.environ.get("LEXWEAVE", "")) or [str(Path(sys.executable).with_name("lexweave"))]
    return measure([*program, *arguments], settings=settings)


def fresh_run(inputs: Sequence[Path], pair: str, *options: object, settings: Mapping[str, str] | None = None) -> Cost:
    """`lexweave run` in a new workspace."""
    with tempfile.TemporaryDirectory() as workspace:
        return lexweave("run", *inputs, "--pair", pair, "--workspace", workspace, *options, settings=settings)


def corpus_folder(name: str) -> Path:
    folder = Path(os.environ.get("LEXWEAVE_TEST_DATA", ""), "corpora", name)
    if not folder.is_dir():
        sys.exit(f"Set LEXWEAVE_TEST_DATA to the folder that holds corpora/{name}.")
    return folder.resolve()


def languages_of(path: Path) -> list[str]:
    return path.name.removesuffix(".tsv.gz").split("-")


def files_without(folder: Path, *pairs: str) -> list[Path]:
    """A corpus's dictionaries, except those of the given pairs in either direction."""
    hidden = [set(pair.split("-")) for pair in pairs]
    files = [path for path in sorted(folder.glob("*.tsv.gz")) if set(languages_of(path)) not in hidden]
    if not files:
        sys.exit(f"{folder} holds no dictionaries named like eng-spa.tsv.gz.")
    return files


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
