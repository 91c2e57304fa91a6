"""Puts the rows of entries in the order in which a reader should see them, and numbers their senses."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import pair_keys, run_starts
from lexweave.compiled import Array
from lexweave.dictionary.entries import BLANK, TRANSLATING, has_status
from lexweave.graph.texts import encode
from lexweave.text.columns import codes_of, from_numpy, numbers_in, ordered_by, single, take, to_numpy, with_columns
from lexweave.workers import SERIAL, Workers

USUAL = 10  # added to the priority of a word that a verdict makes the usual one


def arranged(rows: pa.Table, workers: Workers = SERIAL) -> pa.Table:
    """Return the rows in order. A blank row stays only where its sense, or its headword, has no translation.

    A lexicon's senses keep their order. The others follow, in the order of their first translations.
    """
    if not len(rows):
        return rows
    headword, key = workers.together(lambda: encode(rows["source"].chunks).cells, lambda: codes_of(rows["sense_key"]))
    sense = codes_of(from_numpy(pair_keys(headword, key)))
    is_own, is_filed = (to_numpy(rows[name].is_valid()) for name in ("lexicon", "sense_key"))
    translates, is_blank = has_status(rows, *TRANSLATING), has_status(rows, BLANK)
    # Whatever translates comes before whatever does not, and a blank row before the rest of its sense.
    standing = priorities(rows) + 4 * USUAL * translates + 2 * USUAL * is_blank
    best = np.full(len(rows), -np.inf)
    np.maximum.at(best, sense, standing)
    stated = np.zeros(len(rows))
    stated[is_own] = to_numpy(take(rows["sense"], is_own).cast(pa.int32()))
    sense_order = np.where(is_own, stated, np.where(is_filed | is_blank, 1e9 - best[sense], np.inf))
    is_answered = np.where(
        is_own, np.bincount(sense, translates)[sense], np.bincount(headword, translates | is_own)[headword]
    )
    order = ordered_by(headword, sense_order, sense, -standing)
    order = order[~(is_blank & (is_answered > 0))[order]]
    is_new = run_starts(headword[order])
    count = np.cumsum(is_filed[order] & run_starts(sense[order]))
    number = count - np.maximum.accumulate((count - is_filed[order]) * is_new)
    rows = take(rows, order)
    senses = np.bincount(headword[order], run_starts(sense[order]) & (translates | is_own)[order])[headword[order]]
    cue = pc.if_else(from_numpy(senses > 1), single(rows["cue"]), pa.nulls(len(rows), pa.string()))
    return with_columns(rows, sense=from_numpy(number, is_filed[order]).cast(pa.string()), cue=cue)


def priorities(rows: pa.Table) -> Array:
    """Return the numbers by which a headword's translations rank, the greatest first."""
    result: Array = numbers_in(rows["priority"]) + USUAL * numbers_in(rows["usual"])
    return result
