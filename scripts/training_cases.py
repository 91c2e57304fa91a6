"""The situations that the built-in model learns from: sets of dictionaries as different users would have them."""

import hashlib
import random
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from witnesses import TREEBANKS, listed_in, share_used, treebank, votes, wordnet_files

from lexweave.arrays import fraction, scrambled
from lexweave.candidates.hiding import hide_and_propose, sample_of_words
from lexweave.compiled import Array
from lexweave.evaluation.sample import sample_folder
from lexweave.evidence.features import features_of
from lexweave.evidence.pool import Pool
from lexweave.evidence.ties import LEAST_TIED, Ties, ties_among
from lexweave.formats.folders import find_sources
from lexweave.formats.registry import read_source
from lexweave.graph.build import build_graph
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.model import Graph, pair_hashes
from lexweave.graph.numbering import number_entries
from lexweave.graph.words import spellings_of
from lexweave.text.columns import strings, with_columns
from lexweave.workers import SERIAL

# From each set: how many times the whole of it is taken, how many random parts, and how many triangles.
DRAWS = {"apertium": (2, 8, 12), "wikdict": (3, 24, 18), "freedict": (1, 2, 5)}
HEADWORDS = 3000  # of each hidden dictionary
WITNESSED = 1500  # words of each pair that witnesses judge
EVERYDAY = 500  # more of them, which have the most translations
# A pair of these languages is in a benchmark's corpus, or could be inferred from one alone, so it is left out.
BENCHMARKED = (
    {"eng", "fra", "ita"},
    {"deu", "fra", "ita", "nld", "pol", "por", "swe"},
    {"bul", "ita"},
    {"fin", "ind"},
    {"fin", "pol"},
    {"ind", "pol"},
    {"bul", "ind", "nld"},
)
LIGHT_WEIGHTS = (1, 1, 0.8, 0.5, 0.5, 0.2, 0.05, 0.01)  # as glosses and distrusted sources have
LEXICONS = 70  # that are made from WikDict, whose dictionaries from one language share their senses
LEXICON = "qaa"
SYLLABLES = [consonant + vowel for consonant in "ptkbdgmnrwyh" for vowel in "aeiou"]
THIN = 0.15  # of its words that a small dictionary has. Its gaps tempt an inference to follow mere likeness
SPOILT = 0.1  # of the rows, in a case that has spoilt rows


class Case(NamedTuple):
    """Some dictionaries, and how many language pairs to infer from them for each kind of answer."""

    name: str
    tables: list[pa.Table]
    change: Callable[[pa.Table], pa.Table]  # what is done to each before it is an input
    pairs: int
    flaw: str  # "", "spoilt", "weighted", or "isolated": the source language keeps only one dictionary


class Observed(NamedTuple):
    """The candidates of one inference that something can judge, with all that is known about them."""

    name: str
    names: tuple[str, ...]  # of the features
    rows: Array  # uint8 (candidates, features)
    word: Array  # a hash of the source word
    listed: Array  # whether the hidden dictionary lists the pair; NaN unless it has both words
    votes: Array  # how many witnesses list it
    most_votes: Array  # how many list its word's best translation; 0 if the word has too few witnesses
    used: Array  # see `share_used`
    occurrences: Array  # of its word in the translated text; 0 without one
    ties: Ties


def languages_of(entries: pa.Table) -> set[str]:
    """Return a bilingual dictionary's two languages."""
    return {entries["source_lang"][0].as_py(), entries["target_lang"][0].as_py()}


def without_senses(entries: pa.Table) -> pa.Table:
    """Return a dictionary as a plain list of pairs."""
    for name in ("sense", "definition"):
        entries = entries.set_column(entries.schema.get_field_index(name), name, pa.nulls(len(entries), pa.string()))
    return entries


def first_translations(entries: pa.Table) -> pa.Table:
    """Return each word's first translation alone, as a dictionary for machine translation would give it."""
    numbered = entries.append_column("row", pa.array(np.arange(len(entries))))
    first = numbered.group_by(["source", "source_pos"], use_threads=False).aggregate([("row", "min")])["row_min"]
    return without_senses(entries.filter(pc.is_in(numbered["row"], first.combine_chunks())))


def spoilt(entries: pa.Table, share: float, chance: np.random.Generator) -> pa.Table:
    """Return a dictionary in which this share of the rows has the target of another row of the same part of speech."""
    origin, pos = np.arange(len(entries)), entries["source_pos"].combine_chunks().dictionary_encode().indices.to_numpy()
    for rows in (np.flatnonzero(pos == tag) for tag in np.unique(pos)):
        wrong = rows[chance.random(len(rows)) < share]
        origin[wrong] = chance.choice(rows, len(wrong))
    return entries.set_column(entries.schema.get_field_index("target"), "target", entries["target"].take(origin))


def thinned(entries: pa.Table, salt: int) -> pa.Table:
    """Return a small dictionary, with the same share of the headwords in every dictionary from their language."""
    hashes = np.array([zlib.crc32(word.encode(), salt) for word in entries["source"].to_pylist()])
    return entries.filter(fraction(scrambled(hashes)) < THIN)


def cases_from(name: str, tables: list[pa.Table]) -> Iterator[Case]:
    """Yield the whole set, random parts of it, and triangles, in which one pivot joins each pair."""
    chance, (wholes, parts, small) = random.Random(0), DRAWS[name]
    languages = LanguageGraph(tuple(sorted(languages_of(table))) for table in tables)
    names = sorted({language for table in tables for language in languages_of(table)})
    triangles = [
        {a, b, *route} for a, b in permutations(names, 2) for route in languages.routes(a, b) if len(route) == 1
    ]
    triangles = [chosen for chosen in triangles if sum(languages_of(table) <= chosen for table in tables) > 2]
    translated = [chosen for chosen in triangles if len(chosen & TREEBANKS.keys()) > 1]
    drawn = [(set(names), 5)] * wholes
    drawn += [
        (set().union(chance.choice(translated or triangles), *chance.sample(triangles, 3)), 2) for _ in range(parts)
    ]
    drawn += [(chosen, 1) for chosen in chance.sample(triangles, small)]
    for number, (chosen, pairs) in enumerate(drawn):
        change = (lambda table: table, without_senses, first_translations)[number % 3]
        flaws = ("", "spoilt", "isolated", "weighted", "") if pairs > 1 else ("", "weighted", "", "spoilt", "")
        flaw = flaws[number % 5] if number >= wholes else ""
        yield Case(
            f"{name} {number}", [table for table in tables if languages_of(table) <= chosen], change, pairs, flaw
        )


def graph_of(tables: Sequence[pa.Table], flaw: str, chance: np.random.Generator) -> Graph:
    """Return the dictionaries' graph, with spoilt rows or light links if that is the flaw."""
    tables = [spoilt(table, SPOILT, chance) for table in tables] if flaw == "spoilt" else tables
    origin, trust = np.repeat(np.arange(len(tables)), list(map(len, tables))), None
    if flaw in ("weighted", "glossed"):
        is_lexicon = np.array([LEXICON in languages_of(table) for table in tables])
        is_light = (is_lexicon if flaw == "glossed" else chance.random(len(tables)) < 0.5)[origin]
        trust = np.where(is_light, chance.choice(LIGHT_WEIGHTS, len(origin)), 1).astype(np.float32)
    return build_graph(number_entries(pa.concat_tables(tables), trust, origin))


def feature_means() -> dict[str, float]:
    """Return each feature's mean on the demo's dictionaries. The model keeps them, so that a test notices drift."""
    tables = [read_source(path).entries for path in find_sources([sample_folder("demo") / "dictionaries"])]
    graph = graph_of(tables, "weighted", np.random.default_rng(0))
    languages = graph.languages.index("eng"), graph.languages.index("fin")
    left, right = graph.links_between(*languages)
    is_hidden = fraction(pair_hashes(graph, left, right)) < 0.5
    trial = hide_and_propose(graph, languages, (left[is_hidden], right[is_hidden]), "mad")
    features = features_of(Pool(trial.view, trial.candidates, SERIAL))
    return dict(zip(features.names, features.values.mean(1).round(2).tolist(), strict=True))


def as_lexicon(entries: pa.Table) -> pa.Table:
    """Return a dictionary as a field lexicon: each sense is a word, of a language that resembles no other."""
    entries = entries.filter(pc.is_valid(entries["definition"]))
    senses = zip(entries["source"].to_pylist(), entries["definition"].to_pylist(), strict=True)
    digits = (hashlib.sha256(repr(sense).encode()).digest() for sense in senses)
    words = ["".join(SYLLABLES[digit % len(SYLLABLES)] for digit in each[: 4 + each[-1] % 2]) for each in digits]
    return without_senses(with_columns(entries, source=strings(words), source_lang=strings([LEXICON] * len(words))))


class Observer:
    """Infers pairs of languages in each case, and looks up what dictionaries, witnesses and translators say."""

    def __init__(self, training: Path, wordnets: Path, treebanks: Path) -> None:
        self.wordnets, self.treebanks = wordnets, treebanks
        self.sets = {name: [read_source(path).entries for path in find_sources([training / name])] for name in DRAWS}
        self.packaged = cache(self._packaged)

    def _packaged(self, languages: tuple[str, str]) -> list[dict[str, set[str]]]:
        groups = self.sets["apertium"], self.sets["wikdict"] + self.sets["freedict"]
        return [listed_in((t for t in tables if languages_of(t) == {*languages}), *languages) for tables in groups]

    def has_witnesses(self, languages: tuple[str, str]) -> bool:
        """Return whether both languages have a wordnet."""
        return all(wordnet_files(self.wordnets, "data", language) for language in languages)

    def __iter__(self) -> Iterator[Observed]:
        for name, tables in self.sets.items():
            for case in cases_from(name, tables):
                yield from self.observe_case(case)
        yield from self.observe_lexicons()

    def observe_lexicons(self) -> Iterator[Observed]:
        """Yield inferences for a lexicon that is glossed in one language or two, and is wanted in another."""
        chance, tables = random.Random(0), self.sets["wikdict"]
        by_pair = {(table["source_lang"][0].as_py(), table["target_lang"][0].as_py()): table for table in tables}
        neighbours = LanguageGraph(tuple(sorted(pair)) for pair in by_pair).neighbours
        tasks = [
            (source, target, glosses)
            for source, target in by_pair
            if (glosses := sorted(other for other in neighbours[target] if (source, other) in by_pair))
            and not any({source, target} <= group for group in BENCHMARKED)
        ]
        for number, (source, target, glosses) in enumerate(chance.sample(tasks * 2, LEXICONS)):
            glosses = chance.sample(glosses, min(1 + (number % 4 == 0), len(glosses)))
            others = sorted(neighbours[target] - {source})
            languages = {target, *glosses, *chance.sample(others, min(number % 5 * 2, len(others)))}
            change = (without_senses, first_translations, lambda table: table)[number % 3]
            inputs = [change(table) for table in tables if languages_of(table) <= languages]
            inputs = [thinned(table, number) for table in inputs] if number % 7 > 4 else inputs
            lexicons = [as_lexicon(by_pair[source, language]) for language in (target, *glosses)]
            graph = graph_of([*lexicons, *inputs], "glossed" if number % 2 else "", np.random.default_rng(number))
            graph = graph._replace(own_senses=np.arange(*graph.span(graph.languages.index(LEXICON)), dtype=np.int32))
            own = listed_in(lexicons[:1], LEXICON, target)
            yield self.observe(f"lexicon {number} {source} {target}", graph, (LEXICON, target), own, 0)

    def observe_case(self, case: Case) -> Iterator[Observed]:
        """Yield inferences of pairs that have a dictionary, of pairs with witnesses and of pairs with a text."""
        chance = np.random.default_rng(zlib.crc32(case.name.encode()))
        given = [languages_of(table) for table in case.tables]
        routes = LanguageGraph(tuple(sorted(pair)) for pair in given)
        pairs = list(permutations(sorted(set().union(*given)), 2))
        pairs = [pairs[place] for place in chance.permutation(len(pairs))]
        pairs = [(a, b) for a, b in pairs if (routes.neighbours[a] & routes.neighbours[b])]
        pairs = [pair for pair in pairs if not any({*pair} <= group for group in BENCHMARKED)]
        kinds = (
            [pair for pair in pairs if {*pair} in given][: case.pairs],
            [pair for pair in pairs if self.has_witnesses(pair)][: 3 * case.pairs],
            [pair for pair in pairs if {*pair} <= TREEBANKS.keys()][: case.pairs * (1 + (case.pairs > 2))],
        )
        tables = list(map(case.change, case.tables))
        graph = None if case.flaw == "isolated" else graph_of(tables, case.flaw, chance)
        for source, target in dict.fromkeys(pair for kind in kinds for pair in kind):
            pivot = min(routes.neighbours[source] & routes.neighbours[target])
            alone = [t for t, pair in zip(tables, given, strict=True) if source not in pair or pair & {pivot, target}]
            own = [table for table, pair in zip(case.tables, given, strict=True) if pair == {source, target}]
            inputs = graph or graph_of(alone, "", chance)
            # Users also extend a dictionary that they have, whole or in part.
            for visible in (0, *([chance.choice([0.5, 1])] if own and chance.random() < 0.4 else [])):
                name = f"{case.name} {case.flaw or 'plain'} {source}-{target} {visible}"
                yield self.observe(name, inputs, (source, target), listed_in(own, source, target), visible)

    def observe(
        self, name: str, graph: Graph, languages: tuple[str, str], own: dict[str, set[str]], visible: float
    ) -> Observed:
        """Return one inference. `own` is the pair's dictionary, and `visible` the share of it that stays in view."""
        salt, (source, target) = zlib.crc32(name.encode()), map(graph.languages.index, languages)
        left, right = graph.links_between(source, target)
        is_hidden = fraction(scrambled(pair_hashes(graph, left, right))) >= visible
        words = np.arange(*graph.span(source), dtype=np.int32)
        spelt = dict(zip(words.tolist(), spellings_of(graph, words).to_pylist(), strict=True))
        text = treebank(self.treebanks, languages[0])[0] if {*languages} <= TREEBANKS.keys() else {}
        voted = {}
        # Everyday words are few, but they are the ones that readers look up.
        degree = np.diff(graph.links.indptr)[words] - np.bincount(left - words[0], is_hidden, len(words))
        everyday = words[np.argsort(-degree, kind="stable")[:EVERYDAY]]
        asked = np.union1d(sample_of_words(graph, words, 8 * WITNESSED, salt), everyday)
        for word in asked.tolist() if self.has_witnesses(languages) else ():
            if found := votes(spelt[word], languages, self.wordnets, self.packaged(languages)):
                voted[word] = found
        headwords = [
            sample_of_words(graph, left[is_hidden], HEADWORDS, salt),
            sample_of_words(graph, np.array([*voted], np.int32), WITNESSED, salt + 1),
            everyday[np.isin(everyday, [*voted])],
            words[[spelling in text for spelling in spelt.values()]],
        ]
        # A quarter of the inferences lack one language's frequencies or both, as many users' languages do.
        unknown = ((source,), (source,), (target,), (source, target))[salt // 4 % 4] if salt % 4 == 0 else ()
        graph = graph._replace(
            languages=tuple("und" if k in unknown else code for k, code in enumerate(graph.languages))
        )
        hidden = left[is_hidden], right[is_hidden]
        trial = hide_and_propose(graph, (source, target), hidden, "mad", np.unique(np.concatenate(headwords)))
        features = features_of(Pool(trial.view, trial.candidates, SERIAL))
        chosen = np.flatnonzero(np.isin(trial.candidates.source, trial.headwords))
        first, second = trial.candidates.source[chosen], trial.candidates.target[chosen]
        answers = []
        for word, other in zip(first.tolist(), spellings_of(graph, second).to_pylist(), strict=True):
            counts, occurrences = voted.get(word, {}), len(text.get(spelt[word], ()))
            used = share_used(spelt[word], other, languages, self.treebanks) if occurrences else 0
            is_listed = other in own.get(spelt[word], ())
            answers.append((is_listed, counts.get(other, 0), max(counts.values(), default=0), used, occurrences))
        listed, *others = np.array(answers, np.float32).reshape(-1, 5).T
        if (
            languages[0] == LEXICON
        ):  # a sense's own glosses judge all its candidates, and stand for a translator's choice
            others[2:] = listed, np.ones_like(listed)
        else:
            listed[~trial.judged(first, second) | (visible == 1)] = np.nan
        ties = ties_among(trial.view, first, second, np.minimum(LEAST_TIED + trial.candidates.forward[chosen], 1))
        word = scrambled(graph.shapes.digest[first])
        return Observed(name, features.names, features.values.T[chosen], word, listed, *others, ties)
