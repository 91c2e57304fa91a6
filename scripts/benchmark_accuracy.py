"""Hides each language pair of a corpus in turn, infers it again, and says what each stage adds.

    python scripts/benchmark_accuracy.py FOLDER [--pairs eng-spa ...] [--via spa] [--noise 0.1]

The measures are those of `lexweave evaluate`. MAD's scores are no probabilities, so they get the threshold that is best
for all the pairs together. The other systems have their defaults.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from training_cases import spoilt

from lexweave.cli.terminal import remark, say_table
from lexweave.compiled import Array
from lexweave.dictionary.filters import select_pair
from lexweave.evaluation.answers import Gold, gold_standard
from lexweave.evaluation.hold_out import hold_out
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.words import spellings_of
from lexweave.project.pairs import Pair, named_pair
from lexweave.project.plan import Plan, sources_under
from lexweave.project.settings import Settings
from lexweave.workflow.ingest import Input, given_input
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.run import pipeline_for

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
MAD_ALONE = "MAD's scores alone"
DEFAULT = "+ SDP (the default)"


class Figures(NamedTuple):
    precision: float
    recall: float
    f1: float
    source_precision: float


class Judge:
    """Scores subsets of one list of candidates."""

    def __init__(self, pipeline: Pipeline, pair: Pair, gold: Gold) -> None:
        scored, graph = pipeline.score(pair).value(), pipeline.graph.value()
        sides = [spellings_of(graph, words).to_pylist() for words in scored[:2]]
        sources, targets = sides[::-1] if pair.flipped else sides
        self.answered = np.array([word in gold.headwords for word in sources], np.bool_)
        self.judged = self.answered & np.array([word in gold.targets for word in targets], np.bool_)
        self.right = np.array([words in gold.pairs for words in zip(sources, targets, strict=True)], np.bool_)
        self.findable = len(gold.findable)

    def __call__(self, kept: Array) -> Figures:
        right = np.sum(kept & self.right)
        precision, recall = right / max(np.sum(kept & self.judged), 1), right / self.findable
        f1 = 2 * precision * recall / (precision + recall) if right else 0.0
        return Figures(precision, recall, f1, right / max(np.sum(kept & self.answered), 1))


def with_noise(source: Input, share: float, random: np.random.Generator) -> Input:
    """Return a source in which this share of the rows has a wrong target."""
    reading = source.step.value()
    return given_input(source.name, replace(reading, entries=spoilt(reading.entries, share, random)))


def through(inputs: Sequence[Input], pair: Pair, pivot: str) -> list[Input]:
    def joins(entries: pa.Table) -> bool:
        return any(len(select_pair(entries, language, pivot)) for language in pair.languages)

    return [source for source in inputs if joins(source.step.value().entries)]


def systems(pipeline: Pipeline, pair: Pair, gold: Gold, more: bool) -> Iterator[tuple[str, Figures]]:
    def figures(other: Pipeline) -> Figures:
        return Judge(other, pair, gold)(other.decide(pair).value().kept)

    for method in ("pivot", "otic", "adsorption") if more else ("pivot", "otic"):
        yield method, figures(pipeline.with_settings(Settings(method=method)))
    judge, scored = Judge(pipeline, pair, gold), pipeline.score(pair).value()
    yield "every candidate", judge(np.ones(len(scored.source), np.bool_))
    agreement = scored.features.values[scored.features.names.index("agreement")] / 255
    yield from ((f"{MAD_ALONE}, at {threshold}", judge(agreement >= threshold)) for threshold in THRESHOLDS)
    yield "+ evidence", figures(pipeline.with_settings(Settings(consistency="none")))
    yield DEFAULT, figures(pipeline)
    if more:
        yield "two-stage", figures(pipeline.with_settings(Settings(consistency="two-stage")))


def hideable(inputs: Sequence[Input], pivot: str | None) -> list[str]:
    pairs = pipeline_for(Plan(), given=inputs).graph.value().language_pairs()
    languages = LanguageGraph(pairs)
    if pivot:
        return [f"{a}-{b}" for a, b in pairs if {a, b} <= languages.neighbours[pivot]]
    return [f"{a}-{b}" for a, b in pairs if any(len(route) == 1 for route in languages.routes(a, b, 1))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", nargs="+", help="default: every pair that a pivot joins")
    parser.add_argument("--via", help="keep only the dictionaries with this pivot language")
    parser.add_argument("--noise", type=float, help="the share of the inputs' rows that get a wrong target")
    parser.add_argument("--more", action="store_true", help="also Adsorption and the two-stage SDP")
    options = parser.parse_args()
    inputs = pipeline_for(Plan(sources_under([options.folder]))).inputs
    results: dict[str, list[Figures]] = defaultdict(list)
    for pair in map(named_pair, options.pairs or hideable(inputs, options.via)):
        held, random = hold_out(inputs, pair), np.random.default_rng(0)
        visible = through(held.inputs, pair, options.via) if options.via else held.inputs
        visible = [with_noise(source, options.noise, random) for source in visible] if options.noise else visible
        pipeline = pipeline_for(Plan(), given=visible)
        gold = gold_standard(held.answers, pipeline.input_rows(), pair.source, pair.target, False, False)
        for name, figures in systems(pipeline, pair, gold, options.more):
            results[name].append(figures)
        remark(
            f"{pair.name}: " + ", ".join(f"{name} {results[name][-1].f1:.3f}" for name in ("pivot", "otic", DEFAULT))
        )
    means = {name: Figures(*np.mean(figures, 0)) for name, figures in results.items()}
    worse = sorted((name for name in means if name.startswith(MAD_ALONE)), key=lambda name: means[name].f1)[:-1]
    table = [[name, *(f"{value:.4f}" for value in mean)] for name, mean in means.items() if name not in worse]
    say_table(["system", "precision", "recall", "F1", "source-word precision"], table)


if __name__ == "__main__":
    main()
