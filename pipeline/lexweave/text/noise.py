"""Text that an input lists as a word by mistake: what is left of markup, or of a neighbouring field."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.text.columns import to_numpy

# Each is narrow, because signs also spell words: clicks in //gam and #gao, clitics in =ka, and C#, km/h, R&D.
_DEBRIS = "|".join(
    (
        r"^[[:punct:]\pP\s]+$",  # no word at all. Braille and SignWriting are symbols, and stay
        r"\[\[|\]\]|\{\{|\}\}|\p{Ll}#\p{Lu}\p{Ll}|^(l|link|alt)=",  # a wiki's links and templates
        r"</?[a-z]+ ?/?>|&(#\d+|[a-z]{2,6});|://",  # HTML, or an address
        r"//$| /.+/$",  # the end of a pronunciation
        r"^[^(]*\)[^(]*$|^[^)]*\([^)]*$|^[^\[]*\]$|^\[[^\]]*$",  # half of a note in brackets
    )
)
_PLAIN_LATIN = r"^[^\pL\pN]*(?:[a-z\x{df}-\x{17f}][^\pL\pN]*){4,}$"  # not CD, kg or Ethernet, which any script borrows
_ENOUGH_WORDS = 1000  # to tell that a language is not written in Latin letters
_STRAY_SHARE = 0.01


def is_noise(words: pa.Array | pa.ChunkedArray) -> NDArray[np.bool_]:
    """Return which of one language's words are no words of it. The column may repeat them, and has no nulls.

    Besides debris, these are the few words in Latin letters in a long list of another script: romanisations, and
    translations that slipped into the wrong field.
    """
    distinct = pc.unique(words)
    noise = pc.match_substring_regex(distinct, _DEBRIS)
    if len(distinct) >= _ENOUGH_WORDS:
        latin = pc.match_substring_regex(distinct, r"^\PL*\p{Latin}[\p{Latin}\PL]*$")
        if latin.true_count < _STRAY_SHARE * len(distinct):
            noise = pc.or_(noise, pc.match_substring_regex(distinct, _PLAIN_LATIN))
    return to_numpy(pc.is_in(words, distinct.filter(noise)))
