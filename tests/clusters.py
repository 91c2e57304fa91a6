"""A real Dask scheduler and workers on loopback. Use it with `from clusters import cluster  # noqa: F401`.

The processes start in an empty folder, so a relative path of the client means nothing to them. They can import this
module, which therefore also holds the block functions that tests send to them.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lexweave.propagation.push import _push_block

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LoopbackCluster:
    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []

    def _start(self, program, options, first_path=None):
        paths = [first_path, Path(__file__).parent, os.environ.get("PYTHONPATH")]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(str(path) for path in paths if path)}
        command = [sys.executable, "-m", f"distributed.cli.{program}", *LOOPBACK, *options]
        with (self.folder / "log").open("ab") as log:
            self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log))
        return self.processes[-1]

    def start_scheduler(self):
        announcement = self.folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", ["--port", "0", "--scheduler-file", announcement])
        deadline = time.monotonic() + 120
        while not (announcement.exists() and announcement.read_text().rstrip().endswith("}")):
            assert self.scheduler.poll() is None and time.monotonic() < deadline, (self.folder / "log").read_text()
            time.sleep(0.05)
        self.address = json.loads(announcement.read_text())["address"]

    def add_workers(self, count, first_path=None):
        """Start workers and wait for them. Without a nanny, one that is killed stays dead."""
        from distributed import Client

        options = [self.address, "--no-nanny", "--nthreads", "1", "--memory-limit", "0", "--local-directory", "."]
        self.workers += [self._start("dask_worker", options, first_path) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(sum(worker.poll() is None for worker in self.workers), timeout=120)

    def kill(self, process):
        process.kill()
        process.wait()

    def close(self):
        for process in self.processes:
            self.kill(process)


@pytest.fixture
def empty_cluster(tmp_path_factory):
    """A scheduler without workers."""
    pytest.importorskip("distributed")
    yield from _running(tmp_path_factory, workers=0)


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler at `.address` with two `.workers`, which `.kill(worker)` ends without warning."""
    pytest.importorskip("distributed")
    yield from _running(tmp_path_factory, workers=2)


def _running(tmp_path_factory, workers):
    started = LoopbackCluster(tmp_path_factory.mktemp("cluster"))
    try:
        started.start_scheduler()
        if workers:
            started.add_workers(workers)
        yield started
    finally:
        started.close()


def describe(shared, block):
    time.sleep(0.05)
    return block, os.getpid(), id(shared), shared.values.flags.writeable, shared.values[block : block + 2]


def mapped_file(shared, block):
    time.sleep(0.1)
    return os.getpid(), Path(shared.values.base.filename).stat().st_ino, shared.values.sum()


def throw(error, block):
    raise error


def push_or_die(shared, span):
    """Push a block, unless this is the doomed process and it is past the first labels."""
    job, doomed = shared
    if os.getpid() == doomed and span[0] >= len(job.seeds.nodes) // 4:
        os.kill(doomed, signal.SIGKILL)
    time.sleep(0.1)
    return _push_block(job, span)


def pause(seconds, block):
    time.sleep(seconds)
    return block
