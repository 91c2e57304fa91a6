"""The file in which a release records every pair of each source, so that a change is known row by row."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lexweave.releases.folders import Release
from lexweave.releases.sampling import Pairs
from lexweave.store.files import has_digest

SOURCE_PAIRS = "source-pairs.npz"  # arr_0, arr_1 and so on, in the order of the sources' names


def write_source_pairs(pairs: Mapping[str, Pairs], folder: Path) -> None:
    """Store the hashes in a release's folder."""
    np.savez(folder / SOURCE_PAIRS, *(pairs[name].hashes for name in sorted(pairs)))


def source_pairs_of(release: Release) -> dict[str, Pairs]:
    """Return each source's pairs. Before format 3, or if the file is damaged, the manifest's samples stand in."""
    sources, path = release.manifest.sources, release.folder / SOURCE_PAIRS
    if not has_digest(path, release.manifest.records.get(SOURCE_PAIRS, "")):
        return {name: Pairs.from_sample(source.sample) for name, source in sources.items()}
    with np.load(path) as arrays:
        return {name: Pairs(arrays[f"arr_{place}"]) for place, name in enumerate(sorted(sources))}


def counterpart(name: str, own: Mapping[str, Pairs], others: Mapping[str, Pairs]) -> str | None:
    """Return the name that one of a release's sources has in another release, even if it was renamed and edited."""
    if name in others:
        return name

    def overlap(other: str) -> float:
        shared = int(others[other].has(own[name].hashes).sum())
        return shared / max(min(len(own[name].hashes), len(others[other].hashes)), 1)

    best = max(sorted(others.keys() - own.keys()), key=overlap, default=None)
    return best if best is not None and overlap(best) > 0.25 else None
