#!/usr/bin/env python3
"""Fit the scorer's built-in prior. Run it after any change to the features.

    scripts/fit_prior.py TRAINING WORDNETS

TRAINING holds the sets apertium, wikdict and freedict of scripts/debian_dictionaries.py. WORDNETS is the folder `wns`
of github.com/omwn/omw-data. Language pairs are inferred without their own dictionaries, from a whole set, from random
parts of it and through single pivots. The hidden dictionaries teach the listing and rescoring networks. The other two
learn from witnesses: the wordnets, Wiktionary and those dictionaries.
"""

import argparse
import random
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice, permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from witnesses import listed_in, synsets, through_synsets, votes

from lexweave.arrays import find, fraction, pair_keys, scrambled
from lexweave.candidates.propose import propose_around
from lexweave.candidates.spread import system_of
from lexweave.compiled import Array
from lexweave.evidence.features import Features, joined, mirrored
from lexweave.evidence.ties import KINDS
from lexweave.formats.folders import find_sources
from lexweave.formats.registry import read_source
from lexweave.graph.build import build_graph
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.model import Graph, pair_hashes
from lexweave.graph.numbering import number_entries
from lexweave.graph.view import Pairs, view_of
from lexweave.graph.words import spellings_of
from lexweave.scorer.comparison import Frequencies, comparison_features, frequencies_of
from lexweave.scorer.folds import Examples, FoldInputs, choose_folds, examples_of, fold_inputs
from lexweave.scorer.network import Labelled, Network, fit, predict, untrained
from lexweave.scorer.prior import Model, save_prior
from lexweave.scorer.score import weigh
from lexweave.scorer.training import learn
from lexweave.workers import SERIAL

# Inputs are drawn from each set: how many times the whole of it, how many random parts, and how many triangles.
DRAWS = {"apertium": (1, 4, 14), "wikdict": (2, 18, 24), "freedict": (1, 1, 6)}
HEADWORDS = 4000  # of each hidden dictionary
JUDGED = 1500  # words of each pair that witnesses judge
# A pair of these languages is in a benchmark's corpus, or could be inferred from one alone, so no witness judges it.
BENCHMARKED = (
    {"eng", "fra", "ita"},
    {"deu", "fra", "ita", "nld", "pol", "por", "swe"},
    {"bul", "ita"},
    {"bul", "ind", "nld"},
)


class Witnessed(NamedTuple):
    """The candidates of some words, and their rivals."""

    pairs: Pairs
    features: Features
    frequencies: Frequencies
    judged: Array  # the candidates that witnesses or the hidden dictionary can judge
    votes: Array  # for each of those, how many witnesses list it
    most_votes: Array  # how many list its word's best translation; 0 if the word has too few witnesses
    listed: Array  # whether the hidden dictionary lists it; NaN unless that has both words
    hashes: Array


def languages_of(entries: pa.Table) -> set[str]:
    return {entries["source_lang"][0].as_py(), entries["target_lang"][0].as_py()}


def graph_of(tables: list[pa.Table]) -> Graph:
    origin = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    return build_graph(number_entries(pa.concat_tables(tables), origin=origin))


def without_senses(entries: pa.Table) -> pa.Table:
    for name in ("sense", "definition"):
        entries = entries.set_column(entries.schema.get_field_index(name), name, pa.nulls(len(entries), pa.string()))
    return entries


def first_translations(entries: pa.Table) -> pa.Table:
    """A dictionary for machine translation gives most words a single one."""
    numbered = entries.append_column("row", pa.array(np.arange(len(entries))))
    first = numbered.group_by(["source", "source_pos"], use_threads=False).aggregate([("row", "min")])["row_min"]
    return without_senses(entries.filter(pc.is_in(numbered["row"], first.combine_chunks())))


def drawn_inputs(tables: list[pa.Table], draws: tuple[int, int, int]) -> Iterator[tuple[list[pa.Table], int]]:
    """Sets of dictionaries as different users would have them, each with how many pairs to infer from it."""
    chance, languages = random.Random(0), LanguageGraph(tuple(sorted(languages_of(table))) for table in tables)
    names = sorted({language for table in tables for language in languages_of(table)})
    triangles = [
        {a, b, *route} for a, b in permutations(names, 2) for route in languages.routes(a, b) if len(route) == 1
    ]
    triangles = [chosen for chosen in triangles if sum(languages_of(table) <= chosen for table in tables) > 2]
    changes = (lambda table: table, without_senses, first_translations)
    for number in range(draws[0]):
        yield list(map(changes[number], tables)), 14
    for number in range(draws[1]):
        chosen = set().union(*chance.sample(triangles, chance.randint(2, 4)))
        yield (
            [
                changes[number % 3](table)
                for table in tables
                if languages_of(table) <= chosen and chance.random() < 0.85
            ],
            4,
        )
    for number, chosen in enumerate(chance.sample(triangles, draws[2])):
        yield [changes[number % 3](table) for table in tables if languages_of(table) <= chosen], 2


def witnessed(inputs: FoldInputs, source: str, target: str, voted: dict[str, Counter[str]], salt: int) -> Witnessed:
    graph = inputs.graph
    sides = graph.languages.index(source), graph.languages.index(target)
    hidden = graph.links_between(*sides)
    view = view_of(graph, *sides, hidden)
    known = view.present(view.source)
    groups = known[[word in voted for word in spellings_of(graph, known).to_pylist()]], np.intersect1d(known, hidden[0])
    words = np.union1d(
        *(group[fraction(scrambled(graph.shapes.digest[group] + salt)) * len(group) < JUDGED] for group in groups)
    )
    system = system_of(inputs.channels.without(hidden), map(graph.span, sides), "mad")
    candidates = propose_around(view, system, words, view.degree > 0)
    pairs, own = candidates[:2], np.isin(candidates.source, words)
    covered = np.isin(pairs[0], hidden[0]) & np.isin(pairs[1], hidden[1])
    judged = np.flatnonzero(own & (covered | np.isin(pairs[0], groups[0])))
    spelt = zip(*(spellings_of(graph, side[judged]).to_pylist() for side in pairs), strict=True)
    counts = np.array([(voted[a][b], max(voted[a].values())) if a in voted else (0, 0) for a, b in spelt]).reshape(
        -1, 2
    )
    listed = np.where(covered, find(pair_keys(*hidden), pair_keys(*pairs)) >= 0, np.nan)[judged]
    hashes = pair_hashes(graph, *pairs)[judged] + np.uint64(salt)
    features = weigh(view, candidates).features
    return Witnessed(pairs, features, frequencies_of(view, pairs), judged, *counts.T, listed, hashes)


def gather(training: Path, wordnets: Path) -> tuple[list[Examples], list[Witnessed]]:
    sets = {name: [read_source(path).entries for path in find_sources([training / name])] for name in DRAWS}

    @cache
    def voted(source: str, target: str) -> dict[str, Counter[str]]:
        packaged = sets["apertium"], sets["wikdict"] + sets["freedict"]
        listed = [
            listed_in((t for t in tables if languages_of(t) == {source, target}), source, target) for tables in packaged
        ]
        return votes([*listed, *(through_synsets(wordnets, kind, source, target) for kind in ("data", "wikt"))])

    def can_be_judged(graph: Graph, source: str, target: str) -> bool:
        has_wordnets = synsets(wordnets, "data", source) and synsets(wordnets, "data", target)
        routes = LanguageGraph(graph.language_pairs()).routes(source, target, 1)
        is_free = not any({source, target} <= group for group in BENCHMARKED)
        return bool(has_wordnets and is_free and routes and len(routes[0]) == 1 and len(voted(source, target)) > JUDGED)

    examples, judged = [], []
    for name, draws in DRAWS.items():
        for number, (tables, most) in enumerate(drawn_inputs(sets[name], draws)):
            graph, salt = graph_of(tables), zlib.crc32(f"{name}{number}".encode())
            inputs, chance = fold_inputs(graph, "mad"), random.Random(salt)
            folds = choose_folds(graph, most=1000)
            folds = chance.sample(folds, min(most, len(folds)))
            examples += [examples_of(inputs, fold._replace(headwords=HEADWORDS, salt=salt)) for fold in folds]
            pairs = chance.sample(
                list(permutations(graph.languages, 2)), len(graph.languages) * (len(graph.languages) - 1)
            )
            pairs = list(islice((pair for pair in pairs if can_be_judged(graph, *pair)), 2 * most))
            judged += [witnessed(inputs, *pair, voted(*pair), salt) for pair in pairs]
            others = {(graph.languages[fold.source], graph.languages[fold.target]) for fold in folds} - set(pairs)
            judged += [witnessed(inputs, *pair, {}, salt) for pair in sorted(others)]
            print(f"{name}, {' '.join(graph.languages)}: {len(folds)} hidden, {len(pairs)} judged", flush=True)
    return examples, [part for part in judged if len(part.judged)]


def fit_listing(examples: list[Examples]) -> tuple[Network, Array]:
    names = examples[0].names
    start = untrained(names, np.concatenate([part.rows[::10] for part in examples]), mirrored(names))
    return learn(start, np.zeros(len(KINDS)), examples, epochs=16, rate=0.005, stride=1)


def fit_witnessed(listing: Network, parts: list[Witnessed]) -> tuple[Network, Network, Network]:
    """A quarter of the examples lack one language's frequencies or both, as many users' languages do."""
    columns = []
    for number, part in enumerate(parts):
        log_odds, (own, other) = predict(listing, part.features.values, SERIAL), part.frequencies
        full, lacking = (
            joined([part.features, comparison_features(part.pairs, log_odds, frequencies, part.features)])
            for frequencies in ((own, other), ((None, None), (None, other), (own, None))[number % 3])
        )
        lacks = fraction(scrambled(part.hashes)) < 0.25
        rows = np.where(lacks[:, None], lacking.values.T[part.judged], full.values.T[part.judged])
        columns.append((rows, part.hashes, log_odds[part.judged], part.votes, part.most_votes, part.listed))
    rows, hashes, offset, counts, most, listed = map(np.concatenate, zip(*columns, strict=True))

    def fitted(chosen: Array, truth: Array, offset: Array) -> Network:
        start = untrained(full.names, rows[chosen][::10], np.arange(len(full.names)))
        return fit(start, Labelled(rows[chosen], truth[chosen], hashes[chosen], offset[chosen]), epochs=5, rate=0.004)

    return (
        fitted(~np.isnan(listed), listed, offset),
        fitted(most > 0, counts > 0, offset),
        fitted(most > 0, (counts > 1) * counts / np.maximum(most, 1), offset * 0),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("training", type=Path)
    parser.add_argument("wordnets", type=Path)
    examples, judged = gather(**vars(parser.parse_args()))
    listing, ties = fit_listing(examples)
    save_prior(Model(listing, *fit_witnessed(listing, judged), ties))


if __name__ == "__main__":
    main()
