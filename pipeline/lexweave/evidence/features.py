"""The kinds of evidence, and the features that they give.

A feature whose name starts with `source_` has a twin that starts with `target_`, so a pair can be read both ways.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.evidence.part_of_speech import part_of_speech
from lexweave.evidence.paths import longer_paths, opposing_languages, shared_pivots
from lexweave.evidence.pool import Named, Pool
from lexweave.evidence.propagation import propagation
from lexweave.evidence.rivals import rivals
from lexweave.evidence.spelling import spelling
from lexweave.evidence.word_families import word_families
from lexweave.evidence.words import existing_dictionary, the_words

EVIDENCE: dict[str, Callable[[Pool], Named]] = {
    "rivals": rivals,
    "spelling": spelling,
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


def _features_of_kind(pool: Pool, kind: str) -> list[tuple[str, str, Array]]:
    return [
        (name, kind, (np.clip(values.astype(np.float32, copy=False), 0, 1) * 255 + 0.5).astype(np.uint8))
        for name, values in EVIDENCE[kind](pool)
    ]


def features_of(pool: Pool) -> Features:
    by_kind = pool.workers.local().map(_features_of_kind, pool, list(EVIDENCE))
    names, kinds, values = zip(*(feature for kind in by_kind for feature in kind), strict=True)
    return Features(names, kinds, np.stack(values))


def mirrored(names: tuple[str, ...]) -> Array:
    """The order of the features that reads each pair from its other side."""
    swap = {"source": "target", "target": "source"}
    parts = (name.partition("_") for name in names)
    return np.array([names.index(swap.get(side, side) + bar + rest) for side, bar, rest in parts])
