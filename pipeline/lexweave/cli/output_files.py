"""Files that a command writes at the user's request."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from lexweave.cli.bars import Lines
from lexweave.project.context import known_sources
from lexweave.store.writing import require_writable, writing


def output_file(
    path: Path, inputs: Sequence[Path] = (), workspace: Path | None = None, project: Path | None = None
) -> AbstractContextManager[Path]:
    """Return `store.writing` for a path, sparing the project's sources too. It refuses at once, so call it early."""
    sources = known_sources(workspace, project) if path.exists() else []
    require_writable(path, inputs, sources)
    return writing(path, Lines(), inputs, sources)
