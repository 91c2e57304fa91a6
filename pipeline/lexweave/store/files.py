"""Writes that a crash cannot leave half done."""

import hashlib
import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def has_digest(path: Path, digest: str) -> bool:
    return path.is_file() and file_digest(path) == digest


def sync_file(path: Path) -> None:
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())


def sync_folder(folder: Path) -> None:
    """Make the renames in a folder outlast a power cut, where the system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def draft_of(path: Path) -> Path:
    return path.with_name(f".draft-{uuid.uuid4().hex[:8]}-{path.name}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        yield draft
        sync_file(draft)
        draft.replace(path)
        sync_folder(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_drafts(folder: Path, name: str = "") -> None:
    """Remove what a killed writer left of one file, or of any. The caller holds the lock that its writers take."""
    for path in folder.glob(".draft-*"):
        if re.fullmatch(rf"\.draft-[0-9a-f]{{8}}-{re.escape(name) or '.+'}", path.name):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


@contextmanager
def taking_turns(folder: Path, wait: bool = True) -> Iterator[None]:
    """Lock a folder without leaving a file in it. Without `wait`, raise BlockingIOError if another has the lock."""
    if sys.platform == "win32":
        from filelock import FileLock, Timeout

        try:  # Windows cannot lock a folder, but there filelock removes its file
            held = FileLock(folder / ".lexweave-lock").acquire(timeout=-1 if wait else 0)
        except Timeout:
            raise BlockingIOError from None
        with held:
            yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            yield
        finally:
            os.close(descriptor)
