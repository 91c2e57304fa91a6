"""A rollback holds until what caused it has changed.

The suspects are the inputs in which a rolled-back release differs from the good one before it.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from lexweave.errors import InputError
from lexweave.releases.changes import VERDICTS, Kept, compare_releases, differences
from lexweave.releases.folders import Release, is_rolled_back, readable_releases, release_numbers
from lexweave.releases.manifest import Inputs
from lexweave.store.workspace import Workspace


class Hold(NamedTuple):
    release: Release  # the one that was rolled back
    unchanged: list[str]  # its suspects that are still as they were


def find_hold(workspace: Workspace, now: Inputs, outputs: Callable[[], Mapping[str, Kept]]) -> Hold | None:
    """`outputs` infers the pairs that an update would publish. It is called only if some suspects have changed."""
    if not any(is_rolled_back(workspace, number) for number in release_numbers(workspace)):
        return None
    releases = list(readable_releases(workspace))
    good = [release for release in releases if not is_rolled_back(workspace, release.number)]
    for bad in (release for release in releases if is_rolled_back(workspace, release.number)):
        if base := next((release for release in good if release.number < bad.number), None):
            suspects = _suspects(bad, base, [release for release in good if release.number > bad.number])
            changed = suspects & differences(bad.manifest, now).keys()
            restored = bool(changed - differences(base.manifest, now).keys())
            if suspects > changed and (not changed or _returns(bad, base, outputs(), 0.5 if restored else 0)):
                return Hold(bad, sorted(suspects - changed))
    return None


def _suspects(bad: Release, base: Release, later: list[Release]) -> set[str]:
    """Once a later release stands, only a source that goes back to its bad state brings the hold back."""
    differing = set(differences(base.manifest, bad.manifest))
    suspects = differing - {VERDICTS} or differing
    if later:
        suspects &= bad.manifest.sources.keys()
    return suspects.intersection(*(differences(release.manifest, bad.manifest) for release in later))


def _returns(bad: Release, base: Release, outputs: Mapping[str, Kept], share: float) -> bool:
    """Whether over `share` of the pairs that the bad release added and removed would be so again."""
    try:
        changes = [change for change in compare_releases(base, bad) if change.change != "rescored"]
    except InputError:
        return True
    again = sum(((c.source, c.target) in outputs.get(c.pair, ())) == (c.change == "added") for c in changes)
    return again > share * len(changes)
