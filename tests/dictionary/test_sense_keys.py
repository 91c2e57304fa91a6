from hypothesis import given
from hypothesis import strategies as st

from lexweave.dictionary.sense_keys import distinct_keys, find_sense, text_key

GLOSSES = st.lists(st.sampled_from(["house", "home", "bread", "to run"]), min_size=1, max_size=3, unique=True)
SENSES = st.lists(st.builds(text_key, st.sampled_from(["", "noun"]), GLOSSES.map("; ".join)), min_size=1, max_size=5)


def keyed(texts):
    return dict(zip(distinct_keys(texts, [None] * len(texts)), texts, strict=True))


@given(SENSES, st.randoms())
def test_keys_differ_and_survive_reordering(texts, chance):
    senses, shuffled = keyed(texts), keyed(chance.sample(texts, len(texts)))
    assert len(senses) == len(texts)
    for key in (key for key in senses if "#" not in key):
        assert shuffled[find_sense(key, shuffled)] == senses[key]


@given(SENSES, st.data())
def test_the_key_of_a_deleted_sense_finds_no_other(texts, data):
    senses = keyed(texts)
    key = data.draw(st.sampled_from(list(senses)))
    rest = keyed([text for own, text in senses.items() if own != key])
    assert "#" in key or find_sense(key, rest) is None


def test_a_sense_is_found_after_it_has_gained_a_gloss_a_class_or_an_identifier():
    assert find_sense("house", keyed(["noun: Home, house", "bread"])) == "noun: Home, house"
    assert find_sense("noun: house", {"id: 7": "noun: house"}) == "id: 7"
    assert find_sense("noun: house", keyed(["verb: house"])) is None


def test_a_sense_is_found_after_its_gloss_has_gained_a_remark_but_no_other_is_taken_for_it():
    assert find_sense("floor", keyed(["floor (of a house, or boat)"])) == "floor (of a house, or boat)"
    plain, _ = keyed(["floor", "floor (storey)"])
    assert find_sense(plain, keyed(["floor (storey)"])) is None


def test_a_definition_tells_equal_glosses_apart_before_a_number_does():
    assert distinct_keys(["bank", "bank"], ["of a river", "for money"]) == ["bank; of a river", "bank; for money"]
