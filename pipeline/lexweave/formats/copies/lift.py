"""Renews the drafts in the text of a LIFT file. Writing its tree again would change quotes, entities and line ends."""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from xml.parsers import expat

from lxml import etree

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.copies.revision import Reviser, Revision
from lexweave.formats.drafts import Marked
from lexweave.formats.lift.drafts import FIELD, annotations_of, declared_marks, fields_of, is_draft, mark_in
from lexweave.formats.lift.reader import is_wordy, text_of
from lexweave.formats.streams import read_text
from lexweave.formats.xml.reading import Element
from lexweave.formats.xml.writing import escape
from lexweave.text.languages import language_code

_TAG = re.compile(rb"""(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_ATTRIBUTE = re.compile(rb"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")

Edit = tuple[int, int, bytes]  # the bytes from and to, and what replaces them


def write_copy(source: Path, options: SourceOptions, reviser: Reviser, tag: str, path: Path) -> None:
    text = read_text(source, options.encoding)
    lexicon = _Lexicon(text.content.encode(), tag)
    edits: list[Edit] = []
    for number, entry in enumerate(lexicon.root.iter("entry")):
        senses = ((place, sense) for place, sense in _senses(entry, "sense", str(number)) if place in reviser.glosses)
        if changes := [edit for place, sense in senses for edit in lexicon.revised(sense, place, reviser)]:
            edits += changes + lexicon.redated(entry, changes)
    parts, done = [], 0
    for start, stop, new in sorted(edits):
        parts += [lexicon.data[done:start], new]
        done = stop
    path.write_bytes(text.encoded(b"".join([*parts, lexicon.data[done:]]).decode(), xml=True))


def _senses(parent: Element, name: str, within: str) -> Iterator[tuple[str, Element]]:
    for position, sense in enumerate(parent.iterchildren(name)):
        yield f"{within}.{position}", sense
        yield from _senses(sense, "subsense", f"{within}.{position}")


class _Lexicon:
    """A document in UTF-8 that the reader has accepted: its tree, and where each element stands in its bytes."""

    def __init__(self, data: bytes, tag: str) -> None:
        self.data, self._code = data, language_code(tag)
        parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True)
        self.root = etree.fromstring(data, parser)
        self._offsets = dict(zip(self.root.iter(etree.Element), _offsets(data), strict=True))
        self._declared = declared_marks(self.root)
        # FLEx would take another tag for the same language as a further writing system.
        used = (gloss.get("lang", "") for gloss in self.root.iter("gloss"))
        self._tag = next((other for other in used if "-" not in other + tag and self._is_new(other)), tag)

    def revised(self, sense: Element, place: str, reviser: Reviser) -> list[Edit]:
        """Return the edits that bring a sense up to date."""
        glosses = [gloss for gloss in sense.iterchildren("gloss") if self._is_new(gloss.get("lang", ""))]
        drafts = [gloss for gloss in glosses if is_draft(gloss, text_of(gloss), self._declared)]
        others = [gloss for gloss in glosses if gloss not in drafts]
        forms = [form for form in sense.iterfind("definition/form") if not is_wordy(text_of(form))]
        forms += sense.findall("reversal/form")
        forms = [form for form in forms if self._is_new(form.get("lang", ""))]
        movable = [gloss for gloss in others if gloss.xpath("self::*[count(.//*) = 1]/text[normalize-space()]")]
        fixed = [text for form in others + forms if form not in movable and (text := text_of(form).strip())]
        fields = fields_of(sense, self._tag)
        old = Marked("; ".join(map(text_of, drafts)), mark_in(fields)) if drafts or fields else None
        revision = reviser.revise(place, list(map(text_of, movable)), fixed, old)
        if revision == Revision(draft=old):
            return []
        gone = [gloss for gloss in others if not text_of(gloss).strip() or (revision.reorders and gloss in movable)]
        notes = [note for gloss in others if gloss not in gone for note in annotations_of(gloss)]
        edits = [(*self._span(element), b"") for element in (*drafts, *gone, *fields, *notes)]
        last = (sense.findall("gloss") or sense.findall("definition") or sense.findall("reversal"))[-1]
        start, stop = self._span(last)
        indent = self.data[start : self._offsets[last][0]]
        return [*edits, (stop, stop, b"".join(indent + element.encode() for element in self._elements(revision)))]

    def redated(self, entry: Element, changes: list[Edit]) -> list[Edit]:
        """Return the edit of an entry's date, without which FLEx's import would pass over it.

        The date moves on by up to a day, as the changes decide. So each round has its own, and a run can be repeated.
        """
        start = self._offsets[entry][0]
        found = {match[1]: match for match in _ATTRIBUTE.finditer(self.data, start, self._tag_end(start))}
        date = found.get(b"dateModified") or found.get(b"dateCreated")
        if not date:
            return []
        try:
            old = datetime.fromisoformat((date[2] or date[3] or b"").decode())
            new = old + timedelta(seconds=1 + zlib.crc32(b"|".join(text for *_, text in changes)) % 86_400)
        except (ValueError, OverflowError):
            return []
        text = new.isoformat(timespec="seconds").replace("+00:00", "Z").encode()
        if date[1] == b"dateCreated":
            return [(date.end(), date.end(), b' dateModified="%b"' % text)]
        return [(*date.span(date.lastindex or 0), text)]

    def _is_new(self, tag: str) -> bool:
        return language_code(tag) == self._code and "x-audio" not in tag

    def _elements(self, revision: Revision) -> Iterator[str]:
        gloss, form = f'<gloss lang="{self._tag}"><text>', '<form lang="en"><text>{}</text></form>'
        if revision.accepted:
            yield f"{gloss}{escape(revision.accepted)}</text></gloss>"
        if revision.draft:
            annotation = f'<annotation name="draft" value="{revision.draft.confidence}" who="lexweave"/>'
            yield f"{gloss}{escape(revision.draft.text)}</text>{annotation}</gloss>"
            yield f'<field type="{FIELD}{self._tag}">{form.format(escape(revision.draft.mark))}</field>'
        if revision.remark:
            yield f'<note type="draft">{form.format(escape(revision.remark))}</note>'

    def _span(self, element: Element) -> tuple[int, int]:
        """Return where an element stands, with the white space before it."""
        start, closing = self._offsets[element]
        stop = self._tag_end(start)
        stop = stop if self.data.endswith(b"/>", 0, stop) else self._tag_end(closing)
        while self.data[start - 1 : start].isspace():
            start -= 1
        return start, stop

    def _tag_end(self, start: int) -> int:
        tag = _TAG.match(self.data, start)
        assert tag
        return tag.end()


def _offsets(data: bytes) -> list[list[int]]:
    """Return where each element's opening and closing tags start, which lxml does not tell."""
    parser = expat.ParserCreate("utf-8")
    offsets: list[list[int]] = []
    unclosed: list[list[int]] = []

    def opened(*_: object) -> None:
        offsets.append([parser.CurrentByteIndex])
        unclosed.append(offsets[-1])

    parser.StartElementHandler = opened
    parser.EndElementHandler = lambda _: unclosed.pop().append(parser.CurrentByteIndex)
    parser.Parse(data, True)
    return offsets
