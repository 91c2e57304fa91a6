"""Writes a pair's files for Apertium: the new bidix, the words that a monodix lacks, and a merged copy of a bidix."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.formats.apertium.assumed import inflected
from lexweave.formats.apertium.candidates import candidates_of
from lexweave.formats.apertium.defaults import entries_of, with_reserves
from lexweave.formats.apertium.headwords import Missing, look_up
from lexweave.formats.apertium.merge import merge
from lexweave.formats.apertium.missing import write_missing
from lexweave.formats.apertium.monodix import read_monodix
from lexweave.formats.apertium.writer import write_entries
from lexweave.formats.selection import MONOLINGUAL_NAME, languages_in_name
from lexweave.text.languages import language_tagged

_SUSPICIOUS_SHARE = 0.75  # of the entries, whose words a monodix lacks


@dataclass(frozen=True)
class ApertiumFiles:
    monodixes: Mapping[str, Path] = field(default_factory=dict)  # by canonical language code
    merge_into: tuple[Path, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.paths)

    @property
    def paths(self) -> list[Path]:
        return [*self.monodixes.values(), *self.merge_into]

    def for_pair(self, languages: tuple[str, str]) -> "ApertiumFiles":
        return ApertiumFiles(
            {language: path for language, path in self.monodixes.items() if language in languages},
            tuple(path for path in self.merge_into if set(languages_in_name(path)) == set(languages)),
        )

    def check(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Refuse a file that is missing or serves none of the pairs, without reading any."""
        both_ways = {order for languages in pairs for order in (languages, languages[::-1])}
        served = [self.for_pair(languages) for languages in sorted(both_ways)]
        for path in self.paths:
            if not path.is_file():
                raise InputError(path, "there is no such file")
        for language, path in self.monodixes.items():
            if not any(language in files.monodixes for files in served):
                raise InputError(path, f"it is the monodix of {language}, which is in no pair that is inferred")
            named = language_tagged(path.name.split(".")[1]) if MONOLINGUAL_NAME.fullmatch(path.name) else None
            if named and named != language and (language, named) in both_ways:
                raise InputError(path, f"its name says that it is the monodix of {named}, not of {language}")
        for path in self.merge_into:
            if MONOLINGUAL_NAME.fullmatch(path.name):
                raise InputError(path, "it is a monolingual dictionary; merge into the pair's bilingual one")
            if not (languages := languages_in_name(path)):
                raise InputError(path, "its name does not say its languages; name it like apertium-ita-por.ita-por.dix")
            if not any(path in files.merge_into for files in served):
                raise InputError(path, f"it is a bidix of {'-'.join(languages)}; add that pair, or leave the file out")
        for files in served:
            if len(files.merge_into) > 1:
                raise InputError(files.merge_into[1], f"{files.merge_into[0]} is of the same pair; merge into one")


class Written(NamedTuple):
    files: list[str]
    notes: list[str]


def write_bidix(dictionary: Dictionary, languages: tuple[str, str], path: Path, files: ApertiumFiles) -> Written:
    """Write `path`, and beside it the files that `files` call for."""
    monodixes = [read_monodix(files.monodixes[code]) if code in files.monodixes else None for code in languages]
    offered = candidates_of(dictionary)
    found, missing = look_up(with_reserves(offered) if files else offered, monodixes)
    candidates = inflected(found)
    write_entries(entries_of(candidates), languages, dictionary.credits, path)
    written = Written([path.name], [])
    if files.monodixes:
        listing = path.with_suffix(".missing.tsv")
        write_missing(missing, languages, monodixes, listing)
        written.files.append(listing.name)
        written.notes.extend(_missing_notes(missing, len(offered), languages, files, listing.name))
    for original in files.merge_into:
        order = languages_in_name(original)
        copy = path.with_name(f"{path.stem if order == languages else '-'.join(order)}.merged.dix")
        added = merge(candidates, monodixes, dictionary.credits, original, copy, flipped=order != languages)
        written.files.append(copy.name)
        written.notes.append(f"{copy.name} is {original.name} with {added:,} of the {len(offered):,} entries added")
    return written


def _missing_notes(
    missing: list[Missing], rows: int, languages: tuple[str, str], files: ApertiumFiles, listing: str
) -> Iterator[str]:
    for side, count in sorted(Counter(word.side for word in missing).items()):
        lacks = f"{files.monodixes[languages[side]].name} lacks the word of {count:,} of {rows:,} entries"
        doubt = f". Check that it is the monodix of {languages[side]}" if count > _SUSPICIOUS_SHARE * rows else ""
        yield f"{lacks}, which stay out of the .dix and are in {listing}{doubt}"
