"""Finds the rows of the inputs that made a link, or that have a word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import SIDES
from lexweave.graph.model import Graph
from lexweave.graph.words import Word, language_of
from lexweave.text.columns import string, strings

COLUMNS = ("source_lang", "source", "target_lang", "target", "line")
Link = tuple[int, int]


@dataclass(frozen=True)
class Citation:
    file: str
    line: int | None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True)
class Citations:
    entries: Mapping[str, pa.Table]  # by the name of their source, with at least COLUMNS
    written: Sequence[pa.Table] = ()  # the same sources as they were read, with their glosses whole

    @cached_property
    def _languages(self) -> dict[str, set[str]]:
        """Return each source's languages. Most sources need not be searched, since they lack a word's language."""
        return {
            name: {code for side in SIDES for code in table[f"{side}_lang"].unique().to_pylist()}
            for name, table in self.entries.items()
        }

    def of(self, graph: Graph, links: Iterable[Link]) -> dict[Link, list[Citation]]:
        """Return every row that gives each link, in either direction."""
        found: dict[Link, set[Citation]] = {link: set() for link in links}
        words = {(language_of(graph, word), graph.spelling_of(word)): word for link in found for word in link}
        spellings = strings([spelling for _, spelling in words])
        wanted = [{language_of(graph, word) for word in link} for link in found]
        for name, table in self.entries.items():
            if not any(languages <= self._languages[name] for languages in wanted):
                continue
            rows = table.select(COLUMNS).filter(pc.is_in(table["source"], spellings))
            rows = rows.filter(pc.is_in(rows["target"], spellings))
            for *sides, line in zip(*(column.to_pylist() for column in rows.columns), strict=True):
                one, other = words.get((sides[0], sides[1]), -1), words.get((sides[2], sides[3]), -1)
                for link in found.keys() & {(one, other), (other, one)}:
                    found[link].add(Citation(name, line))
        return {link: sorted(rows, key=lambda row: (row.file, row.line or 0)) for link, rows in found.items()}

    def rows_with(self, word: Word) -> list[tuple[str, str, dict[str, Any]]]:
        """Return each row as it was written, with its source's name and the side that has the word.

        A word that was found within a gloss, or respelt, has only the rows that the graph was built from.
        """
        for tables in (self.written, self.entries.values()):
            found = [
                (name, side, row)
                for name, table in zip(self.entries, tables, strict=False)
                for side in (SIDES if word.language in self._languages[name] else ())
                if pc.any(same := pc.equal(table[side], string(word.spelling))).as_py()
                for row in table.filter(same).to_pylist()
                if row[f"{side}_lang"] == word.language
            ]
            if found:
                break
        return found
