"""The measures, against a worked example and against their definitions written out with sets."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lexweave.dictionary.model import entry_table
from lexweave.evaluation.answers import answers_of, gold_standard
from lexweave.evaluation.bootstrap import interval, resampled_totals
from lexweave.evaluation.scoring import Output, compare
from lexweave.evaluation.split import in_share, split_entries


def table(rows, source="eng", target="spa"):
    """A row is (source, target) or (source, target, confidence), and a word may end in `/pos`."""
    columns = {"source_lang": [source] * len(rows), "target_lang": [target] * len(rows)}
    for place, side in enumerate(("source", "target")):
        columns[side] = [row[place].partition("/")[0] for row in rows]
        columns[f"{side}_pos"] = [row[place].partition("/")[2] for row in rows]
    return entry_table(columns | {"confidence": [row[2] if row[2:] else None for row in rows]}, len(rows))


def scores(gold, kept, sources, targets, match_pos=False, listed=(), whole=True, more_golds=()):
    visible = [
        table([(word, "pivot") for word in sources], "eng", "cat"),
        table([("pivot", word) for word in targets], "cat", "spa"),
        table(listed),
    ]
    standard = gold_standard(
        [table(gold), *map(table, more_golds)], pa.concat_tables(visible), "eng", "spa", match_pos, whole
    )
    answers = answers_of(table(kept), standard)
    kept_at = {cut: np.array(list(answers.values())) >= cut for cut in (0.4, 0.45, 0.95)}
    return compare([Output("mad", 0.4, answers, list(answers), kept_at)], standard)[0][0]


def test_a_worked_example():
    gold = [("dog", "perro"), ("dog", "can"), ("cat", "gato"), ("owl", "búho"), ("yak", "yac")]
    kept = [
        ("dog", "perro", 0.95),
        ("dog", "perro", 0.5),  # a second row of one pair
        ("dog", "gato", 0.45),
        ("dog", "chucho", 0.8),  # the gold lacks the target
        ("cat", "gato", 0.91),
        ("cat", "yac", 0.41),  # TIAD's gold lacks the target, since no input has "yak"
        ("hen", "gato", 0.7),  # the gold lacks the source
    ]
    got = scores(gold, kept, ["dog", "cat", "owl", "hen"], ["perro", "gato", "búho", "chucho", "yac"])
    assert (got.kept, got.judged, got.right) == (6, 4, 2)
    assert (got.precision, got.recall, got.f1) == pytest.approx((2 / 4, 2 / 3, 4 / 7))
    assert (got.source_precision, got.overall_recall) == pytest.approx((2 / 5, 2 / 5))
    assert (got.tiad_precision, got.tiad_recall, got.tiad_f1, got.tiad_coverage) == pytest.approx([2 / 3] * 4)
    assert got.calibration_error == pytest.approx((0.45 + 0.41 + 0.05 + 0.09) / 4)
    assert [(bin.low, bin.pairs, bin.right) for bin in got.calibration] == [(0.4, 2, 0), (0.9, 2, 1)]
    points = {point.threshold: (point.precision, point.recall) for point in got.curve}
    assert (points[0.4], points[0.45], points[0.95]) == ((2 / 4, 2 / 3), (2 / 3, 2 / 3), (1, 1 / 3))


def test_first_answers_and_all_rows_by_two_golds(monkeypatch):
    one = [("bank", "banco"), ("bank", "orilla"), ("dog", "perro"), ("owl", "búho"), ("yak", "yac"), ("hen", "gallina")]
    other = [("bank", "banco"), ("bank", "ribera"), ("dog", "perro"), ("owl", "lechuza"), ("yak", "yac")]
    kept = [
        ("bank", "ribera", 0.8),  # first in the output, though not the surest
        ("bank", "banco", 0.9),
        ("bank", "amontonar", 0.5),  # no gold has the target, and it counts all the same
        ("dog", "perro", 0.95),
        ("hen", "pollo", 0.99),  # only one gold has the word
    ]
    case = one, kept, ["bank", "dog", "owl", "hen"], ["banco", "perro"]  # no input has "yak"
    got = scores(*case, more_golds=[other])
    assert (got.answered, got.first_right, got.usual_first) == pytest.approx((2 / 3, 2 / 3, 1 / 2))
    assert (got.rows, got.rows_right, got.found_at_90) == (4, 3 / 4, 3 / 3)
    assert got.row_calibration_error == pytest.approx((0.5 + 0.2 + 0.15) / 4)
    alone = scores(*case)
    assert (alone.first_right, alone.rows_right, alone.usual_first) == (1 / 4, 2 / 5, None)
    monkeypatch.setattr("lexweave.evaluation.answers.EVERYDAY", 1)
    assert scores(*case, listed=[("dog", "can")], more_golds=[other]).usual_first == 1
    assert scores(*case, listed=[("bank", "banca")], more_golds=[other]).usual_first == 0


def test_golds_without_a_headword_in_common_are_judged_as_one():
    kept, words = [("dog", "perro", 1), ("cat", "perro", 1)], (["dog", "cat"], ["perro", "gato"])
    parts = scores([("dog", "perro")], kept, *words, more_golds=[[("cat", "gato")]])
    assert parts == scores([("dog", "perro"), ("cat", "gato")], kept, *words)


def test_equal_confidences_are_taken_or_left_together():
    kept = [("ant", "hormiga", 1), ("dog", "gato", 1)]
    assert scores([("ant", "hormiga"), ("dog", "perro")], kept, ["ant", "dog"], ["hormiga"]).found_at_90 == 0


WORDS = st.sampled_from("abcdef")
PAIRS = st.tuples(WORDS, WORDS)


@given(st.sets(PAIRS, min_size=1), st.sets(PAIRS), st.sets(WORDS, min_size=1), st.sets(WORDS, min_size=1))
def test_the_measures_follow_their_definitions(gold, kept, sources, targets):
    def within(pairs, others):
        return {(a, b) for a, b in pairs if a in dict(others) and any(b == right for _, right in others)}

    def share(part, whole):
        return pytest.approx(len(part) / len(whole) if whole else 0)

    findable = {(a, b) for a, b in gold if a in sources and b in targets}
    assume(findable)
    got = scores(sorted(gold), [(*pair, 0.5) for pair in sorted(kept)], sorted(sources), sorted(targets))
    listed = {word: [(a, b) in gold for a, b in sorted(kept) if a == word] for word in dict(gold)}
    assert got.p_at_1 == share([word for word in listed if any(listed[word][:1])], listed)
    assert got.p_at_5 == share([word for word in listed if any(listed[word][:5])], listed)
    assert got.mrr == pytest.approx(sum(1 / (row.index(True) + 1) for row in listed.values() if any(row)) / len(listed))
    assert got.precision == share(kept & gold, within(kept, gold))
    assert got.recall == got.tiad_recall == share(kept & findable, findable)
    assert got.source_precision == share(kept & gold, [a for a, _ in kept if a in dict(gold)])
    assert got.tiad_precision == share(kept & findable, within(kept, findable))
    assert got.tiad_coverage == share(dict(within(kept, findable)), dict(findable))


def test_parts_of_speech_count_only_when_they_are_matched():
    gold = [("fly/noun", "mosca"), ("fly/verb", "volar/verb"), ("bee/noun", "abeja/noun"), ("bee", "mosca")]
    kept = [("fly/noun", "mosca/noun", 1), ("fly/noun", "volar/verb", 1), ("bee/noun", "mosca/noun", 1)]
    words = ["fly/noun", "fly/verb", "bee/noun"], ["mosca/noun", "volar/verb", "abeja/noun"]
    loose, strict = scores(gold, kept, *words), scores(gold, kept, *words, match_pos=True)
    assert (loose.precision, loose.recall) == (1, 3 / 4)
    assert (strict.judged, strict.right, strict.recall) == (2, 1, 1 / 3)
    by_pos = [(row.pos, row.findable, row.precision, row.recall) for row in strict.by_pos]
    assert by_pos == [("noun", 2, 1 / 2, 1 / 2), ("verb", 1, 0, 0)]


def test_a_share_is_judged_by_the_target_words_of_its_whole_dictionary():
    case = [("dog", "perro")], [("dog", "perro", 1), ("dog", "gato", 1)], ["dog"], ["perro"]
    assert scores(*case, listed=[("cat", "gato")], whole=False).precision == 1 / 2
    assert scores(*case, listed=[("cat", "gato")], whole=True).precision == 1


def test_intervals_agree_with_resampling_one_headword_at_a_time():
    random = np.random.default_rng(1)
    counts = random.poisson([1, 4], (400, 2))
    first, second = resampled_totals([counts, counts * 2])
    slow = counts[random.integers(400, size=(4000, 400))].sum(1)
    assert interval(first[:, 0] / first[:, 1]) == pytest.approx(interval(slow[:, 0] / slow[:, 1]), abs=0.004)
    assert np.array_equal(second, first * 2)


def test_shares_are_nested_and_never_change():
    words = [f"word {number}" for number in range(5000)]
    small, large = ({word for word in words if in_share(word, share)} for share in (0.1, 0.5))
    assert small < large
    assert (len(small), len(large)) == pytest.approx((500, 2500), abs=80)
    assert in_share("abc", 0.7284) and not in_share("abc", 0.7283)  # SHA-256 starts with ba7816bf


def test_a_headword_is_hidden_in_both_directions_and_from_no_other_pair():
    mixed = pa.concat_tables([table([("can", "lata"), ("dog", "can")]), table([("can", "llauna")], "eng", "cat")])
    backward = table([("bote", "can"), ("can", "hound")], "spa", "eng")
    visible, hidden = split_entries([mixed, backward], "eng", "spa", lambda word: word == "can")
    assert [part["target"].to_pylist() for part in visible] == [["can", "llauna"], ["hound"]]
    assert [part["source"].to_pylist() + part["target"].to_pylist() for part in hidden] == [
        ["can", "lata"],
        ["bote", "can"],
    ]
