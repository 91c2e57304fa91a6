"""Gives an inferred pair the identifiers of its source word's entry and sense, which FLEx needs to merge it."""

from collections import defaultdict

import pyarrow as pa

from lexweave.export.occurrences import Lexeme, Occurrences, Translations, choose, fill, rows_about, words_of
from lexweave.formats.values import GUID

Identifiers = tuple[str, str]  # of the entry and the sense, either of which may be ""


def carry_identifiers(pairs: pa.Table, inputs: pa.Table) -> pa.Table:
    """An entry and a sense come from one row, so that the sense is the entry's own."""
    words = words_of(pairs, "source")
    seen: dict[Lexeme, Occurrences[Identifiers]] = defaultdict(lambda: defaultdict(list))
    for word, partner, (entry, sense) in rows_about(inputs, words, "source", "target", ("source_id", "sense_id")):
        seen[word][entry or "", sense or ""].append(partner)
    choices = [seen.get(word) or seen.get((*word[:2], "")) or {} for word in words]
    chosen = choose(choices, Translations(inputs, words_of(pairs, "target")), _best_identifiers, lambda ids: ids)
    stated = pairs["source_id"].to_pylist()
    fitting = [ids if ids and own in (None, ids[0]) else ("", "") for ids, own in zip(chosen, stated, strict=True)]
    return fill(fill(pairs, "source_id", [ids[0] for ids in fitting]), "sense_id", [ids[1] for ids in fitting])


def _best_identifiers(occurrences: Occurrences[Identifiers], support: dict[Identifiers, int]) -> Identifiers:
    """Only a guid lets FLEx merge."""
    return min(occurrences, key=lambda ids: (not GUID.match(ids[0]), -support.get(ids, 0), -len(occurrences[ids]), ids))
