"""The mark that tells a gloss which lexweave drafted, in a copy of the user's file, from a gloss of the user's own.

A mark reads `machine draft, confidence 0.75 [3fa2c1]`. It ends in a checksum of the gloss, so a draft that somebody has
corrected is theirs, even if they left the mark. Version 0.2.0 wrote no checksum.
"""

import re
import zlib
from typing import NamedTuple

from lexweave.text.spelling import normalise

DRAFT = "machine draft"

_MARK = re.compile(rf"{DRAFT}(?:, confidence (\d(?:\.\d+)?)|, from another dictionary)?(?: \[([0-9a-f]{{6}})\])?")


class Marked(NamedTuple):
    """A gloss with the text of its mark."""

    text: str
    mark: str

    @property
    def checksum(self) -> str | None:
        found = _MARK.search(normalise(self.mark))
        return found[2] if found else None

    @property
    def confidence(self) -> str:
        found = _MARK.search(normalise(self.mark))
        return (found and found[1]) or ""

    @property
    def is_draft(self) -> bool:
        return self.checksum in (None, _checksum(self.text))

    @property
    def remark(self) -> str:
        """Return what a person has typed into the mark."""
        return _MARK.sub("", " ".join(self.mark.split())).strip(" ;,")


def marked(text: str, confidence: str) -> Marked:
    """Return a new draft. One that another dictionary lists has no confidence."""
    ground = f"confidence {confidence}" if confidence else "from another dictionary"
    return Marked(text, f"{DRAFT}, {ground} [{_checksum(text)}]")


def _checksum(text: str) -> str:
    """Return a checksum that survives what editors do to any text: wrapping its lines, or decomposing its accents."""
    return f"{zlib.crc32(normalise(text).encode()) & 0xFFFFFF:06x}"
