"""Which language pairs the user asked for, and whether the dictionaries can give them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexweave.errors import LexweaveError
from lexweave.graph.languages import LanguageGraph
from lexweave.text.languages import parse_pair, split_pair
from lexweave.text.lists import some

ALL_PAIRS = "all"
_LISTED = 30


class Pair(NamedTuple):
    name: str  # as the user typed it
    source: str  # canonical codes
    target: str

    @property
    def languages(self) -> tuple[str, str]:
        """Return the languages in the order in which the stages work, so that both directions share checkpoints."""
        return min(self.source, self.target), max(self.source, self.target)

    @property
    def flipped(self) -> bool:
        return self.source > self.target

    @property
    def language_names(self) -> dict[str, str]:
        if self.name == f"{self.source}-{self.target}":
            return {self.source: self.source, self.target: self.target}
        return dict(zip((self.source, self.target), split_pair(self.name), strict=True))


def named_pair(name: str) -> Pair:
    if re.search(r"[/\\\x00-\x1f]|^\.", name):
        raise LexweaveError(f"{name!r} is not a language pair; write two languages with a hyphen, such as eng-fra")
    return Pair(name, *parse_pair(name))


def resolve_pairs(names: Sequence[str], dictionaries: Sequence[tuple[str, str]]) -> list[Pair]:
    """Return the pairs of these names. `all` stands for every pair that a pivot joins, once each."""
    languages, pairs = LanguageGraph(dictionaries), []
    for name in dict.fromkeys(names):
        if name != ALL_PAIRS:
            pairs.append(named_pair(name))
            require_route(pairs[-1], languages)
        elif found := sorted(connection[:2] for connection in languages.connections(sorted(languages.neighbours), 1)):
            pairs += [Pair(re.sub(r"[/\\]|^\.", "_", f"{a}-{b}"), a, b) for a, b in found]
        else:
            raise LexweaveError("no pair can be inferred: that takes two dictionaries with a language in common")
    return list(dict.fromkeys(pairs))


def require_route(pair: Pair, languages: LanguageGraph) -> None:
    typed = pair.language_names
    for code in (pair.source, pair.target):
        if code not in languages.neighbours:
            problem = (
                f"no dictionary has the language {typed[code]!r}; they have {_named(sorted(languages.neighbours))}"
            )
            raise LexweaveError(
                f"{problem}. Correct --pair, or add a dictionary of that language",
                code="no-route",
                problem=problem,
            )
    if not languages.routes(pair.source, pair.target, 1):
        source, target = typed[pair.source], typed[pair.target]
        partners = [
            sorted(languages.neighbours[code] - {pair.source, pair.target}) for code in (pair.source, pair.target)
        ]
        problem = (
            f"there is no path from {source} to {target} through another language: {source} is paired with "
            f"{_named(partners[0])}, and {target} with {_named(partners[1])}"
        )
        advice = "Add a dictionary that joins them; `lexweave check` lists the pairs that can be inferred"
        raise LexweaveError(f"{problem}. {advice}", code="no-route", problem=problem)


def _named(codes: list[str]) -> str:
    return some(codes, _LISTED) or "no other language"
