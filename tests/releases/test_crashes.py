"""Updates in forked processes, which meet their mishap at a chosen change to the disk."""

import errno
import itertools
import os
import random
import shutil
import signal
import sys
import traceback
from pathlib import Path

import pytest

from lexweave.cli.app import main
from lexweave.project.verdicts import read_verdicts
from lexweave.releases.folders import current_release
from lexweave.store.workspace import Workspace
from small_projects import SIZE, edit_project, kept, pair, published, write_sources

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

GROWING = ("open", "os.mkdir", "os.symlink")
CHANGING = (*GROWING, "os.rename", "os.remove", "os.rmdir")


def start(at_change, *command):
    """Calls `at_change(number, event, path)` before each change that the command makes to the disk."""
    if child := os.fork():
        return child
    numbers = itertools.count()

    def watch(event, arguments):
        writes = event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if event in CHANGING and writes and "__pycache__" not in str(arguments[0]):
            at_change(next(numbers), event, str(arguments[0]))

    code = 99
    sys.dont_write_bytecode = True  # a limit on file size would truncate it
    try:
        sys.argv = ["lexweave", *(command or ("update", "--threads", "1"))]
        sys.addaudithook(watch)
        main()
    except SystemExit as end:
        code = end.code
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(code)


def finish(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def killing_at(point):
    return lambda number, *_: number == point and os.kill(os.getpid(), signal.SIGKILL)


class Night:
    """A project whose next update replaces one output, drops one and adds one."""

    def __init__(self, lexweave, folder):
        self.lexweave, self.saved = lexweave, folder / "saved"
        edit_project("formats = []", 'formats = ["dix"]')
        lexweave("update")
        self.old = published()
        shutil.copytree("outputs", self.saved)
        edit_project('["dix"]', '["tiad"]')
        write_sources("eng-spa", "spa-fra", size=SIZE + 5)
        log = os.open(folder / "log", os.O_WRONLY | os.O_CREAT)
        assert finish(start(lambda _, event, path: os.write(log, f"{event} {path}\n".encode()))) == 0
        os.close(log)
        self.changes, self.new, self.files = (folder / "log").read_text().splitlines(), published(), self.everything()
        sealed = next(n for n, line in enumerate(self.changes) if line.endswith("-release") and "rename" in line)
        self.seeded, self.switching = random.Random(5).sample(range(sealed), 20), range(sealed, len(self.changes))

    def everything(self):
        paths = (path for path in Path("outputs").rglob("*") if ".lexweave" not in path.parts)
        dated = ("release.json", "report.html")
        return {path: path.is_file() and path.name not in dated and path.read_bytes() for path in paths}

    def reset(self):
        shutil.rmtree("outputs")
        shutil.copytree(self.saved, "outputs")

    def check_recovery(self):
        assert not current_release(Workspace()).damaged()
        self.lexweave("update")
        assert self.everything() == self.files
        assert not [path for path in self.files if path.is_symlink()]


@pytest.fixture
def night(project, lexweave):
    return Night(lexweave, project)


def test_a_kill_at_20_seeded_points_and_at_every_step_of_the_switch(night):
    seen = []
    for point in [*night.seeded, *night.switching]:
        night.reset()
        assert finish(start(killing_at(point))) == -signal.SIGKILL
        seen.append([night.old, night.new].index(published()))
        night.check_recovery()
    assert seen == sorted(seen) and set(seen) == {0, 1}


def test_without_links_each_file_is_whole_and_the_next_update_completes_the_switch(night):
    for point in itertools.count(night.switching[0]):

        def mishap(number, event, path, point=point):
            killing_at(point)(number)
            if event == "os.symlink":
                raise OSError(errno.EPERM, "no links here")

        night.reset()
        code = finish(start(mishap))
        assert all(content in (night.old.get(name), night.new.get(name)) for name, content in published().items())
        night.check_recovery()
        if code != -signal.SIGKILL:
            assert code == 0
            break


def test_a_kill_during_the_first_release_publishes_all_or_nothing(project, lexweave):
    first = published()
    for point in itertools.count(0, 2):
        shutil.rmtree("outputs/releases")
        for output in Path("outputs").glob("eng-fra.*"):
            output.unlink()
        code = finish(start(killing_at(point)))
        assert published() in ({}, first)
        lexweave("update")
        assert published() == first
        if code == 0:
            break


def test_a_disk_that_fills_at_any_point(night):
    growing = [point for point, change in enumerate(night.changes) if change.startswith(GROWING)]
    for point in [*random.Random(6).sample(growing, 8), *growing[-8:]]:

        def mishap(number, event, path, point=point):
            if number >= point and event in GROWING:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

        night.reset()
        assert (finish(start(mishap)), published()) in ((6, night.old), (0, night.new))
        night.check_recovery()


@pytest.mark.parametrize("limit", [100, 3000, 7000])
def test_a_write_that_stops_half_way(night, limit):
    night.reset()
    assert finish(start(lambda *_: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))) == 6
    assert published() == night.old
    night.check_recovery()


def test_damaged_checkpoints_are_made_again(project, lexweave):
    before, chance = published(), random.Random(7)
    for stage in ("ingest", "graph", "propagate", "score", "decide", "export"):
        for damage in (lambda data: data[: len(data) // 2], lambda data: data[:-1] + bytes([data[-1] ^ 1])):
            path = chance.choice(sorted(filter(Path.is_file, Path("outputs/.lexweave", stage).rglob("*"))))
            path.write_bytes(damage(path.read_bytes()))
            assert path.name in before or "stale" in lexweave("status").out  # an output's published copy serves too
            assert lexweave("update", "--json").json["status"] == "unchanged"
            assert published() == before


def test_during_an_update_another_is_refused_and_a_verdict_survives(project, lexweave):
    write_sources("eng-spa", "spa-fra", size=SIZE + 1)
    child = start(lambda _, event, path: path.endswith("changes.tsv") and event == "open" and pause())
    try:
        assert os.WIFSTOPPED(os.waitpid(child, os.WUNTRACED)[1])
        Path("outputs/.lexweave/.lexweave-lock").unlink()
        refusal = lexweave("update", "--json", code=4)
        assert refusal.json["status"] == "busy" and "another lexweave" in refusal.err
        lexweave("reject", "eng-fra", *pair(1))
    finally:
        os.kill(child, signal.SIGCONT)
    assert finish(child) == 0 and len(read_verdicts(Path("verdicts.tsv"))) == 1
    lexweave("update")
    assert pair(1) not in kept() and len(kept()) == SIZE


def pause(times=itertools.count()):  # noqa: B008
    if not next(times):
        os.kill(os.getpid(), signal.SIGSTOP)


def test_writers_of_verdicts_lose_nothing_even_when_killed(project, lexweave):
    writers = [start(lambda *_: None, "reject", "eng-fra", *pair(meaning)) for meaning in range(12)]
    assert [finish(writer) for writer in writers] == [0] * 12
    for point in itertools.count():
        code = finish(start(killing_at(point), "accept", "eng-fra", *pair(20)))
        found = {verdict[2:4] for verdict in read_verdicts(Path("verdicts.tsv"))}
        assert found - {pair(20)} == set(map(pair, range(12)))
        if code == 0:
            break
    assert pair(20) in found
    assert sorted(os.listdir()) == [".lexweave-lock", "lexweave.toml", "lists", "outputs", "verdicts.tsv"]  # noqa: PTH208
