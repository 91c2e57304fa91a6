"""Turns verdicts into the pairs of a graph whose answer the SDP is given."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexweave.compiled import Array
from lexweave.dictionary.sense_keys import LIKE, NEW, find_sense, text_key
from lexweave.dictionary.verdicts import Verdict, verdicts_on
from lexweave.graph.model import Graph


class Rulings(NamedTuple):
    """Verdicts on words of the graph."""

    source: Array
    target: Array
    accepted: Array


def rulings_in(
    graph: Graph, languages: tuple[str, str], verdicts: Iterable[Verdict], own: pa.Table | None = None
) -> Rulings:
    """Return the verdicts on a language pair whose words the graph has. `own` describes `graph.own_senses`."""
    ruled = [verdict for verdict in verdicts_on(languages, verdicts) if not verdict.joins]
    keys: dict[int, tuple[str, str]] = {}
    if ruled and own is not None:
        columns = (own[name].to_pylist() for name in ("sense_key", "source_pos", "gloss"))
        for word, key, pos, gloss in zip(graph.own_senses.tolist(), *columns, strict=True):
            keys[word] = key, text_key(pos, gloss)
    found: dict[tuple[int, int], bool] = {}
    for verdict in sorted(ruled, key=lambda verdict: (bool(verdict.sense), verdict.accepted)):  # later ones outrank
        if (target := graph.find(verdict.target_lang, verdict.target)) is not None:
            found |= {(word, target): verdict.accepted for word in _words_meant(graph, verdict, target, keys)}
    rows = sorted((*pair, accepted) for pair, accepted in found.items())
    sources, targets, accepted = np.array(rows, np.int32).reshape(-1, 3).T
    return Rulings(sources, targets, accepted > 0)


def _words_meant(graph: Graph, verdict: Verdict, target: int, keys: dict[int, tuple[str, str]]) -> list[int]:
    """Return the verdict's source word, or those of a lexicon's senses of it on which the verdict bears."""
    words = graph.find_all(verdict.source_lang, verdict.source)
    undivided = [word for word in words if word not in keys]
    if not verdict.sense:
        near = np.append(graph.neighbours(target), target)
        is_clear = len(words) == 1 or not verdict.accepted
        return [word for word in words if is_clear or np.isin(graph.neighbours(word), near).any()]
    if verdict.sense.startswith((LIKE, NEW)):
        return undivided
    senses = {text: "" for word in undivided for text in graph.definitions_of(word) if text}
    if (key := find_sense(verdict.sense, senses | dict(keys[word] for word in words if word in keys))) is None:
        return []
    return [word for word in words if word in keys and keys[word][0] == key] or undivided
