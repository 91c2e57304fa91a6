"""How much of a hidden WikDict dictionary the dictionaries that `lexweave get` chooses can reach.

    python scripts/benchmark_get.py [PAIR...]

Each pair of languages with a dictionary and five or more pivots is hidden in turn. A hidden pair of words is reached
if a pivot word joins it. Figures are shares of what all the pivots' dictionaries reach and weigh together. Each PAIR is
also inferred, from the chosen dictionaries and from all, and precision is counted on pairs whose words the hidden one
has.
"""

import gzip
import random
import sys
import tempfile
from collections import defaultdict
from itertools import accumulate, combinations
from pathlib import Path
from statistics import mean

from measuring import corpus_folder, files_without, languages_of, lexweave

from lexweave.project.catalogues import choice
from lexweave.project.catalogues.offers import Offer
from lexweave.project.pairs import named_pair

LEAST_GAINS = (0.05, 0.02, choice.LEAST_GAIN)
DRAWS = 10


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return {(row[0], row[3]) for row in (line.split("\t") for line in lines)}


FILES, DICTIONARIES, OFFERS = {}, {}, []


def load():
    """Fill the three from the corpus."""
    for path in files_without(corpus_folder("wikdict")):
        name = "-".join(languages_of(path))
        FILES[name], DICTIONARIES[name] = path, read(path)
        OFFERS.append(Offer(name, name, len({word for word, _ in DICTIONARIES[name]}), "", path.stat().st_size))


def pairs_between(source, target):
    backwards = DICTIONARIES.get(f"{target}-{source}", ())
    return DICTIONARIES.get(f"{source}-{target}", set()) | {(b, a) for a, b in backwards}


def reached_by_each_route(source, target):
    """Return the hidden pairs that each two dictionaries join."""
    sides, hidden = ({}, {}), pairs_between(source, target)
    for side, language in zip(sides, (source, target), strict=True):
        for offer in (offer for offer in OFFERS if language in offer.languages != {source, target}):
            side[offer] = defaultdict(set)
            for words in DICTIONARIES[offer.name]:
                word, pivot = words if offer.name.startswith(language) else words[::-1]
                side[offer][word].add(pivot)
    return {
        (first, second): {(a, b) for a, b in hidden if not left.get(a, set()).isdisjoint(right.get(b, ()))}
        for first, left in sides[0].items()
        for second, right in sides[1].items()
        if first.languages & second.languages
    }


def chosen(source, target, least_gain=choice.LEAST_GAIN):
    offers = [offer for offer in OFFERS if offer.languages != {source, target}]
    return set(choice.choose(named_pair(f"{source}-{target}"), offers, {}, least_gain).offers)


def reach(offers, routes):
    return len(set().union(*(found for route, found in routes.items() if offers.issuperset(route))))


def size(offers):
    return sum(offer.size for offer in offers)


def random_routes(routes, like, measure, draw):
    """Return the dictionaries of routes in a random order, until they measure as much as `like`."""
    order = random.Random(draw).sample(sorted(routes), len(routes))
    sets = list(accumulate(map(set, order), set.union))
    return min(sets, key=lambda offers: abs(measure(offers) - measure(like)))


def show_reach():
    languages, rows = sorted({code for offer in OFFERS for code in offer.languages}), defaultdict(list)
    for source, target in (pair for pair in combinations(languages, 2) if pairs_between(*pair)):
        routes = reached_by_each_route(source, target)
        if len({first.languages for first, _ in routes}) >= 5:
            everything = {offer for route in routes for offer in route}
            total = reach(everything, routes)
            for least_gain in LEAST_GAINS:
                offers = chosen(source, target, least_gain)
                shares = [size(offers) / size(everything), reach(offers, routes) / total]
                for measure in (size, len):
                    drawn = (random_routes(routes, offers, measure, draw) for draw in range(DRAWS))
                    shares.append(mean(reach(each, routes) for each in drawn) / total)
                rows[least_gain].append(shares)
    print(f"{len(rows[choice.LEAST_GAIN])} hidden pairs")
    print("least gain\tmegabytes\treach\trandom, same megabytes\trandom, same number")
    for least_gain, shares in rows.items():
        print(least_gain, *(f"{mean(column):.3f}" for column in zip(*shares, strict=True)), sep="\t")


def show_runs(pair):
    source, target = pair.split("-")
    hidden = pairs_between(source, target)
    known = [{words[side] for words in hidden} for side in (0, 1)]
    few = sorted(FILES[offer.name] for offer in chosen(source, target))
    for files in (few, files_without(corpus_folder("wikdict"), pair)):
        with tempfile.TemporaryDirectory() as workspace:
            lexweave("run", *files, "--pair", pair, "--workspace", workspace)
            lines = Path(workspace, f"{pair}.tsv").read_text("utf-8").split("\n")[1:-1]
        judged = {(a, b) for a, b, *_ in (line.split("\t") for line in lines) if a in known[0] and b in known[1]}
        right = len(judged & hidden)
        print(
            f"{pair}\t{len(files)} dictionaries\trecall {right / len(hidden):.3f}\tprecision {right / len(judged):.3f}"
        )


if __name__ == "__main__":
    load()
    show_reach()
    for name in sys.argv[1:]:
        show_runs(name)
