"""Going back to an earlier release, and pruning old ones."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from lexweave.dictionary.respelling import current_verdicts
from lexweave.dictionary.verdicts import Verdict, describe, judged_pairs
from lexweave.errors import LexweaveError
from lexweave.progress import SILENT, Progress
from lexweave.project.verdicts import read_verdicts
from lexweave.releases.changes import Kept, kept_in
from lexweave.releases.folders import (
    Release,
    current_number,
    current_release,
    discard,
    open_release,
    readable_releases,
    release_numbers,
)
from lexweave.releases.guards import Finding, GuardError
from lexweave.releases.manifest import DamagedReleaseError
from lexweave.releases.publishing import publishing, switch
from lexweave.store.workspace import VERDICTS_FILE, Workspace

_LISTED = 20


def roll_back(
    workspace: Workspace,
    number: int | None,
    verdicts: Sequence[Verdict],
    ignore_verdicts: bool = False,
    progress: Progress = SILENT,
) -> Release:
    """Make a release the current one; by default, the one before it."""
    require_releases(workspace)
    with publishing(workspace, progress):
        release = open_release(workspace, _earlier(workspace) if number is None else number)
        if damaged := release.damaged():
            raise LexweaveError(f"release {release.number} is damaged ({', '.join(damaged)}); choose another")
        if broken := broken_verdicts(release, verdicts):
            if not ignore_verdicts:
                advice = "Withdraw them, choose a later release, or go back all the same with --ignore-verdicts."
                raise GuardError(broken, advice)
            for finding in broken:
                progress.note(f"warning: {finding}")
        switch(workspace, trusted_current(workspace), release, progress)
        return release


def trusted_current(workspace: Workspace) -> Release | None:
    """Return the current release, unless its manifest is damaged."""
    with suppress(DamagedReleaseError):
        return current_release(workspace)
    return None


def require_releases(workspace: Workspace) -> int:
    """Return the number of the current release, which must exist."""
    if (number := current_number(workspace)) is None:
        raise LexweaveError(f"{workspace.root} has no release yet; make one with `lexweave update`")
    return number


def _earlier(workspace: Workspace) -> int:
    """Return the release that the current one replaced, so that one that was rolled back is passed over."""
    current, number = trusted_current(workspace), require_releases(workspace)
    older = [other for other in release_numbers(workspace) if other < number]
    if not older:
        raise LexweaveError(f"release {number} is the oldest, so there is none to go back to")
    previous = current.manifest.previous if current else None
    return previous if previous is not None and previous in older else older[-1]


def broken_verdicts(release: Release, verdicts: Sequence[Verdict]) -> list[Finding]:
    """Return the verdicts, made since a release, that its files go against."""
    known, findings = read_verdicts(release.folder / VERDICTS_FILE), []
    for name, pair in release.manifest.pairs.items():
        then, now = judged_pairs(pair.languages, known), judged_pairs(pair.languages, verdicts)
        if later := {words: verdict for words, verdict in now.items() if then.get(words) != verdict}:
            kept = kept_in(release, name)
            later = judged_pairs(pair.languages, _as_spelt_in(kept, pair.languages, later.values()))
            findings += [
                Finding("verdicts", f"release {release.number}", f"it goes against the verdict {describe(verdict)}")
                for words, verdict in later.items()
                if (words in kept) != verdict.accepted
            ]
    more = Finding("verdicts", f"release {release.number}", f"it goes against {len(findings) - _LISTED:,} more")
    return findings[:_LISTED] + [more] * (len(findings) > _LISTED)


def _as_spelt_in(kept: Kept, languages: tuple[str, str], verdicts: Iterable[Verdict]) -> list[Verdict]:
    words = {word for pair in kept for word in zip(languages, pair, strict=True)}
    return current_verdicts(verdicts, lambda *word: word in words)


def prune(workspace: Workspace, keep: int, progress: Progress = SILENT) -> list[int]:
    """Delete all but the newest `keep`. The current release stays, and so do later ones, which hold a rollback."""
    require_releases(workspace)
    with publishing(workspace, progress):
        releases, current = list(readable_releases(workspace)), require_releases(workspace)
        doomed = [release for release in reversed(releases[keep:]) if release.number < current]
        for release in doomed:
            discard(release.folder)
        return [release.number for release in doomed]
