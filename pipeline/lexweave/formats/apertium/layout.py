"""Adds and removes entries in the text of a `.dix` file, in its own encoding and layout. All other bytes stay."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from itertools import islice
from pathlib import Path

from lexweave.formats.apertium.markup import NO_GAPS
from lexweave.formats.streams import read_text

_ATTRIBUTES = r"""(?:[^>"'/]|"[^"]*"|'[^']*')*+"""
_NOT_MARKUP = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>", re.DOTALL)
_SIDE = r"(?:[^<]++|<(?!/[lr]>))*+"
_ENTRY = re.compile(rf"<e\b{_ATTRIBUTES}>(\s*)<p>(\s*)<l>{_SIDE}</l>(\s*)<r>{_SIDE}</r>(\s*)</p>(\s*)</e>")
_ANY_ENTRY = re.compile(rf"(^[ \t]*)?<e(?=[\s/>]){_ATTRIBUTES}(?:/>|>.*?</e\s*>)(?(1)([ \t\r]*\n)?)", re.DOTALL | re.M)
_CHILDREN = {"sdefs": "sdef", "pardefs": "pardef", "section": "e"}
_SAMPLE = 2000  # entries

_Edit = tuple[int, int, str]  # the start and end of some text, and what replaces it


class Layout:
    """Holds the text of a file that has been parsed already, and so is known to be well formed."""

    def __init__(self, path: Path) -> None:
        self._original = read_text(path)
        self._text = self._original.content
        # With comments blanked out, every tag that a search finds is a real one, at its place in the text.
        self._markup = _NOT_MARKUP.sub(lambda match: " " * len(match[0]), self._text)
        self._newline = "\r\n" if "\r\n" in self._text.partition("\n")[0] + "\n" else "\n"
        entries = islice(_ENTRY.finditer(self._markup, *self._span("section") or (0, 0)), _SAMPLE)
        usual = Counter(tuple(map(_line_break, entry.groups())) for entry in entries).most_common(1)
        self.gaps = usual[0][0] if usual else NO_GAPS

    def without(self, numbers: Container[int]) -> bytes:
        """Return the file without the `<e>` elements of these numbers, counted from 0. A line left empty goes too."""
        edits = []
        for number, entry in enumerate(_ANY_ENTRY.finditer(self._markup)):
            if number in numbers:
                start, end = max(entry.start(), entry.end(1)), entry.start(2) if entry[2] else entry.end()
                alone = entry[2] and not (self._text[entry.start() : start] + self._text[end : entry.end()]).strip()
                edits.append((*(entry.span() if alone else (start, end)), ""))
        return self._edited(edits)

    def with_lines(self, symbols: list[str], entries: list[str]) -> bytes:
        """Return the file with more lines at the end of its `sdefs` and of its main `section`."""
        added = {"sdefs": symbols, "section": entries}
        return self._edited([self._insertion(container, lines) for container, lines in added.items() if lines])

    def _insertion(self, container: str, lines: list[str]) -> _Edit:
        """Return the edit that ends `container` with these lines. It is made if there is none."""
        child = _CHILDREN[container]
        if span := self._span(container):
            indents = Counter(re.findall(rf"\n([ \t]*)<{child}\b", self._text[span[0] : span[1]]))
            indent = max(indents, key=indents.__getitem__, default="    ")
            place = self._line_start(rf"</{child}>|<{child}\b{_ATTRIBUTES}/>|<{container}\b{_ATTRIBUTES}>", *span)
        else:
            opening = '<section id="main" type="standard">' if container == "section" else f"<{container}>"
            indent, lines = "  ", [opening, *(f"  {line}" for line in lines), f"</{container}>"]
            later = "|".join([*list(_CHILDREN)[list(_CHILDREN).index(container) + 1 :], "/dictionary"])
            end = next(re.finditer(rf"<(?:{later})\b|\Z", self._markup)).start()
            before = re.search(r"\n[ \t]*\Z", self._text[max(0, end - 200) : end])
            place = end - len(before[0]) + 1 if before else end
        return place, place, "".join(indent + line + self._newline for line in lines)

    def _edited(self, edits: Iterable[_Edit]) -> bytes:
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[0]):
            pieces += [self._text[done:start], text]
            done = end
        return self._original.encoded("".join(pieces) + self._text[done:], xml=True)

    def _span(self, container: str) -> tuple[int, int] | None:
        """Return the span from start tag to end tag. Of several sections it takes the main one, or the largest."""
        found = re.finditer(rf"(<{container}\b{_ATTRIBUTES}>).*?(?=</{container}\s*>)", self._markup, re.DOTALL)
        best = max(found, key=lambda m: (bool(re.search(r"\bid\s*=\s*.main['\"]", m[1])), len(m[0])), default=None)
        return best.span() if best else None

    def _line_start(self, after: str, start: int, end: int) -> int:
        """Return the start of the last line that follows the tag `after`, or `end` if there is no such line."""
        ends = re.compile(rf"(?:{after})(?:[ \t\r]*\n)+").finditer(self._markup, start, end)
        return max((match.end() for match in ends), default=end)


def _line_break(gap: str) -> str:
    """Return a gap's line break and indent. Other blanks only align columns, which new attributes upset anyway."""
    found = re.search(r"\r?\n[ \t]*\Z", gap)
    return found[0] if found else ""
