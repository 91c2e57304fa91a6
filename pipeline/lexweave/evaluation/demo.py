"""A first look at lexweave on the sample, all in memory."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import Any, NamedTuple

from lexweave.evaluation.evaluate import evaluate
from lexweave.evaluation.model import Evaluation
from lexweave.evaluation.sample import sample_folder
from lexweave.export.entries import count_pairs
from lexweave.graph.model import Graph
from lexweave.progress import SILENT, Progress
from lexweave.project.plan import Plan, sources_under
from lexweave.workflow.run import pipeline_for

INFERRED = "eng-fra"
HELD_OUT = "eng-spa"
SHOWN = {"pivot": 8, "longer paths": 2, "spelling or distant paths": 2}  # pairs of each basis
UNLIKE = 0.4  # the most that the spellings of a shown pair with a pivot may have in common


class Example(NamedTuple):
    source: str
    target: str
    pos: str
    confidence: float
    basis: str
    pivots: list[tuple[str, str]]  # language and spelling


class Demo(NamedTuple):
    dictionaries: int
    pairs: int
    examples: list[Example]
    evaluation: Evaluation


def demo(progress: Progress = SILENT) -> Demo:
    pipeline = pipeline_for(Plan(sources_under([sample_folder()])), progress=progress)
    pipeline.ingest()
    (pair,) = pipeline.pairs([INFERRED])
    pipeline.prepare(pair)
    entries = pipeline.dictionary(pair).entries
    rows = entries.to_pylist()
    rows.sort(key=lambda row: (-row["confidence"], row["source"], row["target"]))
    graph = pipeline.graph.value()
    examples = [_example(row, graph) for basis, most in SHOWN.items() for row in islice(_telling(rows, basis), most)]
    return Demo(len(pipeline.inputs), count_pairs(entries), examples, evaluate(pipeline, HELD_OUT))


def _telling(rows: list[dict[str, Any]], basis: str) -> Iterator[dict[str, Any]]:
    """Each word's surest pair, unless anyone could guess it: through a pivot, it must not be a look-alike."""
    seen = set()
    for row in rows:
        source, target = row["source"], row["target"]
        if source not in seen and row["basis"] == basis:
            likeness = SequenceMatcher(None, source.lower(), target.lower()).ratio()
            if likeness < (UNLIKE if basis == "pivot" else 1):
                yield row
        seen.add(source)


def _example(row: dict[str, Any], graph: Graph) -> Example:
    words = (graph.find(row[f"{side}_lang"], row[side]) for side in ("source", "target"))
    shared = set.intersection(*(set(graph.neighbours(word)) for word in words if word is not None))
    pivots = [(graph.languages[graph.words.language[word]], graph.spelling_of(word)) for word in sorted(shared)]
    return Example(row["source"], row["target"], row["source_pos"], row["confidence"], row["basis"], pivots)
