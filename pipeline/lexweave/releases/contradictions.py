"""Asks whether the other dictionaries contradict a source's new pairs much more often than its old ones.

The others confirm a pair if they join its words by at most three links. They can judge it if they lead each of its
words into the other's language by at most two, and they contradict it if they can judge it and do not confirm it.
Real translations are seldom contradicted, and words that were paired by accident nearly always are.

Damage may hide among good additions, or consist of words that no other dictionary has. So the new pairs that took
the place of confirmed ones are also judged by themselves.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexweave.arrays import distinct, find
from lexweave.compiled import Array
from lexweave.graph.model import Graph
from lexweave.releases.guards import Tally
from lexweave.releases.sampling import Pairs, joined, word_hashes

MOST_NEW, MOST_OLD = 20_000, 2_000  # pairs that are judged, chosen by their hashes
REPLACED_SHARE = 0.25  # of the confirmed pairs that a source has lost


class _Judged(NamedTuple):
    """One value for each pair."""

    hashes: Array
    confirmed: Array
    reach: Array  # how many of its two words the others lead into the other's language
    replacing: Array  # the source has dropped a pair of one of its words which the others confirm, or its reverse


class Witnesses:
    """The graph's links, each known by its hash, and so by the sources that give it."""

    def __init__(self, graph: Graph, sources: Mapping[str, Pairs]) -> None:
        self.graph, self.sources, self.language = graph, sources, graph.words.language
        text, start = graph.spellings.text.tobytes(), graph.spellings.start.tolist()
        words = zip(self.language.tolist(), graph.words.spelling.tolist(), strict=True)
        self.words = word_hashes((graph.languages[code], text[start[k] : start[k + 1]].decode()) for code, k in words)
        left = np.repeat(np.arange(len(self.words), dtype=np.int32), np.diff(graph.links.indptr))
        self.links = np.stack([left, graph.links.indices])[:, left < graph.links.indices]
        hashes = joined(*self.words[self.links])
        order = np.argsort(hashes)
        self.links, self.hashes = self.links[:, order], hashes[order]

    def tallies(self, name: str, old: Pairs) -> list[Tally]:
        """Judge the pairs that a source has gained over `old`: all of them, and those that replace confirmed ones."""
        own = self.sources[name].has(self.hashes)
        mine = np.flatnonzero(own)
        for other in self.sources.keys() - {name}:
            own[mine] &= ~self.sources[other].has(self.hashes[mine])
        size, gone = len(self.words), old.without(self.sources[name])
        others = sparse.csr_array((np.ones(np.count_nonzero(~own), np.bool_), self.links[:, ~own]), (size, size))
        step = others + others.T + sparse.eye_array(size, dtype=np.bool_, format="csr")
        gained = mine[old.lacks(self.hashes[mine])]
        new = self._judge(step, gained[:MOST_NEW], gone)
        new.replacing[find(gone, self._turned_round(gained[:MOST_NEW])) >= 0] = True
        kept = self._judge(step, mine[old.has(self.hashes[mine])][:MOST_OLD], gone)
        tallies = [_tally(new, new.reach == 2, kept, kept.reach == 2)]
        # Where good pairs come and go, a few meet in one word by chance. Damage replaces most of what it removes.
        replaced = np.count_nonzero(new.replacing & ~new.confirmed) * max(len(gained) / MOST_NEW, 1)
        if replaced > REPLACED_SHARE * len(gone) * (kept.confirmed.sum() + 1) / (len(kept.confirmed) + 1):
            tallies.append(_tally(new, new.replacing, kept, kept.reach == 2)._replace(replacing=True))
        return tallies

    def _turned_round(self, links: Array) -> Array:
        """Return the hash that each link would have if its two spellings changed columns."""
        sides = self.links[:, links].tolist()
        spellings = [map(self.graph.spelling_of, words) for words in reversed(sides)]
        languages = [[self.graph.languages[self.language[word]] for word in words] for words in sides]
        return joined(*(word_hashes(zip(*side, strict=True)) for side in zip(languages, spellings, strict=True)))

    def _judge(self, step: sparse.csr_array, links: Array, gone: Array) -> _Judged:
        """Look up some links in the other dictionaries. `step` joins each word to itself and to its translations."""
        confirmed, replacing = np.zeros((2, len(links)), np.bool_)
        reach = np.zeros(len(links), np.int8)
        for word, partner in (self.links[:, links], self.links[::-1, links]):
            near = step[word] @ step
            confirmed[near.multiply(step[partner]).nonzero()[0]] = True
            link, translation = near.nonzero()
            fits = self.language[translation] == self.language[partner[link]]
            link, translation = link[fits], translation[fits]
            reach[distinct(link)] += 1
            replacing[link[find(gone, joined(self.words[word[link]], self.words[translation])) >= 0]] = True
        return _Judged(self.hashes[links], confirmed, reach, replacing)


def _tally(new: _Judged, counted: Array, old: _Judged, old_counted: Array) -> Tally:
    old_counts = int(np.count_nonzero(old_counted & ~old.confirmed)), int(old_counted.sum())
    return Tally(new.hashes[counted & ~new.confirmed], int(counted.sum()), *old_counts)
