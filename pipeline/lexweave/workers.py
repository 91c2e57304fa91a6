"""Block work on local threads."""

import mmap
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import TypeVar

from lexweave.progress import Advance

Shared = TypeVar("Shared")
Block = TypeVar("Block")
Result = TypeVar("Result")
Other = TypeVar("Other")

BLOCKS_PER_WORKER = 4
COMPILER_ROOM = 600 << 20  # bytes that numba and the threads map, and mostly leave untouched


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def require_address_space() -> None:
    """Ask for the room of LLVM and OpenBLAS, which abort and hang under a tight `ulimit -v`."""
    try:
        mmap.mmap(-1, COMPILER_ROOM, access=mmap.ACCESS_READ).close()
    except OSError:
        raise MemoryError(f"an inference needs {COMPILER_ROOM >> 20} MB more address space") from None


class Workers:
    """Runs one function over many blocks. No result may depend on where the blocks are cut."""

    remote = False

    def __init__(self, count: int | None = None) -> None:
        self.count = count or usable_cores()

    def spans(self, size: int) -> list[tuple[int, int]]:
        """Cut range(size) into enough (start, stop) blocks to keep every worker busy; always at least one."""
        blocks = 1 if self.count == 1 else max(1, min(size, self.count * BLOCKS_PER_WORKER))
        return list(pairwise(size * i // blocks for i in range(blocks + 1)))

    def map(
        self,
        function: Callable[[Shared, Block], Result],
        shared: Shared,
        blocks: Sequence[Block],
        advance: Advance = lambda: None,
    ) -> list[Result]:
        """Return `function(shared, block)` for each block, in order.

        On a cluster the function runs in another process: it must be importable, and return its results
        rather than write them into `shared`.
        """
        results = []
        for result in self.stream(function, shared, blocks):
            results.append(result)
            advance()
        return results

    def stream(
        self, function: Callable[[Shared, Block], Result], shared: Shared, blocks: Sequence[Block]
    ) -> Iterator[Result]:
        """Yield the results of `map` one at a time."""
        if self.count == 1 or len(blocks) == 1:
            yield from map(partial(function, shared), blocks)
        else:
            with ThreadPoolExecutor(self.count) as threads:
                yield from threads.map(partial(function, shared), blocks)

    def share(self, value: Shared) -> Shared:
        """Say that many jobs will read this tuple's arrays, and none will change them. A cluster gets them once."""
        return value

    def local(self) -> "Workers":
        """Return threads of this machine, for work that is too light to send elsewhere."""
        return Workers() if self.remote else self

    def together(self, first: Callable[[], Result], second: Callable[[], Other]) -> tuple[Result, Other]:
        """Do two different jobs on this machine, side by side if there is a second worker."""
        if self.count == 1:
            return first(), second()
        with ThreadPoolExecutor(1) as thread:
            other = thread.submit(second)
            return first(), other.result()


SERIAL = Workers(1)
