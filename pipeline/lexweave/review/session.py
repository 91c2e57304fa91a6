"""Answers the review page. Each public method is one request, and returns JSON."""

from dataclasses import asdict
from typing import Annotated, Any

from pydantic import Field

from lexweave.dictionary.entries import KEPT, LISTED, Row
from lexweave.dictionary.verdicts import Topic, Verdict, WordPair, describe
from lexweave.entries.result import verdicts_by_headword
from lexweave.entries.ruling import ruling_of
from lexweave.errors import LexweaveError
from lexweave.explain.explanation import explain
from lexweave.explain.glosses import input_senses
from lexweave.graph.words import Word
from lexweave.project.spot_checks import SIZE, Sample, draw_sample, mark_asked, read_sample
from lexweave.project.verdicts import ChangedSinceError
from lexweave.review.edits import Edits
from lexweave.review.entry import Change, Entry
from lexweave.review.prepare import Builds
from lexweave.review.questions import Matches, Query, Show
from lexweave.review.standing import Standing
from lexweave.review.typed import translations_in
from lexweave.text.folding import folded
from lexweave.text.pos import PARTS_OF_SPEECH
from lexweave.text.spelling import normalise

SHOWN_PATHS = 5
Json = dict[str, Any]

_SENSE = ("sense", "sense_key", "homonym", "source_pos", "definition", "cue", "gloss", "example", "reason")
_TEXTS = ("target", "target_pos", "status", *_SENSE)
_VALUES = ("confidence", "threshold", "usual", "pos_guessed")


class Review:
    def __init__(self, builds: Builds, author: str = "") -> None:
        self.builds, self.verdicts = builds, builds.context.verdicts
        self.languages = builds.current.inference.source_lang, builds.current.inference.target_lang
        self._edits = Edits(self.verdicts, self.languages, author)
        self._counted: dict[int, tuple[Sample, WordPair]] = {}  # the edits that made a drawn pair count
        self._changed = 0.0  # since the sample was drawn; measured when it is listed
        self._standing()  # a fault in the file is better met here than at the first key

    def _standing(self) -> Standing:
        return self._edits.standing(self.builds.current.respell)

    def _entry(self, word: str) -> Entry:
        return Entry(self.builds.current.inference, self._standing(), word)

    def about(self, wait: bool = False) -> Json:
        """Describe the build. With `wait`, a newer one is loaded first; without, it is loaded for a later request."""
        self.builds.follow(wait)
        build = self.builds.current
        return {
            "build": build.number,
            "languages": self.languages,
            "bases": build.questions.bases,
            "parts_of_speech": build.questions.parts_of_speech,
            "all_parts_of_speech": PARTS_OF_SPEECH,
            "file": self.verdicts.name,
            "notes": build.notes,
            "sample_size": SIZE,
        }

    def words(self, show: Show = "doubtful", text: str = "", basis: str = "", pos: str = "", limit: int = 0) -> Json:
        """Return the first words to review, and how much of the job is done. Without a limit, only the latter."""
        query, standing, questions = Query(show, text, basis, pos), self._standing(), self.builds.current.questions
        estimate = None
        if show == "spot check":
            found, estimate = self._spot_check(measure=limit > 0)
        elif show in ("accepted", "rejected", "noted"):
            found = self._own_pairs(query, limit)
        else:
            found = questions.matching(query, standing, limit)
        if show == "all" and query.folded and limit:
            found = self._with_unproposed(found, query, limit)
        rulings = [verdict.accepted for verdict in standing.all if not verdict.joins]
        return {
            "rows": [{"word": word, "targets": asked, "count": questions.count_of(word)} for word, asked in found.rows],
            "more": found.words > limit,
            "done": found.done,
            "total": found.total,
            "accepted": rulings.count(True),
            "rejected": rulings.count(False),
            "estimate": estimate,
        }

    def word(self, word: str, drawn: str = "") -> Json:
        """Return a headword's entry. A pair that a spot check has `drawn` comes alone, with no hint of its score."""
        entry, inference = self._entry(word), self.builds.current.inference
        pairs = [self._drawn(entry, drawn)] if drawn else self._pairs(entry)
        return {
            "word": word,
            "senses": list(map(asdict, input_senses(inference.citations, Word(self.languages[0], word)))),
            "pairs": pairs,
            "choices": [sense._asdict() | {"is_joined": bool(entry.joins_of(sense.key))} for sense in entry.choices],
            "note": "; ".join(self._notes(entry, "", "").values()),
            "problems": [f"{describe(verdict)}: {why}" for verdict, why in entry.problems],
        }

    def _pairs(self, entry: Entry) -> list[Json]:
        """Return the entry's rows in order, with a word's parts of speech in one sense on one row."""
        pairs: dict[tuple[str, str], Json] = {}
        for row in (self._shown(entry, row) for row in entry.rows):
            first = pairs.setdefault(
                (row["target"], row["sense_key"] or ("" if row["target"] else row["source_pos"])), row
            )
            if row["target_pos"] not in first["target_pos"].split(", "):
                first["target_pos"] = ", ".join(filter(None, [first["target_pos"], row["target_pos"]]))
        return list(pairs.values())

    def _shown(self, entry: Entry, row: Row) -> Json:
        shown: Json = {name: row.get(name) or "" for name in _TEXTS} | {name: row.get(name) for name in _VALUES}
        note = "; ".join(self._notes(entry, shown["target"], shown["sense_key"]).values())
        return shown | {"accepted": ruling_of(row), "done": ruling_of(row) is not None, "note": note}

    def _drawn(self, entry: Entry, target: str) -> Json:
        pair = entry.headword, target
        pos = next((row["target_pos"] for row in entry.rows if row["target"] == target), "")
        accepted = self._standing().judged.get(pair)
        is_done = self._sample_with(pair).asked[pair] and accepted is not None
        row = self._shown(entry, {"target": target, "target_pos": pos, "status": "drawn"})
        return row | {"accepted": accepted, "done": is_done}

    def _notes(self, entry: Entry, target: str, sense: str) -> dict[Topic, str]:
        """Return the notes to show on a row. One whose own row is not in the entry shows on its word's other rows."""
        if not (notes := entry.notes):
            return {}
        rows = {(row["target"], row["sense_key"]) for row in entry.rows}
        own = {about for about in notes if about == (target, sense)}
        if target:
            own |= {(word, key) for word, key in notes if word == target and (word, key) not in rows}
        elif not sense:  # the headword shows whatever has no other place
            own |= {(word, key) for word, key in notes if not word and (word, key) not in rows}
        return {topic: note for note, topic in map(notes.__getitem__, sorted(own))}

    def explanation(self, word: str, target: str, sense: str = "") -> Json:
        """Return why a word is in the entry, or is not."""
        verdicts = verdicts_by_headword(self.languages, self._standing().all)
        return asdict(explain(self.builds.current.inference, word, target, verdicts, SHOWN_PATHS, sense or None))

    def rule(
        self, word: str, target: str, sense: str, accepted: bool | None, usual: bool = False, drawn: bool = False
    ) -> Json:
        """Accept or reject a word in a sense, or with None, take its verdict back."""
        entry = self._entry(word)
        if accepted is None:
            return self._save(entry.clear(target, sense))
        if drawn and accepted:  # it is right in some sense, which overrules no rejection for another
            is_divided = any(row["target"] == target and ruling_of(row) is False for row in entry.rows)
            sense = next((own.key for own in entry.senses if is_divided and target in own.words), "")
        change = entry.accept(target, sense, usual=usual) if accepted else entry.reject(target, sense)
        return self._save(change, (word, target) if drawn else None)

    def add(self, word: str, text: str, sense: str, pos: str = "", target: str = "", drawn: bool = False) -> Json:
        """Accept the typed words for a sense. If they correct a `target`, and it is not among them, reject that."""
        entry, build = self._entry(word), self.builds.current
        words = translations_in(text, entry.is_word)
        if not words:
            raise LexweaveError("type a translation")
        meant = [now.target for typed in words for now in build.respell(Verdict(*self.languages, word, typed, True))]
        if target in meant and target not in words:
            raise LexweaveError("lexweave reads the correction as the same word; accept the pair, and add a note")
        change = entry.correct(({target: False} if target else {}) | dict.fromkeys(words, True), sense, pos)
        chosen = {"target": meant[-1], "sense_key": sense}
        return self._save(change, (word, target) if drawn else None) | {"chosen": chosen, "words": "; ".join(words)}

    def move(self, word: str, target: str, sense: str, to: str = "", cue: str = "") -> Json:
        """Move a word to the sense `to`, or to a new one with this `cue`."""
        entry = self._entry(word)
        change = entry.move(target, sense, to) if to else entry.split(target, sense, cue)
        return self._save(change) | {"chosen": {"target": target, "sense_key": change.add[-1].sense}}

    def join(self, word: str, sense: str, into: str) -> Json:
        """Make a sense part of another. Without another, part the senses that were joined in it."""
        entry = self._entry(word)
        return self._save(entry.join(sense, into) if into else Change(clear=entry.joins_of(sense)))

    def note(self, word: str, target: str, sense: str, text: str) -> Json:
        """Replace the notes that a row shows."""
        first, *others = list(self._notes(self._entry(word), target, sense)) or [(*self.languages, word, target, sense)]
        return {"edit": self._edits.record(Change(), dict.fromkeys(others, "") | {first: text})}

    def _save(self, change: Change, drawn: WordPair | None = None) -> Json:
        sample = self._sample_with(drawn) if drawn else None
        number = self._edits.record(change)
        if sample and drawn and not sample.asked[drawn]:
            mark_asked(self.verdicts, sample, drawn)
            self._counted[number] = sample, drawn
        return {"edit": number}

    def undo(self, edit: int) -> Json:
        """Take an edit back. A refusal is final, unlike a failure to write, so it is an answer and no error."""
        try:
            self._edits.undo(edit)
        except ChangedSinceError as error:
            return {"refusal": str(error)}
        if edit in self._counted:
            mark_asked(self.verdicts, *self._counted.pop(edit), asked=False)
        return {"refusal": None}

    def draw(self, size: Annotated[int, Field(ge=1)] = SIZE) -> Json:
        """Draw so many pairs for the spot check."""
        draw_sample(self.verdicts, self.languages, self._output(), size)
        return {}

    def _output(self) -> set[WordPair]:
        """Return the build's new pairs, with the verdicts applied."""
        questions, judged = self.builds.current.questions, self._standing().judged
        kept = questions.pairs_with(KEPT) - {pair for pair, accepted in judged.items() if not accepted}
        return kept | ({pair for pair, accepted in judged.items() if accepted} - questions.pairs_with(LISTED))

    def _sample_with(self, pair: WordPair) -> Sample:
        if (sample := read_sample(self.verdicts, self.languages)) and pair in sample.asked:
            return sample
        raise LexweaveError("that pair is not in the latest spot check; reload the page")

    def _spot_check(self, measure: bool) -> tuple[Matches, Json | None]:
        if not (sample := read_sample(self.verdicts, self.languages)):
            return Matches([], 0, 0, 0), None
        if measure:
            self._changed = sample.changed(self._output())
        judged = self._standing().judged
        estimate = sample.estimate(judged, self._changed)
        rows = [(pair[0], [pair[1]]) for pair, asked in sample.asked.items() if not (asked and pair in judged)]
        found = Matches(rows, len(rows), estimate.right + estimate.wrong, estimate.size)
        return found, asdict(estimate) | {"text": str(estimate)}

    def _own_pairs(self, query: Query, limit: int) -> Matches:
        """Return the pairs that the user has ruled on or noted, whether or not they were ever candidates."""
        standing, text = self._standing(), query.folded
        if query.show == "noted":
            pairs = {(word, target) for word, notes in standing.notes.items() for target, _ in notes}
        else:
            pairs = {pair for pair, accepted in standing.judged.items() if accepted == (query.show == "accepted")}
        words: dict[str, list[str]] = {}
        for source, target in sorted(pairs):
            if text in folded(source) or text in folded(target):
                words.setdefault(source, []).extend(filter(None, [target]))
        total = sum(map(len, words.values()))
        return Matches(list(words.items())[:limit], len(words), total, total)

    def _with_unproposed(self, found: Matches, query: Query, limit: int) -> Matches:
        """Add the user's own pairs to a search's results, and offer a word that nothing has, to be translated.

        A word that only resembles the search never comes first, or the next key would rule on it by mistake.
        """
        words, shows, exact = dict(found.rows), list[Show](["accepted", "rejected", "noted"]), []
        for show in shows:
            for word, targets in self._own_pairs(query._replace(show=show), limit).rows:
                words[word] = list(dict.fromkeys(words.get(word, []) + targets))
                exact += [word] if query.folded in map(folded, (word, *targets)) else []
        typed = [] if query.folded in map(folded, words) else [normalise(query.text)]
        first = [] if found.is_exact else exact or typed
        return found._replace(rows=[(word, words.get(word, [])) for word in dict.fromkeys([*first, *words, *typed])])
