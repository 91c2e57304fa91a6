"""Writes a pair's files for Apertium: the new bidix, the words that a monodix lacks, and a merged copy of a bidix."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from lexweave.dictionary.model import Dictionary
from lexweave.dictionary.verdicts import Verdict
from lexweave.errors import InputError
from lexweave.export.apertium_options import ApertiumOptions as ApertiumOptions
from lexweave.export.corpus import Corpus
from lexweave.export.coverage import BEYOND_TOP, FAILED_TRIAL, TARGET_MISSING, Coverage
from lexweave.export.trial import try_merge
from lexweave.formats.apertium.assumed import inflected
from lexweave.formats.apertium.candidates import Candidate, candidates_of
from lexweave.formats.apertium.defaults import entries_of, with_reserves
from lexweave.formats.apertium.headwords import Missing, look_up
from lexweave.formats.apertium.merge import CAPITALS, NOT_GENERATED, Addition, Merge
from lexweave.formats.apertium.missing import missing_rows
from lexweave.formats.apertium.monodix import read_monodix
from lexweave.formats.apertium.strings import key_of
from lexweave.formats.apertium.writer import write_entries
from lexweave.formats.selection import languages_in_name
from lexweave.text.spreadsheets import protected

_SUSPICIOUS_SHARE = 0.75  # of the entries that a monodix lacks, or of a corpus's words that are unknown

ApertiumFiles = ApertiumOptions


class Written(NamedTuple):
    files: list[str]
    notes: list[str]

    def table(self, path: Path, rows: Iterable[Sequence[object]]) -> None:
        """Write a TSV file for a spreadsheet, where a cell must not be run as a formula."""
        lines = ("\t".join(protected(" ".join(str(cell).split())) for cell in row) + "\n" for row in rows)
        with path.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(lines)
        self.files.append(path.name)


def write_bidix(
    dictionary: Dictionary,
    languages: tuple[str, str],
    path: Path,
    options: ApertiumOptions,
    verdicts: Iterable[Verdict] = (),
    rows: pa.Table | None = None,
) -> Written:
    """Write `path`, and beside it the files that `options` call for.

    `rows` is the whole table of entries, which tells why a word of the corpus has no translation.
    """
    paths = [options.monodixes.get(language) for language in languages]
    monodixes = [read_monodix(monodix) if monodix else None for monodix in paths]
    accepted, rejected = _ruled(verdicts, languages)
    offered = candidates_of(dictionary, accepted)
    found, missing = look_up(with_reserves(offered) if options else offered, monodixes)
    candidates = inflected(found)
    write_entries(entries_of(candidates), languages, dictionary.credits, path)
    written, counts = Written([path.name], []), Counter[str]()
    for original in options.merge_into:
        order = languages_in_name(original)
        rejected -= {_spellings(candidate) for candidate in offered}  # it may stand in another sense
        merge = Merge(original, order != languages, candidates, monodixes, rejected, bool(options.try_with))
        if options.corpus:
            words = merge.bidix.spellings(merge.side) | {pair.sides[0].spelling for pair in offered}
            words |= set(rows["source"].to_pylist()) if rows is not None else set()
            corpus = Corpus(options.corpus, languages[0], words, paths[0])
            additions, counts = _for_corpus(merge, corpus, options, languages, missing, rows, path, written)
        else:
            additions = _for_any_text(merge, options, written)
        copy = path.with_name(f"{path.stem if order == languages else '-'.join(order)}.merged.dix")
        copy.write_bytes(merge.text(additions, dictionary.credits))
        written.files.insert(1, copy.name)
        removed = f", and without {len(merge.removed):,} of lexweave's lines that verdicts overrule" * bool(
            merge.removed
        )
        written.notes.insert(0, f"{copy.name} is {original.name} with {len(additions):,} pairs added{removed}")
    if options.monodixes:
        listing = path.with_suffix(".missing.tsv")
        written.table(listing, missing_rows(missing, languages, monodixes, paths, counts if options.corpus else None))
        written.notes.extend(_missing_notes(missing, len(offered), languages, options, listing.name))
    return written


def _ruled(verdicts: Iterable[Verdict], languages: tuple[str, str]) -> tuple[set[tuple[str, str]], ...]:
    """Return the accepted pairs of spellings and the rejected ones."""
    ruled: tuple[set[tuple[str, str]], ...] = set(), set()
    for verdict in (side for each in verdicts if not each.joins for side in (each, each.flipped())):
        if verdict[:2] == languages:
            ruled[not verdict.accepted].add((key_of(verdict.source), key_of(verdict.target)))
    return ruled


def _spellings(candidate: Candidate) -> tuple[str, str]:
    return key_of(candidate.sides[0].spelling), key_of(candidate.sides[1].spelling)


def _for_any_text(merge: Merge, options: ApertiumOptions, written: Written) -> list[Addition]:
    """Return all the additions but the names that translate to themselves, which an unknown word does anyway."""

    def is_wanted(addition: Addition) -> bool:
        candidate = addition.entry.candidate
        same = len(set(_spellings(candidate))) == 1 and any(word.tags[:1] == ("np",) for word in addition.words)
        return not same or options.identical_names or candidate.accepted or addition.replaces

    additions, reasons = list(filter(is_wanted, merge.additions)), Counter(why for why, _ in merge.obstacles.values())
    left_out = {
        "names that translate to themselves (--identical-names adds them)": len(merge.additions) - len(additions),
        "words whose translation would not generate": reasons[NOT_GENERATED],
        "words whose translation's capitals transfer may spoil (--try-with tries them)": reasons[CAPITALS],
    }
    written.notes.extend(f"  Left out: {count:,} {what}" for what, count in left_out.items() if count)
    return additions


def _for_corpus(
    merge: Merge,
    corpus: Corpus,
    options: ApertiumOptions,
    languages: tuple[str, str],
    missing: Sequence[Missing],
    rows: pa.Table | None,
    path: Path,
    written: Written,
) -> tuple[list[Addition], Counter[str]]:
    """Return the additions that a corpus needs, and how often each lemma that stays unknown occurs."""
    assert options.corpus
    coverage = Coverage(corpus, merge)
    if not coverage.total:
        raise InputError(options.corpus, f"it has no words; give plain text in {languages[0]}")
    needed = coverage.needed()
    additions = list(
        {id(each): each for each in needed[: options.top] + [a for a in merge.additions if a.replaces]}.values()
    )
    reasons = {each.source: (BEYOND_TOP, each.words[1].spelling) for each in needed[len(needed[: options.top]) :]}
    if mode := options.mode(languages):
        trial = try_merge(merge, additions, list(corpus.sentences()), mode, options.monodixes.get(languages[0]))
        additions = [each for each in additions if each not in trial.failed]
        reasons |= {each.source: (FAILED_TRIAL, each.words[1].spelling) for each in trial.failed}
        written.table(changes := path.with_suffix(".changes.tsv"), [("sentence", "before", "after"), *trial.changes])
        written.notes.append(
            f"Tried with {mode.path.name}: unknown words (*) go from {trial.unknown[0]:,} to {trial.unknown[1]:,}, and "
            f"errors (# and @) from {trial.errors[0]:,} to {trial.errors[1]:,}, with {len(trial.failed):,} pairs left "
            f"out. {changes.name} has the {len(trial.changes):,} of {trial.sentences:,} sentences that change"
        )
    lacking = [word.candidate.sides for word in reversed(missing)]
    reasons = (
        {(own.lemma, own.tags[:1]): (TARGET_MISSING, other.spelling) for own, other in lacking}
        | merge.obstacles
        | reasons
    )
    before, after = coverage.unknown().total(), coverage.unknown(additions)
    unknown, listing = coverage.explained(after, reasons, rows), path.with_suffix(".unknown.tsv")
    written.table(listing, [("word", "count", "forms", "reason", "guess"), *unknown])
    shares = [f"{1 - count / coverage.total:.1%}" for count in (before, after.total())]
    doubt = f". Check that it is in {languages[0]}" * (after.total() > _SUSPICIOUS_SHARE * coverage.total)
    by_reason, counts = Counter[str](), Counter[str]()
    for word in unknown:
        by_reason[word.reason] += word.occurrences
        counts[word.word] += word.occurrences
    written.notes[:0] = [
        f"Coverage of {options.corpus.name} ({coverage.total:,} words): {shares[0]} before, {shares[1]} after{doubt}",
        f"  {listing.name} has the {after.total():,} that stay unknown"
        + "".join(
            f"{';' if place else ':'} {why} {count:,}" for place, (why, count) in enumerate(by_reason.most_common())
        ),
    ]
    return additions, counts


def _missing_notes(
    missing: list[Missing], rows: int, languages: tuple[str, str], options: ApertiumOptions, listing: str
) -> Iterator[str]:
    for side, count in sorted(Counter(word.side for word in missing).items()):
        lacks = f"{options.monodixes[languages[side]].name} lacks the word of {count:,} of {rows:,} entries"
        doubt = f". Check that it is the monodix of {languages[side]}" if count > _SUSPICIOUS_SHARE * rows else ""
        yield f"{lacks}, which stay out of the .dix and are in {listing}{doubt}"
