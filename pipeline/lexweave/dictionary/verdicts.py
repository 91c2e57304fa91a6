"""What the user has ruled on a pair of words."""

from collections.abc import Iterable
from typing import NamedTuple


class Verdict(NamedTuple):
    """A verdict without a sense holds for every sense, in both directions. Codes and spellings are canonical."""

    source_lang: str
    target_lang: str
    source: str
    target: str
    accepted: bool
    sense: str = ""  # the key of one of the source word's senses; see dictionary/sense_keys.py
    pos: str = ""  # of an accepted word, where the user gives it
    usual: bool = False  # the accepted word comes first, and is the default
    joins: bool = False  # `target` is no word, but the key of the sense that `sense` becomes part of

    def flipped(self) -> "Verdict":
        return Verdict(self.target_lang, self.source_lang, self.target, self.source, self.accepted)


Subject = tuple[str, str, str, str]


def subject_of(words: Verdict | Subject) -> Subject:
    """The same for both directions and both rulings."""
    source_lang, target_lang, source, target = words[:4]
    return min(words[:4], (target_lang, source_lang, target, source))


def rulings_on(languages: tuple[str, str], verdicts: Iterable[Verdict]) -> dict[tuple[str, str], Verdict]:
    """The verdicts on a language pair, by their words in that pair's direction."""
    both_ways = (side for verdict in verdicts for side in (verdict, verdict.flipped()))
    return {(side.source, side.target): side for side in both_ways if side[:2] == languages}


def ruling_word(verdict: Verdict) -> str:
    return "accept" if verdict.accepted else "reject"


def describe(verdict: Verdict) -> str:
    return f"{ruling_word(verdict)} {verdict.source_lang}-{verdict.target_lang} {verdict.source!r} {verdict.target!r}"
