"""Numbers the senses of a file that tells them apart without numbering them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.repeats import numbered
from lexweave.text.columns import from_numpy, single, to_numpy

MEANING = "meaning"  # a column of whole numbers, equal in the rows that share a sense, and null where that is unknown


def number_senses(batches: list[pa.Table]) -> None:
    """Put `sense` in place of each batch's MEANING: a number from 1 for each source word, in the file's order."""
    places = [place for place, batch in enumerate(batches) if MEANING in batch.column_names and len(batch)]
    if not places:
        return
    chosen = [batches[place] for place in places]
    (spelling, _), (language, languages), (meaning, meanings) = (
        numbered(chosen, name) for name in ("source", "source_lang", MEANING)
    )
    known = np.concatenate([to_numpy(pc.is_valid(single(batch[MEANING]))) for batch in chosen])
    word = spelling[known].astype(np.int64) * languages + language[known]
    _, first, sense = np.unique(word * meanings + meaning[known], return_index=True, return_inverse=True)
    order = np.lexsort((first, word[first]))
    words, ranks = word[first][order], np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order)) - np.searchsorted(words, words) + 1
    numbers = np.zeros(len(known), np.int32)
    numbers[known] = ranks[sense]
    senses = from_numpy(numbers, known).cast(pa.string())
    for place, batch in zip(places, chosen, strict=True):
        batches[place] = batch.drop_columns(MEANING).append_column("sense", senses[: len(batch)])
        senses = senses[len(batch) :]
