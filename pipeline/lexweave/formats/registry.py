"""Which module reads or writes which file. A format's module is imported only when a file needs it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from lexweave.dictionary.model import Dictionary, Reading, SourceOptions
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.selection import MONOLINGUAL_NAME, languages_in_name
from lexweave.formats.streams import file_start, plain_name
from lexweave.text.languages import language_code


class Format(NamedTuple):
    suffixes: tuple[str, ...]  # the first is the one to write
    reader: str = ""  # a module of this package with `read(path, options)`
    writer: str = ""  # one with `write(dictionary, path)`
    signature: bytes = b""  # a pattern that the file's start matches, where its suffix leaves a choice
    has_companions: bool = False  # its reader has `companions(path)`: the other files that a reading depends on


def _root(name: bytes) -> bytes:
    """The signature of an XML format: its root element, after any declarations and comments."""
    return rb"(?s)(?:[^<]++|<!--.*?-->|<!ENTITY[^\"'>]*(?:\"[^\"]*\"|'[^']*')?|<[?!])*+<(?:\w+:)?(?:%b)\b" % name


FORMATS = {
    "tiad": Format((".tiad.tsv", ".tiad"), "tiad.submissions", "tiad.submissions"),
    "tsv": Format((".tsv", ".tab", ".txt"), "tables.tsv", "tables.tsv"),
    "csv": Format((".csv",), "tables.tsv"),
    "muse": Format((), "tables.tsv"),
    "xlsx": Format((".xlsx", ".xlsm"), "xlsx.reader", "xlsx.writer"),
    "wiktextract": Format((".jsonl", ".ndjson"), "wiktextract", "", rb'[^\w\n{]*\{.*"lang_code"'),
    "cldf": Format(("-metadata.json",), "cldf", "", rb'(?s)(?=.*cldf\.clld\.org).*"tables"', has_companions=True),
    "dix": Format((".dix", ".metadix"), "apertium.reader", "apertium.writer", _root(b"dictionary")),
    "tei": Format((".tei",), "tei.reader", "tei.writer", _root(b"TEI"), has_companions=True),
    "lift": Format((".lift",), "lift.reader", "lift.writer", _root(b"lift")),
    "turtle": Format((".ttl",), writer="turtle"),
}
READABLE = tuple(name for name, format in FORMATS.items() if format.reader)
WRITABLE = tuple(name for name, format in FORMATS.items() if format.writer)

WORKSPACE_MARKER = ".lexweave"
SHEET_SUFFIX = ".review.xlsx"  # a review sheet holds guesses, which must not come back as a source
NOT_A_DICTIONARY = re.compile(
    r"(readme|licen[cs]e|copying|authors|notice|changelog|credits|sources|requirements)([._-].*)?\.txt"
    rf"|verdicts\.tsv|.*{re.escape(SHEET_SUFFIX)}|[.~].*",
    re.IGNORECASE,
)
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


def _module(name: str) -> ModuleType:
    return import_module(f"lexweave.formats.{name}")


def detect_format(path: Path) -> str | None:
    """The readable format that the file's name points to, or its start where the name leaves a choice."""
    name = plain_name(path).name.lower()
    if name.endswith((".xml", ".json")):
        start = file_start(path)
        return next((key for key, f in FORMATS.items() if f.signature and re.match(f.signature, start)), None)
    if name == "forms.csv" and b"Parameter_ID" in file_start(path).partition(b"\n")[0]:
        return "cldf"
    return next((format for format in READABLE if name.endswith(FORMATS[format].suffixes)), None)


def find_sources(paths: Iterable[Path], languages: Sequence[str] = ()) -> list[Path]:
    """The named files and the dictionaries under the named folders, sorted, each once. `languages` is for them all."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(path, "there is no such file or folder")
        inside = dictionaries_under(path) if path.is_dir() else [path]
        if not inside:
            raise InputError(path, f"the folder holds no dictionary; lexweave reads {', '.join(READABLE)}")
        found += inside
    distinct = {path.resolve(): path for path in sorted(found, reverse=True)}
    if len(distinct) > 1 and len(languages) == 2:
        _refuse_relabelling(distinct.values(), languages)
    return [distinct[real] for real in sorted(distinct)]


def _refuse_relabelling(paths: Iterable[Path], languages: Sequence[str]) -> None:
    """Two languages overrule a file's name, which for one file among many is a slip."""
    for path in paths:
        named = languages_in_name(path)
        if named and named != tuple(map(language_code, languages)) and detect_format(path) != "wiktextract":
            raise InputError(
                path,
                f"its name says {'-'.join(named)}, but the languages given for all the files are {','.join(languages)}"
                "; give each source its own in a project file (`lexweave init`), or rename the files that need them",
            )


def passed_over(paths: Iterable[Path]) -> list[Path]:
    """The files under the named folders that are no bilingual dictionary in a readable format."""
    return sorted({file for path in paths if path.is_dir() for file in _walk(path) if not may_be_source(file)})


def dictionaries_under(folder: Path) -> list[Path]:
    found = sorted(filter(may_be_source, _walk(folder)), key=lambda path: path.suffix != ".json")
    parts: set[Path] = set()
    for path in found:  # CLDF metadata comes first, so that it stands for its tables and not they for it
        if path.resolve() not in parts:
            parts.update({part.resolve() for part in _companions_if_readable(path)} - {path.resolve()})
    return [path for path in found if path.resolve() not in parts]


def may_be_source(path: Path) -> bool:
    try:
        return detect_format(path) is not None and not MONOLINGUAL_NAME.fullmatch(path.name)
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


def source_files(path: Path, options: SourceOptions = SourceOptions()) -> list[Path]:  # noqa: B008
    """Every file whose bytes the reading of a source depends on, the source first."""
    format = options.format or detect_format(path)
    if format in FORMATS and FORMATS[format].has_companions:
        return [path, *_module(FORMATS[format].reader).companions(path)]
    return [path]


def read_source(path: Path, options: SourceOptions = SourceOptions()) -> Reading:  # noqa: B008
    if options.format and options.format not in READABLE:
        raise InputError(path, f"{options.format!r} is not a readable format; choose from {', '.join(READABLE)}")
    format = options.format or detect_format(path)
    if format is None and path.suffix.lower() in _OTHER_WORKBOOKS:
        raise InputError(path, f"{path.suffix} workbooks are not read; save it as .xlsx")
    if format is None:
        raise InputError(path, f"its format is not recognised; name one with --input-format: {', '.join(READABLE)}")
    if not path.is_file():
        raise InputError(path, "there is no such file")
    if not path.stat().st_size:
        raise InputError(path, "the file is empty; replace it or leave it out")
    try:
        reading: Reading = _module(FORMATS[format].reader).read(path, options)
    except MemoryError:
        raise InputError(
            path, "it does not fit in memory; split it, or keep fewer languages with --languages"
        ) from None
    return reading


def output_suffix(format: str) -> str:
    if format not in WRITABLE:
        raise LexweaveError(f"{format!r} is not a writable format; choose from {', '.join(WRITABLE)}")
    return FORMATS[format].suffixes[0]


def output_format(path: Path, format: str | None = None) -> str:
    """The format to write: the one named, or else the one that the suffix stands for."""
    if format:
        output_suffix(format)
        return format
    for name in sorted(WRITABLE, key=lambda name: -len(output_suffix(name))):
        if path.name.lower().endswith(output_suffix(name)):
            return name
    suffixes = ", ".join(map(output_suffix, WRITABLE))
    raise InputError(path, f"the name does not say which format to write; end it in one of {suffixes}")


def write_dictionary(dictionary: Dictionary, path: Path, format: str | None = None) -> None:
    try:
        _module(FORMATS[output_format(path, format)].writer).write(dictionary, path)
    except InputError as error:  # `path` is a draft, in a folder that the user never sees
        raise InputError(path.name, error.problem, error.line) from None
