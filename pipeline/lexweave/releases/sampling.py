"""Small samples of a dictionary's pairs, by which a later update can tell how many of them it still has.

A sample is the lowest hashes, as hex digits. Releases store it, so the hash may not change within a release format.
"""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from lexweave.compiled import Array

SAMPLE_SIZE = 512  # the share that is gone has a standard error of 0.022 at most

Words = Iterable[tuple[str, str]]  # language and spelling


def pair_hashes(sources: Words, targets: Words) -> Array:
    """Sorted and distinct. The same for both directions of a pair, and for any part of speech."""
    source, target = (
        np.fromiter((crc32(f"{language}\t{word}".encode()) for language, word in words), np.uint32)
        for words in (sources, targets)
    )
    return np.unique(source * target + source + target)


def sample_of(hashes: Array, earlier: str = "") -> str:
    """Of these pairs together with all that the `earlier` sample stands for."""
    return bytes(np.union1d(hashes[:SAMPLE_SIZE], _hashes_in(earlier))[:SAMPLE_SIZE].astype(">u4").tobytes()).hex()


def share_gone(sample: str, hashes: Array) -> float:
    return float(np.isin(_hashes_in(sample), hashes, invert=True).mean()) if sample else 0.0


def gone_for_each_present(past: str, hashes: Array) -> float:
    """`past` is a sample of the present pairs together with all former ones."""
    share = share_gone(past, hashes)
    return share / max(1 - share, 1 / SAMPLE_SIZE)


def _hashes_in(sample: str) -> Array:
    return np.frombuffer(bytes.fromhex(sample), ">u4")
