import pytest
from wordfreq import zipf_frequency

from lexweave.text.frequencies import wordfreq_code, zipf_frequencies


@pytest.mark.parametrize(
    ("language", "code", "words"),
    [
        ("eng", "en", ["the", "Teacher", "pedagogue", "don’t"]),
        ("fra", "fr", ["aujourd’hui"]),
        ("deu", "de", ["Straße"]),
        ("tur", "tr", ["Işık"]),
    ],
)
def test_a_form_has_the_frequency_that_wordfreq_gives_it(language, code, words):
    expected = [zipf_frequency(word, code) for word in words]
    assert zipf_frequencies(words, language)[0] == pytest.approx(expected, abs=0.02)


def test_traditional_characters_count_as_their_simplified_forms():
    traditional, simplified = zipf_frequencies(["國家", "国家"], "cmn")[0]
    assert traditional == simplified > 5


def test_a_lemma_counts_its_forms_and_not_those_of_another_word():
    (seem, summer), (seem_lemma, summer_lemma) = zipf_frequencies(["sembler", "été"], "fra")
    assert seem_lemma > zipf_frequency("semble", "fr") > seem and summer_lemma < summer - 1


def test_a_phrase_is_rarer_than_its_words_and_an_unlisted_word_than_any_listed():
    ice, cream, phrase, rare, unlisted = zipf_frequencies(["ice", "cream", "ice cream", "pedagogue", "qzxqzx"], "eng")[
        0
    ]
    assert unlisted < rare and phrase < min(ice, cream)


def test_a_language_is_found_under_the_code_that_wordfreq_uses():
    languages = "arb pes zsm lvs nor nob hrv srp bos cmn tgl"
    assert " ".join(map(wordfreq_code, languages.split())) == "ar fa ms lv nb nb sh sh sh zh fil"


@pytest.mark.parametrize("language", ["oci", "gyr", "qaa-x-kal", "upper kalaba"])
def test_a_language_without_a_list_borrows_none(language):
    assert zipf_frequencies(["maison"], language) is None


def test_a_cache_that_is_damaged_or_cannot_be_written_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("lexweave.text.frequencies.user_cache_path", lambda _: tmp_path / "cache")
    found = [zipf_frequencies(["nhà"], "vie").tolist() for _ in range(2)]
    (table,) = tmp_path.rglob("*.arrow")
    table.write_bytes(table.read_bytes()[:100])
    found.append(zipf_frequencies(["nhà"], "vie").tolist())
    monkeypatch.setattr("lexweave.text.frequencies.user_cache_path", lambda _: table)
    found.append(zipf_frequencies(["nhà"], "vie").tolist())
    assert found == [found[0]] * 4


def test_an_abbreviation_is_not_counted_as_the_word_that_it_spells():
    abbreviation, word = zipf_frequencies(["mer.", "mer"], "fra")[0]
    assert abbreviation < word - 2
