"""Reads one headword's entry as it stands, and turns a person's changes to it into verdicts.

The commands, the sheet and the page all go through here, so that the same change leaves the same lines in the file.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lexweave.dictionary.entries import TRANSLATING, Row
from lexweave.dictionary.sense_keys import NEW
from lexweave.dictionary.verdicts import Verdict, describe
from lexweave.entries.result import verdicts_by_headword
from lexweave.entries.ruling import Ruled
from lexweave.errors import LexweaveError
from lexweave.review.standing import Standing
from lexweave.text.folding import folded
from lexweave.text.spelling import normalise
from lexweave.workflow.inference import Inference


class Sense(NamedTuple):
    key: str
    number: str = ""  # "" for a sense that an input defines, and the entry lacks so far
    pos: str = ""
    definition: str = ""
    cue: str = ""
    gloss: str = ""
    words: tuple[str, ...] = ()  # its translations
    is_given: bool = False  # it is a lexicon's own

    def __str__(self) -> str:
        parts = [self.number and f"{self.number}.", self.pos and f"({self.pos})", self.meaning]
        return " ".join(filter(None, [*parts, f"– {', '.join(self.words)}" if self.words else ""]))

    @property
    def meaning(self) -> str:
        return self.definition or self.cue or self.gloss


def senses_in(rows: Iterable[Row]) -> list[Sense]:
    """Return the senses of one headword's rows, in their order."""
    by_key: dict[str, list[Row]] = {}
    for row in rows:
        if row["sense_key"]:
            by_key.setdefault(row["sense_key"], []).append(row)
    return [
        Sense(
            key,
            number=own[0]["sense"],
            pos=own[0]["source_pos"],
            definition=own[0]["definition"] or "",
            cue=own[0]["cue"] or "",
            gloss=own[0]["gloss"] or "",
            words=tuple(dict.fromkeys(row["target"] for row in own if row["status"] in TRANSLATING)),
            is_given=bool(own[0]["lexicon"]),
        )
        for key, own in by_key.items()
    ]


@dataclass
class Change:
    """The arguments of one call of `record_verdicts`."""

    add: list[Verdict] = field(default_factory=list)
    clear: list[Verdict] = field(default_factory=list)

    def __add__(self, other: "Change") -> "Change":
        return Change(self.add + other.add, self.clear + other.clear)


class Entry:
    """A headword's rows in the last build, with the standing verdicts applied by the entries stage."""

    def __init__(self, inference: Inference | None, standing: Standing, headword: str) -> None:
        """Read the entry. Without a build it has no rows, and only verdicts on whole pairs can be made."""
        self._inference, self.headword = inference, headword
        self._stored = standing.verdicts.get(headword, {})
        self.notes = standing.notes.get(headword, {})
        self.words = (*standing.languages, headword)
        self.rows, self.problems = self._ruled(self._stored)
        self.senses = senses_in(self.rows)

    def _ruled(self, verdicts: Iterable[Verdict]) -> Ruled:
        if not self._inference:
            return Ruled([], [])
        return self._inference.entry(self.headword, verdicts_by_headword(self.words[:2], verdicts))

    @cached_property
    def choices(self) -> list[Sense]:
        """Return the senses that a word may be put in: the entry's, and then the others that the inputs define."""
        if not self._inference or any(sense.is_given for sense in self.senses):
            return self.senses
        taken = {text for sense in self.senses for text in (sense.key, sense.definition)}
        taken |= {verdict.sense for verdict in self._stored if verdict.joins}
        texts = dict.fromkeys(self._inference.graph.definitions_in(self.words[0], self.headword))
        return self.senses + [Sense(text, definition=text) for text in texts if text and text not in taken]

    def sense_named(self, name: str, target: str = "") -> Sense:
        """Return the sense with this number, or with this key, definition, cue or gloss, or with a part of one."""
        name = normalise(name)
        if name.isdecimal() and (found := self._numbered(str(int(name)), target)):
            return found
        plain = folded(name)
        texts = {sense: (sense.key, sense.definition, sense.cue, sense.gloss) for sense in self.choices}
        tests = [
            lambda sense: name == sense.key,
            lambda sense: name in texts[sense],
            lambda sense: plain in (part.strip() for text in texts[sense] for part in folded(text).split(";")),
            lambda sense: not name.isdecimal() and any(plain in folded(text) for text in texts[sense]),
            lambda sense: name in sense.words,
        ]
        for test in tests if name else ():
            # A sense that the entry has comes before one that only an input has.
            matching = list(filter(test, self.senses)) or list(filter(test, self.choices))
            if len(matching) == 1:
                return matching[0]
            if matching:
                raise self.refusal(f"{name!r} fits several senses of {self.headword!r}; give the number", matching)
        raise self.refusal(f"{self.headword!r} has no sense {name!r}", self.choices)

    def _numbered(self, number: str, target: str) -> Sense | None:
        """Return the sense with this number. Where the output and `lookup` differ, it must be the one with the word."""
        built = senses_in(self._inference.built_rows(self.headword) if self._inference else ())
        keys = {self.key_for(sense.key) for sense in (*built, *self.senses) if sense.number == number}
        if len(keys) > 1:
            keys &= {row["sense_key"] for row in self.rows if target and row["target"] == target}
            if len(keys) != 1:
                problem = f"verdicts have renumbered the senses of {self.headword!r} since the last build"
                raise self.refusal(f"{problem}; name the sense by its text, or build again", self.senses)
        return next((sense for sense in self.senses if sense.key in keys), None)

    def refusal(self, problem: str, senses: Sequence[Sense]) -> LexweaveError:
        """Return an error that lists senses to choose from."""
        listed = "".join(f"\n  {sense}" for sense in senses)
        return LexweaveError(f"{problem}. Choose from:{listed}" if senses else f"{problem}, nor any other")

    def key_for(self, key: str) -> str | None:
        """Return the key that a sense has now, after any join or new grouping, or None if the entry lacks it."""
        if any(sense.key == key for sense in self.senses):
            return key
        return next((row["sense_key"] for row in self.rows if any(key == v.sense != "" for v in row["verdicts"])), None)

    def verdicts_for(self, target: str, sense: str) -> list[Verdict]:
        """Return the verdicts that hold for a word in a sense: its own, and those on the whole pair."""
        rows = (row for row in self.rows if (row["target"], row["sense_key"]) == (target, self.key_for(sense)))
        keys = {"", sense, *(verdict.sense for row in rows for verdict in row["verdicts"])}
        return [
            verdict
            for verdict in self._stored
            if not verdict.joins
            and (
                verdict.target == target and verdict.sense in keys
                if verdict[:3] == self.words
                else verdict.source == target and (verdict.accepted or not verdict.sense)
            )
        ]

    def problems_with(self, change: Change) -> list[str]:
        """Return why the build would not follow some of a change's verdicts as they are meant."""
        kept = [verdict for verdict, stored in self._stored.items() if stored not in change.clear]
        problems = self._ruled([*kept, *change.add]).problems
        return [f"{describe(verdict)}: {why}" for verdict, why in problems if verdict in change.add]

    def overturned_by(self, verdict: Verdict) -> list[Verdict]:
        """Return the standing verdicts that a new one would go against."""
        standing = self.verdicts_for(verdict.target, verdict.sense)
        standing = [other for other in standing if other.sense and other[:3] == self.words] or standing
        if not verdict.sense and not verdict.accepted:
            standing += [other for other in self._stored if other[:4] == verdict[:4] and other.sense]
        against = [self._stored[other] for other in standing if other.accepted != verdict.accepted]
        return against + (self._usual_besides(verdict.target, verdict.sense) if verdict.usual else [])

    def _usual_besides(self, target: str, sense: str) -> list[Verdict]:
        """Return the verdicts that make another word the usual one of a sense, or of this word's senses."""
        keys = {self.key_for(sense)} if sense else {row["sense_key"] for row in self.rows if row["target"] == target}
        rows = (row for row in self.rows if row["sense_key"] in keys - {None} and row["target"] != target)
        ruled = (verdict for row in rows for verdict in self.verdicts_for(row["target"], row["sense_key"]))
        return [self._stored[verdict] for verdict in ruled if verdict.usual and verdict[:3] == self.words]

    def is_word(self, target: str) -> bool:
        """Tell whether an input has this word of the second language."""
        return bool(self._inference and self._inference.graph.find(self.words[1], target) is not None)

    def lacks(self, target: str) -> bool:
        """Tell whether there is a build, and neither its inputs nor this entry have a word of the second language."""
        return bool(self._inference) and not self.is_word(target) and all(row["target"] != target for row in self.rows)

    def accept(self, target: str, sense: str = "", pos: str = "", usual: bool = False) -> Change:
        """Accept a word. A usual word takes the place of the sense's last one, under whatever key that was recorded."""
        former = self._usual_besides(target, sense) if usual else []
        overruled = [self._stored[v] for v in self.verdicts_for(target, sense) if v.sense and not v.accepted]
        accepted = Verdict(*self.words, target, True, sense, pos, usual)
        return Change([*(verdict._replace(usual=False) for verdict in former), accepted], former + overruled)

    def correct(self, rulings: Mapping[str, bool], sense: str = "", pos: str = "", usual: str = "") -> Change:
        """Accept and reject several words. If no evidence will rank the accepted ones, the first is the usual one."""
        accepted = [word for word, is_accepted in rulings.items() if is_accepted]
        senses = [other for other in self.senses if other.key == sense or not other.is_given]
        remains = any(rulings.get(word, True) for other in senses for word in other.words)
        usual = usual or ("" if remains or len(accepted) < 2 else accepted[0])
        changes = (
            self.accept(word, sense, pos, word == usual) if is_accepted else self.reject(word, sense)
            for word, is_accepted in rulings.items()
        )
        return sum(changes, Change())

    def reject(self, target: str, sense: str = "") -> Change:
        """Reject a word. An acceptance of the whole pair goes too, unless the word stands in another sense."""
        stands_elsewhere = any(target in other.words for other in self.senses if other.key != sense)
        overruled = (
            verdict
            for verdict in self.verdicts_for(target, sense)
            if verdict.accepted and (verdict[:3] == self.words if verdict.sense else not stands_elsewhere)
        )
        return Change([Verdict(*self.words, target, False, sense)], [self._stored[v] for v in overruled])

    def clear(self, target: str, sense: str) -> Change:
        """Take back whatever rules on a word in a sense."""
        return Change(clear=[self._stored[verdict] for verdict in self.verdicts_for(target, sense)])

    def move(self, target: str, sense: str, to: str) -> Change:
        """Move a word from one sense to another. It keeps a part of speech that the user gave it."""
        if to == sense:
            raise LexweaveError(f"{target!r} is in that sense already")
        pos = max((verdict.pos for verdict in self.verdicts_for(target, sense)), default="")
        left = self.reject(target, sense) if sense else Change()
        if sense.startswith(NEW):  # only a verdict had put it there, so the sense goes with its last word
            left = Change(clear=left.clear)
        return left + self.accept(target, to, pos)

    def split(self, target: str, sense: str, cue: str) -> Change:
        """Move a word to a new sense, which has this cue."""
        self._require_own_senses("split")
        if not (cue := normalise(cue)):
            raise LexweaveError("a new sense needs a few words that tell it from the others")
        same = (other.key for other in self.choices if cue in (other.definition, other.cue))
        return self.move(target, sense, next(same, NEW + cue))

    def join(self, sense: str, into: str) -> Change:
        """Make one sense part of another."""
        self._require_own_senses("joined")
        if sense == into:
            raise LexweaveError("those are the same sense")
        return Change([Verdict(*self.words, into, True, sense, joins=True)])

    def joins_of(self, sense: str) -> list[Verdict]:
        """Return the verdicts that have joined other senses with this one, or with any."""
        return [stored for v, stored in self._stored.items() if v.joins and sense in ("", self.key_for(v.sense))]

    def place_of(self, target: str) -> str:
        """Return the key of the one sense that a word translates, or "" if it translates none."""
        senses = [sense for sense in self.senses if target in sense.words]
        if len(senses) > 1:
            raise self.refusal(f"{target!r} is in several senses; name the one that it leaves with --sense", senses)
        return senses[0].key if senses else ""

    def slips_in(self, verdict: Verdict) -> Iterator[str]:
        """Yield what suggests that a verdict will not do what its giver meant."""
        if not self._inference or verdict.joins:
            return
        graph, sides = self._inference.graph, (verdict, verdict.flipped())
        for side in (side for side in sides if graph.find(side.source_lang, side.source) is None):
            if any(row["basis"] == "suggested" and side.source in (row["source"], row["target"]) for row in self.rows):
                continue  # outside evidence has brought the word in
            swapped = graph.find(side.target_lang, side.source) is not None
            hint = f", but one has it in {side.target_lang}. Are the words swapped?" if swapped else "."
            yield f"no source has {side.source!r} in {side.source_lang}{hint} If it is a slip, `withdraw` it"
        source, target = (graph.find(side.source_lang, side.source) for side in sides)
        if not (verdict.accepted or verdict.sense) and source is not None and target in graph.neighbours(source):
            yield (
                "a source lists this pair, and goes on serving as evidence for other pairs. To stop that, correct the "
                "source; `lexweave explain` gives the file and line"
            )

    def _require_own_senses(self, done: str) -> None:
        if lexicon := next((row["lexicon"] for row in self.rows if row["lexicon"]), None):
            raise LexweaveError(f"the senses of {self.headword!r} cannot be {done} here; edit them in {lexicon}")
