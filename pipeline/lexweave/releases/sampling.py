"""Hashes of a dictionary's pairs, by which a later update can tell which of them it still has.

A sample is the lowest hashes, as hex digits. Releases store hashes, so the way to make them may never change.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lexweave.arrays import distinct, find
from lexweave.compiled import Array

SAMPLE_SIZE = 512  # the share that is gone has a standard error of 0.022 at most
_HIGHEST = 2**32 - 1

Words = Iterable[tuple[str, str]]  # language and spelling


class Pairs(NamedTuple):
    """A source's pairs: all of them, or those up to `bound` where a release has only a sample."""

    hashes: Array  # uint32, sorted
    bound: int = _HIGHEST

    @classmethod
    def from_sample(cls, sample: str) -> "Pairs":
        hashes = hashes_in(sample)
        return cls(hashes, int(hashes[-1]) if len(hashes) == SAMPLE_SIZE else _HIGHEST)

    @property
    def is_whole(self) -> bool:
        return self.bound == _HIGHEST

    def has(self, hashes: Array) -> Array:
        """Return a mask of the hashes that are known to be among these pairs."""
        present: Array = find(self.hashes, hashes) >= 0
        return present

    def lacks(self, hashes: Array) -> Array:
        """Return a mask of the hashes that are known not to be among these pairs."""
        absent: Array = (hashes <= self.bound) & ~self.has(hashes)
        return absent

    def without(self, other: "Pairs") -> Array:
        """Return the hashes of these pairs that the other is known to lack."""
        rest: Array = self.hashes[other.lacks(self.hashes)]
        return rest


NO_PAIRS = Pairs(np.empty(0, np.uint32))


def word_hashes(words: Words) -> Array:
    """Return a uint32 for each word."""
    return np.fromiter((crc32(f"{language}\t{word}".encode()) for language, word in words), np.uint32)


def joined(source: Array, target: Array) -> Array:
    """Return each pair's hash from those of its words. It is the same for both directions."""
    hashes: Array = source * target + source + target
    return hashes


def pair_hashes(sources: Words, targets: Words) -> Array:
    """Return the pairs' distinct hashes, sorted."""
    return distinct(joined(word_hashes(sources), word_hashes(targets)))


def sample_of(hashes: Array, earlier: str = "") -> str:
    """Return a sample of these sorted pairs together with all that the `earlier` sample stands for."""
    return bytes(np.union1d(hashes[:SAMPLE_SIZE], hashes_in(earlier))[:SAMPLE_SIZE].astype(">u4").tobytes()).hex()


def hashes_in(sample: str) -> Array:
    """Return a sample's hashes."""
    return np.frombuffer(bytes.fromhex(sample), ">u4").astype(np.uint32)


def share_gone(sample: str, hashes: Array) -> float:
    """Estimate the share of the sampled pairs that are not among `hashes`."""
    return float(Pairs(hashes).lacks(hashes_in(sample)).mean()) if sample else 0.0


def gone_for_each_present(past: str, hashes: Array) -> float:
    """Estimate how many pairs have gone for each present one. `past` samples the present and the former together."""
    share = share_gone(past, hashes)
    return share / max(1 - share, 1 / SAMPLE_SIZE)
