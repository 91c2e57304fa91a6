"""CLDF wordlists. pycldf interprets the metadata; the tables are read here, within the limits and with line numbers."""

import csv
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from csvw.dsv_dialects import Dialect
from csvw.metadata import TableGroup
from pycldf import Wordlist

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.limits import MAX_METADATA, MEGABYTE
from lexweave.formats.selection import Wanted
from lexweave.formats.streams import open_binary, plain_name, text_blocks
from lexweave.formats.tables.delimited import lines_of, numbered_rows
from lexweave.formats.tables.meanings import Synonyms, add_meanings
from lexweave.text.columns import strings
from lexweave.text.languages import is_major, language_code, language_named
from lexweave.text.spelling import normalise

_REQUIRED = ("languageReference", "parameterReference", "form")


class _Form(NamedTuple):
    concept: str
    line: int
    spelling: str
    pos: str
    language: str


def companions(path: Path) -> list[Path]:
    """The dataset's other files, whether `path` is its metadata or its table of forms."""
    metadata = _metadata_file(path)
    if metadata is None:
        return [file for name in ("languages.csv", "parameters.csv") if (file := path.with_name(name)).is_file()]
    files = [metadata, *(_table_file(metadata, table["url"]) for table in _metadata(metadata)["tables"])]
    return [file for file in files if file.is_file() and file != path]


def _metadata_file(path: Path) -> Path | None:
    if path.suffix.lower() == ".json":
        return path
    described = sorted(path.parent.glob("*-metadata.json"))
    name = plain_name(path).name
    return next((file for file in described if any(t["url"] == name for t in _metadata(file)["tables"])), None)


def _metadata(path: Path) -> dict[str, Any]:
    """The description, once it is certain that pycldf will fetch nothing on its behalf."""
    with open_binary(path) as stream:
        data = stream.read(MAX_METADATA + 1)
    if len(data) > MAX_METADATA:
        raise InputError(path, f"the metadata is over the limit of {MAX_METADATA // MEGABYTE} MB")
    try:
        metadata = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"is truncated or not JSON ({error}); get a new copy") from None
    tables = metadata.get("tables") if isinstance(metadata, dict) else None
    if not isinstance(tables, list) or not all(isinstance(t, dict) and isinstance(t.get("url"), str) for t in tables):
        raise InputError(path, "is not CLDF metadata: it needs `tables`, each with a `url`")
    if any(isinstance(part.get(key), str) for part in (metadata, *tables) for key in ("dialect", "tableSchema")):
        raise InputError(path, "it links to a schema or dialect, and links are not followed; put it in the metadata")
    return dict(metadata)


def _table_file(metadata: Path, url: str) -> Path:
    if ":" in url or not url.isprintable() or len(url) > 200 or url.startswith(("/", "\\")) or ".." in Path(url).parts:
        raise InputError(metadata, f"the table {url[:200]!r} lies outside the dataset's folder; copy it in")
    file = metadata.parent / url
    return next((packed for end in ("", ".zip", ".gz") if (packed := Path(f"{file}{end}")).exists()), file)


class _Wordlist:
    def __init__(self, path: Path, collector: Collector) -> None:
        self.collector, metadata = collector, _metadata_file(path)
        self.path = metadata or path
        try:
            if metadata:
                self.dataset = Wordlist(TableGroup.from_file(metadata, data=_metadata(metadata)))
            else:
                self.dataset = Wordlist.from_metadata(path.parent)
                self.dataset.add_component("LanguageTable")
                self.dataset.add_component("ParameterTable")
                self.dataset["FormTable"].url.string = path.name
            complete = all(self.dataset.get(("FormTable", term)) for term in _REQUIRED)
            for table in self.dataset.tables:  # csvw accepts dialects that nothing can read
                dialect = self._dialect(table)
                csv.reader([], **dialect.as_python_formatting_parameters())
                dialect.skipRows = int(dialect.skipRows)
        except (ValueError, TypeError, KeyError, AttributeError, AssertionError) as error:
            raise InputError(
                self.path, f"is not valid CLDF metadata ({error!r}); check it with `cldf validate`"
            ) from None
        if not complete:
            raise InputError(self.path, "is not a CLDF Wordlist: it has no table of forms, languages and concepts")

    def rows(self, component: str, *terms: str) -> Iterator[tuple[int, list[str]]]:
        """The cells that these CLDF properties or headings name, "" where there is none."""
        table = self.dataset.get(component)
        file = table and _table_file(self.path, str(table.url))
        if not file or (self.path.suffix.lower() != ".json" and not file.exists()):
            return
        header, rows = self._cells(table, file)
        columns = [self.dataset.get((component, term)) for term in terms]
        places = [_place(header, term, column) for term, column in zip(terms, columns, strict=True)]
        for term, column, place in zip(terms, columns, places, strict=True):
            if column and place is None and term in (*_REQUIRED, "id"):
                raise InputError(file, f"the header lacks {column.header}; it must agree with the dataset's metadata")
        nulls = [(index, null) for index, c in enumerate(columns) if c for null in c.inherit_null() if null]
        for line, row in rows:
            if len(row) == len(header):
                cells = ["" if place is None else row[place].strip() for place in places]
                for index, null in nulls:
                    cells[index] = "" if cells[index] == null else cells[index]
                yield line, cells
            elif "".join(row).strip():
                self.collector.skip(line, MALFORMED, f"{len(row)} columns instead of {len(header)} in {file.name}")

    def _dialect(self, table: Any) -> Any:
        return table.dialect or self.dataset.tablegroup.dialect or Dialect(commentPrefix=None)

    def _cells(self, table: Any, file: Path) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
        """A table's header and its other rows."""
        dialect = self._dialect(table)
        blocks = text_blocks(file, self.collector.options.encoding, self.collector.code_pages.add)
        lines = chain.from_iterable(lines_of(text) for _, text in blocks)
        comment = dialect.commentPrefix or ()
        rows = (
            (line, row)
            for line, row in numbered_rows(file, lines, **dialect.as_python_formatting_parameters())
            if line > dialect.skipRows and any(row) and not row[0].startswith(comment)
        )
        return next(rows, (0, []))[1] if dialect.header else [
            column.header for column in table.tableSchema.columns
        ], rows


def _place(header: list[str], term: str, column: Any) -> int | None:
    names = [column.header, str(column.titles)] if column else [term]
    folded = [normalise(name).casefold() for name in header]
    return next((folded.index(name.casefold()) for name in names if name.casefold() in folded), None)


def read(path: Path, options: SourceOptions) -> Reading:
    collector = Collector(path, options, "cldf")
    wordlist = _Wordlist(path, collector)
    codes, aliases = _languages(wordlist)
    wanted = Wanted([aliases.get(name.casefold(), name) for name in options.languages])
    forms = [*_forms(wordlist, codes, wanted), *_glosses(wordlist)]
    if forms:
        concepts = {concept: number for number, concept in enumerate(dict.fromkeys(form.concept for form in forms))}
        # One order of languages for every concept, so that each language pair has one direction.
        forms.sort(key=lambda form: (concepts[form.concept], form.language))
        concept, line, *texts = zip(*forms, strict=True)
        meaning = np.array([concepts[name] for name in concept])
        spelling, pos, language = map(strings, texts)
        names = {key: name for _, (key, name) in wordlist.rows("ParameterTable", "id", "name")}
        details = {"sense": strings(concept), "definition": strings([names.get(key) for key in concept])}
        words = Synonyms(meaning, np.array(line), spelling, pos, language, details)
        add_meanings(collector, words, wanted)
    advice = (
        "no two of its languages share a concept; to pair its forms with the concepts' names, add --columns Name=eng"
    )
    properties = wordlist.dataset.properties
    title, licence = (
        value if isinstance(value := properties.get(key), str) else "" for key in ("dc:title", "dc:license")
    )
    return collector.finish(title or path.resolve().parent.name, licence, wanted.advice() or advice)


def _languages(wordlist: _Wordlist) -> tuple[dict[str, str], dict[str, str]]:
    """The code for each local identifier, and for everything else by which the user may call a language."""
    codes: dict[str, str] = {}
    aliases: dict[str, str] = {}
    for _, (local, name, iso, glottocode) in wordlist.rows("LanguageTable", "id", "name", "iso639P3code", "glottocode"):
        named = None if iso else language_named(name)
        # A village or a speaker can share its name with a distant language, so the name needs support.
        supported = named and (glottocode.startswith(name[:4].lower()) if glottocode else is_major(named))
        fallback = glottocode or f"lect.{local.replace('-', '_')}"  # never to be mistaken for a code or a name
        codes[local] = language_code(iso or (named if named and supported else fallback))
        aliases |= {alias.casefold(): codes[local] for alias in (name, glottocode, local) if alias}
    return codes, aliases | {code: code for code in codes.values()}


def _forms(wordlist: _Wordlist, codes: dict[str, str], wanted: Wanted) -> Iterator[_Form]:
    separator = wordlist.dataset["FormTable", "parameterReference"].inherit("separator")
    for line, (local, concepts, form, pos) in wordlist.rows("FormTable", *_REQUIRED, "partOfSpeech"):
        language = codes.get(local, "") if codes else language_code(local)
        if not language:
            wordlist.collector.skip(line, "no-language", f"{local!r} is not in the table of languages")
        elif not wanted.may_pair(language):
            continue
        elif form in ("", "?", "-"):
            wordlist.collector.skip(line, "empty-word", f"{local}, {concepts}")
        elif not concepts:
            wordlist.collector.skip(line, "no-meaning", form)
        else:
            for concept in concepts.split(separator) if separator else [concepts]:
                yield _Form(concept.strip(), line, form, pos, language)


def _glosses(wordlist: _Wordlist) -> Iterator[_Form]:
    """The concepts' names, which are words only if the user says in which language: `Name=eng`."""
    for setting in wordlist.collector.options.columns:
        heading, _, language = setting.rpartition("=")
        rows = [
            (line, key, gloss) for line, (key, gloss) in wordlist.rows("ParameterTable", "id", heading or "?") if gloss
        ]
        if not rows:
            raise InputError(wordlist.path, f"--columns {setting!r} must name a column of its concepts, as in Name=eng")
        yield from (_Form(concept, line, gloss, "", language_code(language)) for line, concept, gloss in rows)
