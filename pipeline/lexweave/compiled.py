"""The one way in which this package compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL so that threads use every core.

    numba notices edits only to a kernel's own file, so a kernel calls no kernel of another file.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def reordering_kernel(function: Function) -> Function:
    """A kernel whose sums may be vectorised. Its results repeat on one processor, whatever the thread count."""
    flags = {"reassoc", "contract", "nsz"}
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=flags)(function))
