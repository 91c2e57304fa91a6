"""Reads, changes and restores the file of verdicts for the review page."""

import threading
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from lexweave.dictionary.verdicts import Topic, WordPair
from lexweave.project.verdict_file import read_file
from lexweave.project.verdicts import ChangedSinceError, Edit, record_verdicts, require_agreement, undo
from lexweave.review.entry import Change
from lexweave.review.standing import Respeller, Standing


class Edits:
    """The file is the only state of the verdicts, so that other writers' verdicts show and none is overwritten."""

    def __init__(self, path: Path, languages: WordPair, author: str = "") -> None:
        self.path, self.languages, self._author = path, languages, author
        self._lock, self._numbers = threading.Lock(), count(1)
        self._undoable: dict[int, Edit] = {}
        self._parsed: dict[tuple[bytes, Respeller], Standing] = {}  # only the last

    def standing(self, respell: Respeller) -> Standing:
        """Return what the file says. It is parsed again only when its bytes, or the build, have changed."""
        with self._lock:
            key = self.path.read_bytes() if self.path.exists() else b"", respell
            if key not in self._parsed:
                file = read_file(self.path)
                require_agreement(file, self.path)
                self._parsed = {key: Standing(file, self.languages, respell)}
            return self._parsed[key]

    def record(self, change: Change, notes: Mapping[Topic, str] | None = None) -> int:
        """Make one write, and return the number by which to undo it."""
        with self._lock:
            number = next(self._numbers)
            self._undoable[number] = record_verdicts(self.path, change.add, (), notes, change.clear, self._author)
        return number

    def undo(self, number: int) -> None:
        """Take an edit back. Another tab may have given the same verdict since, which only its own edit shows."""
        with self._lock:
            edit = self._undoable[number]
            if any(later > number and edit.subjects & other.subjects for later, other in self._undoable.items()):
                raise ChangedSinceError("nothing was undone, because that pair has been changed since in another tab")
            undo(self.path, edit)
            del self._undoable[number]
