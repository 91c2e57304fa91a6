"""Writes entries and paradigms as the text of a `.dix` file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from lexweave.dictionary.symbols import GENDERS, NUMBERS, UNDETERMINED_GENDER, UNDETERMINED_NUMBER
from lexweave.formats.apertium.defaults import Entry
from lexweave.formats.apertium.inflection import DEGREES
from lexweave.formats.apertium.strings import (
    GROUP,
    LEFT_TO_RIGHT,
    RIGHT_TO_LEFT,
    SYMBOL,
    SYMBOL_END,
    Rule,
    Tags,
    shared_start,
    symbols_in,
)
from lexweave.formats.values import confidence_text
from lexweave.formats.xml.writing import attributes, escape

AUTHOR = "lexweave"
# Remarks in `c`, after the confidence.
ALTERNATIVE = "not a default"  # why the entry is ignored; lexweave still reads it
LITERAL = "number is spelling"  # what looks like a sense number is not one

NO_GAPS = ("",) * 5  # the white space before `<p>`, `<l>`, `<r>`, `</p>` and `</e>`

_RESTRICTIONS = {LEFT_TO_RIGHT: "LR", RIGHT_TO_LEFT: "RL"}
_INVARIABLE = frozenset({*(gender for gender, names in GENDERS.items() if len(names) > 1), *NUMBERS})
_ORDER = {tag: place for place, tag in enumerate((*GENDERS, UNDETERMINED_GENDER, *NUMBERS, UNDETERMINED_NUMBER))}


class Line(NamedTuple):
    """Stands for one `<e>` element, without its lemmas."""

    rule: Rule
    paradigms: tuple[str, ...] = ()


class NewParadigms:
    """Gathers the endings that the entries of a pair differ in."""

    def __init__(self) -> None:
        self.names: dict[tuple[Rule, ...], str] = {}

    def lines(self, entry: Entry) -> list[Line]:
        """Return the entry as one line, which has a paradigm if its forms need several."""
        lines = restricted(map(Line, entry.rules), entry.directions) if entry.directions else map(Line, entry.rules)
        if len(spelt := list(lines)) <= 1:
            return spelt
        left, right = (_start([rule[:2][side] for rule in entry.rules]) for side in (0, 1))
        endings = tuple(Rule(a[len(left) :], b[len(right) :], ways) for a, b, ways in entry.rules)
        if endings not in self.names:
            name = _name(left, right, endings)
            names = (f"{name}_{number}" if number > 1 else name for number in count(1))
            used = set(self.names.values())
            self.names[endings] = next(name for name in names if name not in used)
        return [Line(Rule(left, right, entry.directions), (self.names[endings],))]

    def symbols(self) -> set[str]:
        return {tag for rules in self.names for rule in rules for tag in rule.left + rule.right}

    def markup(self, indent: str) -> Iterator[str]:
        for rules, name in sorted(self.names.items(), key=lambda item: item[1]):
            yield f'<pardef n="{escape(name)}">'
            for left, right, directions in rules:
                restriction = attributes({"r": _RESTRICTIONS.get(directions)})
                yield f"{indent}<e{restriction}><p><l>{_symbols(left)}</l><r>{_symbols(right)}</r></p></e>"
            yield "</pardef>"


def _start(cells: Sequence[Tags]) -> Tags:
    """Return the tags to write beside the lemma. Maintainers put `mf` and `sp` in the paradigm, opposite GD and ND."""
    start = shared_start(cells)
    return start[:-1] if len(set(cells)) == 1 and start[-1:] and start[-1] in _INVARIABLE else start


def _name(left: Tags, right: Tags, endings: Sequence[Rule]) -> str:
    """Return a name such as `mf_GD`: what the positive has on each side, then the degrees with entries of their own."""
    degrees = {tag for rule in endings for tag in rule.left + rule.right if tag in DEGREES}
    positive = [rule for rule in endings if degrees.isdisjoint(rule.left + rule.right)]
    labels = _label(left, (rule.left for rule in positive)), _label(right, (rule.right for rule in positive))
    return "+".join(["_".join(labels), *sorted(degrees)])


def _label(start: Tags, endings: Iterable[Tags]) -> str:
    """Return one side of a name. GD stands for the genders beside it, and ND for the numbers."""
    tags = {tag for ending in endings for tag in ending} or set(start[-1:])
    tags -= GENDERS.keys() if UNDETERMINED_GENDER in tags else set()
    tags -= set(NUMBERS) if UNDETERMINED_NUMBER in tags else set()
    return "-".join(sorted(tags, key=lambda tag: (_ORDER.get(tag, -1), tag))[:4])


def restricted(lines: Iterable[Line], directions: int) -> list[Line]:
    return [
        line._replace(rule=line.rule._replace(directions=ways))
        for line in lines
        if (ways := line.rule.directions & directions)
    ]


def symbols_used(entry: Entry, lines: Iterable[Line]) -> set[str]:
    inner = (tag for side in entry.candidate.sides if SYMBOL in side.lemma for tag in symbols_in(side.lemma))
    return {*inner, *(tag for line in lines for tag in line.rule.left + line.rule.right)}


def entry_markup(
    entry: Entry, line: Line, gaps: Sequence[str] = NO_GAPS, variants: Sequence[str] = ("vl", "vr")
) -> str:
    """Return an `<e>` element. `variants` are the attributes that keep its left and its right word to one variant."""
    sides, _, confidence, weight, literal, *_ = entry.candidate
    ignored = not entry.directions
    remarks = (confidence_text(confidence), ALTERNATIVE * ignored, LITERAL * literal)
    values = {"r": None if ignored else _RESTRICTIONS.get(line.rule.directions), "i": "yes" * ignored, "w": weight}
    for name, side, way in zip(variants, sides, (RIGHT_TO_LEFT, LEFT_TO_RIGHT), strict=True):
        if side.variant and line.rule.directions & way:
            values[name] = side.variant
    values |= {"a": AUTHOR, "c": "; ".join(filter(None, remarks))}
    left, right = (lemma_markup(side.lemma) + _symbols(tags) for side, tags in zip(sides, line.rule[:2], strict=True))
    paradigms = "".join(f'{gaps[0]}<par n="{escape(name)}"/>' for name in line.paradigms)
    pair = f"<p>{gaps[1]}<l>{left}</l>{gaps[2]}<r>{right}</r>{gaps[3]}</p>"
    return f"<e{attributes(values)}>{gaps[0]}{pair}{paradigms}{gaps[4]}</e>"


def lemma_markup(lemma: str) -> str:
    head, group, tail = lemma.partition(GROUP)
    if group:
        return f"{lemma_markup(head)}<g>{lemma_markup(tail)}</g>"
    pieces = lemma.replace(SYMBOL_END, SYMBOL).split(SYMBOL)
    return "".join(
        _symbols((piece,)) if place % 2 else escape(piece).replace(" ", "<b/>") for place, piece in enumerate(pieces)
    )


def _symbols(tags: Tags) -> str:
    return "".join(f'<s n="{escape(symbol)}"/>' for symbol in tags)


def symbol_declaration(symbol: str) -> str:
    return f'<sdef n="{escape(symbol)}"/>'
