import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexweave.text.folding import folded


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("coeur", "Cœur"),
        ("aujourd'hui", "aujourd’hui"),
        ("hawai'i", "Hawaiʻi"),
        ("strasse", "Straße"),
        ("lodz", "Łódź"),
        ("smorrebrod", "smørrebrød"),
        ("ΚΟΣ", "κός"),
        ("كتاب", "كِتَـاب"),
        ("هذا", "هٰذا"),
        ("a-b", "a–b"),
    ],
)
def test_a_search_needs_only_the_letters_of_a_keyboard(typed, written):
    assert folded(typed) == folded(written)


def test_other_scripts_are_not_romanised():
    assert len({folded(word) for word in ("马", "妈", "ma", "ма")}) == 4


@settings(derandomize=True, max_examples=100)
@given(st.text(), st.text())
def test_the_start_of_a_word_finds_it(start, rest):
    assert folded(start + rest).startswith(folded(start))
