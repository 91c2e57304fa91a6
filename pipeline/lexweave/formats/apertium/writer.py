"""Writes an Apertium bilingual dictionary that compiles in both directions and gives each word one translation."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lexweave.dictionary.model import Credit, Dictionary
from lexweave.errors import InputError
from lexweave.formats.apertium.assumed import inflected
from lexweave.formats.apertium.candidates import candidates_of
from lexweave.formats.apertium.defaults import Entry, entries_of
from lexweave.formats.apertium.markup import AUTHOR, NewParadigms, entry_markup, symbol_declaration, symbols_used
from lexweave.formats.imprint import credit_lines
from lexweave.formats.xml.writing import comment, write_xml


def write(dictionary: Dictionary, path: Path) -> None:
    sides = (dictionary.entries[name].to_pylist() for name in ("source_lang", "target_lang"))
    pairs = sorted(set(zip(*sides, strict=True)))
    if len(pairs) > 1:
        listed = ", ".join(map(" > ".join, pairs[:6]))
        problem = f"a .dix file holds one language pair, but there are {len(pairs)} ({listed})"
        raise InputError(path, f"{problem}; choose one with --pair")
    entries = entries_of(inflected(candidates_of(dictionary)))
    write_entries(entries, pairs[0] if pairs else (), dictionary.credits, path)


def write_entries(entries: Iterable[Entry], languages: Sequence[str], credits: Sequence[Credit], path: Path) -> None:
    header = [f"Written by {AUTHOR}.", *([f"Languages: {' > '.join(languages)}"] if languages else [])]
    write_xml(path, [comment([*header, *credit_lines(credits)]), *_lines(entries)])


def _lines(entries: Iterable[Entry]) -> Iterator[str]:
    paradigms, symbols, section = NewParadigms(), set(), []
    for entry in entries:
        lines = paradigms.lines(entry)
        symbols |= symbols_used(entry, lines)
        section += [f"    {entry_markup(entry, line)}" for line in lines]
    yield from ("<dictionary>", "  <alphabet/>")
    if symbols := symbols | paradigms.symbols():
        yield from ("  <sdefs>", *(f"    {symbol_declaration(symbol)}" for symbol in sorted(symbols)), "  </sdefs>")
    if paradigms.names:
        yield from ("  <pardefs>", *(f"    {line}" for line in paradigms.markup("  ")), "  </pardefs>")
    yield from ('  <section id="main" type="standard">', *section, "  </section>", "</dictionary>")
