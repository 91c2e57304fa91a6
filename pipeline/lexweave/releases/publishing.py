"""Makes a release the current one: all its files at once, and as plain files.

No system renames several files in one step, and links do not survive being copied or committed. So links serve for
the switch alone. Each output and the pointer become links through SWITCH to the old release; SWITCH is turned to
the new one, in one rename; then each link becomes a plain copy. At every moment all of them show the same release.

Where links cannot be made, the pointer changes first and the outputs follow, each in one rename.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexweave.progress import Progress
from lexweave.releases.folders import NUMBER, Release, current_release, is_copy, readable_releases, tidy_releases
from lexweave.releases.manifest import DamagedReleaseError
from lexweave.store.files import draft_of, remove_drafts, replacing, sync_file, sync_folder
from lexweave.store.outputs import retire_outdated, set_aside
from lexweave.store.workspace import Workspace

SWITCH = ".switch"
_GIT_ATTRIBUTES = (
    "# Releases are known by their bytes, so git must keep their line ends.\n/releases/** -text\n/*-*.* -text\n"
)


@contextmanager
def publishing(workspace: Workspace, progress: Progress) -> Iterator[None]:
    """Be the only one to change the releases, having finished or undone what a killed publisher left."""
    with workspace.releases_locked():
        _settle(workspace, progress)
        try:
            yield
        except BaseException:
            with suppress(OSError):
                _settle(workspace, progress)
            raise


def switch(workspace: Workspace, old: Release | None, new: Release, progress: Progress) -> None:
    """Replace the old release's outputs and pointer by the new one's."""
    if not os.path.lexists(attributes := workspace.root / ".gitattributes"):
        with replacing(attributes) as draft:
            draft.write_text(_GIT_ATTRIBUTES, "ascii", newline="\n")
    # The copies come first, so that a full disk stops the switch before it starts.
    copies = {path: draft_of(path) for path in _places(workspace, new)}
    for path, name in _places(workspace, new).items():
        shutil.copyfile(new.folder / name, copies[path])
        sync_file(copies[path])
    places = (_places(workspace, old) if old else {}) | _places(workspace, new)
    for path in places.keys() - {workspace.pointer}:
        _protect(path, workspace, progress)
    coming = {workspace.root / name: new.folder / name for name in new.manifest.outputs}
    retire_outdated(coming, workspace, progress, spared=places)  # the old release stays whole until the switch
    if _turn_switch(workspace, old):
        for path, name in places.items():
            _link(path, _through_switch(workspace, path, name))
        _sync(workspace)
        _link(workspace.releases / SWITCH, Path(new.folder.name))
        _sync(workspace)
    for path in places.keys() - copies.keys():
        path.unlink(missing_ok=True)
    for path, copy in copies.items():
        copy.replace(path)
    _finish(workspace)


def _places(workspace: Workspace, release: Release) -> dict[Path, str]:
    """Return where each of a release's files is published, the pointer first."""
    return {workspace.pointer: NUMBER} | {workspace.root / name: name for name in release.manifest.outputs}


def _through_switch(workspace: Workspace, path: Path, name: str) -> Path:
    return (workspace.releases / SWITCH / name).relative_to(path.parent)


def _is_own_link(path: Path, workspace: Workspace) -> bool:
    name = NUMBER if path == workspace.pointer else path.name
    return path.is_symlink() and path.readlink() == _through_switch(workspace, path, name)


def _turn_switch(workspace: Workspace, release: Release | None) -> bool:
    """Point the switch at a release, and say whether that worked. Windows cannot replace a link to a folder."""
    if os.name == "nt" or workspace.releases.is_symlink():
        return False
    try:
        _link(workspace.releases / SWITCH, Path(release.folder.name if release else "nothing"))
    except OSError:
        return False
    return True


def _link(path: Path, target: Path) -> None:
    draft = draft_of(path)
    draft.symlink_to(target)
    draft.replace(path)


def _protect(path: Path, workspace: Workspace, progress: Progress) -> None:
    """Move a file out of the way unless lexweave wrote it."""
    if not path.exists() and not path.is_symlink():
        return
    if _is_own_link(path, workspace) or workspace.ledger.has(path):
        return
    published = (release.manifest.outputs.get(path.name) for release in readable_releases(workspace))
    if path.is_symlink() or not any(digest and is_copy(path, digest) for digest in published):
        set_aside(path, workspace, progress)


def _settle(workspace: Workspace, progress: Progress) -> None:
    """Finish or undo what a killed publisher left."""
    remove_drafts(workspace.root)
    remove_drafts(workspace.releases)
    try:
        current = current_release(workspace)
    except DamagedReleaseError:  # the outputs stay as they are, until the user says which release to trust
        return
    for path, name in _places(workspace, current).items() if current else ():
        assert current is not None
        digest = (current.manifest.outputs | current.manifest.records).get(name, "")
        if (path.is_symlink() or not is_copy(path, digest)) and is_copy(current.folder / name, digest):
            with replacing(path) as draft:
                shutil.copyfile(current.folder / name, draft)
                if path != workspace.pointer:
                    _protect(path, workspace, progress)
    for path in (workspace.pointer, *workspace.root.iterdir()):
        if _is_own_link(path, workspace) and not path.exists():
            path.unlink()
    _finish(workspace)


def _finish(workspace: Workspace) -> None:
    _sync(workspace)
    if not any(_is_own_link(path, workspace) for path in (workspace.pointer, *workspace.root.iterdir())):
        (workspace.releases / SWITCH).unlink(missing_ok=True)
    tidy_releases(workspace)


def _sync(workspace: Workspace) -> None:
    sync_folder(workspace.releases)
    sync_folder(workspace.root)
