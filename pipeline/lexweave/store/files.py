"""Writes that a crash cannot leave half done."""

import errno
import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lexweave.errors import InputError, LexweaveError

LOCK = ".lexweave-lock"


class BusyError(LexweaveError):
    exit_code = 4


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
def drafting(path: Path) -> Iterator[Path]:
    """Yield a hidden folder beside `path`, and delete what is left in it at the end."""
    draft = draft_of(path)
    try:
        draft.mkdir(parents=True)
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path of the same name to write to. It takes the place of `path` only if the block ends without an error.

    What is there is lost, so a path that the user chose goes through `store.writing` instead.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path) as folder:
        yield (draft := folder / path.name)
        sync_file(draft)
        draft.replace(path)
        sync_folder(path.parent)


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    """Report a failure to write `path`, or a draft of it, under that name. A library's own error becomes an OSError."""
    try:
        yield
    except InputError as error:
        if ".draft-" not in str(error.path):
            raise
        raise InputError(path, error.problem, error.line) from None
    except OSError as error:
        if error.filename and ".draft-" not in str(error.filename):
            raise
        raise OSError(error.errno, f"cannot be written: {error.strerror or error}", str(path)) from error
    except Exception as error:
        if isinstance(error, LexweaveError) or type(error).__module__ == "builtins":
            raise
        raise OSError(errno.EIO, f"cannot be written; is the disk full? ({error})", str(path)) from error


def remove_drafts(folder: Path, name: str = "") -> None:
    """Remove what a killed writer left of one file, or of any. The caller holds the lock that its writers take."""
    for path in folder.glob(".draft-*"):
        if re.fullmatch(rf"\.draft-[0-9a-f]{{8}}-{re.escape(name) or '.+'}", path.name):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


@contextmanager
def taking_turns(folder: Path, patience: float = -1) -> Iterator[None]:
    """Be the only writer in a folder. Raise BusyError after waiting `patience` seconds, unless that is negative.

    The system frees the lock when its holder dies. Its empty file stays, since deleting it could let two writers in.
    """
    try:
        held = FileLock(folder / LOCK).acquire(timeout=patience)
    except Timeout:
        raise BusyError(f"another lexweave is working in {folder}; try again when it has finished") from None
    with held:
        yield
