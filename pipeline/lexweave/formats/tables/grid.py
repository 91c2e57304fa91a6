"""Rows of cells, held so that a whole column can be lifted out at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, SupportsIndex

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.text.columns import packed_strings, strings, take, to_numpy

NOT_TEXT = "\0"  # starts a spreadsheet cell whose text is lost, as when a word was turned into a date


@dataclass(frozen=True)
class Grid:
    cells: pa.Array  # every cell, row after row, then one empty cell that stands in for the missing ones
    starts: NDArray[Any]
    widths: NDArray[Any]
    lines: NDArray[Any]
    plain: bool = False  # no cell holds a line break or NOT_TEXT
    step: int = 1  # from one cell to the next: 2 where each delimiter stays, as an item between them

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: SupportsIndex) -> list[str]:
        items: list[str] = self.cells.slice(self.step * self.starts[index], self.step * self.widths[index]).to_pylist()
        return items[:: self.step]

    def column(self, index: int) -> pa.Array:
        return take(self.cells, np.where(index < self.widths, self.step * (self.starts + index), len(self.cells) - 1))

    def filled(self) -> NDArray[Any]:
        """Return how many cells of each row are not empty."""
        before = np.append(0, np.cumsum(to_numpy(pc.binary_length(self.cells))[:: self.step] > 0))
        counts: NDArray[Any] = before[self.starts + self.widths] - before[self.starts]
        return counts

    def select(self, rows: NDArray[Any] | slice) -> "Grid":
        return replace(self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows])


def grid_of_rows(lines: Sequence[int], rows: Sequence[Sequence[str]]) -> Grid:
    widths = np.fromiter(map(len, rows), np.int64, len(rows))
    return Grid(strings([*chain.from_iterable(rows), ""]), widths.cumsum() - widths, widths, np.array(lines, np.int64))


def grid_of_text(text: str, delimiter: str, first_line: int) -> Grid:
    """Cut whole lines at each `delimiter`, an ASCII character. Quotes mean nothing here."""
    data = text.encode()
    codes = np.frombuffer(data, np.uint8)
    cuts = np.flatnonzero((codes == ord(delimiter)) | (codes == ord("\n")))
    row_ends = np.flatnonzero(codes[cuts] == ord("\n")) + 1
    widths = np.diff(row_ends, prepend=0)
    ends = np.full(2 * len(cuts) + 1, len(data), np.int32)
    ends[:-1:2] = cuts
    ends[1::2] = ends[:-1:2] + 1
    lines = np.arange(first_line, first_line + len(widths))
    return Grid(packed_strings(data, ends), row_ends - widths, widths, lines, plain=True, step=2)
