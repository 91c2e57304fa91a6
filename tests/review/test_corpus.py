import sys

import pytest

from lexweave.errors import LexweaveError
from lexweave.project.context import Context
from lexweave.project.pairs import named_pair
from lexweave.review import corpus
from lexweave.review.prepare import review_of
from lexweave.workflow.built import last_built


@pytest.fixture
def count(tmp_path):
    def counted(text, language, words, encoding="utf-8"):
        (tmp_path / "text.txt").write_text(text, encoding)
        return dict(zip(words, corpus.count_words(tmp_path / "text.txt", language, words), strict=True))

    return counted


def test_the_text_is_lemmatised_and_the_words_are_not(count):
    text = "Houses! She took\nout two well-known houses. We see a bush, and saw PARIS."
    expected = {"house": 2, "take out": 1, "well-known": 1, "see": 2, "saw": 1, "Bush": 0, "Paris": 1, "housed": 0}
    assert count(text, "eng", list(expected)) == expected


@pytest.mark.parametrize("language", ["qaa-x-kal", "srd", "jpn", "my own tongue"])
def test_a_language_without_a_tokeniser_is_still_counted(count, language):
    assert count("Domu, sa domu’e e\u0301.", language, ["domu", "domu'e", "é"], "utf-16") == {
        "domu": 1,
        "domu'e": 1,
        "é": 1,
    }


def test_no_word_is_lost_where_a_long_line_is_cut(count, monkeypatch):
    monkeypatch.setattr(corpus, "PIECE", 17)
    assert count("sa domu manna " * 50, "srd", ["domu manna", "sa"]) == {"domu manna": 50, "sa": 50}


def test_a_missing_spacy_names_the_extra(count, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(LexweaveError, match=r"lexweave\[corpus\]"):
        count("house", "eng", ["house"])


def test_frequent_words_are_asked_about_first(workspace, tmp_path):
    context, text = Context(workspace, tmp_path / "verdicts.tsv"), tmp_path / "text.txt"
    built = last_built(context, named_pair("eng-fra"))
    text.write_text("Banks, banks, banks. Doors, door. Century.")
    rows = review_of(context, built, text).words("kept", limit=3)["rows"]
    assert [(row["word"], row["count"]) for row in rows] == [("bank", 3), ("door", 2), ("century", 1)]
    text.write_text("ⴰⵣⵓⵍ", "utf-8")
    with pytest.raises(LexweaveError, match="none of the eng words"):
        review_of(context, built, text)
