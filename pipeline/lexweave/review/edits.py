"""The verdicts and notes of one language pair, as the page reads, changes and takes them back."""

import threading
from collections.abc import Mapping
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.respelling import current_verdicts
from lexweave.dictionary.verdicts import Subject, Verdict, rulings_on
from lexweave.graph.model import Graph
from lexweave.project.verdict_file import read_file
from lexweave.project.verdicts import ChangedSinceError, Edit, record_verdicts, undo
from lexweave.review.questions import WordPair


class Saved(NamedTuple):
    accepted: dict[WordPair, bool]
    notes: dict[WordPair, str]  # a note on a headword has the target ""
    respelt: dict[WordPair, Subject]  # the lines of the verdicts whose words the inputs now spell otherwise


class Edits:
    """The file is the only state of the verdicts, so that other writers' verdicts show and none is overwritten."""

    def __init__(self, path: Path, languages: WordPair, graph: Graph) -> None:
        self.path, self.languages, self._graph = path, languages, graph
        # Every key changes the file, but few of its lines.
        self.pairs_meant = cache(self._pairs_meant)
        self._lock, self._numbers = threading.Lock(), count(1)
        self._undoable: dict[int, Edit] = {}
        self._parsed = b"", Saved({}, {}, {})
        self.saved()  # a fault in the file is better met here than at the first key

    def saved(self) -> Saved:
        """Parsed again only when the file's bytes have changed."""
        with self._lock:
            data = self.path.read_bytes() if self.path.exists() else b""
            if data != self._parsed[0]:
                self._parsed = data, self._parse()
            return self._parsed[1]

    def _parse(self) -> Saved:
        file, saved = read_file(self.path), Saved({}, {}, {})
        for line in file.lines:
            note = line.note
            for pair in self.pairs_meant(line.verdict[:4]):
                is_exact = line.verdict[2:4] in (pair, pair[::-1])
                if line.decided and (is_exact or pair not in saved.accepted):
                    saved.accepted[pair] = line.verdict.accepted
                if not is_exact:
                    saved.respelt[pair] = line.verdict[:4]
                if note and pair[0]:
                    saved.notes[pair] = note
        return saved

    def _pairs_meant(self, words: Subject) -> list[WordPair]:
        """The pairs to which a build would apply a line about these words."""
        current = current_verdicts([Verdict(*words, True)], lambda *word: self._graph.find(*word) is not None)
        return list(rulings_on(self.languages, current))

    def record(self, word: str, verdicts: Mapping[str, bool | None], notes: Mapping[str, str]) -> int:
        """In one write, by target. None clears a verdict. Returns the number by which to undo it."""
        ruled = [Verdict(*self.languages, word, target, yes) for target, yes in verdicts.items() if yes is not None]
        cleared = [(*self.languages, word, target) for target, yes in verdicts.items() if yes is None]
        cleared += filter(None, [self.saved().respelt.get(words[2:]) for words in cleared])
        noted = {(*self.languages, word, target, ""): note for target, note in notes.items()}
        with self._lock:
            number = next(self._numbers)
            self._undoable[number] = record_verdicts(
                self.path, ruled, notes=noted, clear=[Verdict(*words, False) for words in cleared]
            )
        return number

    def undo(self, number: int) -> None:
        """The file cannot show that another tab has since given the same verdict, but the later edits do."""
        with self._lock:
            edit = self._undoable[number]
            if any(later > number and edit.subjects & other.subjects for later, other in self._undoable.items()):
                raise ChangedSinceError("nothing was undone, because that pair has been changed since in another tab")
            undo(self.path, edit)
            del self._undoable[number]
