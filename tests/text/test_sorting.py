import random

import pytest

from browser import browser, page  # noqa: F401
from lexweave.text.sorting import by_letter

LETTERS = {
    "mk": "абгѓдежзѕијкќлљнњчџш",
    "lv": "aācčeēgģiījkķyzž",
    "lt": "aącčeęėiįyjuųūzž",
    "fo": "aádðeoóyýzæø",
    "cs": "acčdhirřz",
    "sv": "abozåäö",
    "de": "aäboöstuüzß",
    "tr": "acçgğhıioösş",
    "el": "αάβγεέηικσω",
    "ar": "ابتثجحدرسعفقلمنهوي",
    "hi": "कखगतनमरािीु",
    "th": "กขคมเแาน",
    "ko": "가나다각난한글",
    "ja": "あかがカさシん日本",
}


def test_the_order_is_that_of_the_browser(page):  # noqa: F811
    """Chromium sorts by CLDR's rules too, for the languages that it has."""
    chance, compared = random.Random(0), 0
    for language, letters in LETTERS.items():
        words = [
            word
            for _, own in by_letter(["".join(chance.sample(letters, 3)) for _ in range(60)], language)
            for word in own
        ]
        check = """([language, words]) => Intl.Collator.supportedLocalesOf(language).length
            ? words.slice(1).filter((word, place) => words[place].localeCompare(word, language) > 0) : null"""
        misplaced = page.evaluate(check, [language, words])
        compared += misplaced is not None
        assert not misplaced, language
    assert compared > 10


@pytest.mark.parametrize(
    ("language", "alphabet", "expected"),
    [
        ("fr", "", "#: 2|A: a á ab -ab|E: été|F: fa|O: odeur œil or"),
        ("cs", "", "C: cena|Č: čaj|H: hora|Ch: chata|I: idea"),
        ("mk", "", "Г: град|Д: ден|Ѓ: ѓавол|З: заб|Ѕ: ѕид|К: куќа|Ќ: ќерка"),
        ("fo", "", "A: ár at|Y: yvir|Æ: æl|Ø: øl"),
        ("tr", "", "I: ılık Irak|İ: iki İzmir"),
        ("ja", "", "あ: アイス あお|か: ガス かみ|漢: 愛 犬 日本"),
        ("zh", "", "A: 爱|B: 吧 北|Z: 中"),
        ("ko", "", "ᄀ: 가게 고기|ᄂ: 나무"),
        ("th", "", "ก: กา เกม|ม: แมว"),
        ("Upper Kalaba", "", "E: e|Ɛ: ɛ|F: fa|N: na|Ŋ: ŋa"),
        ("", "a c ch m mb ' e", "#: 2|A: a|C: ca ce|Ch: cha|M: ma m'a me|Mb: mba|': 'a|E: é|X: x"),
        ("es", "z,y,a", "Z: z|Y: y|A: a"),
        ("", "zâba", "Z: zb za|Â: ấ|A: a"),
    ],
)
def test_words_stand_under_their_letters(language, alphabet, expected):
    letters = [(heading, words.split()) for heading, words in (part.split(": ") for part in expected.split("|"))]
    assert by_letter(sorted(word for _, words in letters for word in words), language, alphabet) == letters
