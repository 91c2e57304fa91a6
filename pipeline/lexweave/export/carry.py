"""Gives inferred pairs the tags, lookup forms and identifiers that their words have in the input dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.symbols import (
    GENDERED_SHARE,
    GENDERS,
    POS_SYMBOLS,
    UNDETERMINED_GENDER,
    gender_in_tags,
    own_tags,
    without_sense_suffix,
)
from lexweave.formats.values import GUID
from lexweave.text.columns import single, strings
from lexweave.text.pos import part_of_speech

Value = TypeVar("Value", bound=Hashable)
Spelling = tuple[str, str]  # language, spelling
Word = tuple[str, str, str]  # language, spelling, part of speech
Sightings = dict[Value, list[Spelling]]  # each value that a word has, with the partner in every row that gives it
Identifiers = tuple[str, str]  # of the entry and the sense, either of which may be ""

_SIDES = (("source", "target"), ("target", "source"))
_ANY_GENDER = frozenset({*GENDERS, UNDETERMINED_GENDER})
_GENDER_ORDER = {gender: place for place, gender in enumerate(GENDERS)}


def carry_details(pairs: pa.Table, inputs: pa.Table) -> pa.Table:
    """`pairs` with its null tags, forms and identifiers filled in. The order of `inputs` does not matter.

    Where a word has several values, the commonest wins. Genders and senses also tell homographs apart, so for them a
    value that the word has beside one of its new partner's translations comes first.
    """
    carried = ("source_tags", "target_tags", "source_form", "target_form", "source_id", "sense_id")
    if not len(pairs) or all(inputs[name].null_count == len(inputs) for name in carried):
        return pairs
    words = {side: _words(pairs, side) for side in ("source", "target")}
    partners = {side: _Translations(inputs, words[other]) for side, other in _SIDES}
    tags = {side: _tags(inputs, words[side], partners[side]) for side in words}
    for side, other in _SIDES:
        pairs = _fill(pairs, f"{side}_tags", list(map(_with_kind, words[side], tags[side], tags[other])))
        pairs = _fill(pairs, f"{side}_form", _forms(inputs, words[side]))
    return _fill_identifiers(pairs, _identifiers(inputs, words["source"], partners["source"]))


class _Translations:
    """What the inputs pair each of some words with. Only the words that are asked about are looked up."""

    def __init__(self, inputs: pa.Table, words: list[Word]) -> None:
        self._inputs, self._words = inputs, words

    def of_rows(self, rows: Sequence[int]) -> dict[int, set[Spelling]]:
        found: dict[Spelling, set[Spelling]] = defaultdict(set)
        for side, other in _SIDES if rows else ():
            for word, partner, _ in _rows(self._inputs, [self._words[row] for row in rows], side, other, ()):
                found[word[:2]].add(partner)
        return {row: found[self._words[row][:2]] for row in rows}


def _tags(inputs: pa.Table, words: list[Word], partners: _Translations) -> list[str | None]:
    seen: dict[Word, Sightings[str]] = defaultdict(lambda: defaultdict(list))
    unstated: list[tuple[Word, Spelling]] = []
    bare_beside_gender = Counter[str]()
    for side, other in _SIDES:
        for word, partner, (tags, partner_tags) in _rows(inputs, words, side, other, (f"{side}_tags", f"{other}_tags")):
            if tags == partner_tags == "n":
                unstated.append((word, partner))
            elif tags:
                seen[word][own_tags(tags)].append(partner)
                bare_beside_gender[word[0]] += tags == "n" and bool(gender_in_tags(partner_tags))
    # Apertium leaves out a gender that both sides share, so the partner's, from any dictionary, is the word's too.
    genders = _sole_genders(inputs, {(*partner, "noun") for _, partner in unstated})
    left_out = Counter(word[0] for word, partner in unstated if partner in genders)
    genderless = _genderless_languages(seen, [word for word, _ in unstated], set(left_out - bare_beside_gender))
    for word, partner in unstated:
        shared = partner in genders and word[0] not in genderless
        seen[word][f"n.{genders[partner]}" if shared else "n"].append(partner)
    choices = {word: _tag_choices(word, seen, word[0] in genderless) for word in set(words)}
    return _choose([choices[word] for word in words], partners, _best_tags, gender_in_tags)


def _sole_genders(inputs: pa.Table, nouns: set[Word]) -> dict[Spelling, str]:
    """The gender of each noun that has only one."""
    found: dict[Spelling, set[str]] = defaultdict(set)
    for side, other in _SIDES if nouns else ():
        for word, _, (tags,) in _rows(inputs, nouns, side, other, (f"{side}_tags",)):
            if tags.startswith("n."):
                found[word[:2]].update(_ANY_GENDER.intersection(tags.split(".")))
    return {noun: min(genders) for noun, genders in found.items() if len(genders) == 1 and genders <= GENDERS.keys()}


def _with_kind(word: Word, tags: str | None, partner_tags: str | None) -> str | None:
    """A name or a pronoun whose kind no dictionary states is of its partner's kind: a surname for a surname."""
    symbol, kind, *_ = f"{partner_tags or ''}.".split(".")
    if symbol in ("np", "prn", "det") and kind and kind not in GENDERS and (tags or POS_SYMBOLS.get(word[2])) == symbol:
        return f"{symbol}.{kind}"
    return tags


def _genderless_languages(seen: dict[Word, Sightings[str]], unstated: list[Word], sharing: set[str]) -> set[str]:
    """One dictionary may mark an English noun's natural gender, which the analyser of another pair never gives.

    Beside a language without genders, the partner's is written. `sharing` are the languages beside which it is mostly
    left out: they state few genders only because few differ.
    """
    nouns, gendered = Counter[str](), Counter[str]()
    for word in {*seen, *unstated}:
        if word[2] in ("noun", ""):
            nouns[word[0]] += 1
            gendered[word[0]] += any(map(gender_in_tags, seen.get(word, ())))
    least = {language: 1 if language in sharing else GENDERED_SHARE * count for language, count in nouns.items()}
    return {language for language in nouns if gendered[language] < least[language]}


def _tag_choices(word: Word, seen: dict[Word, Sightings[str]], genderless: bool) -> Sightings[str]:
    """Tags with a gender beat those without, which may only have left it out."""
    choices = dict(seen.get(word, {}))
    for tags, partners in seen.get((*word[:2], ""), {}).items() if word[2] else ():
        symbol = tags.partition(".")[0]
        if symbol == POS_SYMBOLS.get(word[2]) or part_of_speech(symbol) == word[2]:
            choices[tags] = choices.get(tags, []) + partners
    wants_gender = not (genderless and word[2] == "noun")
    return {tags: rows for tags, rows in choices.items() if bool(gender_in_tags(tags)) == wants_gender} or choices


def _best_tags(sightings: Sightings[str], support: dict[str, int]) -> str:
    def rank(tags: str) -> tuple[Any, ...]:
        # Shared tags are often left out, so a row that stops short is weak evidence against one that goes on.
        stops_short = any(other.startswith(f"{tags}.") for other in sightings)
        votes = len(sightings[tags]) * (1 if stops_short else 3)
        return -support.get(tags, 0), -votes, _GENDER_ORDER.get(gender_in_tags(tags), -1), tags

    return min(sightings, key=rank)


def _forms(inputs: pa.Table, words: list[Word]) -> list[str | None]:
    seen: dict[Word, Counter[str]] = defaultdict(Counter)
    for side, other in _SIDES:
        for word, _, (form,) in _rows(inputs, words, side, other, (f"{side}_form",)):
            if (general := without_sense_suffix(form)) != word[1]:
                seen[word][general] += 1
    best = {word: min(forms, key=lambda form: (-forms[form], form)) for word, forms in seen.items()}
    return [best.get(word) or best.get((*word[:2], "")) for word in words]


def _identifiers(inputs: pa.Table, words: list[Word], partners: _Translations) -> list[Identifiers | None]:
    """An entry and a sense come from one row, so that the sense is the entry's own."""
    seen: dict[Word, Sightings[Identifiers]] = defaultdict(lambda: defaultdict(list))
    for word, partner, (entry, sense) in _rows(inputs, words, "source", "target", ("source_id", "sense_id")):
        seen[word][entry or "", sense or ""].append(partner)
    choices = [seen.get(word) or seen.get((*word[:2], "")) or {} for word in words]
    return _choose(choices, partners, _best_identifiers, lambda identifiers: identifiers)


def _best_identifiers(sightings: Sightings[Identifiers], support: dict[Identifiers, int]) -> Identifiers:
    """Only a guid lets FLEx merge."""
    return min(sightings, key=lambda ids: (not GUID.match(ids[0]), -support.get(ids, 0), -len(sightings[ids]), ids))


def _choose(
    choices: list[Sightings[Value]],
    partners: _Translations,
    best: Callable[[Sightings[Value], dict[Value, int]], Value],
    meaning: Callable[[Value], Hashable],
) -> list[Value | None]:
    """The best value for each row. Values of one `meaning` share the support of the partner's translations."""
    doubtful = [row for row, values in enumerate(choices) if len(values) > 1 and len(set(map(meaning, values))) > 1]
    translations = partners.of_rows(doubtful)
    chosen: list[Value | None] = []
    for row, values in enumerate(choices):
        if len(values) < 2:
            chosen.append(next(iter(values), None))
            continue
        shared = Counter[Hashable]()
        for value, beside in values.items() if row in translations else ():
            shared[meaning(value)] += len(translations[row].intersection(beside))
        chosen.append(best(values, {value: shared[meaning(value)] for value in values}))
    return chosen


def _rows(
    inputs: pa.Table, words: Iterable[Word], side: str, other: str, details: tuple[str, ...]
) -> Iterator[tuple[Word, Spelling, tuple[Any, ...]]]:
    """The word, its partner and the details of the rows that may be about one of `words` and have any of `details`."""
    if details and all(inputs[name].null_count == len(inputs) for name in details):
        return iter(())
    languages, spellings = (strings(list(set(column))) for column in list(zip(*words, strict=True))[:2])
    wanted = pc.is_in(inputs[f"{side}_lang"], languages)
    if details:
        wanted = pc.and_(wanted, reduce(pc.or_, (pc.is_valid(inputs[name]) for name in details)))
    rows = inputs.select([f"{side}_lang", side, f"{side}_pos", f"{other}_lang", other, *details]).filter(wanted)
    rows = rows.filter(pc.is_in(rows[side], spellings))
    partners = zip(rows[f"{other}_lang"].to_pylist(), rows[other].to_pylist(), strict=True)
    values = zip(*(rows[name].to_pylist() for name in details), strict=True) if details else [()] * len(rows)
    return zip(_words(rows, side), partners, values, strict=True)


def _words(table: pa.Table, side: str) -> list[Word]:
    return list(zip(*(table[name].to_pylist() for name in (f"{side}_lang", side, f"{side}_pos")), strict=True))


def _fill_identifiers(pairs: pa.Table, chosen: list[Identifiers | None]) -> pa.Table:
    stated = pairs["source_id"].to_pylist()
    fitting = [ids if ids and own in (None, ids[0]) else ("", "") for ids, own in zip(chosen, stated, strict=True)]
    return _fill(_fill(pairs, "source_id", [ids[0] for ids in fitting]), "sense_id", [ids[1] for ids in fitting])


def _fill(pairs: pa.Table, name: str, values: Sequence[str | None]) -> pa.Table:
    filled = pc.coalesce(single(pairs[name]), strings([value or None for value in values]))
    return pairs.set_column(pairs.schema.get_field_index(name), pairs.schema.field(name), filled)
