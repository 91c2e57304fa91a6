"""What the review page asks for. Each public method is one request, and returns JSON."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lexweave.errors import LexweaveError
from lexweave.explain.explanation import explain
from lexweave.explain.glosses import input_senses
from lexweave.explain.lookup import Translation, pairs_of
from lexweave.explain.paths import are_linked
from lexweave.graph.words import Word
from lexweave.project.spot_checks import SIZE, Sample, draw_sample, mark_asked, read_sample
from lexweave.project.verdicts import ChangedSinceError
from lexweave.review.edits import Edits
from lexweave.review.questions import Matches, Query, Questions, Show, WordPair
from lexweave.scorer.score import BASES
from lexweave.text.folding import folded
from lexweave.text.spelling import normalise
from lexweave.workflow.inference import Inference

SHOWN_PATHS = 5
Json = dict[str, Any]


def _as_built(pair: Translation) -> Translation:
    """Kept means in the last build's output, whatever its evidence and the newer verdicts, which so move no row."""
    return replace(pair, status="kept" if pair.sense else "dropped" if pair.status == "kept" else pair.status)


class Review:
    def __init__(self, inference: Inference, questions: Questions, verdicts: Path, notes: Sequence[str] = ()) -> None:
        self.inference, self.questions, self.verdicts, self.notes = inference, questions, verdicts, notes
        self.languages = inference.source_lang, inference.target_lang
        self._edits = Edits(verdicts, self.languages, inference.graph)
        self._counted: dict[int, tuple[Sample, WordPair]] = {}  # the edits that made a drawn pair count
        self._changed = 0.0  # since the sample was drawn; measured when it is listed

    def about(self) -> Json:
        assert self.inference.outcome
        return {
            "languages": self.languages,
            "threshold": self.inference.outcome.threshold,
            "first_choice_threshold": self.inference.outcome.first_choice_threshold,
            "bases": BASES[::-1],
            "parts_of_speech": self.questions.parts_of_speech(),
            "file": self.verdicts.name,
            "notes": self.notes,
            "sample_size": SIZE,
        }

    def words(self, show: Show = "doubtful", text: str = "", basis: str = "", pos: str = "", limit: int = 0) -> Json:
        """The first words to review, and how much of the job is done. Without a limit, only the latter."""
        query, accepted, estimate = Query(show, text, basis, pos), self._edits.saved().accepted, None
        if show == "spot check":
            found, estimate = self._spot_check(measure=limit > 0)
        elif show in ("accepted", "rejected", "noted"):
            found = self._saved_pairs(query, limit)
        else:
            found = self.questions.matching(query, accepted, limit)
        if show == "all" and query.folded and limit:
            found = self._with_unproposed(found, query, limit)
        count = self.questions.count_of
        return {
            "rows": [{"word": word, "targets": asked, "count": count(word)} for word, asked in found.rows],
            "more": found.words > limit,
            "done": found.done,
            "total": found.total,
            "accepted": sum(accepted.values()),
            "rejected": len(accepted) - sum(accepted.values()),
            "estimate": estimate,
        }

    def word(self, word: str, drawn: str = "") -> Json:
        """Its senses and pairs. A pair that a spot check has `drawn` comes alone, with no hint of its score."""
        saved = self._edits.saved()
        pairs = {pair.target: _as_built(pair) for pair in pairs_of(self.inference, word, {})}
        for source, target in (*saved.accepted, *saved.notes):
            if source == word and target:
                pairs.setdefault(target, Translation(target, "added"))
        counts = True
        if drawn:
            known = pairs.get(drawn, Translation(drawn, ""))
            pairs = {drawn: Translation(drawn, "drawn", known.pos)}
            counts = self._sample_with((word, drawn)).asked[word, drawn]
        rows = [
            asdict(pair)
            | {"accepted": saved.accepted.get((word, target)), "note": saved.notes.get((word, target), "")}
            | {"done": counts and (word, target) in saved.accepted}
            for target, pair in pairs.items()
        ]
        senses = input_senses(self.inference.citations, Word(self.languages[0], word))
        return {"word": word, "senses": list(map(asdict, senses)), "pairs": rows, "note": saved.notes.get((word, ""))}

    def explanation(self, word: str, target: str) -> Json:
        return asdict(explain(self.inference, word, target, self._edits.saved().accepted, SHOWN_PATHS))

    def edit(self, word: str, verdicts: dict[str, bool | None], notes: dict[str, str], drawn: str = "") -> Json:
        """Save verdicts and notes by target, as one step to undo."""
        targets = {normalise(target): accepted for target, accepted in verdicts.items()}
        meant = [pair[1] for target in targets for pair in self._edits.pairs_meant((*self.languages, word, target))]
        if len(set(meant)) < max(len(meant), len(verdicts)):
            raise LexweaveError("lexweave reads the correction as the same word; accept the pair, and add a note")
        sample = self._sample_with((word, drawn)) if targets.get(drawn) is not None else None
        number = self._edits.record(word, targets, notes)
        if sample and not sample.asked[word, drawn]:
            mark_asked(self.verdicts, sample, (word, drawn))
            self._counted[number] = sample, (word, drawn)
        return {"edit": number, "targets": meant}

    def undo(self, edit: int) -> Json:
        """A refusal is final, unlike a failure to write, so it is an answer and no error."""
        try:
            self._edits.undo(edit)
        except ChangedSinceError as error:
            return {"refusal": str(error)}
        if edit in self._counted:
            mark_asked(self.verdicts, *self._counted.pop(edit), asked=False)
        return {"refusal": None}

    def draw(self) -> Json:
        draw_sample(self.verdicts, self.languages, self._output())
        return {}

    def _output(self) -> set[WordPair]:
        """The build's new pairs, with the verdicts applied."""
        graph, pairs = self.inference.graph, self.questions.kept()
        for pair, accepted in self._edits.saved().accepted.items():
            if not accepted:
                pairs.discard(pair)
            elif pair not in pairs:
                one, other = map(graph.find, self.languages, pair)
                pairs |= {pair} if one is None or other is None or not are_linked(graph, one, other) else set()
        return pairs

    def _sample_with(self, pair: WordPair) -> Sample:
        if (sample := read_sample(self.verdicts, self.languages)) and pair in sample.asked:
            return sample
        raise LexweaveError("that pair is not in the latest spot check; reload the page")

    def _spot_check(self, measure: bool) -> tuple[Matches, Json | None]:
        if not (sample := read_sample(self.verdicts, self.languages)):
            return Matches([], 0, 0, 0), None
        if measure:
            self._changed = sample.changed(self._output())
        accepted = self._edits.saved().accepted
        estimate = sample.estimate(accepted, self._changed)
        rows = [(pair[0], [pair[1]]) for pair, asked in sample.asked.items() if not (asked and pair in accepted)]
        found = Matches(rows, len(rows), estimate.right + estimate.wrong, estimate.size)
        return found, asdict(estimate) | {"text": str(estimate)}

    def _saved_pairs(self, query: Query, limit: int) -> Matches:
        """Whether or not they were ever candidates."""
        saved, text = self._edits.saved(), query.folded
        ruled = [pair for pair, yes in saved.accepted.items() if yes == (query.show == "accepted")]
        words: dict[str, list[str]] = {}
        for source, target in sorted(saved.notes if query.show == "noted" else ruled):
            if text in folded(source) or text in folded(target):
                words.setdefault(source, []).extend(filter(None, [target]))
        total = sum(map(len, words.values()))
        return Matches(list(words.items())[:limit], len(words), total, total)

    def _with_unproposed(self, found: Matches, query: Query, limit: int) -> Matches:
        """A search also finds the user's own pairs, and offers a word that nothing has, to be translated."""
        words, shows = dict(found.rows), list[Show](["accepted", "rejected", "noted"])
        for show in shows:
            for word, targets in self._saved_pairs(query._replace(show=show), limit).rows:
                words[word] = list(dict.fromkeys(words.get(word, []) + targets))
        if query.folded not in {folded(text) for word, targets in words.items() for text in (word, *targets)}:
            words.setdefault(normalise(query.text), [])
        return found._replace(rows=list(words.items()))
