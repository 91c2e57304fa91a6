import pytest

from apertium_files import ITALIAN, monodix
from lexweave.export.corpus import count_words


@pytest.fixture
def count(tmp_path):
    def counted(text, language, words, encoding="utf-8", **options):
        (tmp_path / "text.txt").write_text(text, encoding)
        return dict(zip(words, count_words(tmp_path / "text.txt", language, words, **options), strict=True))

    return counted


def test_the_text_is_lemmatised_and_the_words_are_not(count):
    text = "Houses! She took\nout two well-known houses. We see a bush, and saw PARIS.\n"
    expected = {"house": 2, "take out": 1, "well-known": 1, "see": 2, "saw": 1, "Bush": 0, "Paris": 1, "housed": 0}
    assert count(text, "eng", list(expected)) == expected


@pytest.mark.parametrize("language", ["qaa-x-kal", "srd", "jpn", "my own tongue"])
def test_a_language_without_lemmas_is_still_counted(count, language):
    expected = {"domu": 1, "domu'e": 1, "é": 1}
    assert count("Domu, sa domu’e e\u0301.", language, list(expected), "utf-16") == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [("猫が図書館にいる。猫", "jpn", {"猫": 2, "図書館": 1, "図書": 0}), ("किताब, किताब", "hin", {"किताब": 2, "क": 0})],
)
def test_words_are_found_in_other_scripts(count, text, language, expected):
    assert count(text, language, list(expected)) == expected


def test_a_monodix_gives_the_lemmas_and_the_phrases(count, tmp_path):
    tail = '<e><i>zas</i><par n="cas/a__n"/><p><l><b/>base</l><r><g><b/>base</g></r></p></e>'
    (tmp_path / "mono.dix").write_text(monodix(ITALIAN, "zas:cas/a__n", tail), encoding="utf-8")
    expected = {"zasa": 2, "zasa base": 1, "other": 1}
    assert count("Zase base, zase, other zasa", "srd", list(expected), monodix=tmp_path / "mono.dix") == expected
