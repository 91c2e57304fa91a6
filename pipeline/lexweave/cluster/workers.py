"""Work on a Dask cluster. The scheduler and the workers need lexweave, but none of the client's files."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager, suppress
from itertools import count
from typing import Any, cast

import dask
from distributed import Client, KilledWorker, get_worker
from distributed.comm import CommClosedError

from lexweave.cluster.parcels import Parcel
from lexweave.cluster.shared_arrays import SharedArrays, arrays_in
from lexweave.errors import LexweaveError
from lexweave.version import __version__
from lexweave.workers import Block, Result, Shared, Workers


def _run_block(version: str, job: Parcel, plugin: str, block: Parcel) -> Parcel:
    _require_version("A worker that joined during the run", __version__, version)
    arrays = get_worker().plugins[plugin].arrays if plugin else ()
    function, shared = job.open(arrays)
    return Parcel(function(shared, block.open(arrays)))


def _deliver(parcel: Parcel) -> Parcel:
    return parcel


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
    remote = True

    def __init__(self, client: Any, address: str, patience: float) -> None:
        self._turns = count()
        self._shared: Any = None  # holding it keeps its arrays' ids valid
        self._numbers: dict[int, int] = {}
        self._plugin = ""
        self.client, self.address, self.patience = client, address, patience
        with self._explaining():
            super().__init__(sum(self._threads().values()))
            _check_versions(client)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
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
        """Return how many threads each worker has, once there is a worker."""
        while not (threads := self.client.nthreads()):
            try:
                self.client.wait_for_workers(1, timeout=self.patience)
            except TimeoutError:
                raise LexweaveError(
                    f"The Dask scheduler at {self.address} has no workers. Start one with: dask worker {self.address}"
                ) from None
        return cast(dict[str, int], threads)

    def _result(self, future: Any) -> Any:
        """Return a future's result. Dask would wait for ever once the last worker is gone, so look up now and then."""
        seconds = 1.0
        while True:
            try:
                return future.result(timeout=seconds).open()
            except TimeoutError:
                if future.status == "error":
                    raise future.exception() from None
                self._threads()
                # The limit also covers the download, which must get enough time in the end.
                seconds *= 2 if future.done() else 1

    def share(self, value: Shared) -> Shared:
        if value is not self._shared:
            self.unshare()
            plugin = SharedArrays(arrays := list(arrays_in(value)))
            self._plugin = plugin.name
            with self._explaining():
                self.client.register_plugin(plugin, name=plugin.name)
            self._shared, self._numbers = value, {id(array): number for number, array in enumerate(arrays)}
        return value

    def unshare(self) -> None:
        if self._plugin and self.client.status == "running":
            with suppress(OSError, ValueError):  # the scheduler is gone, or never got it
                self.client.unregister_worker_plugin(self._plugin)

    def _task(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """Submit a task.

        Unlike scattered data, its result can be made again when every worker that held it has died.
        """
        return self.client.submit(function, *arguments, pure=False, **options)

    def _submit(self, job: Any, blocks: Sequence[Any]) -> list[Any]:
        places = [worker for worker, threads in self._threads().items() for _ in range(threads)]
        parcel = self._task(_deliver, Parcel(job, self._numbers))
        # Left alone, Dask would queue the blocks where the parcel is. Idle workers may still take them over.
        return [
            self._task(
                _run_block,
                __version__,
                parcel,
                self._plugin,
                Parcel(block, self._numbers),
                workers=[places[next(self._turns) % len(places)]],
                allow_other_workers=True,
                priority=-number,
            )
            for number, block in enumerate(blocks)
        ]

    def stream(
        self, function: Callable[[Shared, Block], Result], shared: Shared, blocks: Sequence[Block]
    ) -> Iterator[Result]:
        with self._explaining():
            futures = self._submit((function, shared), blocks)
            try:
                for future in futures:
                    yield self._result(future)
                    future.release()
            finally:
                for future in futures:
                    future.release()


@contextmanager
def cluster_workers(address: str, patience: float = 20.0) -> Iterator[Workers]:
    """Connect to a Dask scheduler. `patience` is how many seconds to wait for it, and for a worker when it has none."""
    try:
        client = Client(address, timeout=patience, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexweaveError(
            f"Cannot reach a Dask scheduler at {address!r} ({error}). Give the address that `dask scheduler` prints."
        ) from None
    with closing(client), dask.config.set({"distributed.admin.large-graph-warning-threshold": "1PB"}):
        workers = _ClusterWorkers(client, address, patience)
        try:
            yield workers
        finally:
            workers.unshare()
