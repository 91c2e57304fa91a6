"""The pairs that one release adds to another, removes and rescores."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Verdict, describe, topic_of
from lexweave.errors import InputError
from lexweave.project.verdicts import read_verdicts
from lexweave.releases.folders import Release, is_copy
from lexweave.releases.manifest import Inputs, SourceRecord
from lexweave.store.workspace import VERDICTS_FILE
from lexweave.text.spreadsheets import protected

KINDS = ("added", "removed", "rescored")
RESCORED_BY = 0.05  # a smaller move of the confidence is no news
VERDICTS, VERSION = "the verdicts", "the version of lexweave"
FILE = "the "  # starts the name of a setting that is the digest of a file
MODEL, EVIDENCE = "the model", "the evidence "

Kept = dict[tuple[str, str], float]  # source and target -> confidence


class Change(NamedTuple):
    pair: str
    change: str  # one of KINDS
    source: str
    target: str
    before: float | None
    after: float | None


def output_rows(path: Path) -> Iterator[dict[str, str]]:
    """Yield the rows of a TSV that any lexweave wrote, by its header."""
    with path.open(encoding="utf-8") as stream:
        header = next(stream, "").removesuffix("\n").split("\t")
        yield from (dict(zip(header, line.removesuffix("\n").split("\t"), strict=True)) for line in stream)


def read_kept(path: Path) -> Kept:
    """Return an output's pairs. One that stands in several senses or parts of speech has its highest confidence."""
    kept = Kept()
    for row in output_rows(path):
        words = row["source"], row["target"]
        kept[words] = max(float(row["confidence"] or 1), kept.get(words, 0))
    return kept


def kept_in(release: Release, pair: str) -> Kept:
    """Return a release's pairs, from its folder or, if that file is damaged, from its copy in the workspace."""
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
    """Yield the lines of a TSV with a header, fit for a spreadsheet."""
    yield "\t".join(Change._fields)
    for change in changes:
        yield "\t".join("" if value is None else protected(str(value)) for value in change)


def differences(old: Inputs, new: Inputs) -> dict[str, str]:
    """Describe each source and setting that differs, by its name; and likewise VERDICTS and VERSION."""
    found = {}
    if (old.format, old.lexweave) != (new.format, new.lexweave):
        found[VERSION] = f"lexweave has changed, from {old.lexweave} to {new.lexweave}"
    for name in sorted(old.sources.keys() | new.sources.keys()):
        before, after = old.sources.get(name), new.sources.get(name)
        if before is None or after is None:
            found[name] = f"{name} is {'gone' if before else 'new'}"
        elif not before.is_same(after):
            found[name] = f"{name} {source_change(before, after)}"
    for name in old.settings | new.settings:
        was, value = old.settings.get(name), new.settings.get(name)
        # A setting that is off may be unknown to one. Only with_listed has a default that is neither on nor off.
        if was != value and (was or value or name == "with_listed"):
            of_file = "has changed" if was and value else "is new" if value else "is gone"
            found[name] = f"{name} {of_file if name.startswith(FILE) else _moved(was, value)}"
    if old.verdicts != new.verdicts:
        counts = old.verdict_count, new.verdict_count
        counted = "" if None in counts or counts[0] == counts[1] else ", from {:,} to {:,}".format(*counts)
        found[VERDICTS] = f"the verdicts have changed{counted}"
    return found


def source_change(before: SourceRecord, after: SourceRecord) -> str:
    """Describe how a source's content and options have changed, in words that follow its name."""
    options = [
        f"its {name} {_moved(before.stated.get(name), after.stated.get(name))}"
        for name in before.stated | after.stated
        if before.stated.get(name) != after.stated.get(name)
    ]
    counts = f"from {before.entries:,} to {after.entries:,} entries"
    if before.has_content_of(after):
        return f"is unchanged, but {'; '.join(options)}" + (
            f", so it went {counts}" * (before.entries != after.entries)
        )
    edit = f"has changed, {counts if before.entries != after.entries else f'and still has {after.entries:,} entries'}"
    return "; ".join([edit, *options])


def _moved(was: object, value: object) -> str:
    return "was {} and is now {}".format(*("not set" if each is None else repr(each) for each in (was, value)))


def verdict_changes(old: Release | None, verdicts: Sequence[Verdict]) -> list[str]:
    """Describe the verdicts that are new, changed or gone since a release. Without its copy of them, none is known."""
    digest = old and old.manifest.records.get(VERDICTS_FILE)
    if old is None or (digest and not is_copy(old.folder / VERDICTS_FILE, digest)):
        return []
    before = {topic_of(verdict): verdict for verdict in read_verdicts(old.folder / VERDICTS_FILE)}
    after = {topic_of(verdict): verdict for verdict in verdicts}
    return [
        f"{'changed to' if topic in before else 'new'}: {describe(verdict)}"
        for topic, verdict in after.items()
        if topic not in before or before[topic][4:] != verdict[4:]
    ] + [f"gone: {describe(verdict)}" for topic, verdict in before.items() if topic not in after]
