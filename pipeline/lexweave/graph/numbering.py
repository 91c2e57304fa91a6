"""Replaces the entries' texts by numbers, after which their tables can be freed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import offsets, ordering
from lexweave.compiled import Array
from lexweave.dictionary.model import SIDES
from lexweave.graph.model import Spellings
from lexweave.graph.texts import encode, packed
from lexweave.text.columns import from_numpy, take, to_numpy
from lexweave.text.pos import PARTS_OF_SPEECH
from lexweave.workers import SERIAL, Workers

TAGS = ("", *PARTS_OF_SPEECH)


class Numbered(NamedTuple):
    """An entry has two cells. All the source cells come first, and then the target cells."""

    languages: tuple[str, ...]  # sorted
    sizes: Array  # how many words each has
    spellings: Spellings
    word: Array  # int32: each cell's place among the spellings
    tag: Array  # uint8: each cell's part of speech, as an index into TAGS
    trust: Array  # float32: one for each entry
    origin: Array  # int32: the number of each entry's input
    senses: pa.Table  # the columns `sense` and `definition`


class _Piece(NamedTuple):
    """Cells of one language."""

    cells: slice | Array
    texts: pa.Array


def number_inputs(tables: Sequence[pa.Table], weights: Sequence[float], workers: Workers = SERIAL) -> Numbered:
    """Number the entries of several inputs. A row's trust is its input's weight times the row's own."""
    trust = [_row_weights(table) * weight for table, weight in zip(tables, weights, strict=True)]
    origin = np.repeat(np.arange(len(tables), dtype=np.int32), list(map(len, tables)))
    return number_entries(pa.concat_tables(tables), np.concatenate(trust), origin, workers)


def _row_weights(table: pa.Table) -> Array:
    """Return each row's weight times its own confidence, where it has one."""
    confidence = to_numpy(pc.coalesce(table["confidence"], from_numpy(np.ones(len(table)))))
    weights: Array = to_numpy(table.column(-1)) * np.maximum(confidence, 0.01).astype(np.float32)
    return weights


def number_entries(
    entries: pa.Table, trust: Array | None = None, origin: Array | None = None, workers: Workers = SERIAL
) -> Numbered:
    """Number each language's words apart, which keeps the hash tables small and lets the cores share them."""
    rows, workers = len(entries), workers.local()
    word, tag = np.empty(2 * rows, np.int32), np.empty(2 * rows, np.uint8)
    batches = [
        batch
        for side in SIDES
        for batch in entries.select([side, f"{side}_pos", f"{side}_lang"]).to_batches()
        if len(batch)
    ]
    starts = np.cumsum([0, *map(len, batches)]).tolist()

    def sort_out(_: None, number: int) -> list[tuple[str, _Piece]]:
        texts, pos, languages = batches[number].columns
        named = pos.dictionary_encode()
        tags = np.array([TAGS.index(name) for name in named.dictionary.to_pylist()], np.uint8)
        tag[starts[number] : starts[number + 1]] = tags[to_numpy(named.indices)]
        return list(_by_language(texts, languages, starts[number]))

    pieces = defaultdict(list)
    for found in workers.stream(sort_out, None, range(len(batches))):
        for code, piece in found:
            pieces[code].append(piece)
    codes, spellings, known = sorted(pieces), [], 0
    encoded = workers.stream(lambda _, code: encode([piece.texts for piece in pieces[code]]), None, codes)
    for code, (values, cells) in zip(codes, encoded, strict=True):
        for piece in pieces[code]:
            word[piece.cells], cells = cells[: len(piece.texts)] + known, cells[len(piece.texts) :]
        spellings.append(values)
        known += len(values)
    return Numbered(
        tuple(codes),
        np.array(list(map(len, spellings))),
        packed(pa.concat_arrays(spellings)),
        word,
        tag,
        np.ones(rows, np.float32) if trust is None else trust.astype(np.float32, copy=False),
        np.zeros(rows, np.int32) if origin is None else origin,
        entries.select(["sense", "definition"]),
    )


def _by_language(texts: pa.Array, languages: pa.Array, start: int) -> Iterator[tuple[str, _Piece]]:
    named = languages.dictionary_encode()
    codes, language = named.dictionary.to_pylist(), to_numpy(named.indices)
    if len(codes) == 1:
        yield codes[0], _Piece(slice(start, start + len(texts)), texts)
        return
    order, bounds = ordering(language), offsets(language, len(codes)).tolist()
    texts = take(texts, order)
    for code, first, stop in zip(codes, bounds, bounds[1:], strict=False):
        yield code, _Piece(start + order[first:stop], texts[first:stop])
