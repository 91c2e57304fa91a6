"""A small sample of a source's pairs, by which a later update can tell how many of them it still has.

Releases store the sample, so neither the hash nor the layout may change within a release format.
"""

from zlib import crc32

import numpy as np
import pyarrow as pa

from lexweave.compiled import Array

SAMPLE_SIZE = 512  # the share that is gone has a standard error of 0.022 at most


def pair_hashes(entries: pa.Table) -> Array:
    """Sorted and distinct. The same for both directions of a pair, and for any part of speech."""

    def side(name: str) -> Array:
        words = zip(entries[f"{name}_lang"].to_pylist(), entries[name].to_pylist(), strict=True)
        return np.fromiter((crc32(f"{language}\t{word}".encode()) for language, word in words), np.uint32)

    source, target = side("source"), side("target")
    return np.unique(source * target + source + target)


def sample_of(hashes: Array) -> str:
    return bytes(hashes[:SAMPLE_SIZE].astype(">u4").tobytes()).hex()


def share_gone(sample: str, hashes: Array) -> float:
    sampled = np.frombuffer(bytes.fromhex(sample), ">u4")
    return float(np.isin(sampled, hashes, invert=True).mean()) if len(sampled) else 0.0
