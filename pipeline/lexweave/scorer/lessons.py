"""What the user's verdicts teach: which traits of a pair the scorer overrates or underrates, in their judgement.

People choose what to rule on, and often rule only on mistakes. So the share of rejections says nothing about the
scorer, and only contrasts count: among pairs on one side of the threshold, what tells the accepted from the rejected
better than their scores do. This is a case-control study, and is fitted as one: a logistic regression on top of the
scorer's log-odds, with an intercept for each side that is then thrown away.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexweave.arrays import find, pair_keys, probability
from lexweave.compiled import Array
from lexweave.graph.model import pos_bit
from lexweave.graph.view import View
from lexweave.scorer.score import BASES, Scored

FEWEST = 5  # acceptances, and as many rejections, for a side of the threshold to count
SIGNIFICANT = 2.8  # standard errors. Of the thirty or so traits, chance alone should seldom bring one that far
SPREAD = 1.0  # of a weight's prior, in log-odds
SUREST = 3.0  # log-odds. A slip on a surer pair weighs no more
WORD_CLASSES = ("noun", "properNoun", "verb", "adjective", "adverb")

Verdicts = tuple[Array, Array, Array]  # source words, target words, and whether each pair was accepted


class Lesson(NamedTuple):
    trait: str
    log_odds: Array  # float32: what it adds to each candidate


def taught(view: View, scored: Scored, verdicts: Verdicts, threshold: float | Array) -> Scored:
    lessons = lessons_of(view, scored, verdicts, threshold)
    return scored._replace(log_odds=sum((lesson.log_odds for lesson in lessons), scored.log_odds))


def lessons_of(view: View, scored: Scored, verdicts: Verdicts, threshold: float | Array) -> list[Lesson]:
    """Traits are taken up one at a time, while the verdicts speak clearly of one.

    `threshold` may give one for each candidate.
    """
    place = find(pair_keys(scored.source, scored.target), pair_keys(*verdicts[:2]))
    usable = (place >= 0) & ~view.lists(*verdicts[:2])
    place, truth = place[usable], verdicts[2][usable]
    margin = scored.log_odds - np.log(threshold / (1 - threshold))
    sides = [side for side in (margin[place] >= 0, margin[place] < 0) if _is_mixed(truth[side])]
    if not sides:
        return []
    counted = np.any(sides, 0)
    place, truth, intercepts = place[counted], truth[counted], np.array(sides, float).T[counted]
    traits = dict(_traits(view, scored))
    examples = np.array([values[place] for values in traits.values()], float).T
    offset, chosen = np.clip(scored.log_odds[place].astype(float), -SUREST, SUREST), list[int]()
    while True:
        columns = np.hstack([examples[:, chosen], intercepts])
        weights, chance = _fit(columns, len(chosen), offset, truth)
        strength = _strengths(examples, columns, chance, truth)
        strength[chosen] = 0
        if strength.max() < SIGNIFICANT:
            break
        chosen.append(int(strength.argmax()))
    # A lesson moves as much up as down among the pairs near the threshold, so the output keeps about its size.
    near, names = probability(margin) * probability(-margin), [list(traits)[column] for column in chosen]
    return [
        Lesson(name, (weight * (traits[name] - np.average(traits[name], weights=near))).astype(np.float32))
        for name, weight in zip(names, weights, strict=False)
    ]


def _is_mixed(truth: Array) -> bool:
    return bool(FEWEST <= truth.sum() <= len(truth) - FEWEST)


def _fit(columns: Array, traits: int, offset: Array, truth: Array) -> tuple[Array, Array]:
    """The weights, of which only the first `traits` have a prior, and each example's chance under them."""
    weights, firmness = np.zeros(columns.shape[1]), (np.arange(columns.shape[1]) < traits) / SPREAD**2
    for _ in range(30):
        chance = probability(offset + columns @ weights)
        curvature = columns.T * (chance * (1 - chance)) @ columns + np.diag(firmness)
        step = np.linalg.solve(curvature, columns.T @ (truth - chance) - firmness * weights)
        weights += step / max(np.abs(step).max(), 1)
    return weights, chance


def _strengths(examples: Array, columns: Array, chance: Array, truth: Array) -> Array:
    """Each trait's score statistic, for the part of it that the fitted columns do not explain."""
    variance = chance * (1 - chance)
    root = np.sqrt(variance)[:, None]
    rest = examples - columns @ np.linalg.lstsq(columns * root, examples * root)[0]
    # Where the scorer is too sure of itself, the errors vary more than it expects.
    spread = np.maximum(variance @ rest**2, (truth - chance) ** 2 @ rest**2)
    result: Array = np.abs((truth - chance) @ rest) / np.sqrt(spread + 1e-6)
    return result


def _traits(view: View, scored: Scored) -> Iterator[tuple[str, Array]]:
    """Each between 0 and 1. They need no evidence to be weighed again, so a verdict is quick to apply."""
    graph, (source, target) = view.graph, scored[:2]
    shapes, languages = graph.shapes, [graph.languages[graph.words.language[words[0]]] for words in (source, target)]
    yield from ((f"rests on {name}", scored.basis == basis) for basis, name in enumerate(BASES))
    yield from ((name, (view.pos[source] | view.pos[target]) & pos_bit(name) != 0) for name in WORD_CLASSES)
    yield "parts of speech agree", view.pos[source] & view.pos[target] != 0
    yield "capitalised", shapes.capital[source] | shapes.capital[target]
    one, other = (shapes.bigrams[words].view(np.uint64) for words in (source, target))
    yield "spelt alike", np.bitwise_count(one & other) / np.maximum(np.bitwise_count(one | other), 1)
    for language, words in zip(languages, (source, target), strict=True):
        best = np.full(len(view.degree), -np.inf, np.float32)
        np.maximum.at(best, words, scored.log_odds)
        yield f"the {language} word's best pair", scored.log_odds == best[words]
        yield f"the {language} word is a phrase", shapes.parts[words] > 1
        yield f"the {language} word has many translations", np.minimum(np.log1p(view.degree[words]) / 3, 1)
    size = len(view.degree)
    links = sparse.csr_array((np.ones(len(graph.links.indices), np.bool_), *graph.links[1::-1]), (size, size))
    pair, pivot = links[source].multiply(links[target]).nonzero()
    through = graph.words.language[pivot]
    for language in np.unique(through):
        yield f"a pivot in {graph.languages[language]}", np.bincount(pair[through == language], None, len(source)) > 0
