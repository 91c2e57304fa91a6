"""Releases: numbered folders that never change, and a pointer to the current one.

A folder that holds the file UNPUBLISHED is no release unless the pointer names it. The file is there from before the
folder gets its number until after the switch, and again while the folder is being pruned. The file
ROLLED_BACK marks a release that the user went back from, so that the pointer is not the only record of that.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import LexweaveError
from lexweave.releases.manifest import MANIFEST, DamagedReleaseError, Manifest, read_manifest, write_manifest
from lexweave.store.files import file_digest, has_digest, sync_file, sync_folder
from lexweave.store.workspace import Workspace

UNPUBLISHED = ".unpublished"
ROLLED_BACK = ".rolled-back"
NUMBER = "number"  # the file of which the pointer is a copy


class Release(NamedTuple):
    folder: Path
    manifest: Manifest

    @property
    def number(self) -> int:
        return self.manifest.number

    def damaged(self) -> list[str]:
        """Return the files that are not as they were published."""
        files = self.manifest.outputs | self.manifest.records
        return [name for name, digest in files.items() if not is_copy(self.folder / name, digest)]


def text_digest(path: Path) -> str:
    """Return the SHA-256 that a file would have with plain line ends."""
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while data := stream.read(1 << 20) + stream.readline(1 << 20):
            digest.update(data.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def is_copy(path: Path, digest: str) -> bool:
    """Say whether a file has a published digest, but for the line ends that git's autocrlf may have given it."""
    return has_digest(path, digest) or (path.is_file() and text_digest(path) == digest)


def folder_of(workspace: Workspace, number: int) -> Path:
    return workspace.releases / f"{number:04}"


def _numbered(workspace: Workspace) -> list[int]:
    names = {path.name for path in workspace.releases.glob("[0-9]*")}
    return sorted(int(name) for name in names if name.isdecimal() and name == f"{int(name):04}")


def _pointed_at(workspace: Workspace) -> int | None:
    try:
        return int(workspace.pointer.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def release_numbers(workspace: Workspace) -> list[int]:
    """Return the numbers of the releases, oldest first."""

    def is_published(folder: Path) -> bool:
        return (folder / MANIFEST).exists() and not (folder / UNPUBLISHED).exists()

    current = _pointed_at(workspace)
    return [
        number for number in _numbered(workspace) if number == current or is_published(folder_of(workspace, number))
    ]


def is_rolled_back(workspace: Workspace, number: int) -> bool:
    return (folder_of(workspace, number) / ROLLED_BACK).exists()


def current_number(workspace: Workspace) -> int | None:
    """Return the number of the current release.

    Without the pointer, it is the newest that was not rolled back, unless the outputs are those of an earlier one.
    """
    if pointed_at := _pointed_at(workspace):
        return pointed_at

    def is_shown(release: Release) -> bool:
        return all(is_copy(workspace.root / name, digest) for name, digest in release.manifest.outputs.items())

    shown = {release.number for release in readable_releases(workspace) if is_shown(release)}
    return max(
        release_numbers(workspace),
        key=lambda number: (not is_rolled_back(workspace, number), number in shown, number),
        default=None,
    )


def next_number(workspace: Workspace) -> int:
    return max([*_numbered(workspace), _pointed_at(workspace) or 0]) + 1


def current_release(workspace: Workspace) -> Release | None:
    number = current_number(workspace)
    return None if number is None else _open(folder_of(workspace, number))


def open_release(workspace: Workspace, number: int) -> Release:
    if number not in release_numbers(workspace):
        raise LexweaveError(f"{workspace.root} has no release {number}; `lexweave releases` lists those that it has")
    return _open(folder_of(workspace, number))


def _open(folder: Path) -> Release:
    return Release(folder, read_manifest(folder))


def readable_releases(workspace: Workspace, after: int = 0) -> Iterator[Release]:
    """Yield the releases whose manifests are whole, newest first."""
    for number in reversed(release_numbers(workspace)):
        if number > after:
            with suppress(DamagedReleaseError):
                yield _open(folder_of(workspace, number))


def seal(workspace: Workspace, draft: Path, manifest: Manifest, outputs: list[str]) -> Release:
    """Put a draft on disk for good, under its number. It is not yet published."""
    (draft / NUMBER).write_bytes(b"%d\n" % manifest.number)
    digests = {path.name: file_digest(path) for path in sorted(draft.iterdir())}
    published = {name: digests.pop(name) for name in sorted(outputs)}
    manifest = manifest.model_copy(update={"outputs": published, "records": digests})
    write_manifest(manifest, draft)
    (draft / UNPUBLISHED).touch()
    for path in draft.iterdir():
        sync_file(path)
    sync_folder(draft)
    folder = draft.rename(folder_of(workspace, manifest.number))
    sync_folder(workspace.releases)
    return Release(folder, manifest)


def tidy_releases(workspace: Workspace) -> None:
    """Make the marks agree with the pointer, and discard what was never published."""
    current = current_number(workspace)
    for number in _numbered(workspace):
        folder = folder_of(workspace, number)
        if number == current:
            for mark in filter(Path.exists, (folder / UNPUBLISHED, folder / ROLLED_BACK)):
                mark.unlink()
                sync_folder(folder)
        elif (folder / UNPUBLISHED).exists():
            discard(folder)
        elif current and number > current and (folder / MANIFEST).exists() and not is_rolled_back(workspace, number):
            (folder / ROLLED_BACK).touch()
            sync_folder(folder)


def discard(folder: Path) -> None:
    """Delete the files that a release's manifest lists. Any others are the user's, and keep the folder."""
    (folder / UNPUBLISHED).touch()
    with suppress(DamagedReleaseError):
        manifest = read_manifest(folder)
        for name in (*manifest.outputs, *manifest.records):
            (folder / name).unlink(missing_ok=True)
    (folder / MANIFEST).unlink(missing_ok=True)
    (folder / ROLLED_BACK).unlink(missing_ok=True)
    (folder / UNPUBLISHED).unlink()
    with suppress(OSError):
        folder.rmdir()
