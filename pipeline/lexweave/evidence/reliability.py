"""Learns how much each pivot language's word is worth, for and against, from how it agrees with the others."""

import numpy as np

from lexweave.arrays import find, pair_keys, ranges
from lexweave.compiled import Array
from lexweave.graph.view import View

TRANSLATIONS = 64  # of a word, that are looked at


def language_worth(view: View, source: Array, target: Array) -> Array:
    """Return (2, languages): the surprise, in nats, of a language being wrong about likely pairs in each of two ways.

    Row 0: it gives a pair a pivot, and every other language that knows both words does not. Row 1: it knows both
    words and gives no pivot, where another language does.
    """
    links, language = view.graph.links, view.graph.words.language
    knows, keys = np.zeros((3, len(source), len(view.graph.languages)), np.bool_), []
    for side, words in enumerate((source, target)):
        pair, entry = ranges(links.indptr[words], links.indptr[words] + np.minimum(view.degree[words], TRANSLATIONS))
        knows[side, pair, language[links.indices[entry]]] = True
        keys.append(pair_keys(pair, links.indices[entry]))
    common = keys[0][find(keys[1], keys[0]) >= 0]
    knows[2, common >> 32, language[common & 0xFFFFFFFF]] = True
    both, agrees = knows[0] & knows[1], knows[2]
    checked, confirmed = (flags.sum(1, keepdims=True, dtype=np.int16) > flags for flags in (both, agrees))
    wrong = np.stack([agrees & checked & ~confirmed, both & ~agrees & confirmed]).sum(1)
    chances = np.stack([agrees & checked, both & confirmed]).sum(1)
    result: Array = -np.log((wrong + 2) / (chances + 10)).round(1)  # so that a small edit of a source seldom moves it
    return result
