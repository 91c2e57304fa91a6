"""Takes articles out of a file by their offsets, as both dictd and StarDict store them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.errors import InputError
from lexweave.formats.limits import MAX_TABLE_LINE, MEGABYTE
from lexweave.formats.streams import open_binary, plain_name
from lexweave.text.columns import from_numpy, packed_strings

Places = NDArray[np.int64]  # a row for each article: its offset, its length, and its line in the index

_BLOCK = 4 * MEGABYTE


def articles_file(index: Path) -> list[Path]:
    """Return the file of articles beside an index, if there is one."""
    stem = plain_name(index).stem
    return [file for end in (".dict.dz", ".dict") if (file := index.with_name(stem + end)).is_file()][:1]


def require_articles(index: Path) -> Path:
    """Return the file of articles beside an index."""
    for file in articles_file(index):
        return file
    raise InputError(index, f"its articles are missing; put {plain_name(index).stem}.dict.dz beside it")


def article_blocks(index: Path, places: Places) -> Iterator[tuple[Places, pa.Array]]:
    """Yield the places, which are in order of offset, a block at a time with their articles' bytes.

    dictzip is gzip, so the file is read once, forwards.
    """
    file = require_articles(index)
    starts, ends = places[:, 0], places[:, 0] + places[:, 1]
    misfit = f"it does not fit {file.name}, or that is truncated; get both again"
    _refuse(index, places, places[:, 1] > MAX_TABLE_LINE, f"the article is over the limit of {MAX_TABLE_LINE:,} bytes")
    _refuse(index, places[1:], starts[1:] < ends[:-1], misfit)
    with open_binary(file) as stream:
        first = position = 0
        while first < len(places):
            while position < starts[first] and (passed := stream.read(min(starts[first] - position, _BLOCK))):
                position += len(passed)
            last = int(np.searchsorted(starts, starts[first] + _BLOCK))
            data = stream.read(ends[last - 1] - starts[first])
            block = places[first:last]
            _refuse(index, block, ends[first:last] > position + len(data), misfit)
            bounds = np.column_stack([starts[first:last], ends[first:last]]).ravel() - position
            with_gaps = packed_strings(data, bounds).view(pa.binary())
            yield block, pc.take(with_gaps, from_numpy(np.arange(1, len(bounds), 2)))
            first, position = last, position + len(data)


def _refuse(index: Path, places: Places, faulty: NDArray[np.bool_], problem: str) -> None:
    if faulty.any():
        raise InputError(index, problem, int(places[faulty.argmax(), 2]))
