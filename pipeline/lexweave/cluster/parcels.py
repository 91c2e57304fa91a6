"""Values on their way to or from a worker, hidden from Dask, which would search them for tasks.

Pickle's protocol 4 delivers their arrays writable, as it must: numba compiles a kernel again for a read-only array.
"""

import io
import pickle
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from lexweave.compiled import Array

_OPENING = threading.Lock()


class Parcel:
    def __init__(self, value: Any, numbers: Mapping[int, int] | None = None) -> None:
        """Pickle a value. The shared arrays, which `numbers` knows by their id, travel as their numbers."""

        class Packer(pickle.Pickler):
            def persistent_id(self, part: Any) -> int | None:
                return numbers.get(id(part)) if numbers else None

        Packer(stream := io.BytesIO(), protocol=4).dump(value)
        self.packed, self.opened = stream.getvalue(), list[Any]()

    def open(self, shared: Sequence[Array] = ()) -> Any:
        """Return the value, which is the same object for all the threads of a process."""

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, number: int) -> Array:
                return shared[number]

        with _OPENING:
            if not self.opened:
                self.opened.append(Unpacker(io.BytesIO(self.packed)).load())
        return self.opened[0]

    def __getstate__(self) -> dict[str, Any]:
        return {"packed": self.packed, "opened": []}
