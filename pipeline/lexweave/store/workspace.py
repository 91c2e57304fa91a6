"""The folder that holds the outputs, with everything that can be rebuilt in a hidden folder inside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lexweave.errors import LexweaveError
from lexweave.store.files import taking_turns
from lexweave.store.ledger import Ledger

DEFAULT_WORKSPACE = Path("outputs")
PROJECT_FILE = "lexweave.toml"
VERDICTS_FILE = "verdicts.tsv"
SPOT_CHECKS_FILE = "spot-checks.tsv"
READER_PATIENCE = 10  # seconds that a run or an update waits for a command such as `explain`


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

    @property
    def release_folders(self) -> list[Path]:
        return [manifest.parent for manifest in self.releases.glob("*/release.json")]

    @property
    def pointer(self) -> Path:
        """Return the file that holds the number of the current release."""
        return self.releases / "current"

    @property
    def ledger(self) -> Ledger:
        """Return the record of what runs have written here, which travels with the workspace."""
        return Ledger(self.cache / "written.json")

    @property
    def set_aside(self) -> Path:
        return self.root / "set-aside"

    @property
    def trial(self) -> Path:
        return self.root / "trial"

    @property
    def run_outputs(self) -> Path:
        """Return the folder that a run writes to. Only an update may replace a release's files."""
        return self.trial if self.pointer.exists() or self.release_folders else self.root

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root.resolve())

    def require_apart_from(self, project_file: Path) -> None:
        if self.holds(project_file.parent):
            raise LexweaveError(f"the workspace {self.root} would hold the project itself; give it a folder of its own")

    @contextmanager
    def releases_locked(self) -> Iterator[None]:
        """Be the only writer, with a second lock that deleting the cache cannot break."""
        self.releases.mkdir(parents=True, exist_ok=True)
        with taking_turns(self.releases, 0), self.locked(READER_PATIENCE):
            yield

    @contextmanager
    def locked(self, patience: float = 0) -> Iterator[None]:
        """Be the only writer, or raise BusyError."""
        self.cache.mkdir(parents=True, exist_ok=True)
        with taking_turns(self.cache, patience):
            if not (ignore := self.cache / ".gitignore").is_file() or not ignore.stat().st_size:
                ignore.write_text("*\n", "ascii")
            yield
