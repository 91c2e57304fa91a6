"""The checks that keep a bad night from replacing a good dictionary.

Counts are compared with the best since a change was last accepted, so a slow loss is stopped like a sudden one.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexweave.errors import LexweaveError
from lexweave.project.file import GuardLimits
from lexweave.releases.manifest import Quality, SourceRecord

FEW = 5  # so few rows may be a large share of a tiny list, and still be an everyday edit
ACCEPT = "If the change was meant, run `lexweave update --accept-changes` once; the limits are under [guards]."


class Finding(NamedTuple):
    guard: str
    subject: str
    problem: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.problem}"


class GuardError(LexweaveError):
    exit_code = 3

    def __init__(self, findings: Sequence[Finding], advice: str = ACCEPT) -> None:
        lines = "".join(f"\n  [{finding.guard}] {finding}" for finding in findings)
        super().__init__(f"nothing was published:{lines}\n{advice}")
        self.findings = findings


def _is_large(lost: float, total: int, limit: float) -> bool:
    return lost > limit * total and lost > min(FEW, total / 2)


def vanished(old: Mapping[str, SourceRecord], new: Mapping[str, SourceRecord], origins: set[str]) -> Iterator[Finding]:
    """Not a source whose entry was taken out of the project file, nor one that was only renamed."""
    contents = [sorted(source.sha256.values()) for name, source in new.items() if name not in old]
    for name, source in old.items():
        if name not in new and source.origin in origins and sorted(source.sha256.values()) not in contents:
            yield Finding("vanished", name, f"it was in {source.origin}, with {source.entries:,} entries, and is gone")


def shrunken(name: str, source: SourceRecord, limits: GuardLimits) -> Iterator[Finding]:
    if _is_large(source.most_entries - source.entries, source.most_entries, limits.source_loss):
        lost = 1 - source.entries / source.most_entries
        problem = f"it has {source.entries:,} entries, {lost:.0%} fewer than the {source.most_entries:,} that it had"
        yield Finding("shrunken", name, problem)


def rewritten(name: str, old: SourceRecord, new: SourceRecord, gone: float, limits: GuardLimits) -> Iterator[Finding]:
    """`gone` is the share of its old pairs that it no longer has. What shrinking explains is left to that guard."""
    replaced = gone * old.entries - max(old.entries - new.entries, 0)
    if _is_large(replaced, old.entries, limits.source_change):
        problem = f"about {replaced / old.entries:.0%} of its pairs were replaced by others; are its columns in line?"
        yield Finding("rewritten", name, problem)


def lost_pairs(name: str, removed: int, before: int, now: int, most: int, limits: GuardLimits) -> Iterator[Finding]:
    """Pairs that the user rejected are no loss."""
    if _is_large(removed, before, limits.pair_loss):
        yield Finding("pairs", name, f"{removed:,} of its {before:,} pairs would be removed")
    elif _is_large(most - now, most, limits.pair_loss):
        yield Finding("pairs", name, f"it would have {now:,} pairs, and has had {most:,}")


def worse_quality(quality: Quality | None, limits: GuardLimits) -> Iterator[Finding]:
    if quality and quality.best_f1 - quality.f1 > limits.quality_loss:
        problem = f"hidden and inferred again, it has an F1 of {quality.f1:.3f}, down from {quality.best_f1:.3f}"
        yield Finding("quality", quality.hidden, problem)
