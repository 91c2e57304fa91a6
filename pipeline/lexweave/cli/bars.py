"""Progress on the terminal: bars where a person watches, plain lines in a log."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from lexweave.cli.terminal import remark
from lexweave.compiled import watch_compiling
from lexweave.progress import Advance, Progress
from lexweave.workers import usable_cores


class Lines(Progress):
    @contextmanager
    def task(self, title: str, steps: int = 1) -> Iterator[Advance]:
        start = time.perf_counter()
        yield lambda: None
        self.note(f"{title}: {time.perf_counter() - start:.1f} s")

    def note(self, message: str) -> None:
        with _LOCK:
            remark(message)


_LOCK = threading.Lock()
_COMPILING = "Compiling the kernels that this job needs. Each is compiled once, and all take 10 to 20 seconds."


@contextmanager
def shown_progress() -> Iterator[Progress]:
    def share_compiling() -> None:
        progress.note(_COMPILING)
        if usable_cores() > 1:
            command, nowhere = [sys.executable, "-P", "-m", "lexweave.workflow.warm_up"], subprocess.DEVNULL
            with suppress(OSError):
                helper = stack.enter_context(subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere))
                stack.callback(helper.kill)

    with ExitStack() as stack, _display() as progress, watch_compiling(share_compiling):
        yield progress


@contextmanager
def _display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Lines()
        return
    from lexweave.cli.display import shown_bars

    with shown_bars() as progress:
        yield progress
