from itertools import product

import pytest

from lexweave.text.columns import strings
from lexweave.text.noise import is_noise

GREEK = ["".join(letters) for letters in product("αβγδεζηθικλ", repeat=3)]


@pytest.mark.parametrize(
    "text",
    [
        *("ne//", "&", "。", "à vos gardes#Interjektio", "uncharred]]", "link=bouffer", "(of a", "modéré]", "a<br>b"),
        *("https://pl.wiktionary.org/wiki/granica", "τροφοδοτώ / tɾo.fo.ðoˈto/", "caf&eacute;"),
    ],
)
def test_debris_is_noise(text):
    assert is_noise(strings(["word", text, "word", text])).tolist() == [False, True, False, True]


def test_words_that_are_spelt_with_signs_are_not():
    words = "//gam #gao khoe#gao !Xóõ ǂʼAmkoe |gui =ka -ing un- C# C++ km/h R&D Η/Υ 'a 1er 42 € ⠃⠗ Tシャツ क्षि"
    assert not is_noise(strings([*words.split(), "s'en aller (de)", "¿qué?", "he / she / it", ""])).any()


def test_latin_strays_are_noise_only_in_a_long_list_of_another_script():
    strays = ["oxygala", "koinó tameío", "CD", "kg", "Ethernet"]
    assert is_noise(strings(strays + GREEK))[:6].tolist() == [True, True, False, False, False, False]
    assert not is_noise(strings(strays + GREEK[:100])).any()
    assert not is_noise(strings(GREEK + [f"word{letter}" for letter in "abcdefghijklmnopqrst"])).any()
