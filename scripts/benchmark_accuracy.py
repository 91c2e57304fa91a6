"""Hides each language pair of a corpus in turn, infers it again, and says what each stage adds.

    python scripts/benchmark_accuracy.py FOLDER [--pairs eng-spa ...] [--via spa] [--noise 0.1]

The measures are those of `lexweave evaluate`. A system's best threshold is one for all the pairs.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexweave.arrays import probability
from lexweave.cli.terminal import remark, say_table
from lexweave.compiled import Array
from lexweave.decision.decide import Decided, Rulings, decide
from lexweave.dictionary.filters import select_pair
from lexweave.evaluation.answers import Gold, gold_standard
from lexweave.evaluation.evaluate import hold_out
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.words import spellings_of
from lexweave.project.pairs import Pair, named_pair
from lexweave.project.plan import sources_under
from lexweave.project.settings import DEFAULT_THRESHOLD, Settings
from lexweave.scorer.prior import prior
from lexweave.scorer.score import Scored, score
from lexweave.workflow.ingest import Input, file_input, given_input
from lexweave.workflow.pipeline import Pipeline

THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9)
NO_RULINGS = Rulings(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.bool_))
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
    """Give this share of the rows the target of another row of the same part of speech."""
    reading = source.step.value()
    entries, origin = reading.entries, np.arange(len(reading.entries))
    pos = np.array(entries["source_pos"].to_pylist())
    for name in np.unique(pos):
        rows = np.flatnonzero(pos == name)
        wrong = rows[random.random(len(rows)) < share]
        origin[wrong] = random.choice(rows, len(wrong))
    entries = entries.set_column(entries.schema.get_field_index("target"), "target", entries["target"].take(origin))
    return given_input(source.name, replace(reading, entries=entries))


def through(inputs: Sequence[Input], pair: Pair, pivot: str) -> list[Input]:
    def joins(entries: pa.Table) -> bool:
        return any(len(select_pair(entries, language, pivot)) for language in pair.languages)

    return [source for source in inputs if joins(source.step.value().entries)]


def systems(pipeline: Pipeline, pair: Pair, gold: Gold, more: bool) -> Iterator[tuple[str, float, Figures]]:
    """Each system's name, a threshold, and its figures there."""

    def variant(method: str) -> Pipeline:
        other = Pipeline(pipeline.inputs, Settings(method=method))
        other.graph = pipeline.graph
        return other

    def decided(scored: Scored, threshold: float, consistency: str) -> Decided:
        weights = pipeline.model.value().tie_weights
        return decide(pipeline.view(pair), scored, weights, NO_RULINGS, threshold, consistency)

    for method in ("pivot", "otic", "adsorption") if more else ("pivot", "otic"):
        other = variant(method)
        yield method, DEFAULT_THRESHOLD, Judge(other, pair, gold)(other.decide(pair).value().kept)
    judge, scored = Judge(pipeline, pair, gold), pipeline.score(pair).value()
    yield "every candidate", DEFAULT_THRESHOLD, judge(np.ones(len(scored.source), np.bool_))
    cuts = {
        "MAD's scores alone": scored.features.values[scored.features.names.index("agreement")] / 255,
        "+ evidence, by the prior": probability(score(scored, prior()).log_odds),
        "+ learning from the inputs": probability(scored.log_odds),
    }
    for name, confidence in cuts.items():
        yield from ((name, threshold, judge(confidence >= threshold)) for threshold in THRESHOLDS)
    for threshold in THRESHOLDS[:6]:
        yield DEFAULT, threshold, judge(decided(scored, threshold, "sdp").kept)
    if more:
        yield "two-stage", DEFAULT_THRESHOLD, judge(decided(scored, DEFAULT_THRESHOLD, "two-stage").kept)


def hideable(inputs: Sequence[Input], pivot: str | None) -> list[str]:
    pairs = Pipeline(inputs, Settings()).graph.value().language_pairs()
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
    inputs = [file_input(source) for source in sources_under([options.folder])]
    results: dict[str, dict[float, list[Figures]]] = defaultdict(lambda: defaultdict(list))
    for pair in map(named_pair, options.pairs or hideable(inputs, options.via)):
        held, random = hold_out(inputs, pair), np.random.default_rng(0)
        visible = through(held.inputs, pair, options.via) if options.via else held.inputs
        visible = [with_noise(source, options.noise, random) for source in visible] if options.noise else visible
        pipeline = Pipeline(visible, Settings())
        pipeline.prepare(pair)
        gold = gold_standard(held.answers, pipeline.entries(), pair.source, pair.target, False, False)
        for name, threshold, figures in systems(pipeline, pair, gold, options.more):
            results[name][threshold].append(figures)
        shown = (f"{name} {results[name][DEFAULT_THRESHOLD][-1].f1:.3f}" for name in ("pivot", "otic", DEFAULT))
        remark(f"{pair.name}: {', '.join(shown)}")
    table = []
    for name, by_threshold in results.items():
        means = {threshold: Figures(*np.mean(figures, 0)) for threshold, figures in by_threshold.items()}
        best = max(means, key=lambda threshold: means[threshold].f1)
        tuned = [f"{means[best].f1:.4f}", str(best)] if len(means) > 1 else ["", ""]
        table.append([name, *(f"{value:.4f}" for value in means[DEFAULT_THRESHOLD]), *tuned])
    say_table(["system", "precision", "recall", "F1", "source-word precision", "best F1", "at"], table)


if __name__ == "__main__":
    main()
