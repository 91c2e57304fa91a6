"""Finds the pairs of words among the strings that a bidix entry expands to."""

from collections.abc import Iterable, Sequence

from lexweave.dictionary.symbols import UNDETERMINED_GENDER, UNDETERMINED_NUMBER
from lexweave.formats.apertium.paradigms import Expansion
from lexweave.formats.apertium.strings import Rule, Tags, lemma_and_tags

_VERB, _ADJECTIVE = ("vblex",), ("adj",)
_UNDETERMINED = frozenset({UNDETERMINED_GENDER, UNDETERMINED_NUMBER})

Pairs = dict[tuple[str, str, Tags, Tags], list[Rule]]  # by two lemmas and their first tags


def distinct_pairs(expansions: Iterable[Expansion]) -> Pairs:
    """Return one pair for each two lemmas and parts of speech."""
    pairs: Pairs = {}
    for left_string, right_string, directions in expansions:
        left, right = lemma_and_tags(left_string), lemma_and_tags(right_string)
        if left and right:
            key = (left[0], right[0], left[1][:1], right[1][:1])
            pairs.setdefault(key, []).append(Rule(left[1], right[1], directions))
    return _without_participles(pairs) if len(pairs) > 1 else pairs


def _without_participles(pairs: Pairs) -> Pairs:
    """Drop a verb's participles that are tagged as adjectives. Its lemma is not an adjective for that."""
    verbs = {key[:2] for key in pairs if _VERB in key[2:]}
    return {key: pair for key, pair in pairs.items() if key[:2] not in verbs or _ADJECTIVE not in key[2:]}


def summary(rules: Sequence[Rule]) -> Rule:
    """Return the tags that all of a pair's inflections start with, and the directions in which any translates."""
    if len(rules) == 1:
        return rules[0]
    lefts, rights, directions = zip(*rules, strict=True)
    return Rule(_shared_start(lefts), _shared_start(rights), sum({way & bit for way in directions for bit in (1, 2)}))


def _shared_start(inflections: Sequence[Tags]) -> Tags:
    """Return the first tags that all share. GD stands for the genders beside it, and ND for the numbers."""
    shared: list[str] = []
    for column in map(set, zip(*inflections, strict=False)):
        if len(symbols := column & _UNDETERMINED or column) > 1:
            break
        shared += symbols
    return tuple(shared)
