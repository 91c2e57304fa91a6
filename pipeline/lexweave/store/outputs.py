"""Tells lexweave's own files in a workspace from the user's, which it never overwrites."""

import json
import os
import shutil
from itertools import count
from pathlib import Path

from lexweave.progress import Progress
from lexweave.store.files import file_digest, has_digest, replacing
from lexweave.store.workspace import Workspace


def written_by_runs(workspace: Workspace) -> set[str]:
    """Digests. Losing them costs nothing but a file set aside needlessly."""
    try:
        return set(json.loads(workspace.written.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return set()


def is_among(path: Path, digests: set[str]) -> bool:
    return path.is_file() and not path.is_symlink() and file_digest(path) in digests


def set_aside(path: Path, workspace: Workspace, progress: Progress) -> None:
    if not os.path.lexists(path):
        return
    workspace.set_aside.mkdir(exist_ok=True)
    places = (workspace.set_aside / f"{number}-{path.name}" for number in count(1))
    place = path.rename(next(place for place in places if not os.path.lexists(place)))
    progress.note(
        f"warning: {path} was not as lexweave wrote it, and is now {place}. "
        "Corrections last only as verdicts: see `lexweave accept` and `lexweave reject`"
    )


def copy_output(source: Path, destination: Path, workspace: Workspace, progress: Progress) -> Path:
    digest, written = file_digest(source), written_by_runs(workspace)
    if digest not in written:
        with replacing(workspace.written) as draft:
            draft.write_text(json.dumps(sorted({*written, digest})), "ascii")
    if not has_digest(destination, digest):
        with replacing(destination) as draft:
            shutil.copyfile(source, draft)
            if not is_among(destination, written):
                set_aside(destination, workspace, progress)
    return destination
