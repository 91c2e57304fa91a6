"""Simulates a reviewer who answers from a hidden dictionary, and counts the errors that their verdicts remove.

    LEXWEAVE_TEST_DATA=DIR python scripts/simulate_review.py [CORPUS/PAIR ...]

A candidate is judged if the hidden dictionary has both its words. An error is a judged pair that is kept and not in
that dictionary, or dropped and in it. The reviewer is asked about judged pairs only.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from measuring import corpus_folder, files_without

from lexweave.arrays import probability
from lexweave.cli.terminal import say_table
from lexweave.compiled import Array
from lexweave.decision.decide import Decided, decide
from lexweave.decision.rulings import Rulings
from lexweave.dictionary.filters import select_pair
from lexweave.graph.view import View
from lexweave.graph.words import spellings_of
from lexweave.project.pairs import named_pair
from lexweave.project.plan import Plan, sources_under
from lexweave.project.settings import Settings
from lexweave.review.order import doubt, priority
from lexweave.scorer.score import Scored
from lexweave.workflow.run import pipeline_for

PAIRS = (
    *(f"apertium/{pair}" for pair in ("epo-fra", "eng-glg", "eus-spa", "spa-ita")),
    "wikdict/nld-por",
    "wikdict/pol-spa",
)
VERDICTS = 200
DRAWS = 5  # of random pairs, whose results are averaged


class Trial(NamedTuple):
    view: View
    scored: Scored
    tie_weights: Array
    headwords: Array
    judged: Array
    right: Array

    @property
    def thresholds(self) -> Array:
        return np.where(self.scored.first_choice, Settings().first_choice_cut, Settings().cut)

    def decided(self, asked: Array) -> Decided:
        verdicts = Rulings(self.scored.source[asked], self.scored.target[asked], self.right[asked])
        return decide(self.view, self.scored, self.tie_weights, verdicts, self.thresholds, "sdp")

    def wrong(self, decided: Decided) -> Array:
        return self.judged & (decided.kept != self.right)


def prepare(name: str) -> Trial:
    folder, pair = corpus_folder(name.split("/")[0]), named_pair(name.split("/")[1])
    visible = files_without(folder, pair.name)
    hidden = pipeline_for(Plan(sources_under(sorted(set(files_without(folder)) - set(visible))))).entries()
    hidden = select_pair(hidden, *pair.languages)
    listed = set(zip(hidden["source"].to_pylist(), hidden["target"].to_pylist(), strict=True))
    sources, targets = map(set, zip(*listed, strict=True))
    pipeline = pipeline_for(Plan(sources_under(visible)))
    view, scored = pipeline.view(pair), pipeline.score(pair).value()
    pairs = list(zip(*(spellings_of(view.graph, words).to_pylist() for words in scored[:2]), strict=True))
    judged = np.array([source in sources and target in targets for source, target in pairs])
    right, headwords = np.array([each in listed for each in pairs]), scored.target if pair.flipped else scored.source
    return Trial(view, scored, pipeline.model.value().tie_weights, headwords, judged, right)


def orders(trial: Trial, first: Decided) -> Iterator[tuple[str, Array]]:
    """Each order's name and the candidates that it asks about. A name that comes again is another draw."""
    confidence, kept = probability(first.log_odds), np.flatnonzero(trial.judged & first.kept)
    doubts, judged = doubt(confidence, trial.thresholds), np.flatnonzero(trial.judged)
    words = trial.headwords[judged]
    yield "the page's order", judged[np.lexsort((words, -priority(words, doubts[judged])))]
    yield "least confident of the output", kept[np.argsort(confidence[kept], kind="stable")]
    for seed in range(DRAWS):
        yield "random pairs of the output", np.random.default_rng(seed).permutation(kept)


def removed(trial: Trial) -> dict[str, str]:
    """By order: the errors removed in all, and in brackets those among the pairs that were asked about."""
    first = trial.decided(np.empty(0, int))
    wrong, results = trial.wrong(first), defaultdict(list)
    for name, order in orders(trial, first):
        asked = order[:VERDICTS]
        results[name].append((wrong.sum() - trial.wrong(trial.decided(asked)).sum(), wrong[asked].sum()))
    cells = {name: "{:.0f} ({:.0f})".format(*np.mean(counts, 0)) for name, counts in results.items()}
    return {"errors at the start": f"{wrong.sum():,}", **cells}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="*", default=PAIRS, metavar="CORPUS/PAIR")
    names = parser.parse_args().pairs
    columns = [removed(prepare(name)) for name in names]
    say_table(["order", *names], [[order, *(column[order] for column in columns)] for order in columns[0]])


if __name__ == "__main__":
    main()
