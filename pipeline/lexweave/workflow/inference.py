"""What was built for one language pair, read from the side that the user named first."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import pyarrow.compute as pc

from lexweave.dictionary.entries import ENTRIES_SCHEMA, LISTED, Row
from lexweave.dictionary.respelling import current_verdicts
from lexweave.dictionary.verdicts import Verdict
from lexweave.entries.result import Entries, VerdictsByHeadword, verdicts_by_headword
from lexweave.entries.ruling import Ruled
from lexweave.graph.model import Graph, pos_names
from lexweave.graph.view import View, view_of
from lexweave.graph.words import translations_into
from lexweave.text.columns import string, table_of_rows, take, to_numpy
from lexweave.workflow.citations import Citations

if TYPE_CHECKING:  # `lookup` does without the scorer and the SDP
    from lexweave.workflow.outcome import Outcome


class Inference(NamedTuple):
    source_lang: str
    target_lang: str
    graph: Graph
    citations: Citations
    outcome: "Outcome | None"  # this and the next are None if this pair was not inferred from this graph
    entries: Entries | None = None

    def verdicts_by_headword(self, verdicts: Iterable[Verdict]) -> VerdictsByHeadword:
        """Return the verdicts that bear on this pair, on the words as the inputs spell them now."""
        current = current_verdicts(verdicts, lambda *word: self.graph.find(*word) is not None)
        return verdicts_by_headword((self.source_lang, self.target_lang), current)

    def entry(self, headword: str, verdicts: VerdictsByHeadword) -> Ruled:
        """Return a headword's rows as they stand with these verdicts, whether or not a build has seen them."""
        entries = self.entries or self._listed(headword)
        return entries.entry(
            headword, verdicts.get(headword, ()), self.graph.definitions_in(self.source_lang, headword)
        )

    def built_rows(self, headword: str) -> list[Row]:
        """Return a headword's rows as the build left them."""
        if self.entries is None:
            return []
        rows = self.entries.rows
        return list(take(rows, to_numpy(pc.equal(rows["source"], string(headword)))).to_pylist())

    def _listed(self, headword: str) -> Entries:
        """Return an entry that has only what the inputs list."""
        words = self.graph.find_all(self.source_lang, headword)
        targets = [other for word in words for other in translations_into(self.graph, word, self.target_lang)]
        row = {"source": headword, "source_pos": "", "status": LISTED, "basis": LISTED, "priority": 0}
        rows = [
            row | {"target": self.graph.spelling_of(other), "target_pos": pos}
            for other in targets
            for pos in pos_names(self.graph.words.pos[other]) or [""]
        ]
        return Entries(table_of_rows(ENTRIES_SCHEMA, rows), table_of_rows(ENTRIES_SCHEMA, []))


def view_between(graph: Graph, source_lang: str, target_lang: str) -> View:
    return view_of(graph, graph.languages.index(source_lang), graph.languages.index(target_lang))
