"""The folder that holds the outputs, with everything that can be rebuilt in a hidden folder inside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lexweave.errors import LexweaveError

DEFAULT_WORKSPACE = Path("outputs")


class BusyError(LexweaveError):
    exit_code = 4


@dataclass(frozen=True)
class Workspace:
    root: Path = DEFAULT_WORKSPACE

    @property
    def cache(self) -> Path:
        return self.root / ".lexweave"

    @property
    def plan(self) -> Path:
        return self.cache / "plan.json"

    @property
    def downloads(self) -> Path:
        return self.cache / "downloads"

    @property
    def releases(self) -> Path:
        return self.root / "releases"

    @contextmanager
    def locked(self, patience: float = 0) -> Iterator[None]:
        """Be the only writer. The system frees the lock when its holder dies, so none is ever left behind."""
        from filelock import FileLock, Timeout

        self.cache.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.cache / "lock").acquire(timeout=patience)
        except Timeout:
            raise BusyError(f"another lexweave is working in {self.root}; try again when it has finished") from None
        with held:
            yield
