"""Reads, records and takes back the user's verdicts. Writers take turns, and a change is on disk when they return."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Subject, Verdict, ruling_word, subject_of
from lexweave.errors import LexweaveError
from lexweave.project.verdict_file import (
    COLUMNS,
    UNDECIDED,
    Line,
    VerdictFile,
    read_file,
    verdict_in,
    words_in,
    write_file,
)
from lexweave.store.checkpoints import json_digest
from lexweave.store.files import remove_drafts, taking_turns
from lexweave.text.spelling import normalise


class Edit(NamedTuple):
    """The lines of the pairs that one write was about."""

    subjects: frozenset[Subject]
    before: list[Line]
    after: list[Line]


class ChangedSinceError(LexweaveError):
    """An edit cannot be undone without undoing a later one."""


def read_verdicts(path: Path) -> list[Verdict]:
    """Sorted, one for each pair of words, each in the direction in which it was written. A missing file has none."""
    verdicts = (Verdict(*line.words, line.accepted) for line in read_file(path).lines if line.accepted is not None)
    return sorted({subject_of(verdict): verdict for verdict in verdicts}.values())


def read_notes(path: Path) -> dict[Subject, str]:
    """By `subject_of`. A pair may have a note and no verdict."""
    file = read_file(path)
    return {subject_of(line.words): note for line in file.lines if (note := file.cells(line.text).get("note"))}


def accounted_for(path: Path) -> set[str]:
    """A digest of each pair that has a verdict, or had one that was withdrawn."""
    file = read_file(path)
    return _digests(file.lines) | file.withdrawn


def _digests(lines: Iterable[Line]) -> set[str]:
    return {json_digest(subject_of(line.words))[:8] for line in lines if line.accepted is not None}


def record_verdicts(
    path: Path,
    add: Iterable[Verdict],
    withdraw: Iterable[Verdict] = (),
    notes: Mapping[Subject, str] | None = None,
    clear: Iterable[Subject] = (),
) -> Edit:
    """In one write: delete the lines of some pairs, rule on others in place of any earlier ruling, and set notes.

    `notes` are keyed by a verdict's first four fields, in either direction, and an empty one deletes the note.
    `clear` takes verdicts back as `withdraw` does, but keeps a line that holds a note or other cells of the user's.
    """
    checked = [verdict_in(dict(zip(COLUMNS, (*v[:4], ruling_word(v)), strict=True))) for v in add]
    notes = {words_in(dict(zip(COLUMNS, words, strict=False))): note for words, note in (notes or {}).items()}
    wanted = {subject_of(words): words for words in (*notes, *(verdict[:4] for verdict in checked))}
    remarks = {subject_of(words): _one_line(note) for words, note in notes.items()}
    rulings: dict[Subject, bool | None] = dict.fromkeys(map(subject_of, clear))
    rulings |= {subject_of(verdict): verdict.accepted for verdict in checked}
    withdrawn = set(map(subject_of, withdraw)) - rulings.keys()
    subjects = frozenset(withdrawn | wanted.keys() | rulings.keys())
    with _editing(path) as file:
        before = _lines_on(file, subjects)
        _delete(file, [line for line in before if subject_of(line.words) in withdrawn])
        present = {subject_of(line.words) for line in before} - withdrawn
        for words in (words for subject, words in wanted.items() if subject not in present):
            file.lines.append(Line(words, None, file.with_cells("", dict(zip(COLUMNS, words, strict=False)))))
        for place, line in enumerate(file.lines):
            if (subject := subject_of(line.words)) in subjects:
                file.lines[place] = _amended(file, line, rulings.get(subject, line.accepted), remarks.get(subject))
        _delete(file, [line for line in _lines_on(file, subjects) if _says_nothing(file, line)])
        after = _lines_on(file, subjects)
        file.withdrawn = (file.withdrawn | _digests(before)) - _digests(after)
        return Edit(subjects, before, after)


def undo(path: Path, edit: Edit) -> None:
    """Put an edit's lines back as they were, with their comments, unless one of them has changed since."""
    with _editing(path) as file:
        lines = _lines_on(file, edit.subjects)
        if sorted(line.text for line in lines) != sorted(line.text for line in edit.after):
            raise ChangedSinceError(f"nothing was undone, because that pair has been changed since in {path.name}")
        _delete(file, lines)
        file.withdrawn -= _digests(edit.before)
        file.lines += [line._replace(above=_take_comments(file, line.above)) for line in edit.before]


@contextmanager
def _editing(path: Path) -> Iterator[VerdictFile]:
    path = path.resolve()  # a link to a shared file stays a link
    with taking_turns(path.parent):
        remove_drafts(path.parent, path.name)
        file = read_file(path)
        before = list(file.lines)
        yield file
        if file.lines != before:
            write_file(file, path)


def _lines_on(file: VerdictFile, subjects: frozenset[Subject]) -> list[Line]:
    return [line for line in file.lines if subject_of(line.words) in subjects]


def _one_line(note: str) -> str:
    return normalise(re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", note))


def _amended(file: VerdictFile, line: Line, accepted: bool | None, note: str | None) -> Line:
    if accepted is None or accepted != line.accepted:
        word = UNDECIDED if accepted is None else ruling_word(Verdict(*line.words, accepted))
        line = line._replace(accepted=accepted, text=file.with_cells(line.text, {"verdict": word}))
    if note is not None and note != file.cells(line.text).get("note", ""):
        line = line._replace(text=file.with_cells(line.text, {"note": note}))
    return line


def _says_nothing(file: VerdictFile, line: Line) -> bool:
    return line.accepted is None and not file.with_cells(line.text, dict.fromkeys(COLUMNS, "")).strip()


def _delete(file: VerdictFile, unwanted: Iterable[Line]) -> None:
    """The comments above a deleted line pass to the next."""
    doomed, lines, comments = {line.text for line in unwanted}, [], list[str]()
    for line in file.lines:
        comments += line.above
        if line.text not in doomed:
            lines.append(line._replace(above=tuple(comments)) if comments else line)
            comments = []
    file.lines, file.foot = lines, comments + file.foot


def _take_comments(file: VerdictFile, comments: tuple[str, ...]) -> tuple[str, ...]:
    """From wherever `_delete` passed them. If the user has changed them since, they stay there."""
    for place, above in enumerate([*(line.above for line in file.lines), tuple(file.foot)] if comments else []):
        for start in range(len(above)):
            if above[start : start + len(comments)] == comments:
                rest = above[:start] + above[start + len(comments) :]
                if place < len(file.lines):
                    file.lines[place] = file.lines[place]._replace(above=rest)
                else:
                    file.foot = list(rest)
                return comments
    return ()
