"""What is added to a copy, and the text of a file exactly as it stands."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

import chardet

from lexweave.formats.streams import open_binary

DRAFT = "machine draft"
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Draft(NamedTuple):
    """The new glosses of one sense."""

    headword: str
    line: int  # of the sense's last gloss
    sense_path: str | None
    words: list[str]
    confidence: str  # of the first; "" if a person has accepted them all

    @property
    def text(self) -> str:
        return "; ".join(self.words)

    @property
    def status(self) -> str:
        return f"{DRAFT}, confidence {self.confidence}" if self.confidence else "accepted"


class Text(NamedTuple):
    """Encoded again, it is the file's bytes: a byte order mark and the line ends stay in it."""

    content: str
    encoding: str

    @property
    def lines(self) -> list[str]:
        """Each with its end, numbered as the readers number them."""
        return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self.content)

    @property
    def line_end(self) -> str:
        first = re.search(r"\r\n?|\n", self.content)
        return first[0] if first else "\n"


def read_text(path: Path, encoding: str | None) -> Text:
    with open_binary(path) as stream:
        data = stream.read()
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), encoding)
    encoding = encoding or chardet.detect(data, max_bytes=len(data), prefer_superset=False)["encoding"]
    encoding = "utf-8" if encoding is None or codecs.lookup(encoding).name in ("ascii", "utf-8-sig") else encoding
    return Text(data.decode(encoding), encoding)


def write_text(text: Text, path: Path) -> None:
    """In UTF-8, with its mark, if the original's code page lacks a letter of the new glosses."""
    try:
        data = text.content.encode(text.encoding)
    except UnicodeEncodeError:
        data = text.content.encode("utf-8-sig")
    path.write_bytes(data)
