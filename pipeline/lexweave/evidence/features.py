"""The kinds of evidence, and the features that they give.

A feature whose name starts with `source_` has a counterpart with `target_`, so a pair can be read both ways.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.evidence.cognates import cognates
from lexweave.evidence.frequency import word_frequency
from lexweave.evidence.part_of_speech import part_of_speech
from lexweave.evidence.paths import longer_paths, opposing_languages, shared_pivots
from lexweave.evidence.pool import Named, Pool
from lexweave.evidence.propagation import propagation
from lexweave.evidence.rivals import rivals
from lexweave.evidence.senses import senses
from lexweave.evidence.spelling import spelling
from lexweave.evidence.word_families import word_families
from lexweave.evidence.words import existing_dictionary, the_words
from lexweave.memory import release_maps, release_memory

EVIDENCE: dict[str, Callable[[Pool], Named]] = {
    "senses": senses,  # first, since it needs most memory for a moment
    "rivals": rivals,
    "word frequency": word_frequency,
    "spelling": spelling,
    "cognates": cognates,
    "word families": word_families,
    "propagation": propagation,
    "shared pivots": shared_pivots,
    "opposing languages": opposing_languages,
    "longer paths": longer_paths,
    "part of speech": part_of_speech,
    "existing dictionary": existing_dictionary,
    "the words themselves": the_words,
}


class Features(NamedTuple):
    names: tuple[str, ...]
    kinds: tuple[str, ...]  # the kind of evidence of each
    values: Array  # uint8 (features, candidates): 0 to 255 stands for 0 to 1


def packed_features(kind: str, named: Named) -> Features:
    """Return one kind's features, cut to the range from 0 to 1 and packed into bytes."""
    rows = {name: _packed(values) for name, values in named}
    return Features(tuple(rows), (kind,) * len(rows), np.stack(list(rows.values())))


def _packed(values: Array) -> Array:
    packed = np.empty(len(values), np.uint8)
    _pack(np.ascontiguousarray(values, np.float32), packed)
    return packed


@kernel
def _pack(values: Array, packed: Array) -> None:
    for c in range(len(values)):
        packed[c] = np.int32(min(max(values[c], np.float32(0)), np.float32(1)) * np.float32(255) + np.float32(0.5))


def joined(parts: Sequence[Features]) -> Features:
    """Return the features of several kinds as one table."""
    names, kinds, values = zip(*parts, strict=True)
    return Features(sum(names, ()), sum(kinds, ()), np.concatenate(values))


def features_of(pool: Pool) -> Features:
    """Return every feature of the pool's candidates, and free the measurements that they came from."""

    def of_kind(_: None, kind: str) -> Features:
        release_maps()  # each kind reads other parts of the graph
        return packed_features(kind, EVIDENCE[kind](pool))

    parts = pool.workers.local().map(of_kind, None, list(EVIDENCE))
    pool.results.clear()
    release_memory()
    return joined(parts)


def mirrored(names: tuple[str, ...]) -> Array:
    """Return the order of the features that reads each pair from its other side."""
    swap = {"source": "target", "target": "source"}
    parts = (name.partition("_") for name in names)
    return np.array([names.index(swap.get(side, side) + bar + rest) for side, bar, rest in parts])
