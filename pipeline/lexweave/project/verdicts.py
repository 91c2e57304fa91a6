"""Reads, records and takes back the user's verdicts. Writers take turns, and a change is on disk when they return."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Subject, Topic, Verdict, describe, ruling_word, subject_of, topic_of
from lexweave.errors import InputError, LexweaveError
from lexweave.project.verdict_file import (
    AUTHOR,
    COLUMNS,
    DATE,
    POS,
    SENSE,
    UNDECIDED,
    Line,
    VerdictFile,
    Withdrawal,
    read_file,
    subject_digest,
    verdict_in,
    words_in,
    write_file,
)
from lexweave.store.files import remove_drafts, taking_turns
from lexweave.text.spelling import normalise


class Edit(NamedTuple):
    """What one write did to the lines of the pairs that it was about."""

    subjects: frozenset[Subject]
    before: list[Line]
    after: list[Line]
    withdrawn: set[Withdrawal]  # the records that it added


class ChangedSinceError(LexweaveError):
    """An edit cannot be undone without undoing a later one."""


def read_verdicts(path: Path) -> list[Verdict]:
    """Return the verdicts, sorted, each in the direction in which it was written. A missing file has none."""
    file = read_file(path)
    require_agreement(file, path)
    return verdicts_of(file)


def verdicts_of(file: VerdictFile) -> list[Verdict]:
    """Return a parsed file's verdicts, without asking whether they agree.

    After a merge, several words may be the usual one of a sense. The latest is, and the others are just accepted.
    """
    lines = [line for line in file.lines if line.decided]
    found: dict[tuple[Subject, str], Verdict] = {}
    usual: dict[tuple[str, ...], str] = {}
    for verdict in (line.verdict for line in sorted(lines, key=lambda line: (line.date, line.verdict))):
        earlier = found.get((verdict[:4], verdict.sense), verdict)
        found[verdict[:4], verdict.sense] = verdict._replace(pos=verdict.pos or earlier.pos, usual=False)
        if verdict.usual:
            usual[_sense_of(verdict)] = verdict.target
    verdicts = sorted(v._replace(usual=True) if usual.get(_sense_of(v)) == v.target else v for v in found.values())
    # A pair that is written in both directions counts twice only if both lines say something of their own.
    detailed = [verdict for verdict in verdicts if verdict.sense or verdict.pos or verdict.usual]
    return sorted({*({topic_of(v): v for v in (*verdicts[::-1], *detailed)}).values(), *detailed})


def require_agreement(file: VerdictFile, path: Path) -> None:
    """Refuse a file in which two lines contradict each other, or a withdrawn one is back."""
    settle = "settle it with `lexweave accept`, `reject` or `withdraw`"
    first: dict[Topic, Line] = {}
    for line in (line for line in file.lines if line.decided):
        if (earlier := first.setdefault(topic_of(line.verdict), line)).verdict.accepted != line.verdict.accepted:
            problem = f"{describe(line.verdict)} contradicts line {earlier.number}; delete one of the two, or {settle}"
            raise InputError(path, problem, line.number)
        if _is_back(line, file.withdrawn):
            problem = f"{describe(line.verdict)} was withdrawn, and is back, as after a merge; {settle}"
            raise InputError(path, problem, line.number)


def _is_back(line: Line, withdrawn: set[Withdrawal]) -> bool:
    """Tell whether a line without a date was withdrawn. A merge may have restored it, or a person typed it again."""
    if line.date or not withdrawn:
        return False
    return (record := line.withdrawal()) in withdrawn or Withdrawal(record.subject) in withdrawn


def _sense_of(verdict: Verdict) -> tuple[str, ...]:
    return (*verdict[:3], verdict.sense)


def read_notes(path: Path) -> dict[Topic, str]:
    """Return the notes by `topic_of`. A note needs no verdict, and one on a headword or a sense has the target ""."""
    return {topic_of(line.verdict): line.note for line in read_file(path).lines if line.note}


def accounted_for(path: Path) -> set[str]:
    """Return a digest of each pair that has a verdict, or had one that was withdrawn."""
    file = read_file(path)
    standing = {subject_digest(line.verdict) for line in file.lines if line.decided}
    return standing | {record.subject for record in file.withdrawn}


def write_verdicts(path: Path, verdicts: Iterable[Verdict]) -> None:
    """Write a new file that holds just these verdicts, without dates, such as a release's copy. None gives no file."""
    with _editing(path) as file:
        file.lines = [file.amended(None, _cells_of(verdict)) for verdict in verdicts]


def record_verdicts(
    path: Path,
    add: Iterable[Verdict],
    withdraw: Iterable[Verdict] = (),
    notes: Mapping[Topic, str] | None = None,
    clear: Iterable[Verdict] = (),
    author: str = "",
) -> Edit:
    """Take some verdicts back, record others in place of those that they overrule, and set notes, all in one write.

    `withdraw` deletes the lines on its verdicts' topics. `clear` keeps a line that holds a note or cells of the
    user's own. `notes` are by languages, words and sense, and an empty one deletes the note.
    """
    checked = [verdict_in(_cells_of(verdict)) for verdict in add]
    with _editing(path) as file:
        change = _Change(file, _one_line(author))
        for verdict in withdraw:
            change.withdraw(verdict)
        for verdict in clear:
            change.clear(verdict)
        for verdict in checked:
            change.add(verdict)
        for (*words, sense), note in (notes or {}).items():
            about = Verdict(*words_in(dict(zip(COLUMNS, words, strict=False))), False, sense)
            change.set_note(about, _one_line(note))
        return change.finish()


class _Change:
    """One write's changes. A line keeps its place in `file.lines` until `finish`, so that comments stay with it."""

    def __init__(self, file: VerdictFile, author: str) -> None:
        self.file, self.author, self.now = file, author, datetime.now(UTC)
        self.old_lines, self.old_withdrawn = list(file.lines), set(file.withdrawn)
        self.subjects: set[Subject] = set()
        self.deleted: set[int] = set()
        self.places: dict[Subject, list[int]] = defaultdict(list)
        self.usual: dict[tuple[str, ...], list[Verdict]] = defaultdict(list)
        for place, line in enumerate(file.lines):
            self.places[subject_of(line.verdict)].append(place)
            if line.verdict.usual:
                self.usual[_sense_of(line.verdict)].append(line.verdict)

    def on_pair(self, verdict: Verdict) -> dict[int, Line]:
        """Return the lines on a verdict's words, by their place."""
        self.subjects.add(subject := subject_of(verdict))
        return {place: self.file.lines[place] for place in self.places[subject] if place not in self.deleted}

    def on_topic(self, verdict: Verdict) -> dict[int, Line]:
        """Return the lines on a verdict's words and sense, by their place."""
        lines = self.on_pair(verdict).items()
        return {place: line for place, line in lines if topic_of(line.verdict) == topic_of(verdict)}

    def withdraw(self, verdict: Verdict) -> None:
        for place in self.on_topic(verdict):
            self.undecide(place)
            self.deleted.add(place)

    def clear(self, verdict: Verdict) -> None:
        for place in self.on_topic(verdict):
            self.undecide(place)

    def undecide(self, place: int) -> None:
        if (line := self.file.lines[place]).decided:
            self.file.lines[place] = self.file.amended(line, {"verdict": UNDECIDED, POS: "", DATE: "", AUTHOR: ""})
            self.file.withdrawn.add(line.withdrawal())

    def add(self, verdict: Verdict) -> None:
        """Record a verdict. One on the whole pair overrules those for a sense, unless it leaves a move as it is."""
        ruled = {place: line.verdict for place, line in self.on_pair(verdict).items() if line.decided}
        is_moved = verdict.accepted and any(other.sense and other.accepted for other in ruled.values())
        for place, other in ruled.items():
            is_overruled = topic_of(other) == topic_of(verdict) or not (verdict.sense or is_moved)
            if (is_overruled and other.accepted != verdict.accepted) or (
                topic_of(other) == topic_of(verdict) and _is_back(self.file.lines[place], self.old_withdrawn)
            ):
                self.undecide(place)
        if verdict.usual:
            for other in self.usual.pop(_sense_of(verdict), []):
                for place, line in self.on_topic(other).items():
                    if line.verdict == other and other.target != verdict.target:
                        self.rule(place, other._replace(usual=False))
        self.merge(verdict)

    def merge(self, verdict: Verdict) -> None:
        """Put a verdict on its topic's line. What that line says besides, such as a part of speech, stays."""
        lines = self.on_topic(verdict)
        if verdict.usual or verdict.pos:  # these hold in one direction
            lines = {place: line for place, line in lines.items() if line.verdict[:4] == verdict[:4]}
        place = max(lines, key=lambda place: lines[place].decided) if lines else self.append(verdict)
        line = self.file.lines[place]
        old = line.verdict
        new = old._replace(accepted=verdict.accepted, joins=verdict.joins)
        new = new._replace(pos=verdict.pos or old.pos, usual=verdict.usual or old.usual)
        if new != old or not line.decided:
            self.rule(place, new)

    def rule(self, place: int, verdict: Verdict) -> None:
        """Write a verdict into a line, with a date that tells it from every withdrawn one."""
        self.undecide(place)
        moment, line = self.now, self.file.lines[place]
        while not line.decided or line.withdrawal() in self.file.withdrawn:
            cells = {"verdict": ruling_word(verdict), POS: verdict.pos, AUTHOR: self.author}
            line = self.file.amended(line, cells | {DATE: f"{moment:%Y-%m-%dT%H:%M:%SZ}"})
            moment += timedelta(seconds=1)
        self.file.lines[place] = line
        if verdict.usual:
            self.usual[_sense_of(verdict)].append(verdict)

    def set_note(self, about: Verdict, note: str) -> None:
        for place in list(self.on_topic(about)) or [self.append(about)]:
            self.file.lines[place] = self.file.amended(self.file.lines[place], {"note": note})

    def append(self, about: Verdict) -> int:
        """Add an undecided line, and return its place."""
        self.places[subject_of(about)].append(place := len(self.file.lines))
        self.file.lines.append(self.file.amended(None, _cells_of(about) | {"verdict": UNDECIDED, POS: ""}))
        return place

    def finish(self) -> Edit:
        """Delete the lines that were withdrawn or say nothing any more, and return what was done."""
        file, blank = self.file, dict.fromkeys((*COLUMNS, SENSE), "")
        for place in (place for subject in self.subjects for place in self.places[subject]):
            if not file.lines[place].decided and not file.with_cells(file.lines[place].text, blank).strip():
                self.deleted.add(place)
        _delete(file, self.deleted)
        subjects = frozenset(self.subjects)
        before, after = (_lines_on(lines, subjects) for lines in (self.old_lines, file.lines))
        return Edit(subjects, before, after, file.withdrawn - self.old_withdrawn)


def undo(path: Path, edit: Edit) -> None:
    """Put an edit's lines back as they were, with their comments, unless one of them has changed since."""
    with _editing(path) as file:
        if sorted(line.text for line in _lines_on(file.lines, edit.subjects)) != sorted(a.text for a in edit.after):
            raise ChangedSinceError(f"nothing was undone, because that pair has been changed since in {path.name}")
        _delete(file, {place for place, line in enumerate(file.lines) if subject_of(line.verdict) in edit.subjects})
        file.withdrawn -= edit.withdrawn
        file.lines += [line._replace(above=_take_comments(file, line.above)) for line in edit.before]


@contextmanager
def _editing(path: Path) -> Iterator[VerdictFile]:
    path = path.resolve()  # a link to a shared file stays a link
    with taking_turns(path.parent):
        remove_drafts(path.parent, path.name)
        file = read_file(path)
        file.add_columns()
        before = [line.text for line in file.lines]
        yield file
        if [line.text for line in file.lines] != before:
            write_file(file, path)


def _cells_of(verdict: Verdict) -> dict[str, str]:
    cells = dict(zip(COLUMNS, (*verdict[:4], ruling_word(verdict)), strict=True))
    return cells | {SENSE: _one_line(verdict.sense), POS: verdict.pos}


def _lines_on(lines: list[Line], subjects: frozenset[Subject]) -> list[Line]:
    return [line for line in lines if subject_of(line.verdict) in subjects]


def _one_line(text: str) -> str:
    return normalise(re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text))


def _delete(file: VerdictFile, places: set[int]) -> None:
    """Delete some lines, and pass the comments above each to the next."""
    lines, comments = [], list[str]()
    for place, line in enumerate(file.lines):
        comments += line.above
        if place not in places:
            lines.append(line._replace(above=tuple(comments)) if comments else line)
            comments = []
    file.lines, file.foot = lines, comments + file.foot


def _take_comments(file: VerdictFile, comments: tuple[str, ...]) -> tuple[str, ...]:
    """Take comments back from wherever `_delete` passed them. If the user has changed them since, they stay there."""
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
