"""Files a language pair's candidates under senses, where no lexicon gives their headwords any."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexweave.arrays import numbered, ranges, run_starts
from lexweave.compiled import Array
from lexweave.graph.view import Pairs
from lexweave.senses.cues import cue_words, pivots_of, told_apart
from lexweave.senses.grouping import group_by_sense
from lexweave.senses.matrices import Matrices, Matrix, members_of, overlap
from lexweave.text.columns import ordered_by
from lexweave.workers import Workers

FURTHER = 2
CUTS = (2000, 100_000, 1_000_000)  # at each of these numbers of pairs, the blocks become twice as many


class Filed(NamedTuple):
    """Where each pair belongs."""

    lead: Array  # the first pair of its sense, or -1 if it fits none
    definition: Array  # of its sense: an index into the graph's texts, or -1
    cue: Array  # of its sense: a word of the graph, or -1
    further: Array  # (FURTHER, pairs): like `definition`, the others that fit its sense's first pair


def file_pairs(
    matrices: Matrices, pairs: Pairs, weight: Array, classes: Array, members: Array, guests: Array, workers: Workers
) -> Filed:
    """Return the senses of pairs that are sorted by headword, and then with the usual translation first.

    The pairs marked as `members` make the senses. `guests` are filed under those, and change nothing for the others.
    `weight` is a pair's chance of being the usual one, and `classes` are its word classes.
    """
    inside, senses = np.flatnonzero(members), matrices.view.graph.senses
    own, weight, classes = (pairs[0][inside], pairs[1][inside]), weight[inside], classes[inside]
    texts = np.append(np.where(np.diff(senses.texts.start)[senses.definition] > 0, senses.definition, -1), -1)

    def divide(_: None, block: slice) -> tuple[Array, Array, Array]:
        """Return each pair's lead, its definition and its further ones."""
        part = own[0][block], own[1][block]
        group, sense, fitting = group_by_sense(matrices, part, weight[block])
        group = told_apart(matrices, part, weight[block], group, classes[block], texts[sense] < 0)
        first, group = np.unique(group, return_index=True, return_inverse=True)[1:]
        return block.start + first[group], texts[sense], texts[_further_senses(fitting, sense)]

    blocks = workers.map(divide, None, _blocks(own[0]))
    lead, definition, further = (np.concatenate(parts, -1) for parts in zip(*blocks, strict=True))
    first, group = numbered(lead)
    needs_cue = (np.bincount(own[0][first], minlength=1)[own[0]] > 1) & (definition < 0)
    host = np.full(len(members), -1)
    host[inside] = lead
    cue, host[guests] = workers.together(
        lambda: cue_words(matrices, own, weight, group, needs_cue),
        lambda: _hosts(matrices, own, group, first, (pairs[0][guests], pairs[1][guests])),
    )
    further = np.pad(further, [(0, 0), (0, 1)], constant_values=-1)[:, host]
    lead, definition, cue = (np.append(values, -1)[host] for values in (inside, definition, cue))
    return Filed(lead, definition, cue, further)


def _blocks(headword: Array) -> list[slice]:
    """Cut the pairs between headwords. A network's last bits depend on the cuts, so the workers' count does not."""
    count = 2 ** sum(len(headword) >= size for size in CUTS)
    is_first = run_starts(headword)
    starts, work = np.flatnonzero(is_first), np.cumsum(1 + 4 * ~is_first)  # a word with one translation needs little
    places = (np.searchsorted(work[starts], work[starts[-1]] * number / count) for number in range(1, count))
    cuts = sorted({int(starts[place]) for place in places} - {0})
    return [slice(start, stop) for start, stop in pairwise([0, *cuts, len(headword)])]


def _further_senses(fitting: Matrix, sense: Array) -> Array:
    """Return, for each pair, the largest senses that fit it and that no group has taken, or -1."""
    cells, further = fitting.tocoo(), np.full((FURTHER, len(sense)), -1)
    free = np.flatnonzero((cells.data > 0) & ~np.isin(cells.col, sense))
    free = free[ordered_by(cells.row[free], cells.col[free])]
    rank = np.arange(len(free)) - np.searchsorted(cells.row[free], cells.row[free])
    further[rank[rank < FURTHER], cells.row[free[rank < FURTHER]]] = cells.col[free[rank < FURTHER]]
    return further


def _hosts(matrices: Matrices, pairs: Pairs, group: Array, first: Array, guests: Pairs) -> Array:
    """Return, for each guest, the first pair of its headword's sense with which it shares most pivots, or -1."""
    order = ordered_by(pairs[0][first], first)
    headwords = pairs[0][first[order]]
    guest, place = ranges(np.searchsorted(headwords, guests[0]), np.searchsorted(headwords, guests[0], "right"))
    reach = (members_of(group) @ pivots_of(matrices, pairs)).sign()
    shared = overlap(reach[order[place]], matrices.translations[guests[1][guest]])
    best = ordered_by(guest, -shared)
    best = best[run_starts(guest[best]) & (shared[best] > 0)]
    hosts = np.full(len(guests[0]), -1)
    hosts[guest[best]] = first[order[place[best]]]
    return hosts
