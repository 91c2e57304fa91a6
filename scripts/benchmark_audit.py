"""Plants wrong targets in a dictionary, and measures how near the top `lexweave audit` puts them.

    LEXWEAVE_TEST_DATA=DIR python scripts/benchmark_audit.py [CORPUS:PAIR ...]

Each planted row gets the target of another row with the same part of speech. An entry that the audit does not report
ties for last place.
"""

import argparse
import time
from dataclasses import replace

import numpy as np
from measuring import corpus_folder

from lexweave.audit.run import audit_dictionary, built_from
from lexweave.dictionary.model import SourceOptions
from lexweave.formats.registry import read_source
from lexweave.project.pairs import named_pair
from lexweave.project.plan import Plan
from lexweave.text.columns import take
from lexweave.workers import Workers
from lexweave.workflow.ingest import given_input
from lexweave.workflow.run import pipeline_for

SHARE = 0.02
TOP = 100


def pairs_in(entries):
    return set(zip(entries["source"].to_pylist(), entries["target"].to_pylist(), strict=True))


def damaged(entries, seed):
    random, rows = np.random.default_rng(seed), np.arange(len(entries))
    pos, donors = np.array(entries["target_pos"].to_pylist()), rows.copy()
    for row in random.choice(rows, round(SHARE * len(rows)), replace=False):
        donors[row] = random.choice(rows[pos == pos[row]])
    return entries.set_column(entries.schema.get_field_index("target"), "target", take(entries["target"], donors))


def average_precision(scores, wrong):
    """Equal scores enter together, so the order of the rows cannot help."""
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    found = np.cumsum(wrong[order])[ends]
    return float((np.diff(found, prepend=0) * found / (ends + 1)).sum() / wrong.sum())


def measure(corpus, name, seed):
    pair, workers = named_pair(name), Workers()
    readings = {
        path.name: read_source(path, SourceOptions()) for path in sorted(corpus_folder(corpus).glob("*.tsv.gz"))
    }
    clean = readings[f"{name}.tsv.gz"]
    planted = readings[f"{name}.tsv.gz"] = replace(clean, entries=damaged(clean.entries, seed))
    mistakes = pairs_in(planted.entries) - pairs_in(clean.entries)
    start = time.process_time()
    built = built_from(pipeline_for(Plan(), given=[given_input(*source) for source in readings.items()]), pair)
    suspects = audit_dictionary(built, pair, workers=workers).suspects
    seconds, graph = time.process_time() - start, built.inference.graph

    links = list(zip(*graph.links_between(*map(graph.languages.index, (pair.source, pair.target))), strict=True))
    entries = [(graph.spelling_of(source), graph.spelling_of(target)) for source, target in links]
    wrong = np.array([entry in mistakes for entry in entries])
    suspicion = {(suspect.source, suspect.target): suspect.suspicion for suspect in suspects}
    pivots = np.array(
        [len({*graph.neighbours(one).tolist()} & {*graph.neighbours(two).tolist()}) for one, two in links]
    )
    reported = [entry in mistakes for entry in suspicion]
    return [
        f"{corpus} {name}",
        f"{len(entries):,}",
        f"{wrong.sum():,}",
        f"{average_precision(np.array([suspicion.get(entry, 0) for entry in entries]), wrong):.3f}",
        f"{average_precision(-pivots.astype(float), wrong):.3f}",
        f"{sum(reported[:TOP])}",
        f"{sum(reported):,} of {len(reported):,}",
        f"{seconds:.0f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CORPUS:PAIR", default=["apertium:eng-spa", "wikdict:nld-por"])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    header = ["dictionary", "entries", "planted", "AP, audit", "AP, fewest shared pivots", f"planted in the top {TOP}"]
    print("|", " | ".join([*header, "planted among the reported", "CPU s"]), "|\n" + "|---" * 8 + "|")
    for case in arguments.cases:
        print("|", " | ".join(measure(*case.split(":"), arguments.seed)), "|", flush=True)


if __name__ == "__main__":
    main()
