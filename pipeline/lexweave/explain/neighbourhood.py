"""A word's neighbourhood as a graph, for Gephi, Cytoscape or yEd."""

from pathlib import Path

import networkx

from lexweave.explain.lookup import Lookup
from lexweave.formats.xml.writing import writable
from lexweave.graph.model import Graph, pos_names
from lexweave.graph.words import Word, word_at
from lexweave.workflow.inference import Inference

MOST_WORDS = 2000  # more than anyone can read in a drawing


def neighbourhood(inference: Inference, lookup: Lookup, radius: int) -> networkx.Graph:
    """Return the words within `radius` links, the nearest first, and of the word's new translations."""
    graph, centre = inference.graph, inference.graph.find(lookup.word.language, lookup.word.spelling)
    distances = {} if centre is None else _distances(graph, centre, radius)
    drawn = networkx.Graph(truncated=len(distances) >= MOST_WORDS)
    names: dict[Word, str] = {}

    def node(word: Word, **more: object) -> str:
        name = names.setdefault(word, f"n{len(names)}")
        drawn.add_node(name, label=writable(word.spelling), language=writable(word.language), **more)
        return name

    ids = {
        word: node(word_at(graph, word), pos=" ".join(pos_names(graph.words.pos[word])), distance=distance)
        for word, distance in distances.items()
    }
    links = [
        (word, other) for word in ids for other in graph.neighbours(word).tolist() if word < other and other in ids
    ]
    for (word, other), rows in inference.citations.of(graph, links).items():
        drawn.add_edge(ids[word], ids[other], status="listed", rows=writable("; ".join(map(str, rows))))
    for pair in lookup.translations:
        confidence = {} if pair.confidence is None else {"confidence": round(pair.confidence, 3)}
        target = node(Word(inference.target_lang, pair.target))
        drawn.add_edge(node(lookup.word), target, status=pair.status, **confidence)
    return drawn


def write_graphml(drawn: networkx.Graph, path: Path) -> None:
    """Write a neighbourhood, with keys that are named as their attributes."""
    networkx.write_graphml(drawn, path, named_key_ids=True)


def _distances(graph: Graph, centre: int, radius: int) -> dict[int, int]:
    distances, queue = {centre: 0}, [centre]
    for word in queue:
        for other in graph.neighbours(word).tolist() if distances[word] < radius else ():
            if other not in distances and len(distances) < MOST_WORDS:
                distances[other] = distances[word] + 1
                queue.append(other)
    return distances
