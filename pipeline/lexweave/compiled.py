"""The one way in which this package compiles a function."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import update_wrapper
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_LOCK = threading.RLock()
_watchers: list[Callable[[], None]] = []
_unregistered: list[Callable[..., Any]] = []  # subroutines
_rehearsals: list[dict["_Kernel", tuple[Any, ...]]] = []  # the first arguments of each kernel that one has called


class _Kernel:
    """Stands in for a numba function until the first call: numba takes a second to start, and many runs need none."""

    def __init__(self, function: Callable[..., Any], fastmath: bool | set[str]) -> None:
        update_wrapper(self, function)
        self._function, self._fastmath = function, fastmath
        self._compiled: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if _rehearsals:
            _rehearsals[-1].setdefault(self, arguments)
            return self._function(*arguments)
        result = self.compiled()(*arguments)
        if _watchers and self._compiled.stats.cache_misses:
            with _LOCK:
                while _watchers:
                    _watchers.pop()()
        return result

    def compiled(self) -> Any:
        with _LOCK:
            if self._compiled is None:
                from numba import njit
                from numba.extending import register_jitable

                while _unregistered:
                    register_jitable(error_model="numpy")(_unregistered.pop())
                options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
                self._compiled = njit(fastmath=self._fastmath, **options)(self._function)
                with suppress(RuntimeError):  # no folder can be written, so it is compiled in every process
                    self._compiled.enable_caching()
                    _load_without_compiler(self._compiled._cache)
            return self._compiled


def _load_without_compiler(cache: Any) -> None:
    """Make a cache load its code with numba's runtime alone. Setting up the whole compiler first takes 0.4 s."""
    from numba.core.runtime import rtsys

    usual = cache.load_overload

    def load(signature: Any, context: Any) -> Any:
        context.refresh = lambda: rtsys.initialize(context)  # numba holds its compiler's lock meanwhile
        try:
            return usual(signature, context)
        finally:
            del context.refresh

    cache.load_overload = load


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL so that threads use every core.

    Pass in its scratch arrays, since each kind that it allocates itself adds a seventh of a second of compiling.
    numba notices edits only to a kernel's own file, so after editing a subroutine that other files call, touch those.
    """
    return cast(Function, _Kernel(function, fastmath=False))


def reordering_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be vectorised. Its results repeat on one processor, whatever the thread count."""
    return cast(Function, _Kernel(function, fastmath={"reassoc", "contract", "nsz"}))


def subroutine(function: Function) -> Function:
    """Let kernels call a function. It is compiled with them, and stays plain Python for any other caller."""
    _unregistered.append(function)
    return function


@kernel
def _nothing() -> None:
    return


def start_compiler() -> None:
    """Pay numba's start-up now, for a caller that has other work to do beside it."""
    _nothing()


def compile_backwards(small_job: Callable[[], None]) -> None:
    """Run a job with its kernels as plain Python, to learn their types. Then compile them, the last one first."""
    from numba import typeof

    _rehearsals.append({})
    try:
        with np.errstate(over="ignore"):  # hashes wrap round
            small_job()
    finally:
        calls = _rehearsals.pop()
    for called, arguments in reversed(calls.items()):
        called.compiled().compile(tuple(map(typeof, arguments)))


@contextmanager
def watch_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once, at the first kernel that was not in the cache."""
    _watchers.append(announce)
    try:
        yield
    finally:
        _watchers.clear()
