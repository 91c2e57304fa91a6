"""Finds the rows of the inputs that made a link."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.graph.model import Graph
from lexweave.graph.words import language_of
from lexweave.text.columns import strings

COLUMNS = ("source_lang", "source", "target_lang", "target", "line")
Link = tuple[int, int]


@dataclass(frozen=True)
class Citation:
    file: str
    line: int | None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Citations(NamedTuple):
    entries: Mapping[str, pa.Table]  # by the name of their source, with at least COLUMNS
    written: Sequence[pa.Table] = ()  # the same sources as they were read, with their glosses whole

    def of(self, graph: Graph, links: Iterable[Link]) -> dict[Link, list[Citation]]:
        """Every row that gives each link, in either direction."""
        found: dict[Link, set[Citation]] = {link: set() for link in links}
        words = {(language_of(graph, word), graph.spelling_of(word)): word for link in found for word in link}
        spellings = strings([spelling for _, spelling in words])
        for name, table in self.entries.items():
            rows = table.select(COLUMNS).filter(pc.is_in(table["source"], spellings))
            rows = rows.filter(pc.is_in(rows["target"], spellings))
            for *sides, line in zip(*(column.to_pylist() for column in rows.columns), strict=True):
                one, other = words.get((sides[0], sides[1]), -1), words.get((sides[2], sides[3]), -1)
                for link in found.keys() & {(one, other), (other, one)}:
                    found[link].add(Citation(name, line))
        return {link: sorted(rows, key=lambda row: (row.file, row.line or 0)) for link, rows in found.items()}
