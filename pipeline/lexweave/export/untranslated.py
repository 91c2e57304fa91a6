"""Reports the senses and headwords that got no translation, and what would help."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.arrays import find, run_starts
from lexweave.compiled import Array
from lexweave.dictionary.entries import BLANK, DROPPED, TRANSLATING, has_status
from lexweave.formats.tables.tsv import write_rows
from lexweave.text.columns import (
    codes_of,
    from_numpy,
    joined_runs,
    lookup,
    numbers_in,
    ordered_by,
    single,
    string,
    take,
    to_numpy,
)
from lexweave.text.pos import word_class
from lexweave.text.spreadsheets import protected_column

SUFFIX = ".untranslated.tsv"
GUESSES = 4
CLASSES_SHOWN = 5
LEAST_GUESS = 0.05  # the confidence below which a candidate is no guess


def write_untranslated(rows: pa.Table, path: Path) -> None:
    """Write each blank row of the entries, with its guesses. It is for a spreadsheet, so no cell is a formula."""
    is_blank, confidence = has_status(rows, BLANK), numbers_in(rows["confidence"])
    own_key = pc.if_else(rows["lexicon"].is_valid(), rows["sense_key"], pa.nulls(len(rows), pa.string()))
    unit = codes_of(rows["source"], own_key)
    guesses = np.flatnonzero(has_status(rows, DROPPED) & (confidence >= LEAST_GUESS) & np.isin(unit, unit[is_blank]))
    guesses = guesses[
        np.unique(codes_of(from_numpy(unit[guesses]), take(rows["target"], guesses)), return_index=True)[1]
    ]
    guesses = guesses[ordered_by(unit[guesses], -confidence[guesses])]
    rank = np.arange(len(guesses)) - np.searchsorted(unit[guesses], unit[guesses])
    best, others = guesses[rank == 0], guesses[(rank > 0) & (rank < GUESSES)]
    is_first, blanks = run_starts(unit[others]), take(rows, is_blank)
    first = np.append(best, -1)[find(unit[best], unit[is_blank])]
    rest = joined_runs(take(rows["target"], others), is_first, "; ")
    columns = {
        **{name: blanks[own] for name, own in (("headword", "source"), ("pos", "source_pos"))},
        **{name: blanks[name] for name in ("gloss", "reason")},
        "guess": lookup(single(rows["target"]), first),
        "confidence": lookup(single(rows["confidence"]), first),
        "other_guesses": lookup(rest, find(unit[others][is_first], unit[is_blank])),
        "sense": blanks["sense"],
    }
    texts = {name: pc.coalesce(single(column).cast(pa.string()), string("")) for name, column in columns.items()}
    write_rows(pa.table({name: protected_column(column) for name, column in texts.items()}), path, header=True)


def coverage_lines(rows: pa.Table, file_name: str) -> Iterator[str]:
    """Yield how many headwords have a translation, in all and by word class, and how many of a lexicon's senses."""
    translates, is_blank = has_status(rows, *TRANSLATING), has_status(rows, BLANK)
    rows = take(rows.select(["source", "source_pos", "lexicon", "sense"]), translates | is_blank)
    translates = translates[translates | is_blank]
    headword, is_own = codes_of(rows["source"]), to_numpy(rows["lexicon"].is_valid())
    yield f"Headwords with a translation: {_share(headword, translates)}"
    labels = single(rows["source_pos"]).dictionary_encode()
    classes, label = np.array(list(map(word_class, labels.dictionary.to_pylist())), str), to_numpy(labels.indices)
    members = {name: (classes == name)[label] for name in sorted(set(classes.tolist()))}
    largest = sorted(members, key=lambda name: -_count(headword[members[name]]))[:CLASSES_SHOWN]
    # An untagged headword gets its class from its translation, so among many of them every class would look complete.
    if len(largest) > 1 and 2 * np.count_nonzero((classes == "")[label[~translates]]) <= np.count_nonzero(~translates):
        shares = (_share(headword[members[name]], translates[members[name]]) for name in largest)
        yield "  " + ", ".join(
            f"{name or 'no part of speech'} {text}" for name, text in zip(largest, shares, strict=True)
        )
    if is_own.any():
        senses = codes_of(rows["source"], rows["sense"])
        yield f"  The lexicon's own senses: {_share(senses[is_own], translates[is_own])}"
    if is_blank.any():
        yield f"  The rest are in {file_name}, each with the reason and any guess."


def _count(codes: Array) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def _share(codes: Array, translates: Array) -> str:
    translated, total = _count(codes[translates]), _count(codes)
    return f"{translated:,} of {total:,} ({100 * translated // max(total, 1)}%)"
