"""Which dictionaries help a language pair most for each megabyte.

Their worth is the share of looked-up words that their routes are expected to translate. A dictionary with H headwords
is taken to have the word of frequency rank r with probability H / (H + r), so size counts for less and less. Routes
fail independently, except where they start or end with the same dictionary. docs/get.md has the measurements.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.errors import LexweaveError
from lexweave.graph.languages import LanguageGraph, Route
from lexweave.project.catalogues.offers import Offer
from lexweave.project.pairs import Pair
from lexweave.text.lists import some

RANKS = np.geomspace(2_000, 200_000, 12)  # of the words that are looked up; by Zipf's law, each is met as often
LEADS_ON = 0.6  # the chance that a dictionary which has the word gives a translation that the route can use
SECOND_PIVOT = 0.3  # what a route is worth with each further pivot, which brings in many more wrong pairs
LEAST_GAIN = 0.005  # what a megabyte must add, as a share of the worth so far
FIXED_COST = 5.0  # megabytes that any dictionary counts as, beyond its size: a run takes longer with each
_ROUTES_FOUND, _ROUTES_WEIGHED = 1000, 40

Link = frozenset[str]  # two languages
Sizes = Mapping[Link, int]  # the headwords of the dictionaries between them


class Choice(NamedTuple):
    routes: list[Route]
    offers: dict[Offer, str]  # with the reason for each, the most useful first


def choose(pair: Pair, offers: Sequence[Offer], own: Sizes, least_gain: float = LEAST_GAIN) -> Choice:
    """Return the direct dictionaries, and then those with the best gain for each megabyte until that is too small.

    A dictionary is left out if the user has one as large between its languages.
    """
    on_link = defaultdict[Link, list[Offer]](list)
    for offer in offers:
        if offer.headwords > own.get(offer.languages, 0):
            on_link[offer.languages].append(offer)
    chosen = dict.fromkeys(on_link.get(frozenset(pair.languages), ()), "direct")
    everything = _with(own, (offer for each in on_link.values() for offer in each))
    languages = LanguageGraph((min(link), max(link)) for link in everything)
    links = {
        route: [*map(frozenset, pairwise((pair.source, *route, pair.target)))] for route in _routes(pair, languages)
    }
    if not links and not chosen:
        raise LexweaveError(_what_would_connect(pair, languages, everything), code="no-route")
    routes = sorted(links, key=lambda route: -_worth([links[route]], everything))[:_ROUTES_WEIGHED]
    paths = [links[route] for route in routes]
    while True:
        held = _with(own, chosen)
        worth = _worth(paths, held)
        gains = {
            (route, step): (_worth(paths, _with(held, step)) - worth) / _cost(step)
            for route in routes
            for step in _steps([[offer for offer in on_link[link] if offer not in chosen] for link in links[route]],
                               [link in held for link in links[route]])
        }  # fmt: skip
        if not gains or max(gains.values()) <= least_gain * worth:
            return Choice([route for route in routes if all(link in held for link in links[route])], chosen)
        route, step = max(gains, key=gains.__getitem__)
        chosen |= dict.fromkeys(step, f"through {' and '.join(route)}")


def _steps(offered: Sequence[Sequence[Offer]], held: Sequence[bool]) -> Iterator[tuple[Offer, ...]]:
    """Yield the ways to strengthen a route that is whole, or else to complete it. Each argument goes link by link."""
    if all(held):
        yield from ((offer,) for offers in offered for offer in offers)
    else:
        missing = [offers for offers, is_held in zip(offered, held, strict=True) if not is_held]
        yield tuple(max(offers, key=lambda offer: offer.headwords) for offers in missing)
        yield tuple(
            max(offers, key=lambda each: _coverage(each.headwords).mean() / _cost([each])) for offers in missing
        )


def _with(sizes: Sizes, offers: Iterable[Offer]) -> Sizes:
    total = Counter(sizes)
    for offer in offers:
        total[offer.languages] += offer.headwords
    return total


def _cost(offers: Iterable[Offer]) -> float:
    return sum(offer.size / 1e6 + FIXED_COST for offer in offers)


def _coverage(headwords: int) -> Array:
    """Return the chance, for each of RANKS, that dictionaries of this size lead a word on."""
    chance: Array = LEADS_ON * headwords / (headwords + RANKS)
    return chance


def _worth(paths: Sequence[Sequence[Link]], sizes: Sizes) -> float:
    """Return the share of words that these routes translate. Of the two ends, the one that they share more decides."""
    whole = [path for path in paths if all(link in sizes for link in path)]
    coverage = {link: _coverage(sizes[link]) for link in {link for path in whole for link in path}}
    shares = []
    for way in (1, -1):
        fails_after = defaultdict[Link, Array](lambda: np.ones(len(RANKS)))
        for first, *rest in (path[::way] for path in whole):
            fails_after[first] *= 1 - np.prod([coverage[link] for link in rest], 0) * SECOND_PIVOT ** (len(rest) - 1)
        shares.append(1 - np.prod([1 - coverage[first] * (1 - fails) for first, fails in fails_after.items()], 0))
    return float(np.minimum(*shares).mean())


def _routes(pair: Pair, languages: LanguageGraph) -> list[Route]:
    """Return the shortest routes, and those that go on by the shortest ways from any partner of the source language."""
    shortest = languages.routes(pair.source, pair.target, _ROUTES_FOUND)
    partners = sorted(languages.neighbours.get(pair.source, set()) - {pair.target})
    longer = ((first, *rest) for first in partners for rest in languages.routes(first, pair.target, _ROUTES_FOUND))
    useful = (route for route in longer if pair.source not in route and len(route) <= len(shortest[0]) + 1)
    return list(dict.fromkeys([*shortest, *useful]))


def _what_would_connect(pair: Pair, languages: LanguageGraph, sizes: Sizes) -> str:
    """Name a dictionary from the language with fewer partners to the other's largest partner."""
    lone, other = sorted(pair.languages, key=lambda code: len(languages.reachable(code)))
    partners = sorted(languages.neighbours.get(other, set()) - {lone})
    partners.sort(key=lambda code: -sizes[frozenset((code, other))])
    problem = (
        f"neither the catalogue nor your dictionaries join {pair.source} and {pair.target} through another language"
    )
    if not partners:
        return f"{problem}. Check both codes; it takes a dictionary from each to one third language, such as eng"
    further = f"; so would one between {lone} and any of {some(partners[1:], 8)}" if partners[1:] else ""
    return f"{problem}. A dictionary {lone}-{partners[0]} would connect them{further}. Name it after `lexweave get`"
