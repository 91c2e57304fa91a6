"""The right answers, and a system's answers, as pairs of words that can be compared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import pyarrow as pa

from lexweave.dictionary.filters import select_pair
from lexweave.evaluation.split import is_language

WordPair = tuple[str, str]  # spellings; when parts of speech are matched, each ends in a tab and its own
Answers = dict[WordPair, float]  # each with its confidence, in the order of the rows
Item = TypeVar("Item")

UNTAGGED = "untagged"
EVERYDAY = 1000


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
    lists: list[set[WordPair]]  # the pairs of each gold dictionary
    known_words: set[str]  # headwords that the visible entries have
    judged_words: set[str]  # those of them that two lists translate, if two share any
    agreed: set[WordPair]  # in two lists
    everyday: set[str]  # the judged words with an agreed pair that have most translations in the visible entries


def gold_standard(
    golds: Sequence[pa.Table], visible: pa.Table, source: str, target: str, match_pos: bool, whole: bool
) -> Gold:
    """Return the right answers of the golds, which run from source to target.

    Unless they are `whole`, the rest of the dictionary is visible. It lends its target words: without them, the smaller
    the hidden share, the fewer wrong pairs would be judged.
    """
    lists, untagged, tags = [set[WordPair]() for _ in golds], set(), defaultdict(set)
    for listed, gold in zip(lists, golds, strict=True):
        for left, left_pos, right, right_pos in _rows(gold):
            if match_pos and not left_pos:
                untagged.add((left, right))
            else:
                listed.add(pair := (_word(left, left_pos, match_pos), _word(right, right_pos, match_pos)))
                tags[left_pos or UNTAGGED].add(pair[0])
    pairs, agreed = set().union(*lists), _in_two(lists)
    sources, targets = (vocabulary(visible, language, match_pos) for language in (source, target))
    findable = {(left, right) for left, right in pairs if left in sources and right in targets}
    rest = set() if whole else vocabulary(select_pair(visible, source, target), target, match_pos)
    headwords = {word: number for number, word in enumerate(sorted({left for left, _ in pairs}))}
    judged_words = _in_two({left for left, _ in listed} & sources for listed in lists) or headwords.keys() & sources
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
        lists,
        headwords.keys() & sources,
        judged_words,
        agreed,
        _best_linked({left for left, _ in agreed} & judged_words, visible, source),
    )


def _in_two(sets: Iterable[set[Item]]) -> set[Item]:
    return {item for item, times in Counter(chain.from_iterable(sets)).items() if times > 1}


def _best_linked(words: set[str], entries: pa.Table, language: str) -> set[str]:
    if len(words) <= EVERYDAY:
        return words
    links: set[tuple[str, ...]] = set()
    for side, other in (("source", "target"), ("target", "source")):
        rows = entries.select([side, other, f"{other}_lang"]).filter(is_language(entries, side, language))
        links.update(_tuples(rows.columns))
    translations = Counter(link[0] for link in links)
    return set(sorted(words, key=lambda word: (-translations[word.partition("\t")[0]], word))[:EVERYDAY])


def vocabulary(entries: pa.Table, language: str, match_pos: bool = False) -> set[str]:
    words: set[str] = set()
    for side, other in (("source", "target"), ("target", "source")):
        rows = entries.select([side, f"{side}_pos", f"{other}_pos"]).filter(is_language(entries, side, language))
        if match_pos:
            words.update(_word(word, own or borrowed, True) for word, own, borrowed in _tuples(rows.columns))
        else:
            words.update(rows[side].unique().to_pylist())
    return words


def answers_of(entries: pa.Table, gold: Gold, column: str = "confidence") -> Answers:
    """Return each pair in the order of its first row, with its highest value in the column."""
    answers: Answers = {}
    for pair, value in zip(word_pairs(entries, gold), entries[column].to_pylist(), strict=True):
        if pair:
            answers[pair] = max(value, answers.get(pair, value))
    return answers


def word_pairs(entries: pa.Table, gold: Gold) -> Iterator[WordPair | None]:
    """Yield each row's pair, or None if it is set aside with a pair of the gold that has no part of speech."""
    for left, left_pos, right, right_pos in _rows(entries):
        pair = _word(left, left_pos, gold.match_pos), _word(right, right_pos, gold.match_pos)
        yield pair if pair in gold.pairs or (left, right) not in gold.untagged else None


def _rows(entries: pa.Table) -> Iterator[tuple[str, str, str, str]]:
    """Yield each row's words and parts of speech. A word without one takes its translation's."""
    for left, left_pos, right, right_pos in _tuples(
        entries[name] for name in ("source", "source_pos", "target", "target_pos")
    ):
        yield left, left_pos or right_pos, right, right_pos or left_pos


def _tuples(columns: Iterable[pa.ChunkedArray]) -> Iterator[tuple[str, ...]]:
    return zip(*(column.to_pylist() for column in columns), strict=True)


def _word(spelling: str, pos: str, match_pos: bool) -> str:
    return f"{spelling}\t{pos}" if match_pos else spelling
