"""Hides entries of a dictionary and proposes them again, which is how a model is fitted and a dictionary is judged."""

from typing import NamedTuple

import numpy as np

from lexweave.arrays import distinct, find, fraction, pair_keys, scrambled
from lexweave.candidates.propose import Candidates, propose, propose_around
from lexweave.compiled import Array
from lexweave.graph.model import Graph
from lexweave.graph.view import Pairs, View, view_of
from lexweave.workers import SERIAL, Workers


class Trial(NamedTuple):
    """The candidates for a dictionary, proposed without some of its entries."""

    view: View
    candidates: Candidates
    hidden: Pairs  # sorted
    headwords: Array  # the source words that have all their candidates; those of other words are there as rivals

    def judged(self, source: Array, target: Array) -> Array:
        """Return whether the dictionary can judge each pair: it has both words, and does not show the pair."""
        left, right = (np.concatenate(words) for words in zip(self.hidden, self.view.listed(), strict=True))
        covered = np.isin(source, np.intersect1d(self.headwords, left)) & np.isin(target, right)
        judged: Array = covered & ~self.view.lists(source, target)
        return judged

    def right(self, source: Array, target: Array) -> Array:
        """Return whether each pair is among the hidden entries."""
        right: Array = find(pair_keys(*self.hidden), pair_keys(source, target)) >= 0
        return right


def hide_and_propose(
    graph: Graph,
    languages: tuple[int, int],
    hidden: Pairs,
    method: str,
    headwords: Array | None = None,
    workers: Workers = SERIAL,
) -> Trial:
    """Return the candidates of the `headwords` in a graph that lacks the sorted `hidden` links.

    Without `headwords`, every word has its candidates, and the hidden pairs are among them even if nothing joins them.
    """
    view = view_of(graph, *languages, hidden)
    if headwords is None:
        return Trial(view, propose(view, method, workers, also=hidden), hidden, view.present(view.source))
    headwords = headwords[view.degree[headwords] > 0]
    return Trial(view, propose_around(view, method, headwords), hidden, headwords)


def sample_of_words(graph: Graph, words: Array, size: int, salt: int = 0) -> Array:
    """Return about so many of the words, drawn by region so that most rivals of a drawn word are drawn too."""
    words = distinct(words)
    sample: Array = words[fraction(scrambled(graph.words.region[words].astype(np.int64) + salt)) * len(words) < size]
    return sample
