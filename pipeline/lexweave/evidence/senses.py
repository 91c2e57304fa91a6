"""Evidence from senses: whether a path keeps to one sense of its pivot, and whether the pivots agree on a sense."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel, subroutine
from lexweave.evidence.paths import HUB, shared_inventories
from lexweave.evidence.pool import Named, Pool, log_scaled
from lexweave.graph.likeness import count_bits
from lexweave.graph.model import Links, entry_of
from lexweave.graph.senses import MOST_SENSES
from lexweave.graph.view import Pairs, View


class Measure(IntEnum):
    SAME_SENSE = 0  # pivots that have both words under one of their senses
    SAME_SENSE_FOCUS = 1  # each counts the share of the two words' senses there that they have in common
    OTHER_SENSE = 2  # pivots that have them under different senses only
    SAME_INFERRED_SENSE = 3  # likewise, for the pivots whose senses are not given
    OTHER_INFERRED_SENSE = 4
    SOURCE_SENSES = 5  # of the word itself
    SOURCE_SENSE_PIVOTS = 6  # the most pivots that lie in one of them
    SOURCE_SENSE_OVERLAP = 7  # the greatest share of a sense's translations that are pivots
    SOURCE_SENSE_SIZE = 8  # the translations of the sense with the most pivots, over those of the largest
    SOURCE_SENSE_SHARE = 9  # the share of its senses that have a pivot. A word's usual translation serves many
    SOURCE_SENSE_LISTINGS = 10  # the pivots, each counted in every sense that lists it
    TARGET_SENSES = 11
    TARGET_SENSE_PIVOTS = 12
    TARGET_SENSE_OVERLAP = 13
    TARGET_SENSE_SIZE = 14
    TARGET_SENSE_SHARE = 15
    TARGET_SENSE_LISTINGS = 16


@subroutine
def _root(parent: Array, member: int) -> int:
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


@subroutine
def infer_senses(indptr: Array, indices: Array, word: int, owner: Array, sense: Array) -> None:
    """Group a word's translations: two belong together if they are linked, or share another translation.

    Each of the word's entries in `sense` becomes 1 + the first entry of its group, or -1 if it stands alone.
    `owner` is scratch space, one value for each word of the graph.
    """
    first, stop = indptr[word], indptr[word + 1]
    for e in range(first, stop):
        owner[indices[e]] = sense[e] = e
    for e in range(first, stop):
        other = indices[e]
        for f in range(indptr[other], indptr[other + 1] if indptr[other + 1] - indptr[other] <= HUB else 0):
            if not first <= owner[indices[f]] < stop:
                owner[indices[f]] = e
            elif indices[f] != word:
                one, two = _root(sense, e), _root(sense, owner[indices[f]])
                sense[max(one, two)] = min(one, two)
    for e in range(first, stop):
        sense[e] = _root(sense, e)
    for e in range(first, stop):
        if sense[e] == e:
            sense[e] = -1
        else:
            root = sense[e]
            sense[e] = sense[root] = root + 1


@subroutine
def _agreement(links: Links, word: int, hits: Array, sizes: Array, out: Array) -> None:
    """Fill in the six measures of one word's own senses. `hits` counts the pivots in each, and is cleared."""
    every, senses = 0, links.senses
    for e in range(links.indptr[word], min(links.indptr[word + 1], links.indptr[word] + HUB)):
        bits = int(np.int64(senses[e]))
        every |= bits
        while bits:
            sizes[count_bits((bits & -bits) - 1)] += 1
            bits &= bits - 1
    out[0], largest, chosen = count_bits(every), 1.0, 0.0
    while every:
        sense = count_bits((every & -every) - 1)
        if hits[sense] and (hits[sense], sizes[sense]) > (out[1], chosen):
            out[1], chosen = hits[sense], sizes[sense]
        out[2], largest = max(out[2], hits[sense] / sizes[sense]), max(largest, sizes[sense])
        out[4], out[5] = out[4] + min(hits[sense], 1) / out[0], out[5] + hits[sense]
        hits[sense] = sizes[sense] = 0
        every &= every - 1
    out[3] = chosen / largest


class _Scratch(NamedTuple):
    owner: Array  # this and the next are those of `infer_senses`
    inferred: Array
    hits: Array  # this and the next are those of `_agreement`, with a row of hits for each side
    sizes: Array


@kernel
def _measure(links: Links, language: Array, comparable: Array, pairs: Pairs, scratch: _Scratch, out: Array) -> None:
    (indptr, indices, weights, _, senses), (source, target), (owner, inferred, hits, sizes) = links, pairs, scratch
    for c in range(len(source)):
        a, b, row = source[c], target[c], out[c]
        e, f, e_stop, f_stop = (
            indptr[a],
            indptr[b],
            min(indptr[a + 1], indptr[a] + HUB),
            min(indptr[b + 1], indptr[b] + HUB),
        )
        while e < e_stop and f < f_stop:
            p, q = indices[e], indices[f]
            if p == q:
                to_a, to_b = entry_of(indptr, indices, p, a), entry_of(indptr, indices, p, b)
                one, two, trust = int(np.int64(senses[to_a])), int(np.int64(senses[to_b])), min(weights[e], weights[f])
                if one & two:
                    row[Measure.SAME_SENSE] += trust
                    row[Measure.SAME_SENSE_FOCUS] += trust * count_bits(one & two) / count_bits(one | two)
                elif one and two and comparable[language[p]]:
                    row[Measure.OTHER_SENSE] += trust
                elif indptr[p + 1] - indptr[p] <= HUB:
                    if not inferred[to_a]:
                        infer_senses(indptr, indices, p, owner, inferred)
                    if inferred[to_a] > 0 and inferred[to_b] > 0:
                        row[Measure.SAME_INFERRED_SENSE] += trust * (inferred[to_a] == inferred[to_b])
                        row[Measure.OTHER_INFERRED_SENSE] += trust * (inferred[to_a] != inferred[to_b])
                for side, bits in enumerate((int(np.int64(senses[e])), int(np.int64(senses[f])))):
                    while bits:
                        hits[side, count_bits((bits & -bits) - 1)] += trust
                        bits &= bits - 1
            e += p <= q
            f += q <= p
        _agreement(links, a, hits[0], sizes, row[Measure.SOURCE_SENSES.value :])
        _agreement(links, b, hits[1], sizes, row[Measure.TARGET_SENSES.value :])


def measure_senses(job: tuple[View, Array], pairs: Pairs) -> tuple[Array]:
    """Return one row for each Measure."""
    (view, comparable), out = job, np.zeros((len(pairs[0]), len(Measure)), np.float32)
    owner, inferred = np.full(len(view.degree), -1, np.int32), np.zeros(len(view.graph.links.indices), np.int32)
    scratch = _Scratch(owner, inferred, np.zeros((2, MOST_SENSES), np.float32), np.zeros(MOST_SENSES, np.float32))
    _measure(view.graph.links, view.graph.words.language, comparable, pairs, scratch, out)
    return (out.T,)


def senses(pool: Pool) -> Named:
    """Yield each Measure, and how a candidate stands among its rivals at keeping to one sense and at serving many."""
    (rows,) = pool.in_blocks(measure_senses, (pool.view, shared_inventories(pool)))
    for measure, values in zip(Measure, rows, strict=True):
        yield (
            measure.name.lower(),
            values if measure.name.endswith(("OVERLAP", "SIZE", "SHARE")) else log_scaled(values, 12),
        )
    for side in pool.sides:
        yield f"{side.name}_rival_same_sense", side.best_rival(log_scaled(rows[Measure.SAME_SENSE], 12))
        listings = log_scaled(rows[Measure[f"{side.name.upper()}_SENSE_LISTINGS"]], 12)
        yield f"{side.name}_lead_in_listings", listings - side.best_rival(listings) + 0.5
