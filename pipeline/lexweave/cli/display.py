"""Progress bars, for a terminal that a person watches."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from lexweave.cli.terminal import printable
from lexweave.progress import Advance, Progress

_KEPT_BARS = 10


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


@contextmanager
def shown_bars() -> Iterator[Progress]:
    """Yield a progress handler that draws bars on the standard error."""
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as display:
        yield Bars(display)
