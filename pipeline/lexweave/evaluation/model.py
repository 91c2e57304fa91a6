"""The result of an evaluation. docs/evaluation.md defines each measure."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from lexweave.errors import LexweaveError

METHOD_NAMES = {"mad": "lexweave", "adsorption": "lexweave (Adsorption)", "pivot": "plain pivoting", "otic": "OTIC"}
ROW_MEASURE_NAMES = {
    "answered": "words answered",
    "first_right": "first answer right",
    "usual_first": "usual translation first",
    "rows_right": "rows right",
    "found_at_90": "right rows a word, at 90% right",
}
MEASURE_NAMES = {
    "precision": "both-word precision",
    "recall": "both-word recall",
    "f1": "F1",
    "source_precision": "source-word precision",
    "overall_recall": "recall of the whole gold",
    "tiad_precision": "TIAD precision",
    "tiad_recall": "TIAD recall",
    "tiad_f1": "TIAD F1",
    "tiad_coverage": "TIAD coverage",
}
WANTED_PRECISIONS = (0.9, 0.95, 0.98)
MORE_GOLDS = (
    "With a second, independent --gold, fewer right rows would count as wrong, and what both list would show whether "
    "the usual translation comes first."
)


class NothingToJudgeError(LexweaveError):
    """The dictionaries are sound, but this split leaves no pair on which to score them."""


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    pairs: int
    confidence: float  # their mean
    right: float  # the share of them that the gold lists


@dataclass(frozen=True)
class Point:
    """What a run at this threshold would give."""

    threshold: float
    precision: float
    recall: float
    kept: int
    answered: float
    rows_right: float


@dataclass(frozen=True)
class PosPerformance:
    pos: str
    findable: int
    judged: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Performance:
    method: str
    threshold: float
    kept: int
    judged: int
    right: int
    precision: float
    recall: float
    f1: float
    source_precision: float
    overall_recall: float
    tiad_precision: float
    tiad_recall: float
    tiad_f1: float
    tiad_coverage: float
    calibration_error: float
    rows: int  # of the judged words
    answered: float
    first_right: float
    usual_first: float | None  # None unless two gold dictionaries agree on a pair
    rows_right: float
    found_at_90: float
    row_calibration_error: float
    intervals: dict[str, tuple[float, float]]  # 95%, for each measure but found_at_90 and the calibration errors
    calibration: list[Bin]
    row_calibration: list[Bin]
    curve: list[Point]
    by_pos: list[PosPerformance]

    def reaching(self, precision: float) -> Point | None:
        """The lowest threshold of the curve that has this precision, to the three places that tables show."""
        return next((point for point in self.curve if round(point.precision, 3) >= precision), None)


@dataclass(frozen=True)
class GoldFacts:
    name: str
    pairs: int
    own_pairs: int  # that no other gold lists
    rows_right: float  # by this gold alone, among the same rows


@dataclass(frozen=True)
class SourceFacts:
    name: str
    entries: int
    hidden: int  # of those entries
    skipped: int
    licence: str


@dataclass(frozen=True)
class Lead:
    """How far F1 lies above a baseline's."""

    f1: float
    interval: tuple[float, float]  # 95%, paired


@dataclass(frozen=True)
class Evaluation:
    pair: str  # as the user typed it
    languages: tuple[str, str]  # canonical codes
    split: str  # "pair", "share" or "gold"
    held_out: str  # the split in words
    match_pos: bool
    hidden_entries: int  # rows taken out of the inputs
    gold_pairs: int
    findable_pairs: int
    judged_words: int
    golds: list[GoldFacts]  # empty unless the split is "gold"
    scores: Performance
    baselines: dict[str, Performance]  # by method
    leads: dict[str, Lead]  # by baseline
    signature: str
    stages: dict[str, int]  # counts, from the visible entries to the kept pairs
    dictionaries: list[tuple[str, str, int]]  # the visible graph: two languages and the links between them
    sources: list[SourceFacts]
    settings: dict[str, Any]

    def as_json(self) -> dict[str, Any]:
        """Plain dicts, lists, strings and numbers."""
        plain: dict[str, Any] = json.loads(json.dumps(asdict(self), allow_nan=False))
        return plain
