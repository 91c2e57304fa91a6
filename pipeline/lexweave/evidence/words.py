"""Evidence about each word alone: how well the inputs know it, and its shape."""

import numpy as np

from lexweave.arrays import pair_keys, run_starts
from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Named, Pool, log_scaled
from lexweave.evidence.spelling import spelling_measures
from lexweave.graph.view import View


def existing_dictionary(pool: Pool) -> Named:
    """Yield whether an input lists the pair, and how many translations it gives each word."""
    yield "listed", pool.view.lists(*pool.pairs)
    for side, other in (pool.sides, pool.sides[::-1]):
        # A gloss serves any number of a lexicon's senses, so its use for one says nothing against another.
        is_gloss = np.isin(other.words, pool.view.graph.own_senses)
        yield f"{side.name}_listed", log_scaled(path_measures(pool)[f"{side.name}_listed"], 5) * ~is_gloss


def _has_one_dictionary(view: View, side: str) -> bool:
    """Return whether all that is known about a side's language comes through one other language."""
    own, other = (view.source, view.target) if side == "source" else (view.target, view.source)
    pairs = view.graph.dictionaries[:, :2]
    return int(np.sum((pairs == own.language).any(1) & (pairs != other.language).all(1))) == 1


def _branching(view: View, side: str) -> float:
    """Return how many translations a dictionary gives a word of this side's language, on average."""
    (_, start, stop), links = getattr(view, side), view.graph.links
    words = np.repeat(np.arange(start, stop), view.degree[start:stop])
    entries = pair_keys(words, view.graph.words.language[links.indices[links.indptr[start] : links.indptr[stop]]])
    return round(len(entries) / max(int(run_starts(entries).sum()), 1), 1)


def the_words(pool: Pool) -> Named:
    """Yield how well the inputs know each word and its language, and the word's length and shape."""
    graph, measured = pool.view.graph, path_measures(pool) | spelling_measures(pool)
    for side in pool.sides:
        yield f"{side.name}_isolated", np.full(len(side.words), _has_one_dictionary(pool.view, side.name))
        yield f"{side.name}_branching", np.full(len(side.words), _branching(pool.view, side.name) - 1)
        yield f"{side.name}_is_sense", np.isin(side.words, graph.own_senses)
        yield f"{side.name}_degree", log_scaled(pool.view.degree[side.words], 100)
        yield f"{side.name}_languages", log_scaled(measured[f"{side.name}_languages"], 12)
        yield f"{side.name}_usual_support", log_scaled(measured[f"{side.name}_usual_support"], 12)
        yield f"{side.name}_usual_likeness", measured[f"{side.name}_usual_likeness"]
        yield f"{side.name}_length", log_scaled(pool.lengths(side), 40)
        yield f"{side.name}_capital", graph.shapes.capital[side.words]
        yield f"{side.name}_parts", log_scaled(graph.shapes.parts[side.words] - 1, 5)
