"""FreeDict's TEI dictionaries."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.language_tags import languages_in_title, no_languages, side_languages
from lexweave.formats.senses import Sense, SenseCollector
from lexweave.formats.streams import open_binary
from lexweave.formats.tei.entries import NAMESPACE, EntryReader
from lexweave.formats.xml.reading import Document, Element, all_text

MAX_INCLUDE_DEPTH = 10

_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_HEADERS = (f"{NAMESPACE}teiHeader", "teiHeader")
_ENTRIES = (f"{NAMESPACE}entry", "entry", f"{NAMESPACE}entryFree", "entryFree")
_NAMES_A_LICENCE = re.compile(
    r"licen[cs]e|lizenz|creative commons|public domain|\b(L?GPL|CC[ -]?(BY|0))", re.IGNORECASE
)


def read(path: Path, options: SourceOptions) -> Reading:
    document = Document(path, options.encoding, roots=("TEI", "TEI.2"))
    reader = _Reader(document, options)
    for part, record in _records(document, {path.resolve()}):
        if record.tag in _HEADERS:
            reader.read_header(record)
        else:
            reader.read_entry(part, record)
    return reader.finish()


def companions(path: Path) -> list[Path]:
    """Return the files that this one includes, directly or not, in the order in which they are read."""
    return list(_included_by(path, {path.resolve()}))


def _included_by(path: Path, seen: set[Path], depth: int = 0) -> Iterator[Path]:
    if _mentions_includes(path):
        for record in Document(path).records(_INCLUDE, *_ENTRIES):
            if record.tag == _INCLUDE:
                included = _included_file(path, record, seen, depth)
                yield included
                yield from _included_by(included, seen, depth + 1)


def _mentions_includes(path: Path) -> bool:
    marker, recent = b"2001/XInclude", b""
    with open_binary(path) as stream:
        while block := stream.read(1 << 20):
            recent = recent[-len(marker) :] + block.replace(b"\0", b"")  # without its zero bytes, UTF-16 is ASCII
            if marker in recent:
                return True
    return False


def _records(document: Document, seen: set[Path], depth: int = 0) -> Iterator[tuple[Document, Element]]:
    for record in document.records(_INCLUDE, *_HEADERS, *_ENTRIES):
        if record.tag == _INCLUDE:
            included = document.part(_included_file(document.path, record, seen, depth))
            yield from _records(included, seen, depth + 1)
        else:
            yield document, record


def _included_file(path: Path, include: Element, seen: set[Path], depth: int) -> Path:
    href = include.get("href", "")

    def refusal(problem: str) -> InputError:
        return InputError(path, f"it includes {href[:200]!r}, {problem}", include.sourceline)

    if include.get("parse", "xml") != "xml" or include.get("xpointer"):
        raise refusal("but only whole XML files can be included; put the entries in its place")
    included = path.parent / unquote(href)
    try:
        real = included.resolve()
        if ":" in href or not real.is_relative_to(path.parent.resolve()):
            raise refusal("which is outside its own folder; copy that file into the folder and include the copy")
        if not real.is_file():
            raise refusal("which is missing; put that file beside it")
    except (OSError, RuntimeError, ValueError):
        raise refusal("which cannot be opened; check the name") from None
    if real in seen or depth >= MAX_INCLUDE_DEPTH:
        raise refusal(f"a second time or over {MAX_INCLUDE_DEPTH} files deep, which is the limit; remove the include")
    seen.add(real)
    return included


class _Reader:
    def __init__(self, document: Document, options: SourceOptions) -> None:
        self._path = path = document.path
        self._separators = options.split_on
        self._collector = Collector(path, options, "tei")
        self._senses = SenseCollector(self._collector, document.allowance, numbered=False)
        self._pair = side_languages(path, options)
        self._entry = EntryReader(self._pair, self._separators, "")
        self._title = self._licence = ""
        self._translated_entries = 0
        self._only_defined: list[tuple[Document, int, list[Sense]]] = []

    def read_header(self, header: Element) -> None:
        self._title = all_text(header.find(".//{*}titleStmt/{*}title"))
        self._licence = _licence(header)
        self._pair = self._pair or languages_in_title(self._title)
        self._entry = EntryReader(self._pair, self._separators, all_text(header))
        self._collector.reads_notes = not self._entry.verbatim

    def read_entry(self, document: Document, element: Element) -> None:
        entry = self._entry
        entry.read(element)
        for line in entry.empty_citations:
            self._skip(document, line, "empty-word", "a cit without a quote")
        if entry.translated:
            self._translated_entries += 1
            self._add(entry.translated)
        elif entry.defined:
            self._only_defined.append((document, element.sourceline, entry.defined))
        elif entry.headwords:
            code = "no-translation" if element.find(".//{*}ref") is None else "only-reference"
            self._skip(document, element.sourceline, code, entry.headwords[0][0])
        else:
            self._skip(document, element.sourceline, "empty-word", "an entry without a headword")

    def finish(self) -> Reading:
        """Return the reading. A `def` is a translation only in a dictionary that mostly translates that way."""
        defines_by_translating = len(self._only_defined) > self._translated_entries
        for document, line, senses in self._only_defined:
            if defines_by_translating:
                self._add(senses)
            else:
                self._skip(document, line, "only-definition", senses[0].headwords[0][0])
        return self._senses.finish(self._title, self._licence)

    def _add(self, senses: list[Sense]) -> None:
        if not self._pair and not all(
            all(headword[1] for headword in sense.headwords) and all(word[2] for word in sense.translations)
            for sense in senses
        ):
            raise no_languages(self._path)
        self._senses.add_entry(senses)

    def _skip(self, document: Document, line: int, code: str, detail: str) -> None:
        self._collector.skip(line, code, detail if document.path == self._path else f"{document.path.name}: {detail}")


def _licence(header: Element) -> str:
    for paragraph in header.iterfind(".//{*}publicationStmt//{*}p"):
        if (text := all_text(paragraph)).startswith("Licence: "):
            return text.removeprefix("Licence: ")
    availability = header.find(".//{*}availability")
    if availability is None:
        return ""
    for licence in availability.iter("{*}licence"):
        return (all_text(licence).strip() or licence.get("target", ""))[:300]
    links = [link for link in availability.iter("{*}ref") if all_text(link).strip()]
    named = [all_text(link) for link in links if _NAMES_A_LICENCE.search(f"{all_text(link)} {link.get('target')}")]
    named += [text for text in map(all_text, availability.iter("{*}p")) if _NAMES_A_LICENCE.search(text)]
    return " ".join(named[0].split())[:300] if named else ""
