"""Which module reads or writes which file. A format's module is imported only when a file needs it."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from lexweave.dictionary.model import Dictionary, Reading, SourceOptions
from lexweave.dictionary.varieties import require_one_script, with_scripts_in_languages
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.streams import file_start, plain_name, zip_members


class Format(NamedTuple):
    suffixes: tuple[str, ...]  # the first is the one to write
    reader: str = ""  # a module of this package with `read(path, options)`
    writer: str = ""  # one with `write(dictionary, path)`
    signature: bytes = b""  # a pattern that the file's start matches, where its suffix leaves a choice
    has_companions: bool = False  # its reader has `companions(path)`: the other files that a reading depends on
    one_pair: bool = False  # it does not say each word's language, and so cannot say its script
    for_reading: bool = False  # people look words up in it, so its writer gets the listed rows and blank senses too


def _root(name: bytes) -> bytes:
    """Return the signature of an XML format: its root element, after any declarations and comments."""
    return (
        rb"(?s)(?=\s*<)(?:[^<]++|<!--.*?(?:-->|\Z)|<!ENTITY[^\"'>]*(?:\"[^\"]*\"|'[^']*')?|<[?!])*+<(?:\w+:)?(?:%b)\b"
        % name
    )


_COMMENTS = rb"(?:\s|#[^\n]*)*+"
_HTML_ARTICLE = (  # in a row of two cells, or at the start of the second cell of any table
    rb'[^\t\n<]+(?:\t(?=[^\t\n]*<(?:div|font|ol|li|p)[ >])[^\t\n]*\t*|[,;] *"?<(?:div|font|ol)[ >][^\n]*)(?:\n+|\Z)'
)
_TABFILE = rb'(?:[^\n]*\n){0,9}?[ "]*##[a-zA-Z_]+[ "]*\t|(?:[^\n]*\n){0,20}?%b(?:(?:[^\n]*\n){0,5}?%b){2}' % (
    (_HTML_ARTICLE,) * 2
)
FORMATS = {
    "tiad": Format((".tiad.tsv", ".tiad"), "tiad.submissions", "tiad.submissions", one_pair=True),
    "tsv": Format((".tsv", ".tab", ".txt"), "tables.tsv", "tables.tsv"),
    "csv": Format((".csv",), "tables.tsv"),
    "muse": Format((), "tables.tsv"),
    "xlsx": Format((".xlsx", ".xlsm", ".ods"), "xlsx.reader", "xlsx.writer"),
    "wiktextract": Format((".jsonl", ".ndjson"), "wiktextract", "", rb'\{.*"lang_code"'),
    "cldf": Format(
        ("-metadata.json",), "cldf.reader", "", rb'(?s)\s*\{(?=.*cldf\.clld\.org).*"tables"', has_companions=True
    ),
    "dix": Format((".dix", ".metadix"), "apertium.reader", "apertium.writer", _root(b"dictionary"), one_pair=True),
    "tei": Format((".tei",), "tei.reader", "tei.writer", _root(b"TEI"), has_companions=True),
    "lift": Format((".lift",), "lift.reader", "lift.writer", _root(b"lift")),
    "dictd": Format((".index",), "dictd.reader", has_companions=True),
    "tabfile": Format((), "tabfile", "", rb"(?!#separator|\s*<)(?:%b)" % _TABFILE),
    "toolbox": Format((".sfm",), "toolbox", "", rb"\s*\\_?[a-zA-Z]+[ \t][^\n]*\n(?:[^\\\n][^\n]*\n|\n){0,9}\\\w"),
    "ding": Format((".ding",), "ding", "", _COMMENTS + rb"(?![^\n]*\t).+ :: "),
    "dictcc": Format((), "dictcc", "", rb'"?# \w+-\w+ vocabulary database'),
    "cedict": Format((".u8",), "cedict", "", _COMMENTS + rb"\S+ \S+ \[[^\n/]*\] /"),
    "jmdict": Format((), "jmdict", "", _root(b"JMdict")),
    "tbx": Format((".tbx",), "tbx", "", _root(b"martif|tbx")),
    "tmx": Format((".tmx",), "tmx", "", _root(b"tmx")),
    "turtle": Format((".ttl",), "ontolex", "turtle"),
    "xdxf": Format((".xdxf",), "xdxf", "", _root(b"xdxf")),
    "dsl": Format((".dsl", ".dsl.dz"), "dsl", "", rb"\s*#(?:NAME|INDEX_LANGUAGE)\s"),
    "html": Format((".html",), writer="html.writer", for_reading=True),
    "stardict": Format((".ifo",), "stardict.reader", "stardict.writer", has_companions=True, for_reading=True),
    "yomitan": Format((".yomitan.zip",), "yomitan.reader", "yomitan.writer", for_reading=True),
}
READABLE = tuple(name for name, format in FORMATS.items() if format.reader)
WRITABLE = tuple(name for name, format in FORMATS.items() if format.writer)

_OPEN_SUFFIXES = ("", ".xml", ".json", ".txt", ".tsv", ".tab", ".csv", ".db", ".dic", ".lex", ".mdf")  # of many formats
_ADVICE = {
    **dict.fromkeys((".xls", ".xlsb", ".numbers"), "such workbooks are not read; save it as .xlsx"),
    **dict.fromkeys((".dz", ".dict", ".idx", ".syn"), "it is one part of a dictionary; name the .index or .ifo file"),
}


def _module(name: str) -> ModuleType:
    return import_module(f"lexweave.formats.{name}")


def detect_format(path: Path) -> str | None:
    """Return the readable format that the file's name points to, or its start where the name leaves a choice."""
    name = plain_name(path).name.lower()
    if name == "forms.csv" and b"Parameter_ID" in file_start(path).partition(b"\n")[0]:
        return "cldf"
    if path.suffix.lower() == ".zip" and {"index.json", "term_bank_1.json"} <= set(zip_members(path)):
        return "yomitan"
    by_start = _by_start(path) if Path(name).suffix in _OPEN_SUFFIXES else None
    return by_start or next((format for format in READABLE if name.endswith(FORMATS[format].suffixes)), None)


def _by_start(path: Path) -> str | None:
    start = file_start(path) if path.is_file() else b""
    return next(
        (name for name, format in FORMATS.items() if format.signature and re.match(format.signature, start)), None
    )


def source_files(path: Path, options: SourceOptions = SourceOptions()) -> list[Path]:  # noqa: B008
    """Return every file whose bytes the reading of a source depends on, the source first."""
    format = options.format or detect_format(path)
    if format in FORMATS and FORMATS[format].has_companions:
        return [path, *_module(FORMATS[format].reader).companions(path)]
    return [path]


def read_source(path: Path, options: SourceOptions = SourceOptions()) -> Reading:  # noqa: B008
    if options.format and options.format not in READABLE:
        raise InputError(path, f"{options.format!r} is not a readable format; choose from {', '.join(READABLE)}")
    if not path.is_file():
        raise InputError(path, "there is no such file")
    if not path.stat().st_size:
        raise InputError(path, "the file is empty; replace it or leave it out")
    format = options.format or detect_format(path) or _by_start(path)
    if format is None:
        unknown = f"its format is not recognised; name one with --input-format: {', '.join(READABLE)}"
        raise InputError(path, _ADVICE.get(path.suffix.lower(), unknown))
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
    """Return the format to write: the one named, or else the one that the suffix stands for."""
    if format:
        output_suffix(format)
        return format
    for name in sorted(WRITABLE, key=lambda name: -len(output_suffix(name))):
        if path.name.lower().endswith(output_suffix(name)):
            return name
    suffixes = ", ".join(map(output_suffix, WRITABLE))
    raise InputError(path, f"the name does not say which format to write; end it in one of {suffixes}")


def write_dictionary(dictionary: Dictionary, path: Path, format: str | None = None) -> None:
    chosen = FORMATS[output_format(path, format)]
    try:
        if chosen.one_pair:
            require_one_script(dictionary.entries, path)
        else:
            dictionary = replace(dictionary, entries=with_scripts_in_languages(dictionary.entries))
        _module(chosen.writer).write(dictionary, path)
    except InputError as error:  # `path` is a draft, in a folder that the user never sees
        raise InputError(path.name, error.problem, error.line) from None
