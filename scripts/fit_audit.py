"""Prints the WEIGHTS of audit/contradictions.py: a logistic regression on dictionaries with planted mistakes.

    python scripts/fit_audit.py training

The folder holds the sets `apertium` and `wikdict` of scripts/debian_dictionaries.py, which no benchmark scores.
"""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from benchmark_audit import damaged, pairs_in

from lexweave.audit.contradictions import WEIGHTS, audit
from lexweave.compiled import Array
from lexweave.decision.rulings import rulings_in
from lexweave.dictionary.model import Reading
from lexweave.formats.folders import find_sources
from lexweave.formats.registry import read_source
from lexweave.graph.view import view_of
from lexweave.project.plan import Plan
from lexweave.project.settings import Settings
from lexweave.scorer.model import load_model
from lexweave.scorer.regression import logistic_regression
from lexweave.workers import Workers
from lexweave.workflow.ingest import given_input
from lexweave.workflow.run import pipeline_for

DAMAGED = {"apertium": ("dan-swe", "nno-swe", "eng-mkd"), "wikdict": ("swe-bul", "ell-nor", "fin-lit")}


@cache
def readings_in(folder: Path) -> dict[str, Reading]:
    return {path.name.partition(".")[0].removeprefix("freedict-"): read_source(path) for path in find_sources([folder])}


def examples(folder: Path, name: str) -> tuple[Array, Array]:
    """Return the signs of each entry that can be reported, and whether it was planted."""
    readings = dict(readings_in(folder))
    clean, settings, workers = readings[name], Settings(), Workers()
    readings[name] = replace(clean, entries=damaged(clean.entries, seed=0))
    mistakes = pairs_in(readings[name].entries) - pairs_in(clean.entries)
    graph = pipeline_for(Plan(), given=[given_input(*source) for source in readings.items()]).graph.value()
    view = view_of(graph, *map(graph.languages.index, name.split("-")))
    model, rulings = load_model(), rulings_in(graph, ("", ""), ())
    found = audit(view, model, settings.method, settings.cut, rulings, workers)
    wrong = np.array([tuple(map(graph.spelling_of, words)) in mistakes for words in zip(*found[:2], strict=True)])
    doubted = ~found.supported & (found.signs[:, list(WEIGHTS).index("partner")] > 0)
    return found.signs[doubted], wrong[doubted]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    parts = [examples(folder / corpus, name) for corpus, names in DAMAGED.items() for name in names]
    signs, wrong = map(np.concatenate, zip(*parts, strict=True))
    print(dict(zip(WEIGHTS, logistic_regression(signs, wrong).round(1).tolist(), strict=True)))


if __name__ == "__main__":
    main()
