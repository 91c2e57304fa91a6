"""Groups a hidden dictionary's translations by sense: by the SDP, and by linking those that pass a threshold.

    LEXWEAVE_TEST_DATA=DIR python scripts/benchmark_senses.py [PAIR ...]

Both get the same signed graph. The figure is the mean of two shares: of the same-sense translations that are put
together, and of the others that are kept apart. The SDP's edges are measured from each threshold in turn.
"""

import argparse
from collections import defaultdict

import numpy as np
from fit_senses import Task, task_of
from measuring import corpus_folder, files_without
from scipy.sparse.csgraph import connected_components
from training_cases import languages_of, without_senses

from lexweave.cli.terminal import say_table
from lexweave.consistency.partition import partition
from lexweave.evidence.ties import sharing
from lexweave.formats.registry import read_source
from lexweave.senses.definitions import sense_options
from lexweave.senses.grouping import CAUTION, COMPARED, belonging_of, networks, sense_of_groups, signed_graph

THRESHOLDS = (0, 0.5, 1, CAUTION, 2)  # log-odds


def figures(task: Task) -> dict[str, list[float]]:
    chance, size = np.ones(len(task.definitions)), len(task.definitions)
    belonging = belonging_of(task.matrices, sense_options(task.matrices, task.pairs), size, networks()["belonging"])
    edges = signed_graph(task.matrices, task.pairs, chance, belonging, networks()["synonymy"])
    first, second = sharing(task.pairs[0], chance, np.arange(size), COMPARED)
    same = np.array([bool(task.definitions[a] & task.definitions[b]) for a, b in zip(first, second, strict=True)])
    found = defaultdict(list)
    for threshold in THRESHOLDS:
        shifted = edges.copy()
        shifted.data += CAUTION - threshold
        for name, group in (("SDP", partition(shifted)), ("linking", connected_components(shifted > 0)[1])):
            sense = sense_of_groups(group, belonging)
            group = np.where(sense < 0, group, size + sense)
            together = group[first] == group[second]
            found[name].append((together[same].mean() + 1 - together[~same].mean()) / 2)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="*", default=["fra-por", "fra-pol", "ita-por", "nld-pol"])
    tables = {path.name[:7]: read_source(path).entries for path in files_without(corpus_folder("wikdict-senses"))}
    results = defaultdict(list)
    for pair in parser.parse_args().pairs:
        rest = [table for table in tables.values() if languages_of(table) != languages_of(tables[pair])]
        for inputs, given in (("with senses", rest), ("without", list(map(without_senses, rest)))):
            for name, values in figures(task_of(given, tables[pair])).items():
                results[inputs, name].append(values)
    rows = [[*names, *(f"{value:.3f}" for value in np.mean(values, 0))] for names, values in results.items()]
    say_table(["inputs", "method", *(f"at {threshold}" for threshold in THRESHOLDS)], rows)


if __name__ == "__main__":
    main()
