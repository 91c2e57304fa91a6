"""Progress on the terminal: bars where a person watches, plain lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lexweave.cli.terminal import remark
from lexweave.compiled import watch_compiling
from lexweave.progress import Advance, Progress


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
_COMPILING = "Compiling kernels for this machine. This happens once, and takes 15 to 40 seconds."


@contextmanager
def shown_progress() -> Iterator[Progress]:
    with _display() as progress, watch_compiling(lambda: progress.note(_COMPILING)):
        yield progress


@contextmanager
def _display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Lines()
        return
    from lexweave.cli.display import shown_bars

    with shown_bars() as progress:
        yield progress
