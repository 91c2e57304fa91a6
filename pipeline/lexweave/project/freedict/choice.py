"""Which dictionaries help a language pair most. docs/get.md has the measurements behind the rule."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

from lexweave.errors import LexweaveError
from lexweave.graph.languages import LanguageGraph, Route
from lexweave.project.freedict.catalogue import Offer
from lexweave.project.pairs import Pair
from lexweave.text.lists import some

ROUTES = 3
_ROUTES_WEIGHED = 1000

Sizes = Mapping[frozenset[str], int]  # two languages -> the headwords of the dictionaries between them


class Choice(NamedTuple):
    routes: list[Route]
    offers: dict[Offer, str]  # with the reason for each


def choose(pair: Pair, offers: Sequence[Offer], own: Sizes, most_routes: int = ROUTES) -> Choice:
    """The direct dictionaries, and those along the best routes, in both directions.

    Shorter routes come first, then those that start or end with a dictionary of the user's, then those with the
    largest product of sizes. A dictionary is left out if the user has one as large between its languages.
    """
    offers, sizes = [offer for offer in offers if offer.headwords > own.get(offer.languages, 0)], Counter(own)
    for offer in offers:
        sizes[offer.languages] += offer.headwords

    def links(route: Route) -> list[frozenset[str]]:
        return [frozenset(link) for link in pairwise((pair.source, *route, pair.target))]

    def merit(route: Route) -> tuple[int, bool, int]:
        steps = links(route)
        return -len(route), steps[0] in own or steps[-1] in own, prod(sizes[link] for link in steps)

    languages = LanguageGraph((min(link), max(link)) for link in sizes)
    routes = sorted(_routes(pair, languages), key=merit, reverse=True)[:most_routes]
    reasons = {frozenset(pair.languages): "direct"}
    for route in routes:
        for link in links(route):
            reasons.setdefault(link, f"through {' and '.join(route)}")
    chosen = {offer: reason for link, reason in reasons.items() for offer in offers if offer.languages == link}
    if not routes and not chosen:
        raise LexweaveError(_what_would_connect(pair, languages, sizes), code="no-route")
    return Choice(routes, chosen)


def _routes(pair: Pair, languages: LanguageGraph) -> list[Route]:
    """The shortest, and those that go on by the shortest ways from any partner of the source language."""
    shortest = languages.routes(pair.source, pair.target, _ROUTES_WEIGHED)
    partners = sorted(languages.neighbours.get(pair.source, set()) - {pair.target})
    longer = ((first, *rest) for first in partners for rest in languages.routes(first, pair.target, _ROUTES_WEIGHED))
    useful = (route for route in longer if pair.source not in route and len(route) <= len(shortest[0]) + 1)
    return list(dict.fromkeys([*shortest, *useful]))


def _what_would_connect(pair: Pair, languages: LanguageGraph, sizes: Sizes) -> str:
    """Names a dictionary from the language with fewer partners to the other's largest partner."""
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
