"""A rollback holds for as long as its damage is in the inputs, whatever else is edited.

The suspects are the inputs in which a rolled-back release differs from the good one before it. A source's damage is
the pairs that it gained and lost. If the other dictionaries contradicted some of those, they alone are the damage.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.errors import InputError
from lexweave.releases.changes import KINDS, VERDICTS, Kept, compare_releases, differences
from lexweave.releases.folders import Release, is_rolled_back, readable_releases, release_numbers
from lexweave.releases.guards import FEW
from lexweave.releases.manifest import Inputs
from lexweave.releases.sampling import NO_PAIRS, Pairs, hashes_in
from lexweave.releases.source_pairs import counterpart, source_pairs_of
from lexweave.store.workspace import Workspace

RESIDUE = 0.1  # the share of a source's damage that may be left after a repair, since not all of it need be wrong


class Hold(NamedTuple):
    release: Release  # the one that was rolled back
    causes: dict[str, str]  # what is left of its damage, by the input's present name


@dataclass
class State:
    """The inputs of a release, or those of the update in hand."""

    inputs: Inputs
    load_pairs: Callable[[], Mapping[str, Pairs]]

    @cached_property
    def pairs(self) -> Mapping[str, Pairs]:
        return self.load_pairs()


class _Suspect(NamedTuple):
    name: str
    gained: Array = NO_PAIRS.hashes
    lost: Array = NO_PAIRS.hashes
    contradicted: bool = False  # `gained` holds only pairs that the other dictionaries contradict


def find_hold(workspace: Workspace, now: State, outputs: Callable[[], Mapping[str, Kept]]) -> Hold | None:
    """Return the rollback that is in force, if any. `outputs` infers the pairs, where the inputs leave it in doubt."""
    if not any(is_rolled_back(workspace, number) for number in release_numbers(workspace)):
        return None
    releases = list(readable_releases(workspace))
    good = [release for release in releases if not is_rolled_back(workspace, release.number)]
    for bad in (release for release in releases if is_rolled_back(workspace, release.number)):
        if base := next((release for release in good if release.number < bad.number), None):
            between = [release for release in releases if base.number < release.number <= bad.number]
            later = [release for release in good if release.number > bad.number]
            if causes := _causes(base, between, later, now, outputs):
                return Hold(bad, causes)
    return None


def _state_of(release: Release) -> State:
    return State(release.manifest, lambda: source_pairs_of(release))


def _causes(
    base: Release,
    between: Sequence[Release],
    later: Sequence[Release],
    now: State,
    outputs: Callable[[], Mapping[str, Kept]],
) -> dict[str, str]:
    """Return what holds the rollback from the first of `between` to `base`. `later` are good releases since."""
    good, bad = _state_of(base), _state_of(between[0])
    suspects = list(_suspects(good, bad, between))
    if later:  # what they have in common with the bad release has been approved, and so have their settings
        suspects = [suspect for suspect in suspects if suspect.name in bad.inputs.sources]
    left = {suspect.name: found for suspect in suspects if (found := _left_of(suspect, good, bad, now))}
    for state in map(_state_of, later if left else ()):
        suspects = [suspect for suspect in suspects if not _left_of(suspect, good, bad, state)]
    standing = [suspect for suspect in suspects if suspect.name in left]
    if proven := [suspect for suspect in standing if suspect.contradicted]:
        return dict(left[suspect.name][:2] for suspect in proven)
    if not standing:
        return {}
    causes = dict(left[suspect.name][:2] for suspect in standing)
    if len(standing) == len(suspects):
        if all(left[suspect.name].certain for suspect in standing):
            return causes
        return causes if _share_repeated(base, between[0], outputs(), KINDS, 1) > RESIDUE else {}
    # Some suspects were repaired. Once the proven damage is, the pairs that the others add are no sign of more.
    kinds = ("removed",) if any(suspect.contradicted for suspect in suspects) else ("added", "removed")
    return causes if _share_repeated(base, between[0], outputs(), kinds, 0) > 0.5 else {}


def _suspects(good: State, bad: State, between: Sequence[Release]) -> Iterator[_Suspect]:
    """Yield the inputs that differ. The verdicts are suspect only if nothing else is."""
    differing = differences(good.inputs, bad.inputs).keys()
    sources = [source for release in between for source in release.manifest.sources.values()]
    blamed = hashes_in("".join(source.contradicted + source.doubted for source in sources))
    for name in sorted(differing - {VERDICTS} or differing):
        if name in bad.inputs.sources:
            before = good.pairs.get(counterpart(name, bad.pairs, good.pairs) or "", NO_PAIRS)
            gained = bad.pairs[name].without(before)
            if len(contradicted := np.intersect1d(gained, blamed)) > FEW:
                yield _Suspect(name, contradicted, contradicted=True)
            else:
                yield _Suspect(name, gained, before.without(bad.pairs[name]))
        elif name not in good.inputs.sources or not counterpart(name, good.pairs, bad.pairs):
            yield _Suspect(name)


class _Left(NamedTuple):
    name: str
    description: str
    certain: bool = True


def _left_of(suspect: _Suspect, good: State, bad: State, now: State) -> _Left | None:
    """Describe what is left of a suspect's damage. None means that it has been undone."""
    if (then := bad.inputs.sources.get(suspect.name)) is None:  # a setting, or a source that was missing
        is_back = suspect.name in good.inputs.sources and counterpart(suspect.name, good.pairs, now.pairs)
        if is_back or suspect.name in differences(bad.inputs, now.inputs):
            return None
        return _Left(suspect.name, differences(good.inputs, bad.inputs)[suspect.name])
    if (name := counterpart(suspect.name, bad.pairs, now.pairs)) is None:
        return None
    source, pairs, before = now.inputs.sources[name], now.pairs[name], good.inputs.sources.get(suspect.name)
    if source.is_same(then):
        return _Left(name, f"{name} is as it was in that release")
    if size := max(len(suspect.gained), len(suspect.lost)):
        # To delete a wrong pair repairs it, even if the pair that it replaced does not come back.
        still_lost = max(int(pairs.lacks(suspect.lost).sum()) - len(suspect.gained), 0)
        count = int(pairs.has(suspect.gained).sum()) + still_lost
        known = size - int((suspect.gained > pairs.bound).sum())
        what = "pairs that the other dictionaries contradict" if suspect.contradicted else "changes to its pairs"
        description = f"{name} still has {count / max(known, 1):.0%} of that release's {what}"
        return _Left(name, description) if count > RESIDUE * known else None
    if before and before.has_content_of(then):  # only its options were changed
        return _Left(name, f"{name} has the options of that release") if source.stated == then.stated else None
    if before is None or source.is_same(before):
        return None
    return _Left(name, f"{name} still brings that release's changes", certain=False)


def _share_repeated(
    base: Release, bad: Release, outputs: Mapping[str, Kept], kinds: Sequence[str], if_none: float
) -> float:
    """Return the share of the bad release's changes of these kinds that an update would make again."""
    try:
        changes = [change for change in compare_releases(base, bad) if change.change in kinds]
    except InputError:
        return 1
    again = 0
    for change in changes:
        confidence = outputs.get(change.pair, {}).get((change.source, change.target))
        if change.before is None or change.after is None:
            again += (confidence is None) == (change.after is None)
        else:
            again += abs((confidence or 0) - change.after) < abs((confidence or 0) - change.before)
    return again / len(changes) if changes else if_none
