"""Infer new bilingual dictionaries from existing ones."""

from importlib import import_module
from typing import TYPE_CHECKING

from lexweave.errors import InputError, LexweaveError, LexweaveWarning
from lexweave.progress import Progress
from lexweave.version import __version__

if TYPE_CHECKING:
    from lexweave.api import (
        Evaluation,
        Explanation,
        Graph,
        Lead,
        Options,
        OutputOptions,
        Performance,
        Split,
        evaluate,
        infer,
        read,
        write,
    )

__all__ = [
    "Evaluation",
    "Explanation",
    "Graph",
    "InputError",
    "Lead",
    "LexweaveError",
    "LexweaveWarning",
    "Options",
    "OutputOptions",
    "Performance",
    "Progress",
    "Split",
    "__version__",
    "evaluate",
    "infer",
    "read",
    "write",
]

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        """Import the Python interface when it is first used. It loads pandas, which the command line does without."""
        if name in __all__:
            return getattr(import_module("lexweave.api"), name)
        raise AttributeError(f"module 'lexweave' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
