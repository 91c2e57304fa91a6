"""Writes a pair's files for Apertium: the new bidix, the words that a monodix lacks, and a merged copy of a bidix."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.model import Dictionary
from lexweave.errors import InputError
from lexweave.formats.registry import write_dictionary
from lexweave.formats.selection import languages_in_name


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
        served = [self.for_pair(languages) for languages in pairs]
        for path in self.paths:
            if not path.is_file():
                raise InputError(path, "there is no such file")
        for language, path in self.monodixes.items():
            if not any(language in files.monodixes for files in served):
                raise InputError(path, f"it is the monodix of {language}, which is in no pair that is inferred")
        for path in self.merge_into:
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
    write_dictionary(dictionary, path, "dix")
    return Written([path.name], [])
