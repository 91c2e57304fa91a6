"""The checks that keep a bad night from replacing a good dictionary.

Each compares with all the releases since a change was last accepted, so slow damage is stopped like sudden damage.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexweave.compiled import Array
from lexweave.errors import LexweaveError
from lexweave.project.file import GuardLimits
from lexweave.releases.manifest import GuardRecord, Quality, SourceRecord

FEW = 5  # so few rows may be a large share of a tiny list, and still be an everyday edit
MOST_DOUBTED = 20  # so few wrong pairs in a large source are remembered, and do not yet stop an update
VERDICT_LOSS = 0.25
ANY_SOURCE = ""  # stands for the cause of a fault in the outputs
ACCEPT = "If the change was meant, run `lexweave update --accept-changes` once; the limits are under [guards]."


class Finding(NamedTuple):
    guard: str
    subject: str
    problem: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.problem}"


class GuardError(LexweaveError):
    exit_code = 3

    def __init__(self, findings: Sequence[Finding], advice: str = ACCEPT, faults: Mapping[str, str] = {}) -> None:
        """Take the findings, and `faults` where they do not say what is wrong with each input."""
        lines = "".join(f"\n  [{finding.guard}] {finding}" for finding in findings)
        super().__init__(f"nothing was published:{lines}\n{advice}")
        self.findings, self.advice = findings, advice
        self.faults = faults or dict(
            (ANY_SOURCE, str(each)) if each.guard in ("pairs", "quality") else (each.subject, each.problem)
            for each in findings
        )


class Tally(NamedTuple):
    """What the other dictionaries make of some new pairs of a source, and of its old ones."""

    contradicted: Array  # the sorted hashes of new pairs
    judged: int
    old_contradicted: int
    old_judged: int
    replacing: bool = False  # only the new pairs that took the place of confirmed ones are counted

    @property
    def share(self) -> float:
        """Estimate the share of the judged new pairs that are words paired by accident."""
        usual = self.old_contradicted / (self.old_judged + 2)  # 0, if no old pair can be judged
        return (len(self.contradicted) / max(self.judged, 1) - usual) / (1 - usual)


def findings_in(records: Sequence[GuardRecord]) -> list[Finding]:
    return [Finding(record.guard, record.subject, record.measured) for record in records if not record.passed]


def _loss(guard: str, subject: str, lost: float, total: int, limit: float, words: str, hint: str = "") -> GuardRecord:
    """Check a loss against its limit. `words` follow "12 of 300"."""
    passed = lost <= limit * total or lost <= min(FEW, total / 2)
    measured = f"{min(max(lost, 0), total):,.0f} of {total:,} {words}; the limit is {limit:.0%}"
    return GuardRecord(guard=guard, subject=subject, measured=measured + ("" if passed else hint), passed=passed)


def vanished(
    old: Mapping[str, SourceRecord], new: Mapping[str, SourceRecord], origins: set[str]
) -> Iterator[GuardRecord]:
    """Yield a failure for each source that is gone, unless it was renamed or taken out of the project file."""
    contents = [sorted(source.sha256.values()) for name, source in new.items() if name not in old]
    for name, source in old.items():
        if name not in new and source.origin in origins and sorted(source.sha256.values()) not in contents:
            measured = f"it was in {source.origin}, with {source.entries:,} entries, and is gone"
            yield GuardRecord(guard="vanished", subject=name, measured=measured, passed=False)


def shrunken(name: str, source: SourceRecord, limits: GuardLimits) -> GuardRecord:
    lost = source.most_entries - source.entries
    return _loss("shrunken", name, lost, source.most_entries, limits.source_loss, "entries are gone")


def rewritten(name: str, gone: float, total: int, now: int, limits: GuardLimits) -> GuardRecord:
    """Check how many pairs were replaced. Of the `gone` ones, those that shrinking explains are left to that guard."""
    replaced, hint = gone - max(total - now, 0), ". Are its columns in line?"
    return _loss("rewritten", name, replaced, total, limits.source_change, "pairs were replaced by others", hint)


def contradicted(name: str, tally: Tally, limits: GuardLimits) -> GuardRecord:
    """Check that the other dictionaries do not contradict a source's new pairs much more often than its old ones."""
    tolerated = min(max(tally.old_judged / 10, FEW), MOST_DOUBTED)
    passed = tally.share <= limits.contradiction or tally.share * tally.judged <= tolerated
    which = "that took the place of pairs which they confirm" if tally.replacing else "that they can judge"
    usual = f", against {tally.old_contradicted / tally.old_judged:.0%} of its old ones" if tally.old_judged else ""
    measured = f"the other dictionaries contradict {len(tally.contradicted):,} of {tally.judged:,} new pairs {which}"
    if not tally.judged:
        measured, usual = "the other dictionaries can judge none of its new pairs", ""
    hint = "" if passed else ". `lexweave audit` lists such rows"
    return GuardRecord(guard="contradicted", subject=name, measured=measured + usual + hint, passed=passed)


def cut_off(name: str, last_pair: tuple[str, str]) -> GuardRecord:
    measured = f"it has lost its last line end and its old last rows, and now ends in {' - '.join(last_pair)!r}"
    return GuardRecord(guard="truncated", subject=name, measured=measured, passed=False)


def perhaps_cut_off(name: str, last_pair: tuple[str, str]) -> GuardRecord:
    measured = f"it has changed, and has no last line end. Is its last row, {' - '.join(last_pair)!r}, whole?"
    return GuardRecord(guard="truncated", subject=name, measured=measured, passed=False)


def lost_pairs(name: str, removed: int, before: int, gone: float, most: int, limits: GuardLimits) -> GuardRecord:
    """Check the pairs `removed` by this update, and those `gone` over all releases. Rejected pairs are no loss."""
    sudden = _loss("pairs", name, removed, before, limits.pair_loss, "pairs are removed")
    slow = _loss("pairs", name, gone, most, limits.pair_loss, "pairs are gone, over several releases")
    return sudden if slow.passed or not sudden.passed else slow


def lost_verdicts(name: str, lost: int, total: int, copy: str) -> GuardRecord:
    words = "verdicts are gone without being withdrawn"
    return _loss("verdicts", name, lost, total, VERDICT_LOSS, words, f". {copy} has those of that release")


def worse_quality(quality: Quality, limits: GuardLimits) -> GuardRecord:
    measured = (
        f"hidden and inferred again, it has an F1 of {quality.f1:.3f}, and had {quality.best_f1:.3f} at best; "
        f"the limit is a fall of {limits.quality_loss:g}"
    )
    passed = quality.best_f1 - quality.f1 <= limits.quality_loss
    return GuardRecord(guard="quality", subject=quality.hidden, measured=measured, passed=passed)
