"""How much of a hidden WikDict dictionary the pivots that `lexweave get` chooses can reach.

    python scripts/benchmark_get.py [PAIR...]

Each pair of languages with a dictionary and five or more pivots is hidden in turn. A hidden pair of words is reached
if a pivot word joins it. Figures are shares of what all the pivots reach together. Each PAIR is also inferred, from
the chosen dictionaries and from all, and precision is counted on pairs whose words the hidden one has.
"""

import gzip
import sys
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from statistics import mean

from measuring import corpus_folder, files_without, languages_of, lexweave

from lexweave.project.freedict import choice
from lexweave.project.freedict.catalogue import Offer
from lexweave.project.pairs import named_pair

FOLDER = corpus_folder("wikdict")
COUNTS = (1, 2, 3, 4)


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return {(row[0], row[3]) for row in (line.split("\t") for line in lines)}


DICTIONARIES = {"-".join(languages_of(path)): read(path) for path in files_without(FOLDER)}
OFFERS = [Offer(name, len({word for word, _ in pairs}), "", 0, "") for name, pairs in DICTIONARIES.items()]


def pairs_between(source, target):
    backwards = DICTIONARIES.get(f"{target}-{source}", ())
    return DICTIONARIES.get(f"{source}-{target}", set()) | {(b, a) for a, b in backwards}


def reached(source, pivot, target):
    sides = defaultdict(set), defaultdict(set)
    for side, language in zip(sides, (source, target), strict=True):
        for word, pivot_word in pairs_between(language, pivot):
            side[word].add(pivot_word)
    return {(a, b) for a, b in pairs_between(source, target) if sides[0][a] & sides[1][b]}


def chosen(source, target, routes):
    offers = [offer for offer in OFFERS if offer.languages != {source, target}]
    return choice.choose(named_pair(f"{source}-{target}"), offers, {}, routes)


def show_reach():
    languages, shares = sorted({code for offer in OFFERS for code in offer.languages}), defaultdict(list)
    for source, target in combinations(languages, 2):
        by_pivot = {pivot: found for pivot in languages if (found := reached(source, pivot, target))}
        if len(by_pivot) >= 5:
            total = len(set().union(*by_pivot.values()))
            for count in COUNTS:
                groups = {frozenset(group) for group in combinations(by_pivot, count)}
                share = {group: len(set().union(*map(by_pivot.get, group))) / total for group in groups}
                picked = frozenset(pivot for (pivot,) in chosen(source, target, count).routes)
                shares[count].append((share[picked], mean(share.values()), max(share.values())))
    print(f"{len(shares[1])} hidden pairs\npivots\tchosen\trandom\tbest")
    for count, rows in shares.items():
        print(count, *(f"{mean(column):.3f}" for column in zip(*rows, strict=True)), sep="\t")


def show_runs(pair):
    source, target = pair.split("-")
    hidden = pairs_between(source, target)
    known = [{words[side] for words in hidden} for side in (0, 1)]
    few = [FOLDER / f"{offer.name}.tsv.gz" for offer in chosen(source, target, choice.ROUTES).offers]
    for files in (few, files_without(FOLDER, pair)):
        with tempfile.TemporaryDirectory() as workspace:
            lexweave("run", *files, "--pair", pair, "--workspace", workspace)
            lines = Path(workspace, f"{pair}.tsv").read_text("utf-8").split("\n")[1:-1]
        judged = {(a, b) for a, b, *_ in (line.split("\t") for line in lines) if a in known[0] and b in known[1]}
        right = len(judged & hidden)
        print(
            f"{pair}\t{len(files)} dictionaries\trecall {right / len(hidden):.3f}\tprecision {right / len(judged):.3f}"
        )


if __name__ == "__main__":
    show_reach()
    for name in sys.argv[1:]:
        show_runs(name)
