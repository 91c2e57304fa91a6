"""Measures how far to trust a table, from its answers for the words of which the dictionaries are sure.

Trust estimates the share of its rows that are right. First and later answers are measured apart, and so are the
rows of high and of low scores.
"""

from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array
from lexweave.graph.model import pos_bit
from lexweave.graph.view import View
from lexweave.outside.beliefs import Beliefs
from lexweave.outside.matching import Answers

WEAK, STRONG = 0.25, 0.5  # the trust from which a row may fill a blank, and from which it may overrule the dictionaries
UNMEASURED, MOST = 0.3, 0.85
SURE, FAIRLY_SURE = 0.9, 0.7  # confidences. The second serves where the first leaves too few words for two bands
FEWEST, ENOUGH = 5, 30  # words, to measure at all, and for each band of scores
LUCK = 1.5  # two standard deviations of what one word's agreement is worth
PRIOR_WORDS = 4  # the weight of UNMEASURED
CUTS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)  # between the bands. A blank word mostly has a low score
RANKS = (1, 3)  # where a word's later answers start, and its last ones, which count only if they earn it
# The agreement of answers that are all wrong, and of those that are all right. A gloss has more wordings than
# a word, and a later answer is a rarer word.
FOR_WORD, FOR_GLOSS, LATER_SHARE = (0.12, 0.87), (0.05, 0.7), 0.65
# A translator that works word by word agrees on the easy words, since it has a dictionary too. These shares of phrases
# with an untranslated word, and of verbs that come out as no verb, give it away.
MOST_COPIED, MOST_NON_VERBS = 0.12, 0.5
STRAY_COPIES = 0.05  # up to this share of single words, one that comes back unchanged is a name or a loan


class Trust(NamedTuple):
    rows: Array  # for each answer
    report: str  # what was measured and what follows from it, for the user
    mangles_verbs: bool


def trust_in(answers: Answers, beliefs: Beliefs, view: View) -> Trust:
    """Return the trust in each of a table's answers."""
    partner, best = beliefs.best(answers.source)
    agreement, is_first = beliefs.of(answers.source, answers.target) / np.maximum(best, 0.01), answers.rank == 0
    is_phrase = answers.length > 1
    words = is_first & ~is_phrase
    is_lazy = answers.is_copy & ~is_phrase & (answers.is_copy[words].sum() > STRAY_COPIES * words.sum())
    is_fair = ~is_lazy & ~answers.is_partial
    is_sure = (best >= SURE) & is_fair
    if np.count_nonzero(is_sure & is_first) < 2 * ENOUGH:
        is_sure = (best >= FAIRLY_SURE) & is_fair
    wrong, right = np.where(answers.is_sense[:, None], FOR_GLOSS, FOR_WORD).T
    worth = (agreement - wrong) / (right * np.where(is_first, 1, LATER_SHARE) - wrong)
    group = np.digitize(answers.rank, RANKS)
    trust, limit = np.zeros(len(best)), MOST
    for number in range(len(RANKS) + 1):
        prior = UNMEASURED if number < len(RANKS) else 0
        for band in _bands(answers.score, group == number, is_sure):
            measured = worth[band & is_sure]
            estimate = (measured.sum() + PRIOR_WORDS * prior) / (len(measured) + PRIOR_WORDS)
            trust[band] = np.clip(estimate if len(measured) >= FEWEST else prior, 0, limit)
        limit = trust[group == number].max(initial=0)
    is_verb = np.append(view.pos, 0)[partner] == pos_bit("verb")
    non_verbs = _share(~answers.is_verb, is_sure & is_first & is_verb)
    flaws = {
        "of its phrases keep an untranslated word": (
            _share(answers.is_copy, is_first & is_phrase),
            MOST_COPIED,
        ),
        "of its answers for verbs are no verbs": (
            non_verbs,
            MOST_NON_VERBS,
        ),
    }
    found = [f"{share:.0%} {flaw}" for flaw, (share, most) in flaws.items() if share > most and trust.max() >= STRONG]
    evidence = worth[is_sure & is_first]
    if FEWEST <= len(evidence) < ENOUGH and evidence.mean() - LUCK / len(evidence) ** 0.5 < STRONG <= trust.max():
        found.append("that may be luck, with so few words")
    trust = np.minimum(trust, UNMEASURED if found else MOST)
    trust[is_lazy] = 0
    return Trust(trust, _report(trust, is_first, agreement[is_sure & is_first], found), non_verbs > MOST_NON_VERBS)


def _share(flags: Array, among: Array) -> float:
    """Return the share of the rows that are flagged, or 0 if they are too few to tell."""
    return float(flags[among].mean()) if np.count_nonzero(among) >= ENOUGH else 0.0


def _bands(score: Array, rows: Array, is_sure: Array) -> list[Array]:
    """Divide the rows by their scores, so that each band has enough sure words."""
    measured = np.sort(score[rows & is_sure & ~np.isnan(score)])
    cuts = np.unique(measured[[int(share * len(measured)) for share in CUTS if len(measured)]])
    starts = [0]
    for start in np.searchsorted(measured, cuts).tolist():
        starts += [start] if min(start - starts[-1], len(measured) - start) >= ENOUGH else []
    band = np.where(np.isnan(score), -1, np.digitize(score, measured[starts[1:]]))
    return [rows & (band == number) for number in np.unique(band[rows])]


def _report(trust: Array, is_first: Array, agreement: Array, flaws: list[str]) -> str:
    strong, usable = (int(np.count_nonzero(trust >= least)) for least in (STRONG, WEAK))
    if len(agreement) < FEWEST:
        measure = "the dictionaries are sure of too few of its words to measure it"
    else:
        words = f"{len(agreement):,} words that they are sure of"
        measure = f"it agrees with the dictionaries on {agreement.mean():.0%} of {words}"
    measure += "".join(f", {'and' if number else 'but'} {flaw}" for number, flaw in enumerate(flaws))
    if not usable:
        return f"{measure}. It is not trusted, so it is ignored and changes nothing"
    rest = {"only fill blanks": usable - strong if strong else 0, "are ignored as unreliable": len(trust) - usable}
    counts = " and ".join(f"{count:,} {fate}" for fate, count in rest.items() if count)
    level = trust[is_first & (trust >= (STRONG if strong else WEAK))].mean()
    effect = "strong: it may overrule them, and sets the order" if strong else "weak: it only fills blanks, with drafts"
    return (
        f"{measure}. Its trust is {level:.2f}: about that share of its {'best ' * bool(counts)}answers are right. "
        f"So it is {effect}" + f". Of its {len(trust):,} pairs, {counts}" * bool(counts)
    )
