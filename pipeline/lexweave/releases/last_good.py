"""Keeps each URL's last good copy: the one from which the current release was made.

A new download stays in its place only if the update goes through, so other commands do not read a refused one.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from lexweave.progress import Progress
from lexweave.project.downloads import DownloadError
from lexweave.project.file import Project
from lexweave.project.sources import download_places, download_sources
from lexweave.releases.folders import Release
from lexweave.releases.guards import ANY_SOURCE
from lexweave.store.files import file_digest, has_digest, replacing
from lexweave.store.workspace import Workspace

RELEASED = ".released"  # beside a copy: its versions that releases were made from, each named by its SHA-256
REFUSED = ".refused"  # beside a copy: the newest download, while it is not in use
LAST_GOOD = "To go on with the last good copy of each download at fault, run `lexweave update --use-last-good`."


class Downloads:
    """The copies of a project's URLs, during one update."""

    def __init__(self, project: Project, workspace: Workspace, releases: Sequence[Release], progress: Progress) -> None:
        """Put by the copies of `releases`: the current one first, and then any that a rollback may go back to."""
        self.project, self.folder, self.progress = project, workspace.downloads, progress
        self.copies = download_places(project, workspace.downloads)
        self.passed_over: dict[str, str] = {}  # a source whose good copy is used -> why
        self.good: dict[str, Path] = {}
        self.lost: set[str] = set()  # sources whose good copy was deleted with the checkpoints
        for name, copy in self.copies.items():
            sources = [release.manifest.sources.get(name) for release in releases]
            digests = [next(iter(source.sha256.values()), "") if source else "" for source in sources]
            _keep_only(copy, digests)
            if digests and has_digest(good := copy.parent / RELEASED / digests[0], digests[0]):
                self.good[name] = good
            elif digests and digests[0]:
                self.lost.add(name)

    def fetch(self, use_last_good: bool) -> None:
        """Bring each copy up to date."""
        for name in sorted(self.lost) if use_last_good else ():
            self.progress.note(f"warning: {self.folder} no longer has the last good copy of {name} to fall back on")
        for name, copy in self.copies.items():
            if (refused := copy.parent / REFUSED / copy.name).is_file():  # so that the server need not send it again
                refused.replace(copy)
            try:
                download_sources(self.project, self.folder, self.progress, only=name)
            except DownloadError as error:
                if name not in self.good:
                    raise
                if not use_last_good:
                    raise DownloadError(name, f"{error.problem}. {LAST_GOOD}") from None
                self.pass_over({name: error.problem})

    def among(self, faults: Mapping[str, str]) -> dict[str, str]:
        """Return the new downloads that may have caused these faults, and that a good copy could stand in for."""
        changed = [name for name, good in self.good.items() if not has_digest(self.copies[name], good.name)]
        named = {name: faults[name] for name in changed if name in faults}
        return named or (dict.fromkeys(changed, faults[ANY_SOURCE]) if ANY_SOURCE in faults else {})

    def pass_over(self, faults: Mapping[str, str]) -> None:
        """Use the good copies of these sources from now on."""
        for name, fault in faults.items():
            self._restore(name)
            self.passed_over[name] = fault
            self.progress.note(f"warning: the last good copy of {name} is used, and not a new download: {fault}")

    def restore(self) -> bool:
        """Put every good copy back in use, and say whether any was not."""
        faults = self.among({ANY_SOURCE: ""})
        for name in faults:
            self._restore(name)
        return bool(faults)

    def _restore(self, name: str) -> None:
        copy, good = self.copies[name], self.good[name]
        if not has_digest(copy, good.name):
            if copy.is_file():
                _duplicate(copy, copy.parent / REFUSED / copy.name)
            _duplicate(good, copy)


def _keep_only(copy: Path, digests: Sequence[str]) -> None:
    """Put a copy by if it has one of the digests, and delete the versions that have none."""
    folder = copy.with_name(RELEASED)
    if copy.is_file() and (digest := file_digest(copy)) in digests and not has_digest(folder / digest, digest):
        _duplicate(copy, folder / digest)
    for old in folder.glob("*"):
        if old.name not in digests and old.is_file():
            old.unlink()


def _duplicate(file: Path, place: Path) -> None:
    """Give a file a second name. Downloads are replaced and never edited, so a hard link serves where there are any."""
    with replacing(place) as draft:
        try:
            os.link(file, draft)
        except OSError:
            shutil.copyfile(file, draft)
