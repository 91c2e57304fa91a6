"""Numbers the entries of a lexicon that share a headword."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lexweave.dictionary.model import Reading
from lexweave.dictionary.repeats import numbered
from lexweave.text.columns import from_numpy, to_numpy


def entry_rank(position: int, stated: str = "") -> str:
    """Return what a reader puts in `homonym`: a number that sorts entries by their stated number, then by position."""
    return str(position + (int(stated) << 40 if stated.isdecimal() and len(stated) < 4 else 0))


def with_homonym_numbers(reading: Reading) -> Reading:
    """Replace each `entry_rank` by the entry's number among those of its headword, or by null if it is alone."""
    entries = reading.entries
    (spelling, _), (language, languages) = (numbered([entries], name) for name in ("source", "source_lang"))
    word, rank = spelling.astype(np.int64) * languages + language, to_numpy(entries["homonym"].cast(pa.int64()))
    ranks, rank = np.unique(rank, return_inverse=True)
    distinct, entry = np.unique(word * len(ranks) + rank, return_inverse=True)
    first, end = (np.searchsorted(distinct, bound * len(ranks)) for bound in (word, word + 1))
    numbers = from_numpy(entry - first + 1, end - first > 1).cast(pa.string())
    return replace(reading, entries=entries.set_column(entries.column_names.index("homonym"), "homonym", numbers))
