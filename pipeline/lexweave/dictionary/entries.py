"""The entries of one language pair, as the entries stage makes them and as everything after it reads them.

They are one table, with ENTRY_SCHEMA's columns and those below. A row is one translation in one sense. Rows are in
the order in which a reader should see them: by headword, then by sense, with the usual translation first. Within a
sense, the rows that are no translations of it come last. `sense` numbers a headword's senses from 1, through all its
homonyms, and `homonym` numbers its entries where a lexicon has several.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.model import ENTRY_SCHEMA
from lexweave.text.columns import strings, table_of, to_numpy

LISTED = "listed"  # an input gives the pair
ACCEPTED = "accepted"
KEPT = "kept"
FILTERED = "filtered"  # kept, but left out by a filter
DROPPED = "dropped"
REJECTED = "rejected"
BLANK = "blank"  # the row of a sense that has no translation. Its target is ""
TRANSLATING = (LISTED, ACCEPTED, KEPT)

FURTHER_FIELDS = {
    "status": pa.string(),  # one of the above
    "basis": pa.string(),  # the shortest tie between the words, or "verdict", "listed" or "suggested"
    "proven": pa.bool_(),  # the SDP's decision is proven optimal
    "origin": pa.string(),  # "inferred", "verdict", or the files that list or suggest the pair, joined by "; "
    "other_definitions": pa.string(),  # up to two more that the sense's first translation fits, joined by "; "
    "cue": pa.string(),  # tells a sense without a definition from the headword's others
    "sense_key": pa.string(),  # by which a verdict names the sense. Null, like `sense`, for a candidate that fits none
    "lexicon": pa.string(),  # the source whose own sense this is. `place` and `line` are then that file's
    "gloss": pa.string(),  # what the inputs give in other languages, for a lexicon's sense or a blank one
    "reason": pa.string(),  # why a blank sense has no translation
    "usual": pa.bool_(),  # a verdict puts it first
    "priority": pa.float32(),  # ranks a headword's translations: mostly the chance of being its usual one
    "reverse_priority": pa.float32(),  # the same among the headwords that the target word translates
    "pos_guessed": pa.bool_(),  # no input gives the headword this part of speech
    "threshold": pa.float64(),  # the confidence that it needed
    "candidate": pa.int32(),  # its index among the decisions, if it was scored
}
ENTRIES_SCHEMA = pa.schema([*ENTRY_SCHEMA, *FURTHER_FIELDS.items()])

# These are the same in all the rows of a sense.
SENSE_COLUMNS = (
    *("homonym", "sense", "sense_key", "definition", "other_definitions", "cue", "example", "gloss"),
    *("lexicon", "place", "line", "source_id", "sense_id", "sense_path"),
)

Row = dict[str, Any]


def entries_table(columns: Mapping[str, object], rows: int) -> pa.Table:
    """Return an ENTRIES_SCHEMA table with the given columns. The others are null."""
    return table_of(ENTRIES_SCHEMA, columns, rows)


def has_status(rows: pa.Table, *statuses: str) -> NDArray[np.bool_]:
    """Return which rows have one of the statuses."""
    return to_numpy(pc.is_in(rows["status"], strings(statuses)))
