"""How common words are, from the lists that the wordfreq package carries."""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from langcodes import Language
from numpy.typing import NDArray
from wordfreq import available_languages, read_cBpack
from wordfreq.preprocess import preprocess_text

from lexweave.text.columns import strings, to_numpy

# The languages whose list wordfreq keeps under another code. Its own matching would give Occitan the French list.
_LISTED_AS = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil", "cmn": "zh"}
PHRASE_COST = 1.5  # Zipf units: a phrase is far rarer than its rarest word
UNLISTED_COST = 0.7  # below the end of its language's list


def zipf_frequencies(spellings: list[str], language: str) -> NDArray[np.float32] | None:
    """Each word's log10 of occurrences in a billion words. None for a language without a list."""
    code = Language.get(language).language or ""
    code = _LISTED_AS.get(code, code)
    if code not in available_languages() or not spellings:
        return None
    text = preprocess_text("\n".join(spellings), Language.get("sr" if code == "sh" else code))
    words = pc.split_pattern(pc.replace_substring(strings(text.split("\n")), "-", " "), " ")
    distinct = words.values.dictionary_encode()
    each = _zipf(distinct.dictionary, code)[to_numpy(distinct.indices)]
    start = to_numpy(words.offsets)
    result: NDArray[np.float32] = np.maximum(
        np.minimum.reduceat(each, start[:-1]) - PHRASE_COST * (np.diff(start) > 1), 0
    ).astype(np.float32)
    return result


def _zipf(words: pa.Array, code: str) -> NDArray[np.float32]:
    """The list is looked up among the words, since it is usually the longer."""
    centibels = read_cBpack(available_languages()[code])
    listed = np.repeat(9 - np.arange(len(centibels)) / 100, list(map(len, centibels)))
    place = pc.index_in(strings(list(chain.from_iterable(centibels))), words)
    zipf = np.full(len(words), listed[-1] - UNLISTED_COST, np.float32)
    zipf[to_numpy(place.drop_null())] = listed[to_numpy(place.is_valid())]
    return zipf
