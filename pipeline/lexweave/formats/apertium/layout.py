"""Adds lines to the text of a `.dix` file, in its own encoding and layout, and changes none that it has."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from lexweave.errors import InputError
from lexweave.formats.apertium.markup import NO_GAPS
from lexweave.formats.streams import open_binary

_ATTRIBUTES = r"""(?:[^>"'/]|"[^"]*"|'[^']*')*+"""
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_NOT_MARKUP = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>", re.DOTALL)
_SIDE = r"(?:[^<]++|<(?!/[lr]>))*+"
_ENTRY = re.compile(rf"<e\b{_ATTRIBUTES}>(\s*)<p>(\s*)<l>{_SIDE}</l>(\s*)<r>{_SIDE}</r>(\s*)</p>(\s*)</e>")
_CHILDREN = {"sdefs": "sdef", "pardefs": "pardef", "section": "e"}
_SAMPLE = 2000  # entries


class Layout:
    """The file must have been parsed already, so that it is known to be well formed."""

    def __init__(self, path: Path) -> None:
        with open_binary(path) as stream:
            data = stream.read()
        declared = _DECLARED_ENCODING.match(data)
        self._encoding = declared[1].decode() if declared else json.detect_encoding(data)
        try:
            self._text = data.decode(self._encoding)
        except (LookupError, UnicodeError):
            raise InputError(path, f"it cannot be copied as {self._encoding}; save it as UTF-8") from None
        # With comments blanked out, every tag that a search finds is a real one, at its place in the text.
        self._markup = _NOT_MARKUP.sub(lambda match: " " * len(match[0]), self._text)
        self._newline = "\r\n" if "\r\n" in self._text.partition("\n")[0] + "\n" else "\n"
        self._additions: list[tuple[int, str]] = []
        entries = islice(_ENTRY.finditer(self._markup, *self._span("section") or (0, 0)), _SAMPLE)
        usual = Counter(tuple(map(_line_break, entry.groups())) for entry in entries).most_common(1)
        self.gaps = usual[0][0] if usual else NO_GAPS

    def add(self, container: str, lines: Iterable[str]) -> None:
        """Put lines at the end of the `sdefs`, the `pardefs` or the main `section`, which is made if there is none."""
        if not (lines := list(lines)):
            return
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
        self._additions.append((place, "".join(indent + line + self._newline for line in lines)))

    def write(self, path: Path) -> None:
        text = self._text
        for place, addition in sorted(self._additions, key=lambda addition: addition[0])[::-1]:
            text = text[:place] + addition + text[place:]
        path.write_bytes(text.encode(self._encoding, "xmlcharrefreplace"))

    def _span(self, container: str) -> tuple[int, int] | None:
        """From the start tag to just before the end tag. Of several sections, the main one, or else the largest."""
        found = re.finditer(rf"(<{container}\b{_ATTRIBUTES}>).*?(?=</{container}\s*>)", self._markup, re.DOTALL)
        best = max(found, key=lambda m: (bool(re.search(r"\bid\s*=\s*.main['\"]", m[1])), len(m[0])), default=None)
        return best.span() if best else None

    def _line_start(self, after: str, start: int, end: int) -> int:
        """The start of the last line that follows the tag `after`; `end` if there is no such line."""
        ends = re.compile(rf"(?:{after})(?:[ \t\r]*\n)+").finditer(self._markup, start, end)
        return max((match.end() for match in ends), default=end)


def _line_break(gap: str) -> str:
    """Blanks within a line only align columns, which new attributes would upset anyway."""
    found = re.search(r"\r?\n[ \t]*\Z", gap)
    return found[0] if found else ""
