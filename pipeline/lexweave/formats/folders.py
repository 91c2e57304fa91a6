"""Which files under a folder are sources."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lexweave.errors import InputError, LexweaveError
from lexweave.formats.own_files import is_own_file
from lexweave.formats.registry import READABLE, detect_format, source_files
from lexweave.formats.selection import MONOLINGUAL_NAME, languages_in_name
from lexweave.text.languages import language_code

WORKSPACE_MARKER = ".lexweave"
SHEET_SUFFIX = ".review.xlsx"  # a review sheet holds guesses, which must not come back as a source
NOT_A_DICTIONARY = re.compile(
    r"(readme|licen[cs]e|copying|authors|notice|changelog|credits|sources|requirements)([._-].*)?\.txt"
    rf"|.*_abrv\.dsl(\.dz)?|verdicts\.tsv|spot-checks\.tsv|.*{re.escape(SHEET_SUFFIX)}|[.~].*",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"^\w{3,}:/|^[^/]{2,}:.*@|\?.*=")


def find_sources(paths: Iterable[Path], languages: Sequence[str] = ()) -> list[Path]:
    """Return the named files and the dictionaries under the named folders, sorted, each once."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            refuse_address(path.as_posix())
            raise InputError(path, "there is no such file or folder")
        inside = dictionaries_under(path) if path.is_dir() else [path]
        if not inside and (own := own_files_under([path])):
            raise InputError(path, f"it holds only lexweave's own guesses; to use {own[0].name}, name that file itself")
        if not inside:
            raise InputError(path, f"the folder holds no dictionary; lexweave reads {', '.join(READABLE)}")
        found += inside
    distinct = {path.resolve(): path for path in sorted(found, reverse=True)}
    if len(distinct) > 1 and len(languages) == 2:
        _refuse_relabelling(distinct.values(), languages)
    return [distinct[real] for real in sorted(distinct)]


def refuse_address(place: str) -> None:
    """Refuse a missing file's name if it looks like a web address. It is not shown, since it may hold a secret."""
    if _ADDRESS.search(place):
        raise LexweaveError("a source is a web address; download it, or give its whole URL to `lexweave init`")


def _refuse_relabelling(paths: Iterable[Path], languages: Sequence[str]) -> None:
    """Refuse two languages that overrule a file's name, which for one file among many is a slip."""
    for path in paths:
        named = languages_in_name(path)
        if named and named != tuple(map(language_code, languages)) and detect_format(path) != "wiktextract":
            raise InputError(
                path,
                f"its name says {'-'.join(named)}, but the languages given for all the files are {','.join(languages)}"
                "; give each source its own in a project file (`lexweave init`), or rename the files that need them",
            )


def passed_over(paths: Iterable[Path]) -> list[Path]:
    """Return the files under the named folders that are no bilingual dictionary in a readable format."""
    files = {file for path in paths if path.is_dir() for file in _walk(path)}
    sources = set(filter(may_be_source, files))
    return sorted(files - {part for source in sources for part in (source, *_companions_if_readable(source))})


def own_files_under(paths: Iterable[Path]) -> list[Path]:
    """Return the inferred dictionaries and review sheets that were passed over, of which the user should hear."""
    return [file for file in passed_over(paths) if detect_format(file) and is_own_file(file)]


def dictionaries_under(folder: Path) -> list[Path]:
    found = sorted(filter(may_be_source, _walk(folder)), key=lambda path: path.suffix != ".json")
    parts: set[Path] = set()
    for path in found:  # CLDF metadata comes first, so that it stands for its tables and not they for it
        if path.resolve() not in parts:
            parts.update({part.resolve() for part in _companions_if_readable(path)} - {path.resolve()})
    return [path for path in found if path.resolve() not in parts]


def may_be_source(path: Path) -> bool:
    try:
        return detect_format(path) is not None and not MONOLINGUAL_NAME.fullmatch(path.name) and not is_own_file(path)
    except InputError:  # damaged, which reading it will report
        return True


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise InputError(error.filename, f"cannot be read: {error.strerror}")

    seen = {folder.resolve()}
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        if "cldf" in folders and any(Path(parent, "cldf").glob("*-metadata.json")) and "metadata.json" in names:
            folders[:], names = ["cldf"], []  # a cldfbench repository, whose other tables are its raw material
        inner = {Path(parent, name).resolve(): name for name in sorted(folders) if not name.startswith(".")}
        folders[:] = [
            name for real, name in inner.items() if real not in seen and not (real / WORKSPACE_MARKER).exists()
        ]
        seen.update(inner)
        yield from (Path(parent, name) for name in names if not NOT_A_DICTIONARY.fullmatch(name))


def _companions_if_readable(path: Path) -> list[Path]:
    try:
        return source_files(path)[1:]
    except InputError:  # reading the source reports it, without stopping `check` at the other files
        return []
