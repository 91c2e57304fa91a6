import math

from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.directions import DIRECTIONS, defaults, direction_codes

PAIRS = st.lists(
    st.tuples(st.integers(0, 4), st.integers(0, 4), st.sampled_from([0.1, 0.5, 0.9]), st.booleans(), st.booleans()),
    max_size=25,
)


def names(sources, targets, priority, source_taken=None, target_taken=None):
    codes = direction_codes(defaults(sources, priority, source_taken), defaults(targets, priority, target_taken))
    return [DIRECTIONS[code] for code in codes]


def is_default(pairs, row, side):
    rivals = [i for i, pair in enumerate(pairs) if pair[side] == pairs[row][side] and not pair[3 + side]]
    return bool(rivals) and max(rivals, key=lambda i: (pairs[i][2], -i)) == row


@given(PAIRS)
def test_agrees_with_a_search_of_each_words_pairs(pairs):
    name = {(True, True): "both", (True, False): "LR", (False, True): "RL", (False, False): "neither"}
    expected = [name[is_default(pairs, row, 0), is_default(pairs, row, 1)] for row in range(len(pairs))]
    assert names(*([pair[column] for pair in pairs] for column in range(5))) == expected


def test_a_pair_that_loses_on_both_sides_is_neither():
    assert names([0, 1, 0], [0, 1, 1], [0.9, 0.8, 0.7]) == ["both", "both", "neither"]


def test_an_unknown_priority_loses_but_still_serves_a_word_with_no_other_pair():
    assert names([0, 0], [0, 1], [math.nan, 0.1]) == ["RL", "both"]
