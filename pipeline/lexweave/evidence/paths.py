"""Measures the words that lie between a source word and a target word."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.graph.view import View

# A word with more links says little about any of them. Paths through it are not followed further.
HUB = 512
CLASH = 0.1  # what is left of the trust in a clashing pivot, which is most often a homograph


class Measure(IntEnum):
    PIVOTS = 0  # translations that the two words share, each counted by the trust in its weaker link
    CLASHING_PIVOTS = 1  # those that are one part of speech beside the source word, and another beside the target
    PIVOT_LANGUAGES = 2
    OPPOSING_LANGUAGES = 3  # both words have translations there, but share none
    OVERLAP = 4  # Dice's coefficient of their translations, in the languages where both have some
    PIVOT_FOCUS = 5  # each pivot counts 1 / the number of source-target pairs that it makes
    BEST_PIVOT_FOCUS = 6
    MUTUAL_FOCUS = 7  # each pivot counts its share of each word's translations into its language
    MUTUAL_CLAIM = 8  # and the shares that the two words have of it
    PIVOT_DEGREE = 9
    DETOURS = 10  # paths of three links
    DETOUR_WEIGHT = 11
    SOURCE_SUPPORT = 12  # triangles on the word's links to the pivots
    TARGET_SUPPORT = 13
    SOURCE_LANGUAGES = 14
    TARGET_LANGUAGES = 15
    SOURCE_LISTED = 16  # the word's translations in an existing source-target dictionary
    TARGET_LISTED = 17
    SOURCE_POS_FIT = 18  # the share of the word's links in which it is a part of speech that the other word can be
    TARGET_POS_FIT = 19
    WEIGHED_FOR = 20  # the pivot languages, each counted by its worth (see reliability.py)
    WEIGHED_AGAINST = 21
    SOURCE_FOCUS = 22  # each pivot counts 1 / the number of its source words
    TARGET_FOCUS = 23


MEASURES = tuple(measure.name.lower() for measure in Measure)


class Standing(NamedTuple):
    """How well the rest of the graph backs each link of the candidates' words."""

    support: Array  # float32 (links,): triangles on the link
    share: Array  # float32 (links,): its part of 1 + support over its word's links into that language
    claims: Array  # float32 (2, words): 1 + support, summed over a pivot's links to source words and to target words
    usual: Array  # float32 (words,): the mean support of a word's links


@kernel
def _stand(
    indptr: Array,
    indices: Array,
    language: Array,
    words: Array,
    mark: Array,
    support: Array,
    share: Array,
    claims: Array,
    usual: Array,
) -> None:
    for a in words:
        for e in range(indptr[a], indptr[a + 1]):
            mark[indices[e]] = a + 1
        first, total = indptr[a], 0.0
        for e in range(indptr[a], indptr[a + 1]):
            p, triangles = indices[e], 0
            if indptr[p + 1] - indptr[p] <= HUB:
                for f in range(indptr[p], indptr[p + 1]):
                    triangles += mark[indices[f]] == a + 1
            support[e] = triangles
            claims[p] += 1 + triangles
            usual[a] += triangles / (indptr[a + 1] - indptr[a])
            total += 1 + triangles
            if e + 1 == indptr[a + 1] or language[indices[e + 1]] != language[p]:
                for f in range(first, e + 1):
                    share[f] = (1 + support[f]) / total
                first, total = e + 1, 0.0


def standing_of(view: View, sources: Array, targets: Array) -> Standing:
    links, size = view.graph.links, len(view.degree)
    support, share = np.zeros((2, len(links.indices)), np.float32)
    claims, usual, mark = np.zeros((2, size), np.float32), np.zeros(size, np.float32), np.zeros(size, np.int32)
    for words, claimed in zip((sources, targets), claims, strict=True):
        _stand(links.indptr, links.indices, view.graph.words.language, words, mark, support, share, claimed, usual)
    return Standing(support, share, claims, usual)


@kernel
def _surround(
    indptr: Array,
    indices: Array,
    language: Array,
    source_language: int,
    target_language: int,
    a: int,
    slot: Array,
    touched: Array,
    near: Array,
) -> int:
    """Number the words within two links of `a` in `slot`, from 1, and return how many there are.

    near[slot[v]] is: 1 + the place of v among a's links, or 0; v's source words; the two-link paths from a
    to v; their weight; and v's target words.
    """
    count = 0
    for e in range(indptr[a], indptr[a + 1]):
        p = indices[e]
        degree = indptr[p + 1] - indptr[p]
        sources = targets = 0 if degree <= HUB else degree // 2
        for f in range(indptr[p], indptr[p + 1] if degree <= HUB else 0):
            q = indices[f]
            sources += language[q] == source_language
            targets += language[q] == target_language
            if q != a:
                if slot[q] == 0:
                    count += 1
                    slot[q], touched[count] = count, q
                near[slot[q], 2] += 1
                near[slot[q], 3] += 1 / degree
        if slot[p] == 0:
            count += 1
            slot[p], touched[count] = count, p
        near[slot[p], 0], near[slot[p], 1], near[slot[p], 4] = 1 + e - indptr[a], sources, targets
    return count


@kernel
def _walk(
    indptr: Array,
    indices: Array,
    weights: Array,
    pos: Array,
    word_pos: Array,
    support: Array,
    share: Array,
    claims: Array,
    worth: Array,
    language: Array,
    source_language: int,
    target_language: int,
    source: Array,
    target: Array,
    slot: Array,
    touched: Array,
    near: Array,
    reach: Array,
    out: Array,
    shared_pos: Array,
) -> None:
    """`source` is sorted. reach[l] counts the current source word's translations into language l."""
    count = languages = 0
    for c in range(len(source)):
        a, b = source[c], target[c]
        if c == 0 or source[c - 1] != a:
            for i in range(1, count + 1):
                slot[touched[i]] = reach[language[touched[i]]] = 0
                near[i, 0] = near[i, 1] = near[i, 2] = near[i, 3] = 0.0
            count = _surround(indptr, indices, language, source_language, target_language, a, slot, touched, near)
            languages = 0
            for e in range(indptr[a], indptr[a + 1]):
                languages += reach[language[indices[e]]] == 0
                reach[language[indices[e]]] += 1
        row, comparable = out[c], 0
        f, stop = indptr[b], min(indptr[b + 1], indptr[b] + HUB)
        while f < stop:
            tongue, first, most_trust = language[indices[f]], f, 0.0
            while f < stop and language[indices[f]] == tongue:
                p = indices[f]
                i, degree = slot[p], indptr[p + 1] - indptr[p]
                if near[i, 0]:
                    e = indptr[a] + int(near[i, 0]) - 1
                    shared_pos[c] |= pos[e] & pos[f]
                    clashes = pos[e] != 0 and pos[f] != 0 and pos[e] & pos[f] == 0
                    trust = min(weights[e], weights[f]) * (CLASH if clashes else 1)
                    focus = trust / (near[i, 1] * near[i, 4])
                    most_trust = max(most_trust, trust)
                    row[Measure.PIVOTS] += trust
                    row[Measure.CLASHING_PIVOTS] += clashes
                    row[Measure.SOURCE_FOCUS] += trust / near[i, 1]
                    row[Measure.TARGET_FOCUS] += trust / near[i, 4]
                    row[Measure.PIVOT_FOCUS] += focus
                    row[Measure.BEST_PIVOT_FOCUS] = max(row[Measure.BEST_PIVOT_FOCUS], focus)
                    row[Measure.MUTUAL_FOCUS] += trust * share[e] * share[f]
                    row[Measure.MUTUAL_CLAIM] += (
                        trust * (1 + support[e]) * (1 + support[f]) / (claims[0, p] * claims[1, p])
                    )
                    row[Measure.PIVOT_DEGREE] += trust * degree
                    row[Measure.SOURCE_SUPPORT] += support[e]
                    row[Measure.TARGET_SUPPORT] += support[f]
                row[Measure.TARGET_POS_FIT] += pos[f] & word_pos[a] != 0 or pos[f] == 0 or word_pos[a] == 0
                row[Measure.DETOURS] += near[i, 2]
                row[Measure.DETOUR_WEIGHT] += near[i, 3] / degree
                f += 1
            row[Measure.TARGET_LANGUAGES] += 1
            if tongue == source_language:
                row[Measure.TARGET_LISTED] = f - first
            if reach[tongue]:
                row[Measure.PIVOT_LANGUAGES] += most_trust
                row[Measure.OPPOSING_LANGUAGES] += most_trust == 0
                row[Measure.WEIGHED_FOR] += most_trust * worth[0, tongue]
                row[Measure.WEIGHED_AGAINST] += (most_trust == 0) * worth[1, tongue]
                comparable += reach[tongue] + f - first
        row[Measure.OVERLAP] = 2 * row[Measure.PIVOTS] / max(comparable, 1)
        row[Measure.PIVOT_DEGREE] /= max(row[Measure.PIVOTS], 1)
        first, last = indptr[a], min(indptr[a + 1], indptr[a] + HUB)
        for e in range(first, last):
            row[Measure.SOURCE_POS_FIT] += pos[e] & word_pos[b] != 0 or pos[e] == 0 or word_pos[b] == 0
        row[Measure.SOURCE_POS_FIT] /= max(last - first, 1)
        row[Measure.TARGET_POS_FIT] /= max(stop - indptr[b], 1)
        row[Measure.SOURCE_LANGUAGES], row[Measure.SOURCE_LISTED] = languages, reach[target_language]


def measure_paths(view: View, standing: Standing, worth: Array, source: Array, target: Array) -> tuple[Array, Array]:
    """One row for each of MEASURES, and the parts of speech in which both words meet at some pivot."""
    graph, size = view.graph, len(view.degree) + 1
    out, shared_pos = np.zeros((len(source), len(MEASURES)), np.float32), np.zeros(len(source), np.int64)
    scratch = np.zeros(size, np.int32), np.empty(size, np.int32), np.zeros((size, 5), np.float32)
    _walk(
        *graph.links, view.pos, *standing[:3], worth, graph.words.language, view.source.language, view.target.language,
        source, target, *scratch, np.zeros(len(graph.languages), np.int32), out, shared_pos,
    )  # fmt: skip
    return np.ascontiguousarray(out.T), shared_pos
