"""Progress on the terminal: bars where a person watches, plain lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from lexweave.cli.terminal import printable, remark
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


class Bars(Progress):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display

    @contextmanager
    def task(self, title: str, steps: int = 1) -> Iterator[Advance]:
        bar = self._display.add_task(printable(title), total=steps if steps > 1 else None)
        yield lambda: self._display.advance(bar)
        self._display.update(bar, total=steps, completed=steps)
        for done in [task for task in self._display.tasks if task.finished][:-_KEPT_BARS]:
            self._display.update(done.id, visible=False)

    def note(self, message: str) -> None:
        self._display.console.print(printable(message), markup=False, highlight=False, emoji=False, soft_wrap=True)


_LOCK = threading.Lock()
_KEPT_BARS = 10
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
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as display:
        yield Bars(display)
