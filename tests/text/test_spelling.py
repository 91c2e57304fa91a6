import sys
import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexweave.text.columns import from_numpy, strings, to_numpy
from lexweave.text.spelling import normalise, normalise_column


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("an\u0303o", "año"),
        ("\u1112\u1161\u11ab", "한"),
        ("e\u2010mail", "e-mail"),
        (" take\u00a0 out\t", "take out"),
        ("\ufeffword\u200f", "word"),
        ("می\u200cروم", "می\u200cروم"),
        ("Polish", "Polish"),
        ("m²", "m²"),
    ],
)
def test_spellings(typed, expected):
    assert normalise(typed) == expected


@given(st.lists(st.none() | st.text() | st.text(" a\u0301\u200b\ufeff\u2000\u00a0\n")))
def test_a_column_is_normalised_like_its_words(words):
    expected = [word and normalise(word) for word in words]
    assert normalise_column(strings(words)).to_pylist() == expected
    assert [word and normalise(word) for word in expected] == expected


def test_no_character_slips_past_the_column_shortcut():
    known = [chr(code) for code in range(sys.maxunicode) if unicodedata.category(chr(code)) not in ("Cn", "Cs", "Co")]
    words = [f"e{character}" for character in known]
    assert normalise_column(strings(words)).to_pylist() == list(map(normalise, words))


@given(st.lists(st.booleans()), st.integers(0, 9))
def test_values_survive_the_way_to_arrow_and_back(flags, start):
    column = from_numpy(np.array(flags, bool))
    assert column.to_pylist() == flags
    assert to_numpy(pa.chunked_array([column[:start], column[start:]])).tolist() == flags
    assert to_numpy(from_numpy(np.array(flags, np.int32))[start:]).tolist() == flags[start:]
