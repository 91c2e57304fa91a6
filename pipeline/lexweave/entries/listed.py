"""Finds the pairs that the inputs list, as they wrote them."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import ordering, run_starts
from lexweave.compiled import Array
from lexweave.dictionary.filters import select_pair
from lexweave.dictionary.model import ENTRY_SCHEMA, entry_table
from lexweave.lexicons.senses import OwnSenses
from lexweave.text.columns import codes_of, from_numpy, joined_runs, named, string, take

_KEY = ("source", "target", "source_pos", "target_pos")


def listed_rows(inputs: Mapping[str, pa.Table], own: OwnSenses, languages: tuple[str, str]) -> pa.Table:
    """Return each listed pair once, with `origin`, its inputs, and `number`, its row among `own.senses` or -1.

    A lexicon's rows come first, in its own order.
    """
    lexicons = set(own.glosses["input"].unique().to_pylist())
    names = sorted(inputs.keys() - lexicons)
    tables = [entry_table({}, 0), *(select_pair(inputs[name], *languages) for name in names)]
    rows, origin = pa.concat_tables(tables), np.repeat(np.arange(len(names)), [len(table) for table in tables[1:]])
    rows, origins = _once_each(rows, named(names, origin), origin)
    rows = rows.append_column("origin", origins).append_column("number", from_numpy(np.full(len(rows), -1, np.int32)))
    given = own.glosses.filter(pc.equal(own.glosses["target_lang"], string(languages[1])))
    given = take(given, _firsts(codes_of(given["number"], given["target"])))
    return pa.concat_tables([given.rename_columns([*ENTRY_SCHEMA.names, "origin", "number"]), rows])


def _once_each(rows: pa.Table, names: pa.Array, origin: Array) -> tuple[pa.Table, pa.Array]:
    """Return the first of each set of equal rows, and the names of all their inputs."""
    key = codes_of(*(rows[name] for name in _KEY))
    order = ordering(key)
    order = order[run_starts(key[order]) | run_starts(origin[order])]
    is_first = run_starts(key[order])
    return take(rows, order[is_first]), joined_runs(take(names, order), is_first, "; ")


def _firsts(key: Array) -> Array:
    return np.sort(np.unique(key, return_index=True)[1])
