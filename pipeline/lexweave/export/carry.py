"""Gives inferred pairs the tags and lookup forms that their words have in the input dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.symbols import POS_SYMBOLS, split_tags, without_sense_suffix
from lexweave.export.names import NameTags, complete_names
from lexweave.export.occurrences import SIDES, Lexeme, Translations, rows_about, words_of
from lexweave.export.tags import tags_of
from lexweave.formats.apertium.strings import Tags
from lexweave.text.columns import lookup, single, strings, take, to_numpy, with_columns


def carry_details(pairs: pa.Table, inputs: pa.Table) -> pa.Table:
    """Return `pairs` with tags and forms in the rows that lack tags. The order of `inputs` does not matter.

    Where a word has several values, the commonest wins. Genders and senses also tell homographs apart, so for them a
    value that the word has beside one of its new partner's translations comes first.
    """
    carried = ("source_tags", "target_tags", "source_form", "target_form")
    if not len(pairs) or all(inputs[name].null_count == len(inputs) for name in carried):
        return pairs
    lacking = to_numpy(pc.or_(pairs["source_tags"].is_null(), pairs["target_tags"].is_null()))
    if not lacking.any():
        return pairs
    sources, targets = (words_of(take(pairs, lacking), side) for side, _ in SIDES)
    words = sources + targets
    tags = tags_of(inputs, words, Translations(inputs, targets + sources))
    completed = zip(*_completed(inputs, sources, targets, tags[: len(sources)], tags[len(sources) :]), strict=True)
    forms = _forms(inputs, words)
    places, columns = np.where(lacking, np.cumsum(lacking) - 1, -1), {}
    for (side, _), own, start in zip(SIDES, completed, (0, len(sources)), strict=True):
        found = {"tags": [".".join(each) or None for each in own], "form": forms[start : start + len(sources)]}
        for name, values in found.items():
            columns[f"{side}_{name}"] = pc.coalesce(single(pairs[f"{side}_{name}"]), lookup(strings(values), places))
    return with_columns(pairs, **columns)


def _completed(
    inputs: pa.Table, sources: list[Lexeme], targets: list[Lexeme], lefts: list[Tags], rights: list[Tags]
) -> Iterator[tuple[Tags, Tags]]:
    """Yield each pair's tags. A name, pronoun or determiner takes from its partner those that no dictionary gives."""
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
    """Return the lookup form that each word has most often, if that is not its spelling."""
    seen: dict[Lexeme, Counter[str]] = defaultdict(Counter)
    for side, other in SIDES:
        for word, _, (form,) in rows_about(inputs, words, side, other, (f"{side}_form",)):
            if (general := without_sense_suffix(form)) != word[1]:
                seen[word][general] += 1
    best = {word: min(forms, key=lambda form: (-forms[form], form)) for word, forms in seen.items()}
    return [best.get(word) or best.get((*word[:2], "")) for word in words]
