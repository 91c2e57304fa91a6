"""Adds glosses to the text of a LIFT file. Writing its tree out again would change quotes, entities and line ends."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from lexweave.dictionary.model import SourceOptions
from lexweave.formats.copies.drafts import Draft, read_text
from lexweave.formats.lift.places import levels_in
from lexweave.formats.streams import file_start
from lexweave.formats.xml.writing import escape
from lexweave.text.languages import language_code
from lexweave.text.spelling import normalise

_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""")
_TAG_END = re.compile(rb"""(?:[^>"']|"[^"]*"|'[^']*')*>""")

_Place = tuple[tuple[int, str | None], ...]  # the position and identifier of a sense and of those round it


@dataclass
class _Sense:
    place: _Place
    entry_text: list[str]
    first_line: int
    last_line: int = 0
    subsenses: int = 0
    anchor: tuple[int, int] = (0, 0)  # the bytes of its last gloss, or else of its definition or first reversal
    tags: list[str] = field(default_factory=list)  # of its glosses


def write_copy(source: Path, options: SourceOptions, drafts: Sequence[Draft], tag: str, path: Path) -> int:
    declared = _DECLARED.search(file_start(source)[:200])
    text = read_text(source, options.encoding or (declared[1].decode() if declared else "utf-8"))
    data = text.content.encode()
    senses = _Senses(data).found
    # FLEx would take another tag for the same language as a further writing system.
    tags = (used for alike in senses.values() for sense in alike for used in sense.tags)
    tag = next((used for used in tags if "-" not in used + tag and language_code(used) == language_code(tag)), tag)
    additions: dict[int, bytes] = {}
    for draft in drafts:
        alike = senses[tuple((level.position, level.identifier) for level in levels_in(draft.sense_path))]
        near = [sense for sense in alike if sense.first_line <= draft.line <= sense.last_line] or alike
        if len(near) > 1:  # entries that share a line and have no identifiers
            near = [sense for sense in near if draft.headword in normalise("".join(sense.entry_text))]
        if sense := next((sense for sense in near if tag not in sense.tags and sense.anchor[1] not in additions), None):
            before = data[max(0, sense.anchor[0] - 200) : sense.anchor[0]]
            indent = before[len(before.rstrip()) :]
            additions[sense.anchor[1]] = b"".join(indent + element.encode() for element in _elements(draft, tag))
    cuts = sorted(additions)
    parts = (
        data[start:stop] + additions.get(stop, b"") for start, stop in zip([0, *cuts], [*cuts, len(data)], strict=True)
    )
    path.write_bytes(b"".join(parts).decode().encode(text.encoding, "xmlcharrefreplace"))
    return len(additions)


def _elements(draft: Draft, tag: str) -> list[str]:
    """FieldWorks' parser passes over a sense's annotations, so a field repeats the mark."""
    gloss = f'<gloss lang="{tag}"><text>{escape(draft.text)}</text>'
    if not draft.confidence:
        return [f"{gloss}</gloss>"]
    return [
        f'{gloss}<annotation name="draft" value="{draft.confidence}" who="lexweave"/></gloss>',
        f'<field type="draft-{tag}"><form lang="en"><text>{draft.status}</text></form></field>',
    ]


class _Senses:
    """Finds the senses of a document in UTF-8 that the reader has accepted."""

    def __init__(self, data: bytes) -> None:
        self.found: dict[_Place, list[_Sense]] = defaultdict(list)
        self._data, self._parser = data, expat.ParserCreate("utf-8")
        self._open: list[tuple[int, _Sense | None]] = [(0, None)]  # each element's first byte, and the sense that it is
        self._entry = _Sense((), [], 0)
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.CharacterDataHandler = lambda text: self._entry.entry_text.append(text)
        self._parser.Parse(data, True)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parent, sense = self._open[-1][1], None
        if name == "entry":
            sense = self._entry = _Sense((), [], 0)
        elif parent and name == ("subsense" if parent.place else "sense"):
            place = (*parent.place, (parent.subsenses, attributes.get("id")))
            sense = _Sense(place, parent.entry_text, self._parser.CurrentLineNumber)
            parent.subsenses += 1
            self.found[place].append(sense)
        elif parent and name == "gloss":
            parent.tags.append(attributes.get("lang", ""))
        self._open.append((self._parser.CurrentByteIndex, sense))

    def _end(self, name: str) -> None:
        (start, sense), parent = self._open.pop(), self._open[-1][1]
        if sense:
            sense.last_line = self._parser.CurrentLineNumber
        elif parent and (name == "gloss" or (name in ("definition", "reversal") and not parent.anchor[1])):
            opening, closing = (_TAG_END.match(self._data, at) for at in (start, self._parser.CurrentByteIndex))
            assert opening and closing
            parent.anchor = start, (opening if opening[0].endswith(b"/>") else closing).end()
