"""Gives back the memory that a stage has finished with, so that the peak is one stage's and not their sum."""

import mmap
from pathlib import Path
from weakref import WeakSet

import numpy as np
import pyarrow as pa

from lexweave.compiled import Array

_maps: WeakSet[mmap.mmap] = WeakSet()


def mapped(path: Path) -> Array:
    """Map a .npy file, whose pages are read as they are used.

    Never write to it: it is writable only for numba's sake.
    """
    array = np.load(path, mmap_mode="c", allow_pickle=False)
    _maps.add(array.base)
    return np.asarray(array)


def release_maps() -> None:
    """Let go of the mapped pages, which come back when they are used again."""
    for pages in list(_maps) if hasattr(mmap, "MADV_DONTNEED") else ():
        pages.madvise(mmap.MADV_DONTNEED)


def release_memory() -> None:
    """Let go of the mapped pages, and of what the allocator has kept."""
    release_maps()
    pa.system_memory_pool().release_unused()
