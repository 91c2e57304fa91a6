"""Gives inferred pairs the tags, lookup forms and identifiers that their words have in the input dictionaries."""

from collections import Counter, defaultdict
from typing import Any

import pyarrow as pa

from lexweave.dictionary.symbols import (
    GENDERED_SHARE,
    GENDERS,
    POS_SYMBOLS,
    UNDETERMINED_GENDER,
    gender_in_tags,
    own_tags,
    without_sense_suffix,
)
from lexweave.export.identifiers import carry_identifiers
from lexweave.export.occurrences import (
    SIDES,
    Lexeme,
    Occurrences,
    Spelling,
    Translations,
    choose,
    fill,
    rows_about,
    words_of,
)
from lexweave.text.pos import part_of_speech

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
    words = {side: words_of(pairs, side) for side in ("source", "target")}
    partners = {side: Translations(inputs, words[other]) for side, other in SIDES}
    tags = {side: _tags(inputs, words[side], partners[side]) for side in words}
    for side, other in SIDES:
        pairs = fill(pairs, f"{side}_tags", list(map(_with_kind, words[side], tags[side], tags[other])))
        pairs = fill(pairs, f"{side}_form", _forms(inputs, words[side]))
    return carry_identifiers(pairs, inputs)


def _tags(inputs: pa.Table, words: list[Lexeme], partners: Translations) -> list[str | None]:
    seen: dict[Lexeme, Occurrences[str]] = defaultdict(lambda: defaultdict(list))
    unstated: list[tuple[Lexeme, Spelling]] = []
    bare_beside_gender = Counter[str]()
    for side, other in SIDES:
        for word, partner, (tags, partner_tags) in rows_about(
            inputs, words, side, other, (f"{side}_tags", f"{other}_tags")
        ):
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
    return choose([choices[word] for word in words], partners, _best_tags, gender_in_tags)


def _sole_genders(inputs: pa.Table, nouns: set[Lexeme]) -> dict[Spelling, str]:
    """The gender of each noun that has only one."""
    found: dict[Spelling, set[str]] = defaultdict(set)
    for side, other in SIDES if nouns else ():
        for word, _, (tags,) in rows_about(inputs, nouns, side, other, (f"{side}_tags",)):
            if tags.startswith("n."):
                found[word[:2]].update(_ANY_GENDER.intersection(tags.split(".")))
    return {noun: min(genders) for noun, genders in found.items() if len(genders) == 1 and genders <= GENDERS.keys()}


def _with_kind(word: Lexeme, tags: str | None, partner_tags: str | None) -> str | None:
    """A name or a pronoun whose kind no dictionary states is of its partner's kind: a surname for a surname."""
    symbol, kind, *_ = f"{partner_tags or ''}.".split(".")
    if symbol in ("np", "prn", "det") and kind and kind not in GENDERS and (tags or POS_SYMBOLS.get(word[2])) == symbol:
        return f"{symbol}.{kind}"
    return tags


def _genderless_languages(seen: dict[Lexeme, Occurrences[str]], unstated: list[Lexeme], sharing: set[str]) -> set[str]:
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


def _tag_choices(word: Lexeme, seen: dict[Lexeme, Occurrences[str]], genderless: bool) -> Occurrences[str]:
    """Tags with a gender beat those without, which may only have left it out."""
    choices = dict(seen.get(word, {}))
    for tags, partners in seen.get((*word[:2], ""), {}).items() if word[2] else ():
        symbol = tags.partition(".")[0]
        if symbol == POS_SYMBOLS.get(word[2]) or part_of_speech(symbol) == word[2]:
            choices[tags] = choices.get(tags, []) + partners
    wants_gender = not (genderless and word[2] == "noun")
    return {tags: rows for tags, rows in choices.items() if bool(gender_in_tags(tags)) == wants_gender} or choices


def _best_tags(occurrences: Occurrences[str], support: dict[str, int]) -> str:
    def rank(tags: str) -> tuple[Any, ...]:
        # Shared tags are often left out, so a row that stops short is weak evidence against one that goes on.
        stops_short = any(other.startswith(f"{tags}.") for other in occurrences)
        votes = len(occurrences[tags]) * (1 if stops_short else 3)
        return -support.get(tags, 0), -votes, _GENDER_ORDER.get(gender_in_tags(tags), -1), tags

    return min(occurrences, key=rank)


def _forms(inputs: pa.Table, words: list[Lexeme]) -> list[str | None]:
    seen: dict[Lexeme, Counter[str]] = defaultdict(Counter)
    for side, other in SIDES:
        for word, _, (form,) in rows_about(inputs, words, side, other, (f"{side}_form",)):
            if (general := without_sense_suffix(form)) != word[1]:
                seen[word][general] += 1
    best = {word: min(forms, key=lambda form: (-forms[form], form)) for word, forms in seen.items()}
    return [best.get(word) or best.get((*word[:2], "")) for word in words]
