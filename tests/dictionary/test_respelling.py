import pytest

from lexweave.dictionary.respelling import current_verdicts, with_one_spelling
from lexweave.dictionary.verdicts import Verdict
from xml_dictionaries import pair, table

WORDS = {
    "x",
    "Haus",
    "big",
    "large",
    "well, yes",
    "собака",
    "l'eau",
    "d’or",
    "mouse",
    "dog",
    "run",
    "date",
    "sich loben",
    "a b",
    "St",
}


def has_word(language, word):
    return word in WORDS and language != "tgl"


def test_two_ways_to_type_a_word_become_one_only_where_both_occur():
    tables = [table(pair("l’eau", "a"), pair("d’or", "b"), pair("l’air", "c")), table(pair("l'eau", "d'or"))]
    assert with_one_spelling(tables)[0]["source"].to_pylist() == ["l'eau", "d’or", "l’air"]


@pytest.mark.parametrize(
    ("stored", "now"),
    [
        ("Haus {n} [ugs.]", ["Haus"]),
        ("<b>dog</b>", ["dog"]),
        ("mouse (animal)", ["mouse"]),
        ("big, large", ["big", "large"]),
        ("well, yes", ["well, yes"]),
        ("соба́ка", ["собака"]),
        ("l’eau", ["l'eau"]),
        ("d'or", ["d’or"]),
        ("dog.", ["dog"]),
        ("mouse. mouse trap kapan", ["mouse"]),
        ("St. Louis", ["St. Louis"]),
        ("a~b", ["a b"]),
        ("loben, sich ~", ["sich loben"]),
        ("big، large", ["big", "large"]),
        ("2. dog", ["dog"]),
        ("new (word)", ["new (word)"]),
    ],
)
def test_a_stored_verdict_finds_todays_words(stored, now):
    verdicts = current_verdicts([Verdict("fra", "rus", "x", stored, False)], has_word)
    assert [verdict.target for verdict in verdicts] == now


@pytest.mark.parametrize("accepted", [True, False])
def test_a_verdict_on_an_infinitive_keeps_its_other_fields(accepted):
    stored = [Verdict("eng", "fra", word, "x", accepted, "like: y", "verb") for word in ("to run", "to date")]
    assert current_verdicts(stored, has_word) == [stored[0]._replace(source="run"), stored[1]]


def test_the_key_that_a_join_names_is_no_word():
    join = Verdict("eng", "fra", "x", "big, large", False, "dog", joins=True)
    assert current_verdicts([join], has_word) == [join]


def test_a_verdict_follows_its_language_to_a_new_code():
    assert current_verdicts([Verdict("eng", "tgl", "x", "x", False)], has_word)[0].target_lang == "fil"


def test_a_verdict_on_todays_word_outranks_an_older_one():
    today, older = Verdict("deu", "eng", "Haus", "x", True), Verdict("eng", "deu", "x", "Haus {n}", False)
    assert current_verdicts([today, older], has_word) == [today]


def test_an_accepted_word_keeps_the_users_wording():
    accepted = [Verdict("fra", "eng", "x", word, True) for word in ("mouse (animal)", "big, large", "Haus {n}")]
    assert {verdict.target for verdict in current_verdicts(accepted, has_word)} == {
        "mouse (animal)",
        "big, large",
        "Haus",
    }
