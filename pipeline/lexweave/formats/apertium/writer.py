"""Writes an Apertium bilingual dictionary that compiles in both directions and gives each word one translation.

`lt-proc -b` finds the longest entry that starts a word's analysis, and copies the remaining tags to the translation.
So an entry must name every tag that belongs to the word itself, such as a noun's gender, and no other.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexweave.dictionary.directions import DIRECTIONS, defaults, direction_codes
from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.symbols import (
    GENDERED_SHARE,
    GENDERS,
    POS_SYMBOLS,
    UNDETERMINED_GENDER,
    gender_in_tags,
    without_numbering,
)
from lexweave.errors import InputError
from lexweave.formats.values import Row, Word, confidence_text, credit_text, licences_of, rows_of
from lexweave.formats.xml.writing import attributes, comment, escape, write_xml

AUTHOR = "lexweave"
# Remarks in `c`, after the confidence.
ALTERNATIVE = "not a default"  # why the entry is ignored; lexweave still reads it
LITERAL = "number is spelling"  # what looks like a sense number is not one

_SIDES = ("left", "right")


class _Side(NamedTuple):
    """What the transducer looks up."""

    form: str
    tags: str


_Pair = tuple[_Side, _Side]


def write(dictionary: Dictionary, path: Path) -> None:
    rows = rows_of(dictionary)
    languages = sorted({f"{row.source.language} > {row.target.language}" for row in rows})
    if len(languages) > 1:
        problem = f"a .dix file holds one language pair, but there are {len(languages)} ({', '.join(languages[:6])})"
        raise InputError(path, f"{problem}; choose one with --pair")
    header = [f"Written by {AUTHOR}.", *(f"Languages: {pair}" for pair in languages)]
    header += [f"Source: {credit_text(credit)}" for credit in dictionary.credits]
    if licences := licences_of(dictionary.credits):
        header.append(f"Licence: {licences}")
    write_xml(path, _lines(header, _merged(rows)))


def _lines(header: list[str], rows: dict[_Pair, Row]) -> Iterator[str]:
    pairs = list(rows)
    genders = _OpenGenders(pairs)
    open_sides = [genders.open_side(pair) for pair in pairs]
    used = sorted({side for side in open_sides if side is not None})
    symbols = {symbol for pair in pairs for side in pair for symbol in side.tags.split(".") if symbol}
    symbols.update(symbol for side in used for symbol in (*genders.of_side[side], UNDETERMINED_GENDER))
    yield from (comment(header), "<dictionary>", "  <alphabet/>")
    if symbols:
        yield from ("  <sdefs>", *(f'    <sdef n="{escape(symbol)}"/>' for symbol in sorted(symbols)), "  </sdefs>")
    if used:
        yield from ("  <pardefs>", *(line for side in used for line in genders.paradigm(side)), "  </pardefs>")
    yield '  <section id="main" type="standard">'
    for (pair, row), direction, side in zip(rows.items(), _directions(rows), open_sides, strict=True):
        paradigm = "" if side is None else f'<par n="any_gender_{_SIDES[side]}"/>'
        yield f"    <e{_entry_attributes(row, direction)}>{_pair_markup(pair, row)}{paradigm}</e>"
    yield from ("  </section>", "</dictionary>")


def _merged(rows: list[Row]) -> dict[_Pair, Row]:
    """Rows that the transducer cannot tell apart, such as one pair in two senses, become one."""
    sources, targets = _with_known_tags([row.source for row in rows]), _with_known_tags([row.target for row in rows])
    merged: dict[_Pair, Row] = {}
    for row, source, target in zip(rows, sources, targets, strict=True):
        left, right = _tags_or_pos(source), _tags_or_pos(target)
        # An untagged side would receive the other's part of speech twice, or never.
        pair = (
            _Side(source.form or source.spelling, left or right.partition(".")[0]),
            _Side(target.form or target.spelling, right or left.partition(".")[0]),
        )
        merged[pair] = _either(merged[pair], row) if pair in merged else row
    return merged


def _with_known_tags(words: list[Word]) -> list[Word]:
    """A word without tags takes those that its other rows give, if they agree."""
    known: dict[tuple[str, str], str | None] = {}
    for word in words:
        if word.tags and known.setdefault(word[:2], word.tags) != word.tags:
            known[word[:2]] = None
    return [word if word.tags or word[:2] not in known else word._replace(tags=known[word[:2]]) for word in words]


def _tags_or_pos(word: Word) -> str:
    return ".".join(filter(None, (word.tags or "").split("."))) or POS_SYMBOLS.get(word.pos, "")


def _either(first: Row, second: Row) -> Row:
    stated = [DIRECTIONS.index(row.direction) for row in (first, second) if row.direction in DIRECTIONS]
    confidences = [row.confidence for row in (first, second) if row.confidence is not None]
    direction = DIRECTIONS[stated[0] & stated[-1]] if stated else None  # a code's bits are the directions that it lacks
    return first._replace(direction=direction, confidence=max(confidences, default=None))


def _directions(rows: dict[_Pair, Row]) -> list[str]:
    """A stated default beats a row without a direction; otherwise the higher confidence wins, then the earlier row."""
    confidence = np.array([row.confidence for row in rows.values()], np.float64)
    rank = np.unique(np.nan_to_num(confidence, nan=-np.inf), return_inverse=True)[1]
    stated = np.array([row.direction in DIRECTIONS for row in rows.values()], bool)
    chosen = []
    for side, allowed in enumerate((("both", "LR"), ("both", "RL"))):
        numbers: dict[_Side, int] = {}
        words = [numbers.setdefault(pair[side], len(numbers)) for pair in rows]
        barred = stated & np.array([row.direction not in allowed for row in rows.values()], bool)
        chosen.append(defaults(words, rank + stated * len(rows), barred))
    return [DIRECTIONS[code] for code in direction_codes(*chosen)]


class _OpenGenders:
    """Finds the words whose language has genders, but whose own is unknown.

    Such a word's gender would be copied on to a translation that has its own, or none. A paradigm takes it off, and
    in the other direction marks it as still to be determined. Between two such words, copying is the best guess.
    """

    def __init__(self, pairs: list[_Pair]) -> None:
        self.of_side = [_noun_genders({pair[side] for pair in pairs}) for side in (0, 1)]
        self._settled = [
            {_Side(word.form, word.tags.partition(".")[0]) for word in words if _states_gender(word.tags)}
            for words in ([pair[side] for pair in pairs] for side in (0, 1))
        ]

    def open_side(self, pair: _Pair) -> int | None:
        for side in (0, 1):
            word, partner = pair[side], pair[1 - side]
            if word.tags in ("n", "adj") and self.of_side[side] and word not in self._settled[side]:
                genderless_noun = word.tags == "n" and not self.of_side[1 - side]
                if genderless_noun or gender_in_tags(partner.tags):
                    return side
        return None

    def paradigm(self, side: int) -> Iterator[str]:
        reading, writing = ("LR", "RL") if side == 0 else ("RL", "LR")
        entries = [*((reading, gender) for gender in ("", *self.of_side[side])), (writing, UNDETERMINED_GENDER)]
        yield f'    <pardef n="any_gender_{_SIDES[side]}">'
        for restriction, gender in entries:
            left, right = (_symbols(gender), "") if side == 0 else ("", _symbols(gender))
            yield f'      <e r="{restriction}"><p><l>{left}</l><r>{right}</r></p></e>'
        yield "    </pardef>"


def _states_gender(tags: str) -> bool:
    return bool(gender_in_tags(tags)) or UNDETERMINED_GENDER in tags.split(".")


def _noun_genders(words: set[_Side]) -> list[str]:
    """The genders of a language that has them."""
    counts = Counter(gender_in_tags(word.tags) for word in words if word.tags.partition(".")[0] == "n")
    if counts.total() - counts[""] < max(1, GENDERED_SHARE * counts.total()):
        return []
    return [gender for gender in GENDERS if gender in counts or gender in ("m", "f", "nt", "mf")]


def _entry_attributes(row: Row, direction: str) -> str:
    ignored = direction == "neither"
    literal = any(not word.form and without_numbering(word.spelling) != word.spelling for word in row[:2])
    remarks = (confidence_text(row.confidence), ALTERNATIVE * ignored, LITERAL * literal)
    restriction = direction if direction in ("LR", "RL") else None
    return attributes({"r": restriction, "i": "yes" * ignored, "a": AUTHOR, "c": "; ".join(filter(None, remarks))})


def _pair_markup(pair: _Pair, row: Row) -> str:
    left, right = (_lemma(word) + _symbols(side.tags) for side, word in zip(pair, row[:2], strict=True))
    return f"<p><l>{left}</l><r>{right}</r></p>"


def _lemma(word: Word) -> str:
    text = escape(word.form or word.spelling).replace(" ", "<b/>")
    if word.form and word.form.count("#") > word.spelling.count("#"):
        head, _, tail = text.rpartition("#")
        return f"{head}<g>{tail}</g>"
    return text


def _symbols(tags: str) -> str:
    return "".join(f'<s n="{escape(symbol)}"/>' for symbol in tags.split(".") if symbol)
