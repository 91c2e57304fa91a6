"""Which languages the dictionaries connect, and through which pivots.

Not networkx: importing it adds a quarter to a run with nothing to do, and among 500 languages its all_shortest_paths
takes 2 ms for a pair's first route, against 0.01 ms here.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

Route = tuple[str, ...]  # the pivots between two languages, in order


class Connection(NamedTuple):
    source: str
    target: str
    has_dictionary: bool  # if so, inference can add to it
    routes: list[Route]


class LanguageGraph:
    """A dictionary connects its two languages in both directions."""

    def __init__(self, language_pairs: Iterable[tuple[str, str]]) -> None:
        neighbours = defaultdict(set)
        for source, target in language_pairs:
            if source != target:
                neighbours[source].add(target)
                neighbours[target].add(source)
        self.neighbours = dict(neighbours)

    def reachable(self, language: str) -> set[str]:
        """Return the languages that any chain of dictionaries connects with this one, itself included."""
        found, edge = {language}, {language}
        while edge:
            edge = self._beside(edge) - found
            found |= edge
        return found

    def groups(self) -> list[list[str]]:
        """Return the sets of connected languages, largest first."""
        groups: list[list[str]] = []
        left = set(self.neighbours)
        while left:
            groups.append(sorted(self.reachable(min(left))))
            left.difference_update(groups[-1])
        return sorted(groups, key=len, reverse=True)

    def routes(self, source: str, target: str, limit: int = 20) -> list[Route]:
        """Return up to `limit` of the shortest chains of pivots, in alphabetical order.

        A direct dictionary is no route.
        """
        seen = {source, target}
        layers = [self._beside({target}) - seen]
        first = self._beside({source}) - seen
        while first and layers[-1] and not layers[-1] & first:
            seen |= layers[-1]
            layers.append(self._beside(layers[-1]) - seen)
        return list(islice(self._chains(source, layers), limit))

    def connections(self, languages: Iterable[str], limit: int = 20) -> Iterator[Connection]:
        """Yield each pair that has a route. The pairs among the first languages come first."""
        group = {language: number for number, members in enumerate(self.groups()) for language in members}
        earlier: dict[int, list[str]] = defaultdict(list)
        for language in languages:
            for other in earlier[group[language]]:
                source, target = sorted((other, language))
                if routes := self.routes(source, target, limit):
                    yield Connection(source, target, target in self.neighbours[source], routes)
            earlier[group[language]].append(language)

    def _beside(self, languages: set[str]) -> set[str]:
        return set().union(*(self.neighbours.get(language, ()) for language in languages))

    def _chains(self, source: str, layers: list[set[str]]) -> Iterator[Route]:
        """Yield the chains through the layers.

        Each language has a neighbour in the layer before, so none is a dead end.
        """
        unfinished: list[Route] = [(source,)]
        while unfinished:
            chain = unfinished.pop()
            if len(chain) > len(layers):
                yield chain[1:]
            else:
                onward = self.neighbours.get(chain[-1], set()) & layers[-len(chain)]
                unfinished += [(*chain, language) for language in sorted(onward, reverse=True)]


def routes(language_pairs: Iterable[tuple[str, str]], source: str, target: str, limit: int = 20) -> list[Route]:
    """Return the shortest chains of pivots between two languages; empty if nothing can be inferred for them."""
    return LanguageGraph(language_pairs).routes(source, target, limit)
