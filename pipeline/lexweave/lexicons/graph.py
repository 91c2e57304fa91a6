"""Builds the graph of one language pair, in which each sense of a lexicon is a word of its own.

MAD then spreads a label for each sense, from that sense's glosses alone, and the SDP decides on a sense and a word.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.model import ENTRY_SCHEMA, SIDES, entry_table
from lexweave.dictionary.respelling import with_one_spelling
from lexweave.glosses.expand import SENSE_MARK, expand_glosses
from lexweave.graph.build import build_graph
from lexweave.graph.model import Graph
from lexweave.graph.numbering import number_inputs
from lexweave.graph.texts import packed, unpacked
from lexweave.graph.words import Word
from lexweave.lexicons.senses import OwnSenses
from lexweave.text.columns import from_numpy, named, string, strings, to_numpy, with_columns
from lexweave.workers import SERIAL, Workers


def graph_of_senses(
    inputs: Mapping[str, pa.Table],
    weights: Sequence[float],
    own: OwnSenses,
    workers: Workers = SERIAL,
) -> Graph:
    """Return the graph of the inputs as they were read."""
    headwords, languages = own.senses["source"].to_pylist(), own.senses["source_lang"].to_pylist()
    names = [f"{headword}{SENSE_MARK}{number:09}" for number, headword in enumerate(headwords)]
    marked = named(names, to_numpy(own.glosses["number"]))
    glosses = with_columns(own.glosses, source=marked, place=marked)
    tables = [_divided(name, entries, glosses) for name, entries in inputs.items()]
    tables = list(map(_without_own_senses, expand_glosses(with_one_spelling(tables))))
    unlinked = _unlinked(list(map(Word, languages, names)))  # a sense with a label for its gloss has no row
    numbered = number_inputs([*tables, unlinked], [*weights, 1], workers)
    spellings = unpacked(numbered.spellings)
    bare = packed(pc.replace_substring_regex(spellings, f"{SENSE_MARK}.*", ""))
    graph = build_graph(numbered._replace(spellings=bare), workers)
    return graph._replace(own_senses=graph.words.alphabetical[to_numpy(pc.match_substring(spellings, SENSE_MARK))])


def _divided(name: str, entries: pa.Table, glosses: pa.Table) -> pa.Table:
    """Return an input's entries, with a lexicon's senses in place of its headwords."""
    own = glosses.filter(pc.equal(glosses["input"], string(name))).select(ENTRY_SCHEMA.names)
    if not len(own):
        return entries
    others = pc.and_(*(pc.not_equal(entries[f"{side}_lang"], own["source_lang"][0]) for side in SIDES))
    return pa.concat_tables([own, entries.filter(others)])


def _without_own_senses(entries: pa.Table) -> pa.Table:
    """Return the entries without the numbers and definitions of the senses that are now words."""
    if entries["place"].null_count == len(entries):
        return entries
    is_own, nothing = pc.match_substring(entries["source"], SENSE_MARK), pa.nulls(len(entries), pa.string())
    return with_columns(
        entries, **{name: pc.if_else(is_own, nothing, entries[name]) for name in ("sense", "definition")}
    )


def _unlinked(words: Sequence[Word]) -> pa.Table:
    """Return rows that pair each word with itself, which makes it a word of the graph and makes no link."""
    cells = {
        "": [word.spelling for word in words],
        "_lang": [word.language for word in words],
        "_pos": [""] * len(words),
    }
    rows = entry_table({side + end: strings(values) for side in SIDES for end, values in cells.items()}, len(words))
    return rows.append_column("share", from_numpy(np.ones(len(words), np.float32)))
