"""The pairs that one release adds to another, removes and rescores."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lexweave.errors import InputError
from lexweave.releases.folders import Release, is_copy
from lexweave.releases.manifest import Inputs
from lexweave.text.spreadsheets import protected

KINDS = ("added", "removed", "rescored")
RESCORED_BY = 0.05  # a smaller move of the confidence is no news
VERDICTS, VERSION = "the verdicts", "the version of lexweave"

Kept = dict[tuple[str, str], float]  # source and target -> confidence


class Change(NamedTuple):
    pair: str
    change: str  # one of KINDS
    source: str
    target: str
    before: float | None
    after: float | None


def output_rows(path: Path) -> Iterator[dict[str, str]]:
    """The rows of a TSV that any lexweave wrote, by its header."""
    with path.open(encoding="utf-8") as stream:
        header = next(stream, "").removesuffix("\n").split("\t")
        yield from (dict(zip(header, line.removesuffix("\n").split("\t"), strict=True)) for line in stream)


def read_kept(path: Path) -> Kept:
    """Rows that differ in part of speech alone are one pair."""
    return {(row["source"], row["target"]): float(row["confidence"] or 1) for row in output_rows(path)}


def kept_in(release: Release, pair: str) -> Kept:
    """From the release's folder, or, if that file is damaged, from its copy in the workspace."""
    if pair not in release.manifest.pairs:
        return {}
    name = release.manifest.pairs[pair].file
    for path in (release.folder / name, release.folder.parents[1] / name):
        if is_copy(path, release.manifest.outputs.get(name, "")):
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
    """TSV with a header, for a spreadsheet."""
    yield "\t".join(Change._fields)
    for change in changes:
        yield "\t".join("" if value is None else protected(str(value)) for value in change)


def differences(old: Inputs, new: Inputs) -> dict[str, str]:
    """How each source or setting that differs does so, by its name; and likewise VERDICTS and VERSION."""
    found = {}
    if (old.format, old.lexweave) != (new.format, new.lexweave):
        found[VERSION] = f"lexweave has changed, from {old.lexweave} to {new.lexweave}"
    for name in sorted(old.sources.keys() | new.sources.keys()):
        before, after = old.sources.get(name), new.sources.get(name)
        if before is None or after is None:
            found[name] = f"{name} is {'gone' if before else 'new'}"
        elif not before.is_same(after):
            found[name] = f"{name} has changed, from {before.entries:,} to {after.entries:,} entries"
    for name in old.settings | new.settings:
        was, value = old.settings.get(name), new.settings.get(name)
        if was != value and (was or value):  # a setting that is off may be unknown to one
            found[name] = f"{name} was {_shown(was)} and is now {_shown(value)}"
    if old.verdicts != new.verdicts:
        counts = old.verdict_count, new.verdict_count
        found[VERDICTS] = "the verdicts have changed" + (
            "" if None in counts else ", from {:,} to {:,}".format(*counts)
        )
    return found


def _shown(setting: object) -> str:
    return "not set" if setting is None else repr(setting)


def input_changes(old: Inputs, new: Inputs) -> list[str]:
    """Why two releases differ."""
    return list(differences(old, new).values())
