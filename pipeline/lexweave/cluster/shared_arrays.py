"""Arrays that a run sends once to every worker, present or future. The processes of a machine map one copy."""

import io
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from distributed import WorkerPlugin

from lexweave.compiled import Array


class SharedArrays(WorkerPlugin):  # type: ignore[misc]
    """A plugin, because Dask drops the copies of a task's result whenever no task is waiting for it."""

    def __init__(self, arrays: Sequence[Array]) -> None:
        self.name, self.files, self.arrays = f"lexweave-{uuid.uuid4().hex}", list[bytes](), list[Array]()
        for array in arrays:
            np.save(stream := io.BytesIO(), array, allow_pickle=False)
            self.files.append(stream.getvalue())

    @property
    def folder(self) -> Path:
        return Path(tempfile.gettempdir(), self.name)

    def setup(self, worker: Any) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        for number, content in enumerate(self.files):
            if not (path := self.folder / f"{number}.npy").exists():
                with tempfile.NamedTemporaryFile(dir=self.folder) as draft, suppress(FileExistsError):
                    draft.write(content)
                    draft.flush()
                    os.link(draft.name, path)  # unlike a rename, it leaves the first process's file in place
            self.arrays.append(np.asarray(np.load(path, mmap_mode="c")))
        self.files.clear()

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def arrays_in(value: Any) -> Iterator[Array]:
    """Yield the arrays of nested tuples, such as a graph."""
    if isinstance(value, np.ndarray) and value.size:
        yield value
    elif isinstance(value, tuple):
        yield from (array for part in value for array in arrays_in(part))
