"""The entries stage. dictionary/entries.py describes the table that it makes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.compiled import Array
from lexweave.decision.decide import Decided
from lexweave.dictionary.entries import ENTRIES_SCHEMA, FILTERED, KEPT, LISTED, Row, has_status
from lexweave.dictionary.filters import Filters, passes
from lexweave.dictionary.model import entry_table
from lexweave.dictionary.verdicts import Verdict
from lexweave.entries.blanks import advice, blank_rows, reasons_of
from lexweave.entries.details import with_details, with_directions
from lexweave.entries.drafts import drafts
from lexweave.entries.listed import listed_rows
from lexweave.entries.order import arranged
from lexweave.entries.result import Entries, verdicts_by_headword
from lexweave.entries.ruling import apply_verdicts
from lexweave.graph.model import Graph
from lexweave.graph.view import View
from lexweave.lexicons.senses import OwnSenses
from lexweave.memory import release_memory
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
from lexweave.workers import SERIAL, Workers


def make_entries(
    view: View,
    decided: Decided,
    own: OwnSenses,
    inputs: Mapping[str, pa.Table],
    verdicts: Iterable[Verdict],
    filters: Filters,
    language_names: Iterable[str] = (),
    workers: Workers = SERIAL,
) -> Entries:
    """Return the entries from the view's source language. `inputs` may list its pairs or describe its words."""
    languages = view.graph.languages[view.source.language], view.graph.languages[view.target.language]
    rows, reasons = workers.together(
        lambda: drafts(view, decided, own.senses, listed_rows(inputs, own, languages), workers.local()),
        lambda: reasons_of(view, decided),
    )
    rows, by_headword = _filtered(rows, filters), verdicts_by_headword(languages, verdicts)
    ruled = strings(list(by_headword))
    answered = take(rows["source"], has_status(rows, KEPT, LISTED) & (index_in(rows["source"], ruled) < 0))
    rows = pa.concat_tables([rows, blank_rows(view, reasons, own.senses, answered)])
    is_ruled, is_sound = index_in(rows["source"], ruled) >= 0, _is_sound(rows, workers)
    before = take(rows, is_ruled & is_sound)
    after, problems = _ruled(before, by_headword, view.graph)
    rows = pa.concat_tables([take(rows, ~is_ruled & is_sound), after])
    known = pa.concat_tables([entry_table({}, 0), *inputs.values()])
    rows = with_details(rows, known, language_names) if len(known) else rows
    release_memory()
    rows = arranged(rows, workers)
    return Entries(with_directions(rows, known), before, problems, advice(view, reasons))


def _filtered(rows: pa.Table, filters: Filters) -> pa.Table:
    if filters == Filters():
        return rows
    failing = from_numpy(has_status(rows, KEPT, LISTED) & ~passes(rows, filters))
    return with_columns(rows, status=pc.if_else(failing, string(FILTERED), single(rows["status"])))


def _is_sound(rows: pa.Table, workers: Workers) -> Array:
    """Say which rows have none of the debris among the inputs' words. What a lexicon says is never taken for that."""
    is_own = to_numpy(rows["lexicon"].is_valid())
    source, target = workers.together(lambda: is_noise(rows["source"]), lambda: is_noise(rows["target"]))
    result: Array = (is_own | ~source) & ((is_own & has_status(rows, LISTED)) | ~target)
    return result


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
