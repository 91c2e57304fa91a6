"""What the user has ruled on a pair of words, in every sense or in one."""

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
        """Return the ruling on the same words from the other side, without what only holds from this one."""
        return Verdict(self.target_lang, self.source_lang, self.target, self.source, self.accepted)


Subject = tuple[str, str, str, str]  # both languages, then both words
Topic = tuple[str, str, str, str, str]  # the same, and the key of a sense or ""
WordPair = tuple[str, str]


def subject_of(words: Verdict | Subject | Topic) -> Subject:
    """Return the languages and words, in an order that is the same for both directions."""
    source_lang, target_lang, source, target = words[:4]
    return min(words[:4], (target_lang, source_lang, target, source))


def topic_of(verdict: Verdict) -> Topic:
    """Return what a verdict is about. Two verdicts with one topic cannot disagree."""
    return (*verdict[:4], verdict.sense) if verdict.sense else (*subject_of(verdict), "")


def verdicts_on(languages: WordPair, verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Return every verdict that bears on the entries of a language pair, in that pair's direction.

    A word that is right for one sense is a right pair from the other side. One that is wrong for a sense may still be.
    """
    verdicts = list(verdicts)
    reverse = [verdict for verdict in verdicts if verdict[:2] == languages[::-1] and not verdict.joins]
    own = [verdict for verdict in verdicts if verdict[:2] == languages]
    whole = {verdict[2:4]: verdict for verdict in map(Verdict.flipped, (v for v in reverse if not v.sense))}
    whole |= {verdict[2:4]: verdict for verdict in own if not verdict.sense}
    for verdict in (verdict.flipped() for verdict in reverse if verdict.sense and verdict.accepted):
        if not whole.setdefault(verdict[2:4], verdict).accepted:
            whole[verdict[2:4]] = verdict
    return [*whole.values(), *(verdict for verdict in own if verdict.sense)]


def judged_pairs(languages: WordPair, verdicts: Iterable[Verdict]) -> dict[WordPair, Verdict]:
    """Return one verdict for each pair of words that has any, for a caller that sees an output but not its senses.

    It is an acceptance for a sense, or else the verdict on the whole pair, or else a rejection for a sense. The last
    leaves open whether the pair stands in another sense.
    """
    ruled = (verdict for verdict in verdicts_on(languages, verdicts) if not verdict.joins)
    return {v[2:4]: v for v in sorted(ruled, key=lambda v: (2 * v.accepted if v.sense else 1, v))}


def ruling_word(verdict: Verdict) -> str:
    """Return the word that stands for the ruling in verdicts.tsv."""
    return "join" if verdict.joins else "usual" if verdict.usual else "accept" if verdict.accepted else "reject"


def describe(verdict: Verdict) -> str:
    """Return the verdict in words, for a message."""
    headword = f"{verdict.source_lang}-{verdict.target_lang} {verdict.source!r}"
    if verdict.joins:
        return f"join {headword}: the sense {verdict.sense!r} with {verdict.target!r}"
    words = [f"{'accept' if verdict.accepted else 'reject'} {headword} {verdict.target!r}"]
    words += [f"({verdict.pos})"] * bool(verdict.pos) + ["as the usual translation"] * verdict.usual
    return " ".join(words + [f"for the sense {verdict.sense!r}"] * bool(verdict.sense))
