"""Gives inferred pairs the tags, lookup forms and identifiers that their words have in the input dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial

import pyarrow as pa

from lexweave.dictionary.symbols import POS_SYMBOLS, split_tags, without_sense_suffix
from lexweave.export.names import NameTags, complete_names
from lexweave.export.occurrences import SIDES, Lexeme, Translations, fill, rows_about, words_of
from lexweave.export.tags import tags_of
from lexweave.formats.apertium.strings import Tags


def carry_details(pairs: pa.Table, inputs: pa.Table) -> pa.Table:
    """`pairs` with its null tags, forms and identifiers filled in. The order of `inputs` does not matter.

    Where a word has several values, the commonest wins. Genders and senses also tell homographs apart, so for them a
    value that the word has beside one of its new partner's translations comes first.
    """
    carried = ("source_tags", "target_tags", "source_form", "target_form")
    if not len(pairs) or all(inputs[name].null_count == len(inputs) for name in carried):
        return pairs
    words = {side: words_of(pairs, side) for side in ("source", "target")}
    found = [tags_of(inputs, words[side], Translations(inputs, words[other])) for side, other in SIDES]
    for side, tags in zip(
        words, zip(*_completed(inputs, words["source"], words["target"], *found), strict=True), strict=True
    ):
        pairs = fill(pairs, f"{side}_tags", list(map(".".join, tags)))
        pairs = fill(pairs, f"{side}_form", _forms(inputs, words[side]))
    return pairs


def _completed(
    inputs: pa.Table, sources: list[Lexeme], targets: list[Lexeme], lefts: list[Tags], rights: list[Tags]
) -> Iterator[tuple[Tags, Tags]]:
    """A name, a pronoun or a determiner takes from its partner the tags that no dictionary gives it."""
    name_tags, complete = cache(partial(NameTags, inputs)), cache(complete_names)
    for source, target, left, right in zip(sources, targets, lefts, rights, strict=True):
        own, other = left or split_tags(POS_SYMBOLS.get(source[2])), right or split_tags(POS_SYMBOLS.get(target[2]))
        if (left or right) and own[:1] == other[:1] == ("np",):
            yield complete(own, other, (name_tags(source[0]), name_tags(target[0])))
        elif (left or right) and own[:1] == other[:1] and own[0] in ("prn", "det") and 1 in (len(own), len(other)):
            yield max(own, other), max(own, other)
        else:
            yield left, right


def _forms(inputs: pa.Table, words: list[Lexeme]) -> list[str | None]:
    seen: dict[Lexeme, Counter[str]] = defaultdict(Counter)
    for side, other in SIDES:
        for word, _, (form,) in rows_about(inputs, words, side, other, (f"{side}_form",)):
            if (general := without_sense_suffix(form)) != word[1]:
                seen[word][general] += 1
    best = {word: min(forms, key=lambda form: (-forms[form], form)) for word, forms in seen.items()}
    return [best.get(word) or best.get((*word[:2], "")) for word in words]
