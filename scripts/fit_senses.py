#!/usr/bin/env python3
"""Fit the two networks that group translations by sense. Run it after any change to their features.

    scripts/fit_senses.py TRAINING/wikdict

Each dictionary is hidden in turn. Its definitions say which sense each pair belongs to, and which translations of a
word share one. The evidence comes from a random part of the other dictionaries, with their senses and without.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from training_cases import graph_of, languages_of, without_senses

from lexweave.evidence.features import Features
from lexweave.evidence.ties import sharing
from lexweave.formats.folders import find_sources
from lexweave.formats.registry import read_source
from lexweave.graph.view import Pairs, view_of
from lexweave.graph.words import spellings_of
from lexweave.scorer.network import Labelled, Network, fit, save_networks, untrained
from lexweave.senses.definitions import sense_options
from lexweave.senses.grouping import COMPARED, NETWORKS, belonging_of
from lexweave.senses.matrices import Matrices, alike, matrices_of, overlap
from lexweave.senses.synonymy import synonymy_features

HIDDEN = 36  # of the largest dictionaries


class Task(NamedTuple):
    matrices: Matrices
    pairs: Pairs
    definitions: list[set[str]]  # under which the hidden dictionary lists each pair


def task_of(tables: list[pa.Table], hidden: pa.Table) -> Task:
    """With the words whose translations differ in sense, and their pairs that a pivot or their spelling joins."""
    graph, languages = (
        graph_of(tables, "", np.random.default_rng(0)),
        [hidden[name][0].as_py() for name in ("source_lang", "target_lang")],
    )
    listed = defaultdict(set)
    for source, target, text in zip(
        *(hidden[name].to_pylist() for name in ("source", "target", "definition")), strict=True
    ):
        if text:
            listed[source, target].add(text)
    divisions = defaultdict(set)
    for (source, _), texts in listed.items():
        divisions[source].add(frozenset(texts))
    listed = {pair: texts for pair, texts in listed.items() if len(divisions[pair[0]]) > 1}
    view = view_of(graph, *map(graph.languages.index, languages))
    sides = view.present(view.source), view.present(view.target)
    known = [dict(zip(spellings_of(graph, words).to_pylist(), words.tolist(), strict=True)) for words in sides]
    found = [(known[0][a], known[1][b], texts) for (a, b), texts in listed.items() if a in known[0] and b in known[1]]
    matrices, (source, target) = matrices_of(view), np.array([pair[:2] for pair in found], np.int32).reshape(-1, 2).T
    joined = np.flatnonzero(
        overlap(matrices.translations[source], matrices.translations[target]) + (alike(view, source, target) > 0.5)
    )
    return Task(matrices, (source[joined], target[joined]), [found[place][2] for place in joined])


def tasks(folder: Path) -> Iterator[Task]:
    tables, chance = [read_source(path).entries for path in find_sources([folder])], random.Random(0)
    names = sorted(set().union(*map(languages_of, tables)))
    for hidden in sorted(tables, key=len)[-HIDDEN:]:
        chosen = languages_of(hidden) | set(chance.sample(names, chance.randint(7, 14)))
        rest = [
            table for table in tables if languages_of(table) <= chosen and languages_of(table) != languages_of(hidden)
        ]
        if languages_of(hidden) <= set().union(*map(languages_of, rest)):
            yield task_of(rest, hidden)
            yield task_of(list(map(without_senses, rest)), hidden)


def fitted(examples: list[tuple[Features, list[bool]]], balanced: bool) -> Network:
    """`balanced` makes its log-odds those of the evidence alone, whichever answer is the commoner."""
    rows, names = np.concatenate([features.values.T for features, _ in examples]), examples[0][0].names
    truth = np.concatenate([answers for _, answers in examples]).astype(np.float32)[:, None]
    weight = np.where(truth, 1 - truth.mean(), truth.mean()) if balanced else np.ones_like(truth)
    return fit(untrained(names, rows), Labelled(rows, truth, weight), epochs=16, rate=0.005)


def belonging_examples(task: Task) -> tuple[Features, list[bool]]:
    options, senses = sense_options(task.matrices, task.pairs), task.matrices.view.graph.senses
    texts = map(senses.texts.at, senses.definition[options.sense])
    return options.features, [text in task.definitions[pair] for pair, text in zip(options.pair, texts, strict=True)]


def synonymy_examples(task: Task, network: Network) -> tuple[Features, list[bool]]:
    size = len(task.definitions)
    belonging = belonging_of(task.matrices, sense_options(task.matrices, task.pairs), size, network)
    first, second = sharing(task.pairs[0], np.ones(size), np.arange(size), COMPARED)
    same = [bool(task.definitions[one] & task.definitions[other]) for one, other in zip(first, second, strict=True)]
    return synonymy_features(task.matrices, task.pairs, belonging, first, second), same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    drawn = [task for task in tasks(parser.parse_args().folder) if task.definitions]
    belonging = fitted(list(map(belonging_examples, drawn)), balanced=False)
    synonymy = fitted([synonymy_examples(task, belonging) for task in drawn], balanced=True)
    save_networks(NETWORKS, {"belonging": belonging, "synonymy": synonymy})


if __name__ == "__main__":
    main()
