"""What the review page asks for: questions, explanations and the saving of verdicts. All values are JSON."""

import threading
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from lexweave.dictionary.verdicts import Verdict
from lexweave.explain.explanation import explain
from lexweave.project.verdicts import read_verdicts, record_verdicts
from lexweave.review.questions import Query, Questions
from lexweave.scorer.score import BASES
from lexweave.workflow.inference import AcceptedByPair, Inference

PAGE = 100
DRAWN_PATHS = 5
_ANSWERS = {1: "accepted", -1: "rejected", 0: None}


class Review:
    """The verdicts file is the only state, so that other writers' verdicts show and none is overwritten."""

    def __init__(self, inference: Inference, questions: Questions, verdicts: Path, notes: Sequence[str] = ()) -> None:
        self.inference, self.questions, self.verdicts, self.notes = inference, questions, verdicts, notes
        self._lock = threading.Lock()
        self._known: tuple[bytes, AcceptedByPair] | None = None

    def about(self) -> dict[str, Any]:
        return {
            "languages": [self.inference.source_lang, self.inference.target_lang],
            "bases": BASES[::-1],
            "parts_of_speech": self.questions.parts_of_speech(),
            "file": self.verdicts.name,
            "notes": self.notes,
        }

    def page(self, query: Query, after: int) -> dict[str, Any]:
        """The next questions after a rank. Unlike an offset, a rank stays put while questions are answered."""
        answers = self.questions.answers(self._rulings())
        ranks, numbers = self.questions.matching(query, answers)
        start = int(np.searchsorted(ranks, after, "right"))
        rows = [
            self.questions.row(number) | {"verdict": _ANSWERS[answers[number]]}
            for number in numbers[start : start + PAGE].tolist()
        ]
        more = int(ranks[start + PAGE - 1]) if start + PAGE < len(ranks) else None
        return {"rows": rows, "total": len(ranks), "next": more, "tally": self._tally()}

    def explanation(self, number: int) -> dict[str, Any]:
        return asdict(explain(self.inference, *self._pair(number), self._rulings(), DRAWN_PATHS))

    def rule(self, number: int, verdict: str | None) -> dict[str, Any]:
        """Save "accepted" or "rejected", or withdraw with None. Returns the previous verdict, for undoing."""
        if verdict not in _ANSWERS.values():
            raise ValueError(f"{verdict!r} is not a verdict")
        pair = self._pair(number)
        ruling = Verdict(self.inference.source_lang, self.inference.target_lang, *pair, verdict == "accepted")
        with self._lock:
            previous = self._rulings().get(pair)
            record_verdicts(self.verdicts, [ruling] if verdict else [], [] if verdict else [ruling])
        return {"previous": None if previous is None else _ANSWERS[1 if previous else -1], "tally": self._tally()}

    def _pair(self, number: int) -> tuple[str, str]:
        if not 0 <= number < len(self.questions):
            raise ValueError(f"there is no question {number}")
        return self.questions.pair(number)

    def _tally(self) -> dict[str, int]:
        answers = list(self._rulings().values())
        return {"accepted": answers.count(True), "rejected": answers.count(False)}

    def _rulings(self) -> AcceptedByPair:
        """Parsed again only when the file's bytes have changed."""
        data, known = self.verdicts.read_bytes() if self.verdicts.exists() else b"", self._known
        if known is None or known[0] != data:
            known = self._known = data, self.inference.accepted_by_pair(read_verdicts(self.verdicts))
        return known[1]
