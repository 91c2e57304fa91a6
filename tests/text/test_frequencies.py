import pytest
from wordfreq import zipf_frequency

from lexweave.text.frequencies import zipf_frequencies


@pytest.mark.parametrize(
    ("language", "code", "words"),
    [("eng", "en", ["the", "Teacher", "pedagogue"]), ("deu", "de", ["Straße"]), ("tur", "tr", ["Işık"])],
)
def test_a_word_has_the_frequency_that_wordfreq_gives_it(language, code, words):
    assert zipf_frequencies(words, language) == pytest.approx([zipf_frequency(word, code) for word in words], abs=0.02)


def test_a_phrase_is_rarer_than_its_words_and_an_unlisted_word_than_any_listed():
    ice, cream, phrase, rare, unlisted = zipf_frequencies(["ice", "cream", "ice cream", "pedagogue", "qzxqzx"], "eng")
    assert unlisted < rare and phrase < min(ice, cream)


@pytest.mark.parametrize("language", ["oci", "gyr", "qaa-x-kal"])
def test_a_language_without_a_list_borrows_none(language):
    assert zipf_frequencies(["maison"], language) is None
