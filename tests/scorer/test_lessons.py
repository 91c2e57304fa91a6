"""A made-up reviewer, whose standard is known, rules on the sample's candidates."""

import numpy as np
import pytest

from lexweave.arrays import probability
from lexweave.graph.model import pos_bit
from lexweave.scorer.lessons import lessons_of, taught

THRESHOLD = 0.5


@pytest.fixture(scope="module")
def outcome(inferred):
    return inferred("eng-fra").outcome


def after(outcome, places, accepted):
    scored = outcome.scored
    verdicts = scored.source[places], scored.target[places], accepted[places]
    return taught(outcome.view, scored, verdicts, THRESHOLD).log_odds


def truth(log_odds, seed):
    return np.random.default_rng(seed).random(len(log_odds)) < probability(log_odds)


def doubtful(outcome, count, seed):
    return np.random.default_rng(seed).choice(np.flatnonzero(np.abs(outcome.scored.log_odds) < 2), count, False)


def test_none_few_or_one_sided_verdicts_change_nothing(outcome):
    log_odds = outcome.scored.log_odds
    right, places = truth(log_odds, 0), doubtful(outcome, 600, 0)
    mistakes = places[right[places] != (log_odds[places] >= 0)]
    for asked in places[:0], places[:9], places[right[places]], places[~right[places]], mistakes:
        assert after(outcome, asked, right).tobytes() == log_odds.tobytes()


def test_a_reviewer_who_agrees_with_the_scorer_seldom_changes_it_even_if_they_record_mostly_rejections(outcome):
    log_odds, changed = outcome.scored.log_odds, 0
    for seed in range(20):
        right, places = truth(log_odds, seed), doubtful(outcome, 300, seed)
        asked = places[~right[places] | (np.arange(len(places)) % 4 == 0)]
        changed += (after(outcome, asked, right) != log_odds).any()
    assert changed <= 4


def test_a_dislike_is_learnt_and_mends_pairs_that_were_not_asked_about(outcome):
    scored = outcome.scored
    disliked = (outcome.view.pos[scored.source] | outcome.view.pos[scored.target]) & pos_bit("noun") != 0
    true_log_odds = scored.log_odds + np.where(disliked, -1.5, 1.5)
    right, places = truth(true_log_odds, 0), doubtful(outcome, 200, 0)
    verdicts = scored.source[places], scored.target[places], right[places]
    assert lessons_of(outcome.view, scored, verdicts, THRESHOLD)[0].trait == "noun"
    errors = [
        np.delete((log_odds >= 0) != right, places).sum()
        for log_odds in (scored.log_odds, after(outcome, places, right))
    ]
    assert errors[1] < 0.95 * errors[0]
