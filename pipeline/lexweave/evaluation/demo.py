"""A first look at lexweave, all in memory. Rules choose what is shown, and data/README.md gives them."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow as pa
from wordfreq import word_frequency

from lexweave.evaluation.evaluate import evaluate
from lexweave.evaluation.hold_out import gold_file
from lexweave.evaluation.model import Evaluation
from lexweave.evaluation.sample import sample_folder
from lexweave.formats.registry import read_source
from lexweave.graph.model import Graph
from lexweave.progress import SILENT, Progress
from lexweave.project.plan import Plan, sources_under
from lexweave.project.settings import Settings
from lexweave.workflow.run import pipeline_for

PAIR = "eng-fra"
WORDS = 5
MISTAKES = 3  # shown for each word
SURELY_WRONG = 0.05  # a pair of plain pivoting's is shown as a mistake only below this confidence

Row = dict[str, Any]


class ShownSense(NamedTuple):
    definition: str
    translations: list[str]


class ShownWord(NamedTuple):
    word: str
    senses: list[ShownSense]
    dropped: int  # of plain pivoting's translations
    mistakes: list[tuple[str, str]]  # some of those, each with a pivot that led to it


class Demo(NamedTuple):
    dictionaries: int
    words: list[ShownWord]
    evaluation: Evaluation


def demo(progress: Progress = SILENT) -> Demo:
    folder = sample_folder("demo")
    answers = folder / f"{PAIR}.tsv.gz"
    pipeline = pipeline_for(Plan(sources_under([folder / "dictionaries"])), progress=progress)
    pipeline.ingest()
    (pair,) = pipeline.pairs([PAIR])
    kept = _nouns(pipeline.dictionary(pair).entries)
    pivoted, doubtful = (
        _nouns(pipeline.with_settings(settings).dictionary(pair).entries)
        for settings in (Settings(method="pivot"), replace(pipeline.settings, threshold=SURELY_WRONG))
    )
    shown = []
    for word in _ambiguous(pipeline.input_rows(), set(read_source(answers).entries["source"].to_pylist())):
        dropped = pivoted[word].keys() - kept[word].keys()
        hopeless = sorted(dropped - doubtful[word].keys(), key=lambda target: (-word_frequency(target, "fr"), target))
        mistakes = [(target, _pivot(pipeline.graph.value(), word, target)) for target in hopeless[:MISTAKES]]
        shown.append(ShownWord(word, _senses(kept[word]), len(dropped), mistakes))
    with progress.task("Scoring against a dictionary that was held out"):
        silent = pipeline.with_settings(pipeline.settings)
        return Demo(len(pipeline.inputs), shown, evaluate(silent, PAIR, golds=[gold_file(answers)]))


def _nouns(entries: pa.Table) -> dict[str, dict[str, Row]]:
    """Return the rows of nouns, by source word and target word."""
    rows: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in entries.to_pylist():
        if row["source_pos"] == "noun":
            rows[row["source"]][row["target"]] = row
    return rows


def _ambiguous(entries: pa.Table, headwords: set[str]) -> list[str]:
    """Return the commonest nouns that have two or three senses which all the dictionaries from English translate."""
    languages = defaultdict(set)
    for row in entries.select(["source", "source_lang", "source_pos", "definition", "target_lang"]).to_pylist():
        if (row["source_lang"], row["source_pos"]) == ("eng", "noun") and row["definition"]:
            languages[row["source"], row["definition"]].add(row["target_lang"])
    everywhere = set().union(*languages.values())
    senses = Counter(word for (word, _), translated in languages.items() if translated == everywhere)
    words = (word for word in headwords if senses[word] in (2, 3))
    return sorted(words, key=lambda word: (-word_frequency(word, "en"), word))[:WORDS]


def _senses(rows: dict[str, Row]) -> list[ShownSense]:
    senses: dict[str, ShownSense] = {}
    for target, row in rows.items():
        senses.setdefault(row["sense"], ShownSense(row["definition"] or "", [])).translations.append(target)
    return list(senses.values())


def _pivot(graph: Graph, source: str, target: str) -> str:
    words = graph.find("eng", source), graph.find("fra", target)
    return graph.spelling_of(
        min(set.intersection(*(set(graph.neighbours(w).tolist()) for w in words if w is not None)))
    )
