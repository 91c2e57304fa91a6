"""Indexes the verdicts and notes that stand in the file, by the headword that they are about."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property

from lexweave.dictionary.respelling import current_verdicts
from lexweave.dictionary.verdicts import Topic, Verdict, WordPair, judged_pairs
from lexweave.graph.model import Graph
from lexweave.project.verdict_file import VerdictFile
from lexweave.project.verdicts import verdicts_of

Respeller = Callable[[Verdict], list[Verdict]]


def respeller(graph: Graph | None) -> Respeller:
    """Return a function that gives a verdict on the words that the graph has for its own. It remembers its answers."""
    return cache(lambda verdict: current_verdicts([verdict], lambda *word: not graph or graph.find(*word) is not None))


class Standing:
    """What one reading of the file says about one language pair."""

    def __init__(self, file: VerdictFile, languages: WordPair, respell: Respeller) -> None:
        self.languages = languages
        # By headword: each verdict as a build would spell it, with the verdict as the file has it.
        self.verdicts: dict[str, dict[Verdict, Verdict]] = defaultdict(dict)
        # By headword, then by target and the key of a sense: the note, and its topic as the file has it.
        self.notes: dict[str, dict[tuple[str, str], tuple[str, Topic]]] = defaultdict(dict)
        moved = []
        for stored in verdicts_of(file):
            for verdict in respell(stored):
                if side := self._from_this_side(verdict):
                    moved.append((verdict != stored, side.source, verdict, stored))
        for _, headword, verdict, stored in sorted(moved, key=lambda found: not found[0]):  # today's spelling wins
            self.verdicts[headword][verdict] = stored
        for line in (line for line in file.lines if line.note):
            for side in filter(None, map(self._from_this_side, respell(line.verdict))):
                if side.source:
                    self.notes[side.source][side.target, side.sense] = (
                        line.note,
                        (*line.verdict[:4], line.verdict.sense),
                    )

    def _from_this_side(self, verdict: Verdict) -> Verdict | None:
        if verdict[:2] == self.languages:
            return verdict
        return verdict.flipped() if verdict[:2] == self.languages[::-1] and not verdict.joins else None

    @cached_property
    def all(self) -> list[Verdict]:
        """Return the verdicts as a build would spell them."""
        return [verdict for own in self.verdicts.values() for verdict in own]

    @cached_property
    def judged(self) -> dict[WordPair, bool]:
        """Return whether each pair of words that has a verdict is accepted, in any sense."""
        return {pair: verdict.accepted for pair, verdict in judged_pairs(self.languages, self.all).items()}
