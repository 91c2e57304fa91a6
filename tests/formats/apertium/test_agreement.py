from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from lexweave.formats.apertium.agreement import rules_between
from lexweave.formats.apertium.inflection import inflection_of

CELLS = list(product([(), ("sup",)], ["m", "f", "nt", "mf", "ut"], ["sg", "pl", "sp"]))
WORDS = st.sets(st.sampled_from(CELLS), min_size=1).map(
    lambda cells: {("adj", *degree, gender, number, "nom") for degree, gender, number in cells}
)


@given(WORDS, WORDS)
def test_every_form_translates_to_one_form_that_the_other_word_has(left, right):
    words = [inflection_of(frozenset((tags, 3) for tags in word)) for word in (left, right)]
    rules = rules_between(*words, (words[0].analysed, words[1].analysed))
    for side, (source, target) in enumerate(((left, right), (right, left))):
        for tags in source:
            matches = [rule for rule in rules if rule.directions & (1 + side) and tags[: len(rule[side])] == rule[side]]
            (rule,) = [rule for rule in matches if len(rule[side]) == max(len(other[side]) for other in matches)]
            result = rule[1 - side] + tags[len(rule[side]) :]
            assert tuple({"GD": "m", "ND": "sg"}.get(tag, tag) for tag in result) in target
            assert result == tags or tags not in target
