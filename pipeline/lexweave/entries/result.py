"""What the entries stage makes, and how one entry is read from it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.entries import ENTRIES_SCHEMA
from lexweave.dictionary.verdicts import Verdict, verdicts_on
from lexweave.entries.order import arranged
from lexweave.entries.ruling import Ruled, apply_verdicts
from lexweave.text.columns import from_numpy, string, table_of_rows, take, to_numpy

VerdictsByHeadword = Mapping[str, Sequence[Verdict]]


class Entries(NamedTuple):
    rows: pa.Table
    drafts: pa.Table  # the rows of the headwords that have verdicts, as they would stand without them
    problems: Sequence[tuple[Verdict, str]] = ()  # the verdicts that could not be followed, and why
    advice: str = ""  # which further dictionary would help most

    def entry(self, headword: str, verdicts: Sequence[Verdict], definitions: Iterable[str] = ()) -> Ruled:
        """Return a headword's rows in order, as they stand with these verdicts on it in place of the stage's."""
        own = (take(table, to_numpy(pc.equal(table["source"], string(headword)))) for table in (self.drafts, self.rows))
        rows = next(filter(len, own), self.rows[:0])
        if not verdicts:
            return Ruled([row | {"verdicts": ()} for row in arranged(rows).to_pylist()], [])
        ruled, problems = apply_verdicts(rows.to_pylist(), verdicts, definitions)
        numbered = table_of_rows(ENTRIES_SCHEMA, ruled).append_column("row", from_numpy(np.arange(len(ruled))))
        ordered = arranged(numbered).to_pylist()
        return Ruled([row | {"verdicts": ruled[row.pop("row")]["verdicts"]} for row in ordered], problems)


def verdicts_by_headword(languages: tuple[str, str], verdicts: Iterable[Verdict]) -> VerdictsByHeadword:
    """Return the verdicts that bear on a language pair's entries, in its direction."""
    found = defaultdict(list)
    for verdict in verdicts_on(languages, verdicts):
        found[verdict.source].append(verdict)
    return dict(found)
