"""Block work on a Dask cluster. The scheduler and the workers need lexweave, but none of the client's files."""

import pickle
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import cycle
from typing import Any, cast

from lexweave.errors import LexweaveError
from lexweave.progress import Advance
from lexweave.version import __version__
from lexweave.workers import Block, Result, Shared, Workers


class _Parcel:
    """Hides a value from Dask, which would search it for tasks and deliver its arrays read-only.

    numba compiles a kernel again for a read-only array. Pickle's protocol 4 always gives writable copies.
    """

    def __init__(self, value: Any) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (_pack(self.value),)


def _pack(value: Any) -> bytes:
    return pickle.dumps(value, protocol=4)


def _unpack(packed: bytes) -> _Parcel:
    return _Parcel(pickle.loads(packed))


def _run_block(version: str, job: _Parcel, block: bytes) -> _Parcel:
    _require_version("A worker that joined during the run", __version__, version)
    function, shared = job.value
    return _Parcel(function(shared, pickle.loads(block)))


def _require_version(who: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        has = f"has lexweave {found}" if found else "cannot import lexweave"
        raise LexweaveError(f"{who} {has}, and this run uses {wanted}. Install that version there and restart it.")


def _check_versions(client: Any) -> None:
    def installed() -> str | None:  # nested, so that Dask sends its code, which then runs even without lexweave
        try:
            from lexweave.version import __version__ as version
        except ImportError:
            return None
        return version

    _require_version("The Dask scheduler", client.run_on_scheduler(installed), __version__)
    for worker, found in sorted(client.run(installed, on_error="ignore").items()):
        _require_version(f"The Dask worker at {worker}", found, __version__)


class _ClusterWorkers(Workers):
    def __init__(self, client: Any, address: str, patience: float) -> None:
        self.client, self.address, self.patience = client, address, patience
        with self._explaining():
            super().__init__(sum(self._threads().values()))
            _check_versions(client)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        try:
            yield
        except KilledWorker:
            raise LexweaveError("Every Dask worker that took one of the blocks died. Give them more memory.") from None
        except Exception as error:
            if self.client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise LexweaveError(
                f"Lost the Dask scheduler at {self.address}. Restart it and run the command again."
            ) from error

    def _threads(self) -> dict[str, int]:
        """How many threads each worker has, once there is a worker."""
        while not (threads := self.client.nthreads()):
            try:
                self.client.wait_for_workers(1, timeout=self.patience)
            except TimeoutError:
                raise LexweaveError(
                    f"The Dask scheduler at {self.address} has no workers. Start one with: dask worker {self.address}"
                ) from None
        return cast(dict[str, int], threads)

    def _result(self, future: Any) -> Any:
        """Dask would wait for ever once the last worker is gone, so look up now and then."""
        seconds = 1.0
        while True:
            try:
                return future.result(timeout=seconds).value
            except TimeoutError:
                if future.status == "error":
                    raise future.exception() from None
                self._threads()
                # The limit also covers the download, which must get enough time in the end.
                seconds *= 2 if future.done() else 1

    def _submit(self, job: bytes, blocks: Sequence[Any]) -> list[Any]:
        import dask

        run = uuid.uuid4().hex
        places = cycle([worker for worker, count in self._threads().items() for _ in range(count)])
        # Unlike scattered data, a task's result can be made again when every worker that held it has died.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1PB"}):
            parcel = self.client.submit(_unpack, job, key=f"lexweave-shared-{run}")
            # Left alone, Dask would queue the blocks where the parcel is. Idle workers may still take them over.
            return [
                self.client.submit(
                    _run_block,
                    __version__,
                    parcel,
                    _pack(block),
                    key=f"lexweave-block-{run}-{number}",
                    workers=[next(places)],
                    allow_other_workers=True,
                )
                for number, block in enumerate(blocks)
            ]

    def map(
        self,
        function: Callable[[Shared, Block], Result],
        shared: Shared,
        blocks: Sequence[Block],
        advance: Advance = lambda: None,
    ) -> list[Result]:
        results = []
        with self._explaining():
            futures = self._submit(_pack((function, shared)), blocks)
            try:
                for future in futures:
                    results.append(self._result(future))
                    future.release()
                    advance()
            finally:
                for future in futures:
                    future.release()
        return results


@contextmanager
def cluster_workers(address: str, patience: float = 20.0) -> Iterator[Workers]:
    """Connect to a Dask scheduler. `patience` is how many seconds to wait for it, and for a worker when it has none."""
    try:
        from distributed import Client
    except ImportError:
        raise LexweaveError("Running on a cluster needs Dask. Install it with: pip install 'lexweave[dask]'") from None
    try:
        client = Client(address, timeout=patience, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexweaveError(
            f"Cannot reach a Dask scheduler at {address!r} ({error}). Give the address that `dask scheduler` prints."
        ) from None
    try:
        yield _ClusterWorkers(client, address, patience)
    finally:
        client.close()
