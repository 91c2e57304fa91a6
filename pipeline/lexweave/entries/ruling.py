"""Applies a person's verdicts to the draft of one entry."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexweave.dictionary.entries import (
    ACCEPTED,
    BLANK,
    DROPPED,
    ENTRIES_SCHEMA,
    LISTED,
    REJECTED,
    SENSE_COLUMNS,
    Row,
)
from lexweave.dictionary.reasons import BY_VERDICT
from lexweave.dictionary.sense_keys import LIKE, NEW, find_sense, text_key
from lexweave.dictionary.verdicts import Verdict

VERDICT = "verdict"  # as a row's basis and origin
ADDED = -2.0  # the priority of a word that was no candidate, below any other
GONE = "its sense is gone, or its gloss was rewritten; give the verdict again with --sense"
GIVEN = "a lexicon's own senses are not joined"
UNPLACED = "it names none of the lexicon's senses, so it stands apart from them"

_OF_HEADWORD = [name for name in ENTRIES_SCHEMA.names if name.startswith("source")]


class Ruled(NamedTuple):
    rows: list[Row]  # in no order, each with the further key "verdicts": those that bear on it
    problems: list[tuple[Verdict, str]]  # the verdicts that could not be followed as they were meant, and why


def apply_verdicts(drafts: Sequence[Row], verdicts: Sequence[Verdict], definitions: Iterable[str] = ()) -> Ruled:
    """Return a headword's rows as its verdicts leave them. `definitions` are those that the inputs give it.

    A verdict for a sense outranks one without, and within one sense an acceptance outranks a rejection.
    """
    entry = _Entry([row | {"verdicts": ()} for row in drafts], verdicts[0], definitions)
    for verdict in sorted(verdicts, key=lambda v: (not v.joins, bool(v.sense), v.accepted, v)):
        entry.apply(verdict)
    is_known = bool(drafts) or any(row["status"] != BLANK for row in entry.rows)
    return Ruled(entry.rows if is_known else [], entry.problems)


class _Entry:
    def __init__(self, rows: list[Row], about: Verdict, definitions: Iterable[str]) -> None:
        self.rows, self.problems = rows, list[tuple[Verdict, str]]()
        empty = dict.fromkeys(ENTRIES_SCHEMA.names) | {"source_pos": "", "target": "", "target_pos": "", "verdicts": ()}
        self._empty = empty | {name: getattr(about, name) for name in ("source", "source_lang", "target_lang")}
        # A row of each sense, from which the rows that enter it take the sense's columns.
        self._senses: dict[str, Row] = {
            text: self._empty | {"sense_key": text, "definition": text} for text in definitions if text
        }
        self._senses |= {row["sense_key"]: dict(row) for row in reversed(rows) if row["sense_key"]}
        best_first = sorted(rows, key=lambda row: -(row["priority"] or 0))
        self._homes = {row["target"]: row["sense_key"] for row in reversed(best_first) if row["sense_key"]}
        self._joined: dict[str, str] = {}
        self._additions: dict[str, str] = {}  # the senses of the added words that nothing places, by part of speech
        # Each of these is dropped again if its sense, or the headword, is left with a translation.
        blank = {"status": BLANK, "reason": BY_VERDICT}
        given: set[str | None] = {key for key, row in self._senses.items() if row["lexicon"]}
        lacking = given or {None}
        for key in sorted(lacking - {row["sense_key"] for row in rows if row["status"] == BLANK}, key=str):
            pos = {"source_pos": rows[0]["source_pos"]} if rows and not key else {}
            rows.append(self._filed(self._empty, key) | pos | blank)

    def apply(self, verdict: Verdict) -> None:
        key = self._sense_named(verdict.sense) if verdict.sense else None
        if verdict.sense and key is None:
            self.problems.append((verdict, GONE))
        elif verdict.joins:
            self._join(verdict, str(key))
        elif not verdict.accepted:
            self._reject(verdict, key)
        elif key is None:
            self._accept(verdict)
        else:
            self._accept_for(verdict, key)

    def _sense_named(self, name: str) -> str | None:
        """Return the key of the sense that a verdict names, which is opened if a person may make it."""
        if name.startswith((LIKE, NEW)):
            key = self._homes.get(name.removeprefix(LIKE), name) if name.startswith(LIKE) else name
            cue = name.removeprefix(NEW) if name.startswith(NEW) else None
            self._senses.setdefault(key, self._empty | {"sense_key": key, "cue": cue})
        else:
            texts = {
                key: text_key(row["source_pos"], row["gloss"]) if row["lexicon"] else ""
                for key, row in self._senses.items()
            }
            key = find_sense(name, texts)
        while key in self._joined:
            key = self._joined[key]
        return key

    def _join(self, verdict: Verdict, key: str) -> None:
        if (into := self._sense_named(verdict.target)) is None:
            self.problems.append((verdict, GONE))
        elif self._senses[key]["lexicon"] or self._senses[into]["lexicon"]:
            self.problems.append((verdict, GIVEN))
        elif into != key:
            self._joined[key] = into
            if not self._senses[into]["definition"] and self._senses[key]["definition"]:
                self._senses[into] |= {"definition": self._senses[key]["definition"], "cue": None}
            for row in self.rows:
                if row["sense_key"] in (key, into):
                    row |= self._filed(row, into) | {"verdicts": (*row["verdicts"], verdict)}

    def _reject(self, verdict: Verdict, key: str | None) -> None:
        """Reject a word. The senses that lexweave finds may be drawn otherwise next time, so it leaves them all."""
        is_found = verdict.sense.startswith(LIKE)
        rows = [
            row
            for row in self._rows_of(verdict)
            if key in (None, row["sense_key"]) or ((is_found or not row["sense_key"]) and not row["lexicon"])
        ]
        for row in rows or [self._add(verdict, key)]:
            row |= self._filed(row, row["sense_key"] or key)
            row |= {"status": REJECTED, "usual": None, "verdicts": (*row["verdicts"], verdict)}

    def _accept(self, verdict: Verdict) -> None:
        """Accept a word in the senses where it stands, or else in the likeliest."""
        known = self._rows_of(verdict)
        rows = [row for row in known if row["status"] != DROPPED]
        if not rows:
            best = max(known, key=lambda row: (bool(row["lexicon"]), row["confidence"]), default=None)
            rows = [row for row in known if best and row["sense_key"] == best["sense_key"]] or [self._add(verdict)]
            key = rows[0]["sense_key"] or self._likeliest_sense(verdict, verdict.pos or rows[0]["target_pos"])
            for row in rows:
                row |= self._filed(row, key)
        self._approve(verdict, rows)

    def _likeliest_sense(self, verdict: Verdict, pos: str) -> str | None:
        """Return the sense for a word that no evidence places: the only one, or that of the word that it corrects."""
        rows = [row for row in self.rows if row["sense_key"] and row["status"] != DROPPED]
        rows = [row for row in rows if row["sense_key"] not in self._additions.values()]
        given = [row for row in rows if row["lexicon"]]
        fitting = [row for row in given or rows if not pos or row["source_pos"] in (pos, "")] or given
        keys = {row["sense_key"] for row in fitting}
        corrected = {row["sense_key"] for row in fitting if row["status"] == REJECTED}
        if len(corrected) == 1 or (len(keys) == 1 and (given or not fitting[0]["definition"])):
            return str(min(corrected or keys))
        if given:
            self.problems.append((verdict, UNPLACED))
        if (kind := verdict.pos) not in self._additions:  # such words share a sense, since no cue tells them apart
            self._additions[kind] = key = str(self._sense_named(LIKE + verdict.target))
            classes = {row["source_pos"] for row in rows}
            if len(classes) == 1 and not any(row["definition"] and not row["lexicon"] for row in rows):
                self._senses[key] = self._senses[key] | {"source_pos": classes.pop()}
        return self._additions[kind]

    def _accept_for(self, verdict: Verdict, key: str) -> None:
        """Accept a word for one sense, which takes it out of the sense in which lexweave had filed it."""
        known = self._rows_of(verdict)
        loose = [
            row for row in known if not row["lexicon"] and not any(v.sense and v.accepted for v in row["verdicts"])
        ]
        if not (rows := [row for row in known if row["sense_key"] == key]):
            model = next(iter(loose or known), None)
            rows = [self._filed(model, key) | {"verdicts": ()} if model else self._add(verdict, key)]
            if model and model["lexicon"]:
                rows[0] |= {"priority": ADDED, "basis": None, "candidate": None}
            self.rows += rows if model else []
        self.rows = [row for row in self.rows if row["sense_key"] == key or not any(row is other for other in loose)]
        self._approve(verdict, rows)

    def _approve(self, verdict: Verdict, rows: list[Row]) -> None:
        if verdict.pos:
            kept = [row for row in rows if row["target_pos"] == verdict.pos] or rows[:1]
            unwanted = [row for row in rows if not row["lexicon"] and not any(row is other for other in kept)]
            self.rows = [row for row in self.rows if not any(row is other for other in unwanted)]
        for row in rows:
            sense = self._senses.get(row["sense_key"], self._empty)
            if verdict.pos or row["priority"] <= ADDED:
                row["target_pos"] = verdict.pos or row["target_pos"] or sense["source_pos"]
                row["source_pos"] = (sense["lexicon"] and sense["source_pos"]) or row["target_pos"]
                row["pos_guessed"] = not verdict.pos and row["source_pos"] != sense["source_pos"]
            if row["basis"] == LISTED:
                row["status"] = LISTED
            else:
                row |= {"status": ACCEPTED, "basis": VERDICT, "origin": VERDICT, "confidence": 1.0, "proven": True}
            row |= {"usual": row["usual"] or verdict.usual or None, "verdicts": (*row["verdicts"], verdict)}

    def _rows_of(self, verdict: Verdict) -> list[Row]:
        return [row for row in self.rows if row["target"] == verdict.target]

    def _add(self, verdict: Verdict, key: str | None = None) -> Row:
        values = {"target": verdict.target, "priority": ADDED, "reverse_priority": ADDED, "status": DROPPED}
        self.rows.append(self._filed(self._empty, key) | values)
        return self.rows[-1]

    def _filed(self, row: Row, key: str | None) -> Row:
        """Return a copy of the row in a sense. A lexicon also says what its headword is there."""
        if key is None:
            return dict(row)
        sense = self._senses[key]
        return row | {name: sense[name] for name in (*SENSE_COLUMNS, *(_OF_HEADWORD if sense["lexicon"] else ()))}


def ruling_of(row: Row) -> bool | None:
    """Return whether a row is accepted, or None if it has no verdict."""
    return row["status"] != REJECTED if any(not verdict.joins for verdict in row.get("verdicts", ())) else None
