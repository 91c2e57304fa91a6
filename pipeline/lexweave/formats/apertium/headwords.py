"""Finds the words of new pairs in the monodixes."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from lexweave.dictionary.symbols import POS_SYMBOLS, UNDETERMINED_GENDER
from lexweave.formats.apertium.candidates import Candidate, Side
from lexweave.formats.apertium.inflection import Analyses, class_of, degree_of, gender_of, inflection_of
from lexweave.formats.apertium.monodix import Headword, Monodix
from lexweave.formats.apertium.strings import Tags, key_of, shared_start
from lexweave.text.pos import word_class


class Missing(NamedTuple):
    candidate: Candidate
    side: int  # of the word that its monodix lacks


def look_up(
    candidates: Sequence[Candidate], monodixes: Sequence[Monodix | None]
) -> tuple[list[Candidate], list[Missing]]:
    """Return the candidates whose words the monodixes have, with their lemmas and tags, and the missing words."""
    found, missing = [], []
    for candidate in candidates:
        left, right = candidate.sides
        options = _options(left, right, monodixes[0]), _options(right, left, monodixes[1])
        alike = (pair for pair in product(*options) if class_of(pair[0].tags[:1]) == class_of(pair[1].tags[:1]))
        left, right = next(alike, (next(iter(options[0]), left), next(iter(options[1]), right)))
        looked_up = candidate._replace(sides=(left, right))
        if not all(options):
            missing += [Missing(looked_up, side) for side in (0, 1) if not options[side]]
        elif (
            left.analyses and right.analyses and [class_of(left.tags[:1]), class_of(right.tags[:1])].count("verb") == 1
        ):
            found.append(looked_up._replace(directions=0, reserve=0))  # only a verb can take a verb's tenses
        else:
            found.append(looked_up)
    return found, missing


def _options(word: Side, partner: Side, monodix: Monodix | None) -> list[Side]:
    """Return the monodix's words of this spelling and part of speech, the likeliest first."""
    if monodix is None:
        return [word]
    wanted = word_class(word.pos) or class_of(word.tags[:1] or partner.tags[:1])

    def rank(headword: Headword) -> tuple[bool, ...]:
        symbol, generated = (headword.symbol,), inflection_of(headword.analyses).generated
        usual = headword.symbol == POS_SYMBOLS.get(word.pos, "n")
        return (
            not generated,
            symbol != word.tags[:1],
            symbol != partner.tags[:1],
            not usual,
            headword.lemma != word.lemma,
        )

    fitting = (
        headword
        for headword in monodix.get(key_of(word.spelling), ())
        if not wanted or (headword.symbol,) == word.tags[:1] or class_of((headword.symbol,)) == wanted
    )
    return [
        word._replace(lemma=lemma, tags=_tags(analyses, word.tags, partner.tags), analyses=analyses, variant=variant)
        for lemma, _, analyses, _, variant, *_ in sorted(fitting, key=rank)
    ]


@lru_cache(maxsize=4096)
def _tags(analyses: Analyses, stated: Tags, partner: Tags) -> Tags:
    """Return the tags that a bidix would write. The `stated` tags choose among its homographs."""
    inflection = inflection_of(analyses)
    cells = inflection.generated or inflection.analysed
    cells = frozenset(cell for cell in cells if not degree_of(cell)) or cells
    if stated[:1] in (("n",), ("np",)):
        cells = frozenset(cell for cell in cells if cell[:2] == stated[:2]) or cells
    tags = shared_start(cells)
    if tags[0] in ("np", "prn", "det") and len(stated) == len(partner) > 0:
        return tags[: len(stated)]  # the rest is as the partner's, for all that is known of it
    return (*tags, UNDETERMINED_GENDER) if tags == ("n",) and any(map(gender_of, cells)) else tags
