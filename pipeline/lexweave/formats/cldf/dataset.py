"""A CLDF dataset. pycldf interprets the metadata; the tables are read here, within the limits and with line numbers."""

import csv
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from csvw.dsv_dialects import Dialect
from csvw.metadata import TableGroup
from pycldf import Wordlist

from lexweave.errors import InputError
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.limits import MAX_METADATA, MEGABYTE
from lexweave.formats.streams import open_binary, plain_name, text_blocks
from lexweave.formats.tables.delimited import lines_of, numbered_rows
from lexweave.text.spelling import normalise

FORM_TERMS = ("languageReference", "parameterReference", "form")
_SENSE_TERMS = (("EntryTable", "headword"), ("SenseTable", "description"), ("SenseTable", "entryReference"))


def companions(path: Path) -> list[Path]:
    """Return the dataset's other files, whether `path` is its metadata or its table of forms."""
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
    """Return the description, once it is certain that pycldf will fetch nothing on its behalf."""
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


class Dataset:
    def __init__(self, path: Path, collector: Collector) -> None:
        self.collector, metadata = collector, _metadata_file(path)
        self.path = metadata or path
        try:
            if metadata:
                self.schema = Wordlist(TableGroup.from_file(metadata, data=_metadata(metadata)))
            else:
                self.schema = Wordlist.from_metadata(path.parent)
                self.schema.add_component("LanguageTable")
                self.schema.add_component("ParameterTable")
                self.schema["FormTable"].url.string = path.name
            self.is_dictionary = all(map(self.schema.get, _SENSE_TERMS))
            complete = self.is_dictionary or all(self.schema.get(("FormTable", term)) for term in FORM_TERMS)
            for table in self.schema.tables:  # csvw accepts dialects that nothing can read
                dialect = self._dialect(table)
                csv.reader([], **dialect.as_python_formatting_parameters())
                dialect.skipRows = int(dialect.skipRows)
        except (ValueError, TypeError, KeyError, AttributeError, AssertionError) as error:
            raise InputError(
                self.path, f"is not valid CLDF metadata ({error!r}); check it with `cldf validate`"
            ) from None
        if not complete:
            raise InputError(self.path, "is not a CLDF Wordlist or Dictionary: it has no table of forms or of senses")

    def has_file(self, component: str) -> bool:
        table = self.schema.get(component)
        return bool(table) and _table_file(self.path, str(table.url)).exists()

    def rows(self, component: str, *terms: str) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's line, and the cells that these CLDF properties or headings name, "" where there is none."""
        table = self.schema.get(component)
        file = table and _table_file(self.path, str(table.url))
        if not file or (self.path.suffix.lower() != ".json" and not file.exists()):
            return
        header, rows = self._cells(table, file)
        columns = [self.schema.get((component, term)) for term in terms]
        places = [_place(header, term, column) for term, column in zip(terms, columns, strict=True)]
        for term, column, place in zip(terms, columns, places, strict=True):
            if column and place is None and term in (*FORM_TERMS, "id", "headword", "entryReference"):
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
        return table.dialect or self.schema.tablegroup.dialect or Dialect(commentPrefix=None)

    def _cells(self, table: Any, file: Path) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
        """Return a table's header and its other rows."""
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
