"""Spot checks: random samples of the output, and the precision that the verdicts on them show.

A sample is the pairs with the lowest hashes under a random seed. So it can be extended, and a later output's pairs
with hashes as low are a random sample of what has been added since.
"""

import hashlib
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from scipy.special import betaincinv

from lexweave.dictionary.verdicts import WordPair, judged_pairs, subject_of
from lexweave.project.spot_check_file import Draw, Row, editing, read_rows
from lexweave.project.verdicts import read_verdicts

SIZE = 100  # pairs drawn at a time
TAIL = 0.025  # at each end of the interval
MOST_CHANGED = 0.05  # beyond this share of changed pairs, a sample no longer stands for the output


@dataclass(frozen=True)
class Estimate:
    """The precision of the output as it was at the draw, before the sample's own verdicts repaired it."""

    drawn: str
    population: int
    size: int
    right: int
    wrong: int
    skipped: int
    precision: float | None  # among the judged
    low: float  # if every skipped pair is wrong
    high: float  # if every skipped pair is right
    changed: float  # the share of pairs that have come or gone since, whichever is greater
    outdated: bool

    def __str__(self) -> str:
        text = f"The spot check of {self.drawn} drew {self.size:,} of {self.population:,} pairs at random"
        if self.precision is None:
            text += ", and none has been judged."
        else:
            text += f". Of {self.right + self.wrong:,} judged, {self.right:,} were right: a precision of "
            text += f"{self.precision:.0%} (95% interval {self.low:.0%} to {self.high:.0%}"
            text += f", allowing for {self.skipped:,} skipped)." if self.skipped else ")."
        if self.changed >= 0.005:
            text += f" About {self.changed:.0%} of the pairs have changed since"
            text += ", so it does not describe this dictionary." if self.outdated else "."
        return text


@dataclass(frozen=True)
class Sample:
    languages: WordPair
    draw: Draw
    asked: Mapping[WordPair, bool]  # in their random order: whether the pair was put to the reviewer as drawn

    def changed(self, output: Collection[WordPair]) -> float:
        """Return the share of pairs that have come or gone. The sample's own do not count: its verdicts move them."""
        others = [pair for pair in output if pair not in self.asked]
        whole = len(self.asked) >= self.draw.population
        last = _hash(self.draw, self.languages, list(self.asked)[-1])
        new = sum(whole or _hash(self.draw, self.languages, pair) < last for pair in others)
        added = new / (new + len(self.asked))
        return max(added, 1 - (1 - added) * (len(others) + len(self.asked)) / self.draw.population)

    def estimate(self, accepted: Mapping[WordPair, bool], changed: float) -> Estimate:
        """Estimate from the pairs up to the last one judged. Skipped ones may be the hard ones, so count both ways."""
        answers = [accepted.get(pair) if asked else None for pair, asked in self.asked.items()]
        reached = max((place for place, answer in enumerate(answers, 1) if answer is not None), default=0)
        right, wrong = answers.count(True), answers.count(False)
        low, high = (_least_share(count, reached, self.draw.population) for count in (right, wrong))
        precision = right / (right + wrong) if reached else None
        counts = self.draw.population, len(answers), right, wrong, reached - right - wrong
        return Estimate(self.draw.date, *counts, precision, low, 1 - high, changed, changed > MOST_CHANGED)


def _least_share(count: int, reached: int, population: int) -> float:
    """Return Clopper and Pearson's lower bound. A sample of the whole output leaves no doubt."""
    if not count or reached >= population:
        return count / max(reached, 1)
    return float(betaincinv(count, reached - count + 1, TAIL))


def _hash(draw: Draw, languages: WordPair, pair: WordPair) -> bytes:
    text = "\t".join((draw.seed, *subject_of((*languages, *pair))))
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def _latest(rows: list[Row], languages: WordPair) -> Sample | None:
    rows = [row for row in rows if set(row.words[:2]) == set(languages)]
    if not rows:
        return None
    draw = max(row.draw for row in rows)
    asked = {
        row.words[2:] if row.words[:2] == languages else (row.words[3], row.words[2]): row.asked
        for row in rows
        if row.draw.seed == draw.seed
    }
    return Sample(
        languages, draw, {pair: asked[pair] for pair in sorted(asked, key=lambda p: _hash(draw, languages, p))}
    )


def read_sample(verdicts: Path, languages: WordPair) -> Sample | None:
    """Return the latest sample that lies beside this file of verdicts, drawn in either direction."""
    return _latest(read_rows(verdicts), languages)


def estimate(verdicts: Path, languages: WordPair, output: Collection[WordPair]) -> Estimate | None:
    """Return what the latest spot check says about an output, or None if there has been none."""
    if not (sample := read_sample(verdicts, languages)):
        return None
    accepted = {words: verdict.accepted for words, verdict in judged_pairs(languages, read_verdicts(verdicts)).items()}
    return sample.estimate(accepted, sample.changed(output))


def draw_sample(verdicts: Path, languages: WordPair, output: Collection[WordPair], size: int = SIZE) -> None:
    """Extend the latest sample. Only a changed output gets a new one, so that a poor figure cannot be drawn away."""
    with editing(verdicts) as rows:
        sample = _latest(rows, languages)
        if sample and sample.changed(output) <= MOST_CHANGED:
            draw, last = sample.draw, _hash(sample.draw, languages, list(sample.asked)[-1])
        else:
            number, seed = sample.draw.number + 1 if sample else 1, f"seed-{secrets.token_hex(4)}"
            draw, last = Draw(number, seed, date.today().isoformat(), len(output)), b""
        hashed = sorted((key, pair) for pair in output if (key := _hash(draw, languages, pair)) > last)
        rows += [Row((*languages, *pair), False, draw, {}) for _, pair in hashed[:size]]


def mark_asked(verdicts: Path, sample: Sample, pair: WordPair, asked: bool = True) -> None:
    """Mark a pair as asked. A verdict counts only once it has been given, or given again, for the spot check."""
    subject = subject_of((*sample.languages, *pair))
    with editing(verdicts) as rows:
        for place, row in enumerate(rows):
            if row.draw.seed == sample.draw.seed and subject_of(row.words) == subject:
                rows[place] = row._replace(asked=asked)
