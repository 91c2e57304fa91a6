"""The pairs that one release adds to another, removes and rescores."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import InputError
from lexweave.releases.folders import Release
from lexweave.releases.manifest import Manifest
from lexweave.store.files import has_digest

KINDS = ("added", "removed", "rescored")
RESCORED_BY = 0.05  # a smaller move of the confidence is no news

Kept = dict[tuple[str, str], float]  # source and target -> confidence


class Change(NamedTuple):
    pair: str
    change: str  # one of KINDS
    source: str
    target: str
    before: float | None
    after: float | None


def read_kept(path: Path) -> Kept:
    """From a TSV that lexweave wrote. Rows that differ in part of speech alone are one pair."""
    with path.open(encoding="utf-8", newline="\n") as stream:
        next(stream)
        rows = (line.split("\t", 5) for line in stream)
        return {(row[0], row[1]): float(row[4]) for row in rows}


def kept_in(release: Release, pair: str) -> Kept:
    """From the release's folder, or, if that file is damaged, from its copy in the workspace."""
    if pair not in release.manifest.pairs:
        return {}
    name = release.manifest.pairs[pair].file
    for path in (release.folder / name, release.folder.parents[1] / name):
        if has_digest(path, release.manifest.outputs.get(name, "")):
            return read_kept(path)
    raise InputError(release.folder / name, "it is missing, or has changed since it was published")


def changes_between(pair: str, old: Kept, new: Kept) -> list[Change]:
    moved = (words for words in old.keys() & new.keys() if round(abs(old[words] - new[words]), 6) >= RESCORED_BY)
    groups = zip(KINDS, (new.keys() - old.keys(), old.keys() - new.keys(), moved), strict=True)
    return [
        Change(pair, kind, *words, old.get(words), new.get(words)) for kind, group in groups for words in sorted(group)
    ]


def compare_releases(old: Release | None, new: Release) -> list[Change]:
    pairs = sorted({*(old.manifest.pairs if old else ()), *new.manifest.pairs})
    sides = ((pair, kept_in(old, pair) if old else {}, kept_in(new, pair)) for pair in pairs)
    return [change for side in sides for change in changes_between(*side)]


def tally(changes: Sequence[Change]) -> dict[str, int]:
    return {kind: sum(change.change == kind for change in changes) for kind in KINDS}


def change_lines(changes: Iterable[Change]) -> Iterator[str]:
    """TSV with a header."""
    yield "\t".join(Change._fields)
    for change in changes:
        yield "\t".join("" if value is None else str(value) for value in change)


def input_changes(old: Manifest, new: Manifest) -> Iterator[str]:
    """Why two releases differ."""
    for name in sorted(old.sources.keys() | new.sources.keys()):
        before, after = old.sources.get(name), new.sources.get(name)
        if before is None or after is None:
            yield f"{name} is {'gone' if before else 'new'}"
        elif (before.sha256, before.options) != (after.sha256, after.options):
            yield f"{name} has changed, from {before.entries:,} to {after.entries:,} entries"
    for name, value in new.settings.items():
        if old.settings.get(name) != value:
            yield f"{name} was {old.settings.get(name)!r} and is now {value!r}"
    if old.verdicts != new.verdicts:
        yield "the verdicts have changed"
    if old.lexweave != new.lexweave:
        yield f"lexweave was {old.lexweave} and is now {new.lexweave}"
