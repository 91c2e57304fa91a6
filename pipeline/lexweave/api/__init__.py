"""The Python interface, which the package exports. docs/python.md introduces it."""

from lexweave.api.functions import evaluate, infer, read, write
from lexweave.api.graph import Graph, Options, OutputOptions, Split
from lexweave.evaluation.model import Evaluation, Lead, Performance
from lexweave.explain.explanation import Explanation

__all__ = [
    "Evaluation",
    "Explanation",
    "Graph",
    "Lead",
    "Options",
    "OutputOptions",
    "Performance",
    "Split",
    "evaluate",
    "infer",
    "read",
    "write",
]
