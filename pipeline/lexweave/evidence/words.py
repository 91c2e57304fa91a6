"""Evidence about each word alone: how well the inputs know it, and its shape."""

import numpy as np

from lexweave.evidence.paths import path_measures
from lexweave.evidence.pool import Named, Pool, log_scaled
from lexweave.evidence.spelling import spelling_measures
from lexweave.graph.view import View


def existing_dictionary(pool: Pool) -> Named:
    for side in pool.sides:
        yield f"{side.name}_listed", log_scaled(path_measures(pool)[f"{side.name}_listed"], 5)


def _has_one_dictionary(view: View, side: str) -> bool:
    """Whether all that is known about a side's language comes through one other language."""
    own, other = (view.source, view.target) if side == "source" else (view.target, view.source)
    pairs = view.graph.dictionaries[:, :2]
    return int(np.sum((pairs == own.language).any(1) & (pairs != other.language).all(1))) == 1


def the_words(pool: Pool) -> Named:
    graph, measured = pool.view.graph, path_measures(pool) | spelling_measures(pool)
    for side in pool.sides:
        yield f"{side.name}_isolated", np.full(len(side.words), _has_one_dictionary(pool.view, side.name))
        yield f"{side.name}_degree", log_scaled(pool.view.degree[side.words], 100)
        yield f"{side.name}_languages", log_scaled(measured[f"{side.name}_languages"], 12)
        yield f"{side.name}_usual_support", log_scaled(measured[f"{side.name}_usual_support"], 12)
        yield f"{side.name}_usual_likeness", measured[f"{side.name}_usual_likeness"]
        yield f"{side.name}_length", log_scaled(pool.lengths(side), 40)
        yield f"{side.name}_capital", graph.shapes.capital[side.words]
        yield f"{side.name}_parts", log_scaled(graph.shapes.parts[side.words] - 1, 5)
