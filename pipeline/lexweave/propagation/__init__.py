"""Adsorption and Modified Adsorption on any weighted graph.

The classes load on first use, so that importing one kernel does not import scipy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexweave.propagation.methods import MAD, Adsorption
    from lexweave.propagation.scores import Scores

__all__ = ["MAD", "Adsorption", "Scores"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("lexweave.propagation.methods"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
