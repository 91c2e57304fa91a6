"""Chooses the rows and columns of the entries that a writer gets."""

import numpy as np
import pyarrow as pa

from lexweave.dictionary.entries import ACCEPTED, BLANK, KEPT, LISTED, has_status
from lexweave.dictionary.filters import Filters, passes
from lexweave.dictionary.model import ENTRY_SCHEMA
from lexweave.text.columns import codes_of, take, to_numpy


def rows_to_write(
    rows: pa.Table, filters: Filters, with_listed: bool, for_reading: bool, with_origin: bool = False
) -> pa.Table:
    """Return the translations, in their order. A format for reading also gets a lexicon's blank senses."""
    wanted = has_status(rows, KEPT, ACCEPTED, *[LISTED] * with_listed)
    if for_reading:
        return take(
            rows, wanted | (has_status(rows, BLANK) & to_numpy(rows["lexicon"].is_valid()) & passes(rows, filters))
        )
    return take(
        rows.select([*ENTRY_SCHEMA.names, "basis", "proven", *["origin"] * (with_listed or with_origin), "cue"]), wanted
    )


def once_each(rows: pa.Table) -> pa.Table:
    """Return the rows without those that only repeat a pair in another sense, for a format that has no senses."""
    key = codes_of(*(rows[name] for name in ("source", "target", "source_pos", "target_pos", "source_tags")))
    return take(rows, np.sort(np.unique(key, return_index=True)[1]))


def count_pairs(rows: pa.Table, *statuses: str) -> int:
    """Return how many different pairs of words have one of the statuses."""
    pairs = take(rows.select(["source", "target"]), has_status(rows, *statuses))
    return int(codes_of(*pairs.columns).max(initial=-1)) + 1
