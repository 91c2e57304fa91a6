"""The one way to write a file that the user named.

What lexweave wrote there is replaced, if nobody has edited it since. Verdicts, sources, projects and releases are
refused. Any other file is set aside.
"""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_cache_path

from lexweave.errors import InputError
from lexweave.progress import Progress
from lexweave.store.checkpoints import json_digest
from lexweave.store.files import file_digest, has_digest, naming_failures, replacing
from lexweave.store.ledger import Ledger
from lexweave.store.workspace import PROJECT_FILE, SPOT_CHECKS_FILE, VERDICTS_FILE, Workspace

_VERDICTS_START = re.compile(rb"^\W*lexweave (verdicts|spot checks)\W+format|^source_lang\t.*\tverdict\b", re.MULTILINE)
_PROJECT_START = re.compile(rb"^\[\[source\]\]", re.MULTILINE)


@contextmanager
def writing(
    path: Path, progress: Progress, inputs: Sequence[Path] = (), sources: Sequence[Path] = ()
) -> Iterator[Path]:
    """Yield a draft of the same name, which becomes `path` if the block ends without an error.

    `inputs` are the files that it is made from. `sources` are those of the user's project.
    """
    require_writable(path, inputs, sources)
    with naming_failures(path), replacing(path) as draft:
        yield draft
        digest = file_digest(draft)
        if _ledger(path).has(path) or (has_digest(path, digest) and not path.is_symlink()):
            shutil.copymode(path, draft)
        elif os.path.lexists(path):
            progress.note(f"warning: {path} was not as lexweave wrote it, and is now {move_aside(path)}")
    with suppress(OSError):  # without the record, the next writing sets the file aside
        _ledger(path).add(digest, _names(inputs))


def require_writable(path: Path, inputs: Sequence[Path] = (), sources: Sequence[Path] = ()) -> None:
    """Make the refusals of `writing`, for a caller that has long work to do first."""
    if reason := _role(path) or _role(Path(os.path.realpath(path))):
        problem = reason
    elif is_one_of(path, inputs):
        problem = "it is being read, and writing would overwrite it"
    elif is_one_of(path, sources) and not (inputs and _ledger(path).has(path, _names(inputs))):
        problem = "it is one of your sources"
    else:
        return
    raise InputError(path, f"{problem}; choose another name", code="protected-file")


def is_one_of(path: Path, files: Sequence[Path]) -> bool:
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def move_aside(path: Path, workspace: Workspace | None = None) -> Path:
    """Rename a file to a name that is never taken for a source's, and return that."""
    if workspace:
        workspace.set_aside.mkdir(exist_ok=True)
        places = (workspace.set_aside / f"{number}-{path.name}" for number in count(1))
    else:
        places = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return path.rename(next(place for place in places if not os.path.lexists(place)))


def _role(path: Path) -> str:
    """Return why nothing may be written at the path, or ""."""
    if path.exists() and not path.is_file():
        return "it is a folder" if path.is_dir() else "it is not a plain file"
    start = b""
    with suppress(OSError), path.open("rb") as stream:
        start = stream.read(1 << 14).replace(b"\0", b"")  # without its zero bytes, UTF-16 is ASCII
    if path.name.casefold() in (VERDICTS_FILE, SPOT_CHECKS_FILE) or _VERDICTS_START.search(start):
        return "it is for your verdicts"
    if path.name.casefold() == PROJECT_FILE or _PROJECT_START.search(start):
        return "it is for a project's settings"
    folders = Path(os.path.realpath(path.parent), path.name).parents
    for folder, workspace in ((folder, Workspace(folder.parent)) for folder in folders):
        if is_one_of(folder, [workspace.cache]) or (
            is_one_of(folder, [workspace.releases]) and workspace.release_folders
        ):
            return f"{folder} holds a workspace's releases or checkpoints"
    if any((release / path.name).exists() for release in Workspace(path.parent).release_folders):
        return "it belongs to a release, which only `lexweave update` replaces"
    return ""


def _ledger(path: Path) -> Ledger:
    """Return the ledger of a file that the user named. It lies in their cache, since no workspace need be near."""
    return Ledger(user_cache_path("lexweave") / "written" / _names([path]))


def _names(paths: Sequence[Path]) -> str:
    return json_digest([os.path.realpath(path) for path in paths])[:32]
