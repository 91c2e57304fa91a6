import random

import pytest

from browser import browser, page  # noqa: F401
from lexweave.text.sorting import ALPHABETS, LATIN, Alphabet

OTHERS = {
    "fra": "abcdeéêoôuùç",
    "deu": "aäboöstuüz",
    "ell": "αάβγεέηικσω",
    "ara": "ابتثجحدرسعفقلمنهوي",
    "heb": "אבגדהוזחטילרשת",
    "hin": "कखगतनमरािीु",
    "kor": "가나다각난한글",
}


def test_the_order_is_that_of_the_browser(page):  # noqa: F811
    """Chromium sorts by CLDR's rules, for the languages that it has."""
    chance, compared = random.Random(0), 0
    for language, text in (ALPHABETS | OTHERS).items():
        letters = text.split() if " " in text else list(text)
        words = [*letters, *("".join(chance.sample(letters, 2)) for _ in range(100))]
        words = [word for word in dict.fromkeys(words) if word[0] not in "ािीु" and len({*word}) == len(word)]
        sort = """([language, words]) =>
            Intl.Collator.supportedLocalesOf(language).length && words.sort(new Intl.Collator(language).compare)"""
        if expected := page.evaluate(sort, [language, words]):
            compared += 1
            assert sorted(words, key=Alphabet(language=language).key) == expected, language
    assert compared > 15


@pytest.mark.parametrize(
    ("letters", "words", "initials"),
    [
        ("", "2 a á Á ab -ab e ɛ fa i ɨ j", "# A A A A A E Ɛ F I Ɨ J"),
        ("a c ch m mb ' e", "a ca ce cha ma m'a me mba 'a é x", "A C C Ch M M M Mb ' E X"),
        ("z,y,a", "z y a", "Z Y A"),
        (LATIN[::-1].replace(" ", ""), "zb za a", "Z Z A"),
    ],
)
def test_an_alphabet_orders_words_under_its_letters(letters, words, initials):
    alphabet, words = Alphabet(letters), words.split()
    assert sorted(set(words), key=alphabet.key) == words
    assert list(map(alphabet.initial, words)) == initials.split()
