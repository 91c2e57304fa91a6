#!/usr/bin/env python3
"""Fit the scorer's built-in prior. Run it after any change to the features.

    scripts/fit_prior.py FOLDER...

Each folder is one collection of dictionaries, as scripts/debian_dictionaries.py writes them. Every dictionary is
hidden and inferred again, from the whole collection and through single pivots.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pyarrow as pa

from lexweave.candidates.propose import propose
from lexweave.evidence.features import features_of, mirrored
from lexweave.evidence.pool import Pool
from lexweave.evidence.ties import KINDS
from lexweave.formats.folders import find_sources
from lexweave.formats.registry import read_source
from lexweave.graph.build import build_graph
from lexweave.graph.languages import routes
from lexweave.graph.model import Graph
from lexweave.graph.view import view_of
from lexweave.scorer.folds import Examples, Fold, choose_folds, examples_of, fold_inputs
from lexweave.scorer.network import untrained
from lexweave.scorer.training import PRIOR, Model, learn
from lexweave.workers import SERIAL, Workers

HEADWORDS = 6000
EPOCHS = 20
RATE = 0.005


def languages_of(entries: pa.Table) -> set[str]:
    return {entries["source_lang"][0].as_py(), entries["target_lang"][0].as_py()}


def through_one_pivot(tables: list[pa.Table], triangle: tuple[str, str, str]) -> Examples:
    graph = build_graph(pa.concat_tables(table for table in tables if languages_of(table) <= set(triangle)))
    source, _, target = map(graph.languages.index, triangle)
    return examples_of(fold_inputs(graph, "mad"), Fold(source, target, False, HEADWORDS // 2, source + target))


def examples_from(folder: Path, workers: Workers) -> tuple[Graph, list[Examples]]:
    tables = [read_source(path).entries for path in find_sources([folder])]
    graph = build_graph(pa.concat_tables(tables), workers=workers)
    folds = [fold._replace(headwords=HEADWORDS) for fold in choose_folds(graph, most=1000)]
    pairs = [(graph.languages[fold.source], graph.languages[fold.target]) for fold in folds if not fold.partial]
    triangles = [
        (a, *route, b) for a, b in pairs for route in routes(graph.language_pairs(), a, b, 2) if len(route) == 1
    ]
    examples = workers.map(examples_of, fold_inputs(graph, "mad"), folds) + workers.map(
        through_one_pivot, tables, triangles
    )
    print(f"{folder}: {sum(len(part.truth) for part in examples):,} examples from {', '.join(map('-'.join, pairs))}")
    return graph, examples


def feature_names(graph: Graph) -> tuple[str, ...]:
    view = view_of(graph, 0, 1)
    return features_of(Pool(view, propose(view, "mad"), SERIAL)).names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    examples = []
    for folder in parser.parse_args().folders:
        graph, made = examples_from(folder, Workers())
        examples += made
    names = feature_names(graph)
    network = untrained(np.concatenate([part.rows for part in examples]), mirrored(names))
    network, tie_weights, *_ = learn(Model(network, np.zeros(len(KINDS)), (), 0), examples, EPOCHS, RATE, 1)
    stored = {"features": names, "mirror": network.mirror.tolist(), "ties": tie_weights.round(3).tolist()}
    for name in ("centre", "scale", "parameters"):
        stored[name] = [float(f"{value:.4g}") for value in getattr(network, name)]
    PRIOR.write_text("{\n" + ",\n".join(f'"{name}": {json.dumps(value)}' for name, value in stored.items()) + "\n}\n")


if __name__ == "__main__":
    main()
