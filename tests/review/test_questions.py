import pyarrow as pa
import pytest

from lexweave.dictionary.entries import ENTRIES_SCHEMA
from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import LexweaveError
from lexweave.project.context import Context, locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdict_file import VerdictFile
from lexweave.project.verdicts import read_verdicts, record_verdicts
from lexweave.review.prepare import Builds, Corpus
from lexweave.review.questions import Query, Questions
from lexweave.review.session import Review
from lexweave.review.standing import Standing, respeller
from small_projects import edit_project


def words(review, show="all", limit=1000, **query):
    return {row["word"]: row["targets"] for row in review.words(show, limit=limit, **query)["rows"]}


def rule(review, word, targets, accepted):
    for pair in review.word(word)["pairs"]:
        if pair["target"] in targets:
            review.rule(word, pair["target"], pair["sense_key"], accepted)


def test_a_search_puts_the_headword_first_and_dropped_candidates_last():
    rows = [("bar", "cafe", "dropped"), ("cafeteria", "cantine", "kept"), ("coffee", "café", "kept")]
    rows += [("decaffeinated cafe", "déca", "kept"), ("café", "", "blank"), ("cafe", "bistrot", "listed")]
    given = [{"source": source, "target": target, "status": status} for source, target, status in rows]
    questions = Questions(pa.Table.from_pylist(given, ENTRIES_SCHEMA))
    found = questions.matching(Query("all", "cafe"), Standing(VerdictFile(), ("eng", "fra"), respeller(None)), 9)
    assert [word for word, _ in found.rows] == ["cafe", "café", "coffee", "cafeteria", "decaffeinated cafe", "bar"]


@pytest.mark.parametrize(
    ("text", "first"), [("coeur", "cœur"), ("L'EAU", "l’eau"), ("水", "l’eau"), ("心", "cœur"), ("coe", "coe")]
)
def test_a_search_finds_either_language_and_whole_words_first(server, text, first):
    assert next(iter(words(server.review, text=text))) == first


def test_the_kept_pairs_are_those_of_the_output(server, lexicon):
    rows = [line.split("\t") for line in (lexicon.root / "ara-zho.tsv").read_text("utf-8").splitlines()[1:]]
    kept = {(word, target) for word, targets in words(server.review, "kept").items() for target in targets}
    assert kept == {(row[0], row[1]) for row in rows}
    assert set(words(server.review, "untranslated")) >= set(words(server.review)) - {row[0] for row in rows} > set()


def test_a_word_leaves_the_list_when_it_is_done_and_the_others_keep_their_order(server):
    review, before = server.review, words(server.review, "kept")
    (first, targets), (second, others) = list(before.items())[:2]
    rule(review, first, targets, True)
    rule(review, second, others[:-1], False)
    assert list(words(review, "kept")) == list(before)[1:]
    progress = review.words("kept")
    assert (progress["done"], progress["total"]) == (len(targets + others) - 1, sum(map(len, before.values())))


def test_an_earlier_verdict_on_a_drawn_pair_is_asked_for_again(server):
    review = server.review
    kept = [(word, target) for word, targets in words(review, "kept").items() for target in targets]
    record_verdicts(review.verdicts, [Verdict("ara", "zho", *pair, True) for pair in kept])
    review.draw()
    found = review.words("spot check", limit=1)
    word, (target,) = found["rows"][0]["word"], found["rows"][0]["targets"]
    assert found["estimate"]["precision"] is None
    edit = review.rule(word, target, "", True, drawn=True)["edit"]
    assert review.words("spot check")["estimate"]["right"] == 1
    review.undo(edit)
    assert review.words("spot check")["estimate"]["right"] == 0


def test_a_verdict_in_an_older_spelling_is_shown_and_can_be_cleared(server):
    review = server.review
    record_verdicts(review.verdicts, [Verdict("zho", "ara", "水", "l'eau", False)])
    assert words(review, "rejected") == {"l’eau": ["水"]}
    rule(review, "l’eau", ["水"], None)
    assert not read_verdicts(review.verdicts)


def test_a_word_and_a_pair_without_a_verdict_take_notes(server):
    review = server.review
    review.note("كتاب", "", "", "ask about the plural")
    review.note("كتاب", "书", "", "=usual")
    entry = review.word("كتاب")
    assert entry["note"] == "ask about the plural"
    assert [(pair["note"], pair["accepted"]) for pair in entry["pairs"] if pair["note"]] == [("=usual", None)]
    assert words(review, "noted") == {"كتاب": ["书"]}


def test_frequent_words_are_asked_about_first(workspace, tmp_path):
    context, text = Context(workspace, tmp_path / "verdicts.tsv"), tmp_path / "text.txt"
    text.write_text("Banks, banks, banks. Doors, door. Century.")
    rows = Review(Builds(context, named_pair("eng-fra"), Corpus(text))).words("kept", limit=3)["rows"]
    assert [(row["word"], row["count"]) for row in rows] == [("bank", 3), ("door", 2), ("century", 1)]
    text.write_text("ⴰⵣⵓⵍ", "utf-8")
    with pytest.raises(LexweaveError, match="none of the eng headwords"):
        Builds(context, named_pair("eng-fra"), Corpus(text))


def test_after_an_update_with_other_settings_the_page_asks_for_none(project, lexweave):
    review = Review(Builds(locate(), named_pair("eng-fra")))
    edit_project("# one_to_one = false", "one_to_one = true")
    lexweave("update")
    about = review.about(wait=True)
    assert (about["build"], about["notes"]) == (2, [])
