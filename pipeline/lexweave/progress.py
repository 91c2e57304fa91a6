"""How long work tells its caller where it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[], None]


class Progress:
    """Reports nothing. The command line passes in a subclass that draws bars."""

    @contextmanager
    def task(self, title: str, steps: int = 1) -> Iterator[Advance]:
        """Span one piece of work. Call the yielded function after each step, from any thread."""
        yield lambda: None

    def note(self, message: str) -> None:
        """Tell the user something that is not an error."""


SILENT = Progress()
