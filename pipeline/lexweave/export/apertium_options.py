"""What a user can ask of the export to Apertium, and the checks that come before any inference."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from lexweave.errors import InputError, LexweaveError
from lexweave.formats.apertium.modes import Mode, find_mode
from lexweave.formats.apertium.monodix import open_monodix
from lexweave.formats.selection import MONOLINGUAL_NAME, languages_in_name
from lexweave.text.languages import language_tagged


@dataclass(frozen=True)
class ApertiumOptions:
    monodixes: Mapping[str, Path] = field(default_factory=dict)  # by canonical language code
    merge_into: tuple[Path, ...] = ()
    corpus: Path | None = None
    top: int | None = None
    identical_names: bool = False
    try_with: Path | None = None  # a pair's folder or a mode's file. If there is none, its name is an installed mode's

    def __bool__(self) -> bool:
        return bool(self.monodixes or self.merge_into)

    def for_pair(self, languages: tuple[str, str]) -> "ApertiumOptions":
        """Return the options that concern one pair."""
        monodixes = {language: path for language, path in self.monodixes.items() if language in languages}
        bidixes = tuple(path for path in self.merge_into if set(languages_in_name(path)) == set(languages))
        return replace(self, monodixes=monodixes, merge_into=bidixes) if bidixes else ApertiumOptions(monodixes)

    def files(self) -> dict[str, Path]:
        """Return every file that the export reads, under a label that does not depend on where it lies."""
        named = self._named_files()
        if self.try_with:
            orders = [order for path in self.merge_into for order in _both_ways(languages_in_name(path))]
            for mode in filter(None, (find_mode(self.try_with, order) for order in orders)):
                named |= {f"the pair's {path.name}": path for path in Mode(mode).files()}
        return named

    def analyser(self, languages: tuple[str, str]) -> Path | None:
        """Return the monodix that a trial compiles. A metadix must first be expanded by its pair's own Makefile."""
        path = self.monodixes.get(languages[0])
        return path if path and ".metadix" not in path.suffixes else None

    def mode(self, languages: tuple[str, str]) -> Mode | None:
        """Return the mode with which a pair's merge is to be tried, if it is."""
        if not self.try_with:
            return None
        if path := find_mode(self.try_with, languages):
            return Mode(path)
        pair = "-".join(languages)
        if self.try_with.is_dir():
            raise InputError(self.try_with, f"it has no modes/{pair}.mode; build the pair with `make`")
        problem = f"it is neither a pair's folder nor a mode that translates {pair}; `apertium -l` lists the modes"
        raise InputError(self.try_with.name, problem)

    def check(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Refuse a file that is missing or serves none of the pairs, and an option that lacks another."""
        pairs = list(pairs)
        both_ways = {order for languages in pairs for order in _both_ways(languages)}
        served = [self.for_pair(languages) for languages in sorted(both_ways)]
        for path in self._named_files().values():
            if not path.is_file():
                raise InputError(path, "it is a folder; give a file" if path.is_dir() else "there is no such file")
        for language, path in self.monodixes.items():
            if not any(language in files.monodixes for files in served):
                raise InputError(path, f"it is the monodix of {language}, which is in no pair that is inferred")
            named = language_tagged(path.name.split(".")[1]) if MONOLINGUAL_NAME.fullmatch(path.name) else None
            if named and named != language and (language, named) in both_ways:
                raise InputError(path, f"its name says that it is the monodix of {named}, not of {language}")
            open_monodix(path)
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
        self._check_corpus([languages for languages in pairs if self.for_pair(languages).merge_into])

    def _check_corpus(self, merged: list[tuple[str, str]]) -> None:
        if (self.top or self.try_with) and not self.corpus:
            raise LexweaveError(f"{'--top' if self.top else '--try-with'} needs a text; give one with --corpus")
        if self.corpus and not merged:
            raise LexweaveError(
                "--corpus chooses the entries for an Apertium bidix; name that with --merge-into. "
                "To see a text's commonest words first in a review, use `lexweave review --corpus`"
            )
        if self.corpus and len(sources := sorted({source for source, _ in merged})) > 1:
            raise LexweaveError(f"--corpus is in one language, but the merges start from {' and '.join(sources)}")
        for languages in merged:
            if mode := self.mode(languages):
                mode.check_programs()

    def _named_files(self) -> dict[str, Path]:
        named = {f"the monodix of {language}": path for language, path in self.monodixes.items()}
        named |= {f"the bidix {path.name}": path for path in self.merge_into}
        return named | ({"the corpus": self.corpus} if self.corpus else {})


def _both_ways(languages: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(languages[0], languages[1]), (languages[1], languages[0])] if languages else []
