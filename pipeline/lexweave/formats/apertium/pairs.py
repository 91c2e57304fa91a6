"""Finds the pairs of words among the strings that a bidix entry expands to."""

from lexweave.formats.apertium.paradigms import Expansion
from lexweave.formats.apertium.strings import (
    Tags,
    lemma_and_tags,
)

_VERB, _ADJECTIVE = ("vblex",), ("adj",)

# Two lemmas and their first tags -> their tags and directions
Pairs = dict[tuple[str, str, Tags, Tags], tuple[Tags, Tags, int]]


def distinct_pairs(expansions: list[Expansion]) -> Pairs:
    """One pair for each two lemmas and parts of speech, with the tags that all its inflections start with."""
    pairs: Pairs = {}
    for left_string, right_string, directions in expansions:
        left, right = lemma_and_tags(left_string), lemma_and_tags(right_string)
        if left is None or right is None:
            continue
        left_tags, right_tags = left[1], right[1]
        key = (left[0], right[0], left_tags[:1], right_tags[:1])
        if known := pairs.get(key):
            left_tags, right_tags = _shared_start(known[0], left_tags), _shared_start(known[1], right_tags)
            directions |= known[2]
        pairs[key] = (left_tags, right_tags, directions)
    return _without_participles(pairs) if len(pairs) > 1 else pairs


def _without_participles(pairs: Pairs) -> Pairs:
    """Some paradigms tag a verb's participles as adjectives. The verb's lemma is not an adjective for that."""
    verbs = {key[:2] for key in pairs if _VERB in key[2:]}
    return {key: pair for key, pair in pairs.items() if key[:2] not in verbs or _ADJECTIVE not in key[2:]}


def _shared_start(first: Tags, second: Tags) -> Tags:
    while second[: len(first)] != first:
        first = first[:-1]
    return first
