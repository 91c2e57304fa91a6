"""Counts the edits of real dictionaries that the `contradicted` guard stops: all the damage, and no good addition.

    LEXWEAVE_TEST_DATA=... python scripts/benchmark_guards.py

The dictionaries of Apertium, and then of WikDict, between the four languages below are the sources. Each is edited in
turn. Its good additions are rows of its own that were held back, or those of the other corpus's dictionary.
"""

import random
from collections import defaultdict
from dataclasses import replace

import pyarrow as pa
from measuring import corpus_folder, files_without, languages_of

from lexweave.dictionary.model import SIDES
from lexweave.formats.registry import read_source
from lexweave.project.file import GuardLimits
from lexweave.project.plan import Plan
from lexweave.releases import guards
from lexweave.releases.contradictions import Witnesses
from lexweave.releases.sampling import Pairs, pair_hashes
from lexweave.text.columns import strings, with_columns
from lexweave.workflow.ingest import given_input
from lexweave.workflow.run import pipeline_for

LANGUAGES = {"apertium": {"cat", "fra", "por", "spa"}, "wikdict": {"fra", "ita", "por", "spa"}}


def pairs_of(table):
    words = (zip(table[f"{side}_lang"].to_pylist(), table[side].to_pylist(), strict=True) for side in SIDES)
    return Pairs(pair_hashes(*words))


def with_targets(table, rows, change):
    targets = table["target"].to_pylist()
    for row, target in zip(rows, change([targets[row] for row in rows]), strict=True):
        targets[row] = target
    return with_columns(table, target=strings(targets))


def edits(table, foreign):
    """Yield the name of each edit, and the table before and after it."""
    chance, size = random.Random(0), len(table)
    order = chance.sample(range(size), size)

    def shuffled(rows):
        return with_targets(table, rows, lambda words: chance.sample(words, len(words)))

    for share in (0.01, 0.15):
        yield f"{share:.0%} of the targets shuffled", table, shuffled(order[: int(share * size)])
    block = range(size // 3, size // 3 + size // 10)
    yield "10% of the targets moved down a row", table, with_targets(table, block, lambda w: [w[-1], *w[:-1]])
    yield "10% of the targets garbled", table, with_targets(table, block, lambda words: [w[::-1] for w in words])
    yield "3% shuffled, among 30% of good new rows", table.take(order[: size * 7 // 10]), shuffled(order[: size // 33])
    for share in (0.002, 0.15, 0.7):
        yield f"{100 * share:g}% of the rows are good and new", table.take(order[int(share * size) :]), table
    yield (
        "15% of the rows go, and as many good ones come",
        table.take(order[size // 7 :]),
        table.take(order[: -size // 7]),
    )
    if foreign:
        yield "the other corpus's rows are added", table, pa.concat_tables([table, foreign])


def is_stopped(readings, pairs, name, before, after):
    readings = readings | {name: replace(readings[name], entries=after)}
    graph = pipeline_for(Plan(), given=[given_input(*source) for source in readings.items()]).graph.value()
    pairs = pairs | {name: pairs_of(after)}
    tallies = Witnesses(graph, pairs).tallies(name, pairs_of(before))
    return not all(guards.contradicted(name, tally, GuardLimits()).passed for tally in tallies)


def readings_of(corpus):
    paths = (path for path in files_without(corpus_folder(corpus)) if set(languages_of(path)) <= LANGUAGES[corpus])
    return {"-".join(languages_of(path)): read_source(path) for path in paths}


def main() -> None:
    stopped, corpora = defaultdict(list), list(map(readings_of, LANGUAGES))
    for readings, others in zip(corpora, reversed(corpora), strict=True):
        pairs = {name: pairs_of(reading.entries) for name, reading in readings.items()}
        for name, reading in readings.items():
            foreign = others.get(name) or others.get("-".join(name.split("-")[::-1]))
            for edit, before, after in edits(reading.entries, foreign and foreign.entries):
                stopped[edit].append(is_stopped(readings, pairs, name, before, after))
    for edit, results in stopped.items():
        print(f"{edit}\t{sum(results)} of {len(results)} stopped")


if __name__ == "__main__":
    main()
