"""Writes a pair's files for Apertium: the new bidix, the words that a monodix lacks, and a merged copy of a bidix."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.verdicts import Verdict
from lexweave.export.apertium_options import ApertiumOptions
from lexweave.export.selection import Selection, for_any_text, for_corpus
from lexweave.formats.apertium.assumed import inflected
from lexweave.formats.apertium.candidates import candidates_of
from lexweave.formats.apertium.defaults import entries_of, with_reserves
from lexweave.formats.apertium.headwords import Missing, look_up
from lexweave.formats.apertium.merge import Merge
from lexweave.formats.apertium.missing import missing_rows
from lexweave.formats.apertium.monodix import read_monodix
from lexweave.formats.apertium.strings import key_of
from lexweave.formats.apertium.writer import write_entries
from lexweave.formats.selection import languages_in_name
from lexweave.text.spreadsheets import protected

_SUSPICIOUS_SHARE = 0.75  # of the entries, whose words a monodix lacks


def write_bidix(
    dictionary: Dictionary,
    languages: tuple[str, str],
    path: Path,
    options: ApertiumOptions,
    verdicts: Iterable[Verdict] = (),
    rows: pa.Table | None = None,
) -> list[str]:
    """Write `path`, and beside it the files that `options` call for. Return lines for the run's summary.

    `rows` is the whole table of entries, which tells why a word of the corpus has no translation.
    """
    paths = [options.monodixes.get(language) for language in languages]
    monodixes = [read_monodix(monodix) if monodix else None for monodix in paths]
    accepted, rejected = _ruled(verdicts, languages)
    offered = candidates_of(dictionary, accepted)
    found, missing = look_up(with_reserves(offered) if options else offered, monodixes)
    candidates = inflected(found)
    write_entries(entries_of(candidates), languages, dictionary.credits, path)
    notes, selection = [], Selection([], [], {})
    for original in options.merge_into:
        order = languages_in_name(original)
        rejected -= {candidate.spellings for candidate in offered}  # which stand in another sense
        is_tried = bool(
            options.try_with and options.analyser(languages)
        )  # a pair's own analyser may lack the new words
        merge = Merge(original, order != languages, candidates, monodixes, rejected, any_capitals=is_tried)
        if options.corpus:
            selection = for_corpus(merge, options, languages, missing, dictionary.entries if rows is None else rows)
        else:
            selection = for_any_text(merge, options.identical_names)
        copy = path.with_name(f"{path.stem if order == languages else '-'.join(order)}.merged.dix")
        copy.write_bytes(merge.text(selection.additions, dictionary.credits))
        removed = f", after verdicts removed {len(merge.removed):,} of lexweave's entries" if merge.removed else ""
        notes += [f"{copy.name} is {original.name} with {len(selection.additions):,} pairs added{removed}"]
        notes += selection.notes
    tables = dict(selection.tables)
    if options.monodixes:
        tables["missing"] = list(missing_rows(missing, languages, monodixes, paths, selection.counts))
        notes += _missing_notes(missing, len(offered), languages, options, f"{path.stem}.missing.tsv")
    for name, table in tables.items():
        _write_table(path.with_suffix(f".{name}.tsv"), table)
    return notes


def _ruled(verdicts: Iterable[Verdict], languages: tuple[str, str]) -> tuple[set[tuple[str, str]], ...]:
    """Return the accepted pairs of spellings and the rejected ones."""
    ruled: tuple[set[tuple[str, str]], ...] = set(), set()
    for verdict in (side for each in verdicts if not each.joins for side in (each, each.flipped())):
        if verdict[:2] == languages:
            ruled[not verdict.accepted].add((key_of(verdict.source), key_of(verdict.target)))
    return ruled


def _write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write a TSV file for a spreadsheet, where a cell must not be run as a formula."""
    lines = ("\t".join(protected(" ".join(str(cell).split())) for cell in row) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def _missing_notes(
    missing: list[Missing], rows: int, languages: tuple[str, str], options: ApertiumOptions, listing: str
) -> Iterator[str]:
    for side, count in sorted(Counter(word.side for word in missing).items()):
        lacks = f"{options.monodixes[languages[side]].name} lacks the word of {count:,} of {rows:,} entries"
        doubt = f". That is usual for a trimmed monodix; otherwise check that it is the monodix of {languages[side]}"
        yield f"{lacks}, which stay out of the .dix and are in {listing}{doubt * (count > _SUSPICIOUS_SHARE * rows)}"
