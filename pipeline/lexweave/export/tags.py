"""Finds the tags that the words of inferred pairs have in the input dictionaries, whether stated or left out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import Any

import pyarrow as pa

from lexweave.dictionary.symbols import (
    GENDERED_SHARE,
    GENDERS,
    NUMBERS,
    POS_SYMBOLS,
    UNDETERMINED_GENDER,
    UNDETERMINED_NUMBER,
    count_lexical,
    split_tags,
)
from lexweave.export.occurrences import SIDES, Lexeme, Occurrences, Spelling, Translations, choose, rows_about
from lexweave.formats.apertium.inflection import gender_of, number_of
from lexweave.formats.apertium.strings import Tags, shared_start
from lexweave.text.pos import part_of_speech

_STEPS = 2  # through how many dictionaries a tag that is left out is looked for
_GENDER_ORDER = {gender: place for place, gender in enumerate(GENDERS)}
_AGREEMENT = frozenset({*GENDERS, *NUMBERS, UNDETERMINED_GENDER, UNDETERMINED_NUMBER})
# Parts of speech that serve the transfer rules of some pairs, and those of the same words elsewhere.
_TRANSFER_SYMBOLS = {"detnt": "det"}

Choices = dict[Lexeme, Occurrences[Tags]]


_Row = tuple[Lexeme, Spelling, Tags, Tags]  # a word, its partner, and the tags of each


def tags_of(inputs: pa.Table, words: list[Lexeme], partners: Translations) -> list[Tags]:
    """Return the tags that each word keeps in every inflection, or none if no input has any."""
    known = _choices(inputs, set(words), _STEPS)
    choices = {word: _with_untagged(word, known) for word in set(words)}
    chosen = choose([choices[word] for word in words], partners, _best, gender_of)
    return [_determined(tags or ()) for tags in chosen]


def _choices(inputs: pa.Table, words: Collection[Lexeme], steps: int) -> Choices:
    """Return the tags that the inputs state for each word, and those that they imply within so many `steps`."""
    rows = [
        (word, partner, split_tags(tags), split_tags(partner_tags))
        for side, other in (SIDES if words else ())
        for word, partner, (tags, partner_tags) in rows_about(
            inputs, words, side, other, (f"{side}_tags", f"{other}_tags")
        )
        if tags
    ]
    stated: Choices = defaultdict(lambda: defaultdict(list))
    for word, partner, tags, partner_tags in rows:
        stated[word][_own_tags(tags, partner_tags)].append(partner)
    implied = _implied(inputs, rows, steps) if steps else []
    genderless = _genderless_languages(stated, rows, implied)
    guessed: Choices = defaultdict(lambda: defaultdict(list))
    for word, partner, tags, _ in implied:
        if word[0] not in genderless or _AGREEMENT.isdisjoint(tags):
            guessed[word][tags].append(partner)
    return {
        word: _merged(own, guessed.get(word, {}), word[0] in genderless) if len(own) > 1 or word in guessed else own
        for word, own in stated.items()
    }


@lru_cache(maxsize=4096)
def _own_tags(tags: Tags, partner: Tags) -> Tags:
    """Return the tags before any that only served this partner. GD and ND stay, as a sign that the word inflects."""
    tags = (_TRANSFER_SYMBOLS.get(tags[0], tags[0]), *tags[1:])
    end = count_lexical(tags)
    if tags[0] not in ("n", "np", "adj"):
        return tags[:end]
    end += tags[end : end + 1] == (UNDETERMINED_GENDER,)
    number = "".join(tags[end : end + 1])
    if number in NUMBERS[:2] and tags[0] != "np" and UNDETERMINED_NUMBER not in partner:
        number = UNDETERMINED_NUMBER if number_of(partner) == "sp" else ""
    return (*tags[:end], number) if number in (*NUMBERS, UNDETERMINED_NUMBER) else tags[:end]


def _implied(inputs: pa.Table, rows: list[_Row], steps: int) -> list[_Row]:
    """Return rows with the tags that Apertium left out because both sides share them.

    Those are the partner's, from any dictionary. Names are the exception: languages tag them too differently.
    """
    even = [row for row in rows if _may_be_short(row[2], row[3]) and row[0][2] != "properNoun"]
    partners = [(*partner, word[2]) for word, partner, _, _ in even]
    known = _choices(inputs, set(partners), steps - 1)
    # A tag that a language mostly goes without beside its partners' is one that it does not have.
    balance = Counter[tuple[str, str]]()
    for (language, tags, partner_tags), count in Counter((row[0][0], row[2], row[3]) for row in rows).items():
        balance.update({(language, tag): count for tag in tags})
        balance.subtract({(language, tag): count for tag in partner_tags[len(tags) :] if tag not in _AGREEMENT})

    @cache
    def left_out(language: str, stated: Tags, choices: tuple[Tags, ...]) -> Tags:
        fullest = shared_start(tags for tags in choices if not _stops_short(tags, choices))
        more = fullest[len(stated) :] if fullest[: len(stated)] == stated else ()
        return more if all(balance[language, tag] >= 0 for tag in more) else ()

    return [
        (word, partner, tags + more, partner_tags)
        for (word, partner, tags, partner_tags), lexeme in zip(even, partners, strict=True)
        if (more := left_out(word[0], partner_tags, tuple(known.get(lexeme, ()))))
    ]


@lru_cache(maxsize=4096)
def _may_be_short(tags: Tags, partner: Tags) -> bool:
    return len(tags) == len(partner) == count_lexical(tags)


def _stops_short(tags: Tags, others: Iterable[Tags]) -> bool:
    return any(len(other) > len(tags) and other[: len(tags)] == tags for other in others)


def _genderless_languages(stated: Choices, rows: list[_Row], implied: list[_Row]) -> set[str]:
    """Return the languages whose nouns have no gender, though one dictionary may mark an English noun's natural one.

    Beside a language without genders, the partner's is written. Beside one with genders it is mostly left out, and
    a close relative states few genders only because few differ.
    """
    left_out = Counter(word[0] for word, _, tags, _ in implied if tags[0] == "n" and gender_of(tags))
    sharing = left_out - Counter(word[0] for word, _, tags, other in rows if tags == ("n",) and gender_of(other))
    nouns, gendered = Counter[str](), Counter[str]()
    for word, choices in stated.items():
        if word[2] in ("noun", ""):
            nouns[word[0]] += 1
            gendered[word[0]] += any(map(gender_of, choices))
    least = {language: 1 if language in sharing else GENDERED_SHARE * count for language, count in nouns.items()}
    return {language for language in nouns if gendered[language] < least[language]}


def _merged(stated: Occurrences[Tags], guessed: Occurrences[Tags], genderless: bool) -> Occurrences[Tags]:
    """Return a word's choices. A stated gender beats a guessed one, and either beats tags that may have left it out."""
    if genderless:
        return {
            tags: rows for tags, rows in stated.items() if tags[0] != "n" or not gender_of(tags)
        } | guessed or stated
    choices = dict(_with_gender(stated))
    settled = [tags for tags in choices if _AGREEMENT.intersection(tags)]
    for tags, partners in guessed.items():
        if not settled or any(tags[: len(own)] == own for own in settled):
            choices[tags] = choices.get(tags, []) + partners
    return _with_gender(choices) if not settled else choices


def _with_gender(choices: Occurrences[Tags]) -> Occurrences[Tags]:
    """Return the choices that say most of the gender. Beside GD, a gender is only one in which the word inflects."""
    if len(choices) < 2:
        return choices
    return (
        {tags: rows for tags, rows in choices.items() if UNDETERMINED_GENDER in tags}
        or {tags: rows for tags, rows in choices.items() if gender_of(tags)}
        or choices
    )


def _with_untagged(word: Lexeme, known: Choices) -> Occurrences[Tags]:
    """Return a word's choices, with those that fit it from rows that give its spelling no part of speech."""
    choices = dict(known.get(word, {}))
    for tags, partners in known.get((*word[:2], ""), {}).items() if word[2] else ():
        if tags[0] == POS_SYMBOLS.get(word[2]) or part_of_speech(tags[0]) == word[2]:
            choices[tags] = choices.get(tags, []) + partners
    return _with_gender(choices)


def _best(occurrences: Occurrences[Tags], support: dict[Tags, int]) -> Tags:
    def rank(tags: Tags) -> tuple[Any, ...]:
        # Shared tags are often left out, so a row that stops short is weak evidence against one that goes on.
        votes = len(occurrences[tags]) * (1 if _stops_short(tags, occurrences) else 3)
        return -support.get(tags, 0), -votes, _GENDER_ORDER.get(gender_of(tags), -1), tags

    return min(occurrences, key=rank)


def _determined(tags: Tags) -> Tags:
    ends = [place for place, tag in enumerate(tags) if tag in (UNDETERMINED_GENDER, UNDETERMINED_NUMBER)]
    return tags[: min(ends, default=len(tags))]
