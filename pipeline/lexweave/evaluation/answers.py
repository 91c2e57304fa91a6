"""The right answers, and a system's answers, as pairs of words that can be compared."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa

from lexweave.dictionary.filters import select_pair
from lexweave.evaluation.split import is_language

WordPair = tuple[str, str]  # spellings; when parts of speech are matched, each ends in a tab and its own
Answers = dict[WordPair, float]  # each with its confidence

UNTAGGED = "untagged"


class Gold(NamedTuple):
    pairs: set[WordPair]
    findable: set[WordPair]  # both words occur in the visible entries
    headwords: dict[str, int]  # numbered in sorted order
    targets: set[str]  # a pair of a headword and one of these is wrong unless the gold lists it
    findable_headwords: set[str]
    findable_targets: set[str]
    by_pos: dict[str, list[int]]  # the headwords of each part of speech
    match_pos: bool
    untagged: set[WordPair]  # spellings that the gold pairs without a part of speech, when those are matched


def gold_standard(gold: pa.Table, visible: pa.Table, source: str, target: str, match_pos: bool, whole: bool) -> Gold:
    """`gold` runs from source to target. Unless it is `whole`, the rest of its dictionary is among the visible entries.

    The rest lends its target words: without them, the smaller the hidden share, the fewer wrong pairs would be judged.
    """
    pairs, untagged, tags = set(), set(), defaultdict(set)
    for left, left_pos, right, right_pos in _rows(gold):
        if match_pos and not left_pos:
            untagged.add((left, right))
        else:
            pairs.add(pair := (_word(left, left_pos, match_pos), _word(right, right_pos, match_pos)))
            tags[left_pos or UNTAGGED].add(pair[0])
    sources, targets = (vocabulary(visible, language, match_pos) for language in (source, target))
    findable = {(left, right) for left, right in pairs if left in sources and right in targets}
    rest = set() if whole else vocabulary(select_pair(visible, source, target), target, match_pos)
    headwords = {word: number for number, word in enumerate(sorted({left for left, _ in pairs}))}
    return Gold(
        pairs,
        findable,
        headwords,
        rest | {right for _, right in pairs},
        {left for left, _ in findable},
        rest | {right for _, right in findable},
        {pos: sorted(headwords[word] for word in words) for pos, words in tags.items()},
        match_pos,
        untagged,
    )


def vocabulary(entries: pa.Table, language: str, match_pos: bool = False) -> set[str]:
    words: set[str] = set()
    for side, other in (("source", "target"), ("target", "source")):
        rows = entries.select([side, f"{side}_pos", f"{other}_pos"]).filter(is_language(entries, side, language))
        if match_pos:
            words.update(_word(word, own or borrowed, True) for word, own, borrowed in _tuples(rows.columns))
        else:
            words.update(rows[side].unique().to_pylist())
    return words


def answers_of(entries: pa.Table, gold: Gold) -> Answers:
    """A pair that has several rows counts once, at its highest confidence."""
    answers: Answers = {}
    for row, confidence in zip(_rows(entries), entries["confidence"].to_pylist(), strict=True):
        left, left_pos, right, right_pos = row
        pair = _word(left, left_pos, gold.match_pos), _word(right, right_pos, gold.match_pos)
        if pair in gold.pairs or (left, right) not in gold.untagged:
            answers[pair] = max(confidence, answers.get(pair, 0.0))
    return answers


def _rows(entries: pa.Table) -> Iterator[tuple[str, str, str, str]]:
    """A word without a part of speech takes its translation's."""
    for left, left_pos, right, right_pos in _tuples(
        entries[name] for name in ("source", "source_pos", "target", "target_pos")
    ):
        yield left, left_pos or right_pos, right, right_pos or left_pos


def _tuples(columns: Iterable[pa.ChunkedArray]) -> Iterator[tuple[str, ...]]:
    return zip(*(column.to_pylist() for column in columns), strict=True)


def _word(spelling: str, pos: str, match_pos: bool) -> str:
    return f"{spelling}\t{pos}" if match_pos else spelling
