"""Writes a copy of a maintainer's bidix with new entries in it. Every word that it translated, it translates alike."""

from collections.abc import Sequence
from pathlib import Path

from lexweave.dictionary.model import Credit
from lexweave.formats.apertium.candidates import Candidate
from lexweave.formats.apertium.defaults import Entry, entries_of
from lexweave.formats.apertium.existing import Bidix
from lexweave.formats.apertium.habits import LONGEST, Habits
from lexweave.formats.apertium.layout import Layout
from lexweave.formats.apertium.markup import AUTHOR, NewParadigms, entry_markup, symbol_declaration, symbols_used
from lexweave.formats.apertium.monodix import Monodix
from lexweave.formats.apertium.strings import Rule
from lexweave.formats.apertium.writer import credit_lines
from lexweave.formats.xml.writing import comment

_OPPOSITE = (0, 2, 1, 3)  # of each set of directions


def merge(
    candidates: Sequence[Candidate],
    monodixes: Sequence[Monodix | None],
    credits: Sequence[Credit],
    original: Path,
    copy: Path,
    flipped: bool,
) -> int:
    """Returns how many candidates were added. If `flipped`, the bidix has the candidates' right words on its left."""
    bidix, step = Bidix(original), -1 if flipped else 1
    new = [candidate for candidate in candidates if not bidix.lists(*candidate.sides[::step])]
    taken = [bidix.translated(new, side, side ^ flipped) for side in (0, 1)]
    entries = [_flipped(entry) if flipped else entry for entry in entries_of(new, taken) if entry.directions]
    layout, habits, paradigms = Layout(original), Habits(bidix, monodixes[::step]), NewParadigms(bidix.paradigms)
    variants = ("v", "v") if bidix.variant_attributes == {"v"} else ("vl", "vr")
    symbols, section = set(), []
    for entry in entries:
        lines = habits.lines(entry) or paradigms.lines(entry, LONGEST)
        symbols |= symbols_used(entry, lines)
        section += [entry_markup(entry, line, layout.gaps, variants) for line in lines]
    layout.add("sdefs", map(symbol_declaration, sorted((symbols | paradigms.symbols()) - bidix.symbols)))
    layout.add("pardefs", paradigms.markup("  "))
    heading = comment([f"Added by {AUTHOR}.", *credit_lines(credits)]).splitlines()
    layout.add("section", heading + section if section else [])
    layout.write(copy)
    return len(entries)


def _flipped(entry: Entry) -> Entry:
    return entry._replace(
        candidate=entry.candidate._replace(sides=entry.candidate.sides[::-1]),
        directions=_OPPOSITE[entry.directions],
        rules=tuple(Rule(right, left, _OPPOSITE[directions]) for left, right, directions in entry.rules),
    )
