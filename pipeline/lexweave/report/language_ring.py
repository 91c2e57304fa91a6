"""Lays the language graph out on a ring, where no label can cover another."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from lexweave.graph.languages import LanguageGraph
from lexweave.text.lists import some

MOST_DRAWN = 40  # more labels do not fit round the ring; the table beside it has every language
MOST_PAIRS = 12  # highlighting more would highlight everything
MOST_PARTNERS = 20
LABEL_LENGTH = 12
LETTER_WIDTH = 11
RADIUS = 185


class Node(NamedTuple):
    language: str
    label: str
    role: str  # "end" of an inferred pair, "pivot" on a shortest route between two ends, or "other"
    links: int
    x: float
    y: float
    radius: float
    label_x: float
    label_y: float
    turn: float  # of the label, in degrees
    anchor: str


class Chord(NamedTuple):
    role: str  # "inferred", "route" or "other"
    path: str
    width: float
    title: str


class Ring(NamedTuple):
    nodes: list[Node]
    chords: list[Chord]
    faintness: float  # the opacity of the chords, which falls as they crowd
    box: str  # the SVG view box


def language_rows(dictionaries: Sequence[Sequence[Any]]) -> list[dict[str, Any]]:
    links, partners = _links(dictionaries), defaultdict(list)
    for a, b, _ in dictionaries:
        partners[a].append(b)
        partners[b].append(a)
    return [
        {"language": language, "links": links[language], "paired with": some(sorted(partners[language]), MOST_PARTNERS)}
        for language in sorted(links, key=lambda language: (-links[language], language))
    ]


def language_ring(dictionaries: Sequence[Sequence[Any]], pairs: Sequence[Sequence[str]]) -> Ring:
    """Draw the inferred pairs' languages, then their pivots, then the best linked of the rest."""
    links, graph = _links(dictionaries), LanguageGraph((a, b) for a, b, _ in dictionaries)
    inferred = sorted({_sorted(a, b) for a, b in pairs if a in links and b in links})
    inferred = inferred if len(inferred) <= MOST_PAIRS else []
    routes = [(a, *route, b) for a, b in inferred for route in graph.routes(a, b, len(links))]
    on_route = {_sorted(*route[i : i + 2]) for route in routes for i in range(len(route) - 1)}
    roles = {language: "pivot" for route in routes for language in route}
    roles |= {language: "end" for pair in inferred for language in pair}
    rank = {"end": 0, "pivot": 1, "other": 2}
    drawn = sorted(links, key=lambda language: (rank[roles.get(language, "other")], -links[language], language))
    order = _around(drawn[:MOST_DRAWN], graph)
    nodes = {
        language: _node(language, roles.get(language, "other"), links, place, len(order))
        for place, language in enumerate(order)
    }
    shown = sorted((*_sorted(a, b), size) for a, b, size in dictionaries if a in nodes and b in nodes)
    largest, widest = max((size for *_, size in shown), default=1), 7 if len(shown) < 100 else 3
    chords = [
        Chord(
            "route" if (a, b) in on_route else "other",
            _path(nodes[a], nodes[b], 0.7),
            round(max(0.8, widest * math.sqrt(size / max(largest, 1))), 1),
            f"{a}-{b}: {size:,} links",
        )
        for a, b, size in shown
    ]
    chords.sort(key=lambda chord: chord.role)
    chords += [Chord("inferred", _path(nodes[a], nodes[b], 1.1), 3, f"{a}-{b}: inferred") for a, b in inferred]
    faintness = round(min(0.55, 4 / math.sqrt(len(shown) + 1)), 2)
    half = RADIUS + 28 + LETTER_WIDTH * max((len(node.label) for node in nodes.values()), default=0)
    return Ring(list(nodes.values()), chords, faintness, f"{-half} {-half} {2 * half} {2 * half}")


def _links(dictionaries: Sequence[Sequence[Any]]) -> Counter[str]:
    links: Counter[str] = Counter()
    for a, b, size in dictionaries:
        links.update({a: size, b: size})
    return links


def _sorted(a: str, b: str) -> tuple[str, str]:
    return min(a, b), max(a, b)


def _around(languages: list[str], graph: LanguageGraph) -> list[str]:
    """Insert each language where it keeps the chords shortest, which also makes few of them cross."""

    def length(order: list[str]) -> int:
        place = {language: number for number, language in enumerate(order)}
        gaps = (abs(place[a] - place[b]) for a in order for b in graph.neighbours[a] & place.keys())
        return sum(min(gap, len(order) - gap) for gap in gaps)

    order: list[str] = []
    for language in languages:
        order = min(([*order[:i], language, *order[i:]] for i in range(len(order), -1, -1)), key=length)
    return order


def _node(language: str, role: str, links: Counter[str], place: int, places: int) -> Node:
    degrees = 360 * place / places + 180
    across, down = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    radius = 4 + min(9, 300 / places - 3) * math.sqrt(links[language] / max(*links.values(), 1))
    reach, left = RADIUS + radius + 7, across < -1e-9
    turn, anchor = (degrees + 180 * left) % 360, "end" if left else "start"
    if places <= 16:  # there is room to keep the labels level
        turn, anchor, reach = 0, "middle" if abs(across) < 0.15 else anchor, reach + 6 * abs(down)
    label = language if len(language) <= LABEL_LENGTH else language[: LABEL_LENGTH - 1] + "…"
    numbers = RADIUS * across, RADIUS * down, radius, reach * across, reach * down, turn
    x, y, radius, label_x, label_y, turn = (round(number, 1) for number in numbers)
    return Node(language, label, role, links[language], x, y, radius, label_x, label_y, turn, anchor)


def _path(a: Node, b: Node, bend: float) -> str:
    """Return a curve that bends towards the centre, less so between neighbours."""
    straightness = 1 - bend * math.sqrt(math.dist((a.x, a.y), (b.x, b.y)) / (2 * RADIUS))
    return f"M{a.x},{a.y} Q{(a.x + b.x) / 2 * straightness:.1f},{(a.y + b.y) / 2 * straightness:.1f} {b.x},{b.y}"
