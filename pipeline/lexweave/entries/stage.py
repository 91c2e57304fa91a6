"""The entries stage. dictionary/entries.py describes the table that it makes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.decision.decide import Decided
from lexweave.dictionary.entries import ENTRIES_SCHEMA, FILTERED, KEPT, LISTED, Row, has_status
from lexweave.dictionary.filters import Filters, passes
from lexweave.dictionary.model import entry_table
from lexweave.dictionary.verdicts import Verdict
from lexweave.entries.blanks import advice, blank_rows
from lexweave.entries.details import with_details, with_directions
from lexweave.entries.drafts import drafts
from lexweave.entries.listed import listed_rows
from lexweave.entries.order import arranged
from lexweave.entries.result import Entries, verdicts_by_headword
from lexweave.entries.ruling import apply_verdicts
from lexweave.graph.model import Graph
from lexweave.graph.view import View
from lexweave.lexicons.senses import OwnSenses
from lexweave.text.columns import (
    from_numpy,
    index_in,
    single,
    string,
    strings,
    table_of_rows,
    take,
    to_numpy,
    with_columns,
)
from lexweave.text.noise import is_noise


def make_entries(
    view: View,
    decided: Decided,
    own: OwnSenses,
    inputs: Mapping[str, pa.Table],
    verdicts: Iterable[Verdict],
    filters: Filters,
    language_names: Iterable[str] = (),
) -> Entries:
    """Return the entries from the view's source language. `inputs` are those with either language, as read."""
    languages = view.graph.languages[view.source.language], view.graph.languages[view.target.language]
    rows = _filtered(drafts(view, decided, own.senses, listed_rows(inputs, own, languages)), filters)
    by_headword = verdicts_by_headword(languages, verdicts)
    is_ruled = index_in(rows["source"], strings(list(by_headword))) >= 0
    answered = take(rows["source"], has_status(rows, KEPT, LISTED) & ~is_ruled)
    rows = _without_noise(pa.concat_tables([rows, blank_rows(view, decided, own.senses, answered)]))
    is_ruled = index_in(rows["source"], strings(list(by_headword))) >= 0
    before = take(rows, is_ruled)
    after, problems = _ruled(before, by_headword, view.graph)
    rows, known = (
        pa.concat_tables([take(rows, ~is_ruled), after]),
        pa.concat_tables([entry_table({}, 0), *inputs.values()]),
    )
    rows = with_directions(arranged(with_details(rows, known, language_names)), known)
    return Entries(rows, before, problems, advice(view, decided))


def _filtered(rows: pa.Table, filters: Filters) -> pa.Table:
    failing = from_numpy(has_status(rows, KEPT, LISTED) & ~passes(rows, filters))
    return with_columns(rows, status=pc.if_else(failing, string(FILTERED), single(rows["status"])))


def _without_noise(rows: pa.Table) -> pa.Table:
    """Leave out the debris among the inputs' words. What a lexicon says is never taken for that."""
    is_own = to_numpy(rows["lexicon"].is_valid())
    noisy = (is_noise(rows["source"]) & ~is_own) | (is_noise(rows["target"]) & ~(is_own & has_status(rows, LISTED)))
    return take(rows, ~noisy) if noisy.any() else rows


def _ruled(
    drafted: pa.Table, verdicts: Mapping[str, Sequence[Verdict]], graph: Graph
) -> tuple[pa.Table, list[tuple[Verdict, str]]]:
    rows: dict[str, list[Row]] = defaultdict(list)
    for row in drafted.to_pylist():
        rows[row["source"]].append(row)
    entries = [
        apply_verdicts(rows[word], own, graph.definitions_in(own[0].source_lang, word))
        for word, own in sorted(verdicts.items())
    ]
    table = table_of_rows(ENTRIES_SCHEMA, [row for entry in entries for row in entry.rows])
    return table, [problem for entry in entries for problem in entry.problems]
