"""Reads an XML file one record at a time, within fixed limits, and never opens anything that the file points to."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from lxml import etree

from lexweave.errors import InputError
from lexweave.formats.limits import MAX_CELL, MEGABYTE, Allowance
from lexweave.formats.limits import PAIR_COST as PAIR_COST
from lexweave.formats.streams import open_binary

Element = Any  # lxml has no type information

LANG = "{http://www.w3.org/XML/1998/namespace}lang"

MAX_RECORD = 8 * MEGABYTE  # from the end of one entry to the end of the next
MAX_ENTITY = 1_000

_CHUNK = 1 << 16
_POSITION = re.compile(r",? line \d+, column \d+.*", re.DOTALL)
_ENTITY_ADVICE = "write the text in place of the entity"


class _Nothing(etree.Resolver):  # type: ignore[misc]
    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string(" ", context)


class Document:
    """An XML file whose root element is one of `roots`, or any if there are none."""

    def __init__(self, path: Path, encoding: str | None = None, roots: Collection[str] = ()) -> None:
        self.path, self._encoding = path, encoding
        self.allowance = Allowance(path)
        self.spend = self.allowance.spend
        root = self._read_root()
        name = root.tag.rpartition("}")[2]
        if roots and name not in roots:
            problem = f"the root element is <{name[:80]}>, not <{next(iter(roots))}>; check the file's format"
            raise InputError(path, problem, root.sourceline)
        self.attributes: dict[str, str] = dict(root.attrib)
        comments = "\n".join(node.text or "" for node in root.itersiblings(preceding=True))
        # The lines of an opening comment such as `Licence: GPL`, for formats that have no header to say it in.
        self.stated: dict[str, str] = dict(re.findall(r"^[ \t]*(\w+): (.*)$", comments, re.MULTILINE))

    def part(self, path: Path) -> "Document":
        """Return a file that this one includes. It draws on the same allowance."""
        part = Document(path, self._encoding)
        part.allowance = self.allowance
        return part

    def records(self, *tags: str) -> Iterator[Element]:
        """Yield each complete element with one of these tags. It keeps its ancestors, but is soon discarded."""
        parser = self._parser(events=("end",), tag=tags, resolve_entities="internal", remove_comments=True)
        pending, line = 0, None
        for chunk in self._chunks():
            self.allowance.earn(len(chunk))
            pending += len(chunk)
            self._feed(parser, chunk)
            found = [element for _, element in parser.read_events()]
            yield from found
            # A record inside another is still needed, for example by the entry that a subentry belongs to.
            last = next((e for e in reversed(found) if next(e.iterancestors(*tags), None) is None), None)
            if last is not None:
                found.clear()
                _discard_before(last)
                pending, line = 0, last.sourceline
            elif pending > MAX_RECORD:
                raise self._too_large(line)

    def _read_root(self) -> Element:
        """Parse only as far as the root's start tag, so that entities are checked before any is expanded."""
        parser = self._parser(events=("start",), resolve_entities=False)
        for number, chunk in enumerate(self._chunks()):
            if number * _CHUNK > MAX_RECORD:
                raise self._too_large(None)
            try:
                self._feed(parser, chunk)
            finally:  # a forbidden entity explains a fault better than the parser does
                root = next((element for _, element in parser.read_events()), None)
                if root is not None:
                    self._check_entities(root)
            if root is not None:
                return root
        raise InputError(self.path, "it holds no XML element")

    def _check_entities(self, root: Element) -> None:
        doctype = root.getroottree().docinfo.internalDTD
        for entity in doctype.iterentities() if doctype is not None else ():
            name, text = entity.name[:80], entity.content or ""
            if entity.system_url is not None:
                raise InputError(self.path, f"the external entity {name!r} is not allowed; {_ENTITY_ADVICE}")
            if len(text) > MAX_ENTITY or re.search(r"<|&(?!#|(amp|lt|gt|quot|apos);)", text):
                limit = f"plain text of at most {MAX_ENTITY:,} characters, without other entities"
                raise InputError(self.path, f"the entity {name!r} is over the limit ({limit}); {_ENTITY_ADVICE}")

    def _chunks(self) -> Iterator[bytes]:
        """Yield the file's bytes in chunks, of which the last is empty."""
        with open_binary(self.path) as stream:
            yield from chain(iter(lambda: stream.read(_CHUNK), b""), [b""])

    def _parser(self, **settings: object) -> Any:
        try:
            parser = etree.XMLPullParser(
                encoding=self._encoding, no_network=True, collect_ids=False, remove_pis=True, **settings
            )
        except (LookupError, ValueError):
            problem = f"{self._encoding!r} is not an encoding; use a name such as utf-8 or windows-1252"
            raise InputError(self.path, problem) from None
        # Without `collect_ids`, libxml2 asks for the DTD even though it was told not to load one.
        parser.resolvers.add(_Nothing())
        return parser

    def _feed(self, parser: Any, chunk: bytes) -> None:
        try:
            parser.feed(chunk) if chunk else parser.close()
        except etree.XMLSyntaxError as error:
            raise InputError(self.path, _explain(error.msg or "", at_end=not chunk), error.lineno) from None
        # The parser lets an unknown entity pass when the file names a DTD, and drops it from the word.
        for fault in parser.feed_error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY]):
            raise InputError(self.path, _explain(fault.message, at_end=False), fault.line)

    def _too_large(self, last_line: int | None) -> InputError:
        entry = f"the entry after the one on line {last_line}" if last_line else "the header or the first entry"
        limit = f"{MAX_RECORD // MEGABYTE} MB for an entry, {MAX_CELL:,} characters for a word"
        return InputError(self.path, f"{entry} is over the limit ({limit}); shorten or remove it")


def _explain(message: str, at_end: bool) -> str:
    cause = " ".join(_POSITION.sub("", message).split())[:200]
    if "amplification" in cause or "entity reference loop" in cause:
        return f"its entities expand beyond the limit; {_ENTITY_ADVICE}"
    if "Excessive depth" in cause:
        return "its elements nest over 256 deep, which is the limit; flatten this entry"
    if re.match("Entity .* not defined", cause):
        return f"{cause}; {_ENTITY_ADVICE}"
    if re.search("encoding|UTF-8", cause, re.IGNORECASE):
        return f"it is not in the encoding that it declares ({cause}); save it as UTF-8, or use --encoding"
    if at_end and "0x0" not in cause:
        return f"the file is empty or truncated ({cause}); get a complete copy"
    return f"it is not well-formed XML ({cause}); mend this line"


def _discard_before(element: Element) -> None:
    while (parent := element.getparent()) is not None:
        del parent[: parent.index(element)]
        element = parent


def all_text(element: Element | None) -> str:
    """Return the text of an element and of everything inside it."""
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""
