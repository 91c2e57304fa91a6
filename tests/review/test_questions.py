import pytest

from lexweave.dictionary.verdicts import Verdict
from lexweave.graph.words import folded
from lexweave.project.verdicts import read_verdicts, record_verdicts


def words(review, show="all", limit=1000, **query):
    return {row["word"]: row["targets"] for row in review.words(show, limit=limit, **query)["rows"]}


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("coeur", "Cœur"),
        ("aujourd'hui", "aujourd’hui"),
        ("hawai'i", "Hawaiʻi"),
        ("strasse", "Straße"),
        ("lodz", "Łódź"),
        ("smorrebrod", "smørrebrød"),
        ("كتاب", "كِتَـاب"),
        ("a-b", "a–b"),
    ],
)
def test_a_search_needs_only_the_letters_of_a_keyboard(typed, written):
    assert folded(typed) == folded(written)


def test_other_scripts_are_not_romanised():
    assert len({folded(word) for word in ("马", "妈", "ma", "ма")}) == 4


@pytest.mark.parametrize(("text", "first"), [("coeur", "cœur"), ("L'EAU", "l’eau"), ("水", "l’eau"), ("排水", "مصرف")])
def test_a_search_finds_either_language_and_whole_words_first(server, text, first):
    assert next(iter(words(server.review, text=text))) == first


def test_the_kept_pairs_are_those_of_the_output(server, lexicon):
    rows = [line.split("\t") for line in (lexicon.root / "ara-zho.tsv").read_text("utf-8").splitlines()[1:]]
    kept = {(word, target) for word, targets in words(server.review, "kept").items() for target in targets}
    assert kept == {(row[0], row[1]) for row in rows}
    assert set(words(server.review, "untranslated")) == set(words(server.review)) - {row[0] for row in rows}


def test_a_word_leaves_the_list_when_it_is_done_and_the_others_keep_their_order(server):
    review, before = server.review, words(server.review, "kept")
    (first, targets), (second, others) = list(before.items())[:2]
    review.edit(first, dict.fromkeys(targets, True), {})
    review.edit(second, dict.fromkeys(others[:-1], False), {})
    assert list(words(review, "kept")) == list(before)[1:]
    progress = review.words("kept")
    assert (progress["done"], progress["total"]) == (len(targets + others) - 1, sum(map(len, before.values())))


def test_an_earlier_verdict_on_a_drawn_pair_is_asked_for_again(server):
    review = server.review
    for word, targets in words(review, "kept").items():
        review.edit(word, dict.fromkeys(targets, True), {})
    review.draw()
    found = review.words("spot check", limit=1)
    word, (target,) = found["rows"][0]["word"], found["rows"][0]["targets"]
    assert found["estimate"]["precision"] is None
    edit = review.edit(word, {target: True}, {}, target)["edit"]
    assert review.words("spot check")["estimate"]["right"] == 1
    review.undo(edit)
    assert review.words("spot check")["estimate"]["right"] == 0


def test_a_verdict_in_an_older_spelling_is_shown_and_can_be_cleared(server):
    review = server.review
    record_verdicts(review.verdicts, [Verdict("zho", "ara", "水", "l'eau", False)])
    assert words(review, "rejected") == {"l’eau": ["水"]}
    review.edit("l’eau", {"水": None}, {})
    assert not read_verdicts(review.verdicts)


def test_a_word_and_a_pair_without_a_verdict_take_notes(server):
    review = server.review
    review.edit("كتاب", {}, {"": "ask about the plural", "书": "=usual"})
    entry = review.word("كتاب")
    assert entry["note"] == "ask about the plural"
    assert [(pair["note"], pair["accepted"]) for pair in entry["pairs"] if pair["note"]] == [("=usual", None)]
    assert words(review, "noted") == {"كتاب": ["书"]}
