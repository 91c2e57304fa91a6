"""Files a language pair's candidates under senses, where no lexicon gives their headwords any."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import ranges, run_starts
from lexweave.compiled import Array
from lexweave.graph.view import Pairs, View
from lexweave.senses.cues import cue_words, pivots_of, told_apart
from lexweave.senses.grouping import group_by_sense
from lexweave.senses.matrices import Matrices, Matrix, matrices_of, members_of, overlap

FURTHER = 2


class Filed(NamedTuple):
    """Where each pair belongs."""

    lead: Array  # the first pair of its sense, or -1 if it fits none
    definition: Array  # of its sense: an index into the graph's texts, or -1
    cue: Array  # of its sense: a word of the graph, or -1
    further: Array  # (FURTHER, pairs): like `definition`, the others that fit its sense's first pair


def file_pairs(view: View, pairs: Pairs, weight: Array, classes: Array, members: Array, guests: Array) -> Filed:
    """Return the senses of pairs that are sorted by headword, and then with the usual translation first.

    The pairs marked as `members` make the senses. `guests` are filed under those, and change nothing for the others.
    `weight` is a pair's chance of being the usual one, and `classes` are its word classes.
    """
    matrices, inside = matrices_of(view), np.flatnonzero(members)
    own = pairs[0][inside], pairs[1][inside]
    group, sense, fitting = group_by_sense(matrices, own, weight[inside])
    senses = view.graph.senses
    texts = np.append(np.where(np.diff(senses.texts.start)[senses.definition] > 0, senses.definition, -1), -1)
    definition = texts[sense]
    group = told_apart(matrices, own, weight[inside], group, classes[inside], definition < 0)
    _, first, group = np.unique(group, return_index=True, return_inverse=True)
    is_one_of_several = np.bincount(own[0][first], minlength=1)[own[0]] > 1
    cue = cue_words(matrices, own, weight[inside], group, is_one_of_several & (definition < 0))
    host = np.full(len(members), -1)
    host[inside] = first[group]
    host[guests] = _hosts(matrices, own, group, first, (pairs[0][guests], pairs[1][guests]))
    further = np.pad(texts[_further_senses(fitting, sense)], [(0, 0), (0, 1)], constant_values=-1)[:, host]
    lead, definition, cue = (np.append(values, -1)[host] for values in (inside, definition, cue))
    return Filed(lead, definition, cue, further)


def _further_senses(fitting: Matrix, sense: Array) -> Array:
    """Return, for each pair, the largest senses that fit it and that no group has taken, or -1."""
    cells, further = fitting.tocoo(), np.full((FURTHER, len(sense)), -1)
    free = np.flatnonzero((cells.data > 0) & ~np.isin(cells.col, sense))
    free = free[np.lexsort((cells.col[free], cells.row[free]))]
    rank = np.arange(len(free)) - np.searchsorted(cells.row[free], cells.row[free])
    further[rank[rank < FURTHER], cells.row[free[rank < FURTHER]]] = cells.col[free[rank < FURTHER]]
    return further


def _hosts(matrices: Matrices, pairs: Pairs, group: Array, first: Array, guests: Pairs) -> Array:
    """Return, for each guest, the first pair of its headword's sense with which it shares most pivots, or -1."""
    order = np.lexsort((first, pairs[0][first]))
    headwords = pairs[0][first[order]]
    guest, place = ranges(np.searchsorted(headwords, guests[0]), np.searchsorted(headwords, guests[0], "right"))
    reach = (members_of(group) @ pivots_of(matrices, pairs)).sign()
    shared = overlap(reach[order[place]], matrices.translations[guests[1][guest]])
    best = np.lexsort((-shared, guest))
    best = best[run_starts(guest[best]) & (shared[best] > 0)]
    hosts = np.full(len(guests[0]), -1)
    hosts[guest[best]] = first[order[place[best]]]
    return hosts
