"""Evidence from the words between a source word and a target word: shared pivots, opposing languages, longer paths."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct
from lexweave.candidates.word_classes import HUB as HUB
from lexweave.compiled import Array, kernel, subroutine
from lexweave.evidence.pool import Measures, Named, Pool, log_scaled, once
from lexweave.evidence.reliability import language_worth
from lexweave.evidence.sure_pairs import sample_of_sure_pairs
from lexweave.graph.model import Links, entry_of
from lexweave.graph.view import Pairs, View

CLASH = 0.1  # what is left of the trust in a pivot at which a path changes its part of speech or its sense
LIGHTEST = 0.005  # weight of a link; a lighter one counts as this
WORTH_EXAMPLES = 12_000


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
    LINK_WEIGHT = 24  # of the weaker link, at the pivot where that is greatest; or else of either word's best link


MEASURES = tuple(measure.name.lower() for measure in Measure)


class Support(NamedTuple):
    """How well the rest of the graph backs each link of the candidates' words."""

    triangles: Array  # float32 (links,)
    share: Array  # float32 (links,): its part of 1 + triangles over its word's links into that language
    claims: Array  # float32 (2, words): 1 + triangles, summed over a pivot's links to source words and to target words
    usual: Array  # float32 (words,): the mean triangles of a word's links


@kernel
def _count_triangles(links: Links, language: Array, words: Array, side: int, mark: Array, out: Support) -> None:
    indptr, indices = links.indptr, links.indices
    support, share, claims, usual = out.triangles, out.share, out.claims[side], out.usual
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


def support_of(view: View, sources: Array, targets: Array) -> Support:
    """Return how well triangles back each link of these words."""
    links, size = view.graph.links, len(view.degree)
    triangles, share = np.zeros((2, len(links.indices)), np.float32)
    support = Support(triangles, share, np.zeros((2, size), np.float32), np.zeros(size, np.float32))
    for side, words in enumerate((sources, targets)):
        _count_triangles(links, view.graph.words.language, words, side, np.zeros(size, np.int32), support)
    return support


class _Languages(NamedTuple):
    of_word: Array
    source: int
    target: int
    worth: Array  # see reliability.py
    comparable: Array  # see `shared_inventories`


class _Nearby(NamedTuple):
    """The words within two links of the current source word."""

    slot: Array  # int32 (words,): each one's number, from 1; 0 for the others
    touched: Array  # int32: the word with each number
    near: Array  # float32 (numbers, 5): see `_surround`
    reach: Array  # int32 (languages,): the source word's translations into each


@subroutine
def _surround(links: Links, languages: _Languages, a: int, nearby: _Nearby) -> int:
    """Number the words within two links of `a` in `slot`, from 1, and return how many there are.

    near[slot[v]] is: 1 + the place of v among a's links, or 0; v's source words; the two-link paths from a
    to v; their weight; and v's target words.
    """
    indptr, indices, (slot, touched, near, _), count = links.indptr, links.indices, nearby, 0
    language, source_language, target_language = languages[:3]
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


@subroutine
def _changes_sense(links: Links, a: int, p: int, b: int) -> bool:
    one, two = (
        links.senses[entry_of(links.indptr, links.indices, p, a)],
        links.senses[entry_of(links.indptr, links.indices, p, b)],
    )
    return bool(one != 0 and two != 0 and one & two == 0)


@once
def shared_inventories(pool: Pool) -> Array:
    """Return for each pivot language whether its dictionaries into the two languages divide words into the same senses.

    Only then do different senses tell against a path. Two publishers never word a definition alike.
    """
    graph = pool.view.graph
    given, bits = np.flatnonzero(graph.links.senses), np.zeros((2, len(graph.words.language)), np.uint32)
    for side, (_, start, stop) in zip(bits, (pool.view.source, pool.view.target), strict=True):
        entries = given[(graph.links.indices[given] >= start) & (graph.links.indices[given] < stop)]
        np.bitwise_or.at(side, np.searchsorted(graph.links.indptr, entries, "right") - 1, graph.links.senses[entries])
    both = np.flatnonzero((bits[0] != 0) & (bits[1] != 0))
    agreeing = np.where(bits[0, both] & bits[1, both], 1, -1)
    return np.bincount(graph.words.language[both], agreeing, len(graph.languages)) > 0


@kernel
def _walk(
    links: Links, word_pos: Array, backing: Support, known: _Languages, pairs: Pairs, nearby: _Nearby, output: Pairs
) -> None:
    """Measure the paths of sorted pairs."""
    indptr, indices, weights, pos, (source, target) = links.indptr, links.indices, links.weights, links.pos, pairs
    (support, share, claims, _), (language, source_language, target_language, worth, comparable) = backing, known
    (slot, touched, near, reach), (out, shared_pos) = nearby, output
    count = languages = 0
    for c in range(len(source)):
        a, b = source[c], target[c]
        if c == 0 or source[c - 1] != a:
            for i in range(1, count + 1):
                slot[touched[i]] = reach[language[touched[i]]] = 0
                near[i, 0] = near[i, 1] = near[i, 2] = near[i, 3] = 0.0
            count = _surround(links, known, a, nearby)
            languages = 0
            for e in range(indptr[a], indptr[a + 1]):
                languages += reach[language[indices[e]]] == 0
                reach[language[indices[e]]] += 1
        row, translations, source_weight, target_weight = out[c], 0, 0.0, 0.0
        f, stop = indptr[b], min(indptr[b + 1], indptr[b] + HUB)
        while f < stop:
            pivot_language, first, most_trust = language[indices[f]], f, 0.0
            while f < stop and language[indices[f]] == pivot_language:
                p = indices[f]
                i, degree = slot[p], indptr[p + 1] - indptr[p]
                if near[i, 0]:
                    e = indptr[a] + int(near[i, 0]) - 1
                    met = pos[e] & pos[f] if pos[e] and pos[f] else pos[e] | pos[f]
                    shared_pos[c] |= met if pos[e] or pos[f] else word_pos[p] & (word_pos[a] | word_pos[b])
                    clashes = pos[e] != 0 and pos[f] != 0 and pos[e] & pos[f] == 0
                    crosses = comparable[pivot_language] and _changes_sense(links, a, p, b)
                    trust = min(weights[e], weights[f]) * (CLASH if clashes or crosses else 1)
                    focus = trust / (near[i, 1] * near[i, 4])
                    most_trust = max(most_trust, trust)
                    row[Measure.PIVOTS] += trust
                    row[Measure.LINK_WEIGHT] = max(row[Measure.LINK_WEIGHT], min(weights[e], weights[f]))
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
                target_weight = max(target_weight, weights[f])
                row[Measure.DETOUR_WEIGHT] += near[i, 3] / degree
                f += 1
            row[Measure.TARGET_LANGUAGES] += 1
            if pivot_language == source_language:
                row[Measure.TARGET_LISTED] = f - first
            if reach[pivot_language]:
                row[Measure.PIVOT_LANGUAGES] += most_trust
                row[Measure.OPPOSING_LANGUAGES] += most_trust == 0
                row[Measure.WEIGHED_FOR] += most_trust * worth[0, pivot_language]
                row[Measure.WEIGHED_AGAINST] += (most_trust == 0) * worth[1, pivot_language]
                translations += reach[pivot_language] + f - first
        row[Measure.OVERLAP] = 2 * row[Measure.PIVOTS] / max(translations, 1)
        row[Measure.PIVOT_DEGREE] /= max(row[Measure.PIVOTS], 1)
        first, last = indptr[a], min(indptr[a + 1], indptr[a] + HUB)
        for e in range(first, last):
            row[Measure.SOURCE_POS_FIT] += pos[e] & word_pos[b] != 0 or pos[e] == 0 or word_pos[b] == 0
            source_weight = max(source_weight, weights[e])
        row[Measure.LINK_WEIGHT] = row[Measure.LINK_WEIGHT] or min(source_weight or 1, target_weight or 1)
        row[Measure.SOURCE_POS_FIT] /= max(last - first, 1)
        row[Measure.TARGET_POS_FIT] /= max(stop - indptr[b], 1)
        row[Measure.SOURCE_LANGUAGES], row[Measure.SOURCE_LISTED] = languages, reach[target_language]


def measure_paths(job: tuple[View, Support, Array, Array], pairs: Pairs) -> tuple[Array, Array]:
    """Return one row for each of MEASURES, and the parts of speech in which both words meet at some pivot."""
    (view, support, worth, comparable), size = job, len(job[0].degree) + 1
    out, shared_pos = np.zeros((len(pairs[0]), len(MEASURES)), np.float32), np.zeros(len(pairs[0]), np.int64)
    languages = _Languages(view.graph.words.language, view.source.language, view.target.language, worth, comparable)
    near, reach = np.zeros((size, 5), np.float32), np.zeros(worth.shape[1], np.int32)
    nearby = _Nearby(np.zeros(size, np.int32), np.empty(size, np.int32), near, reach)
    _walk(view.graph.links, view.pos, support, languages, pairs, nearby, (out, shared_pos))
    return out.T, shared_pos


@once
def path_measures(pool: Pool) -> Measures:
    """Return the measures of every candidate's paths, by name."""
    view = pool.view
    support = support_of(view, *map(distinct, pool.pairs))
    job = view, support, language_worth(view, *sample_of_sure_pairs(pool, WORTH_EXAMPLES)), shared_inventories(pool)
    rows, shared_pos = pool.in_blocks(measure_paths, job)
    measured = dict(zip(MEASURES, rows, strict=True), shared_pos=shared_pos)
    return measured | {f"{side.name}_usual_support": support.usual[side.words] for side in pool.sides}


def shared_pivots(pool: Pool) -> Named:
    """Yield how many pivots each pair has, how specific they are, and how well they are backed."""
    measured = path_measures(pool)
    for name, many in (("pivots", 30), ("pivot_languages", 12), ("weighed_for", 30), ("pivot_degree", 200)):
        yield name, log_scaled(measured[name], many)
    for name in ("pivot_focus", "mutual_focus", "mutual_claim"):
        yield name, log_scaled(measured[name] * 4, 40)
    yield from ((name, measured[name]) for name in ("overlap", "best_pivot_focus"))
    yield "link_weight", 1 + np.log(measured["link_weight"]) / np.log(1 / LIGHTEST)
    for side in pool.sides:
        yield f"{side.name}_focus", log_scaled(measured[f"{side.name}_focus"] * 4, 40)
        yield f"{side.name}_support", log_scaled(measured[f"{side.name}_support"], 100)


def opposing_languages(pool: Pool) -> Named:
    """Yield how many languages translate both words but never alike, and what they are worth."""
    measured = path_measures(pool)
    yield "weighed_against", log_scaled(measured["weighed_against"], 20)
    yield "opposing_languages", log_scaled(measured["opposing_languages"], 12)


def longer_paths(pool: Pool) -> Named:
    """Yield the number and weight of the paths of three links."""
    measured = path_measures(pool)
    yield "detours", log_scaled(measured["detours"], 300)
    yield "detour_weight", log_scaled(measured["detour_weight"] * 50, 100)
