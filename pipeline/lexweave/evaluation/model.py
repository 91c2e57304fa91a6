"""The result of an evaluation. docs/evaluation.md defines each measure."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from lexweave.errors import LexweaveError

if TYPE_CHECKING:
    from pandas import DataFrame

METHOD_NAMES = {"mad": "lexweave", "adsorption": "lexweave (Adsorption)", "pivot": "plain pivoting", "otic": "OTIC"}
RANK_MEASURE_NAMES = {"p_at_1": "P@1", "p_at_5": "P@5", "mrr": "MRR"}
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


@dataclass(frozen=True, repr=False)
class Performance:
    """One system's scores. docs/evaluation.md defines each."""

    method: str  # or the name of a table of predictions
    threshold: float | None  # None for predictions
    p_at_1: float
    p_at_5: float
    mrr: float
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
    calibration_error: float | None  # None for predictions without confidences
    rows: int  # of the judged words
    answered: float
    first_right: float
    usual_first: float | None  # None unless two gold dictionaries agree on a pair
    rows_right: float
    found_at_90: float | None
    row_calibration_error: float | None
    intervals: dict[str, tuple[float, float]]  # 95%, for each measure but found_at_90 and the calibration errors
    calibration: list[Bin]
    row_calibration: list[Bin]
    curve: list[Point]
    by_pos: list[PosPerformance]

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name):.3f}" for name in ("p_at_1", "precision", "recall", "f1"))
        return f"<Performance of {self.name}: {shown}>"

    @property
    def name(self) -> str:
        """Return the system's name, for people."""
        return METHOD_NAMES.get(self.method, self.method)

    def reaching(self, precision: float) -> Point | None:
        """Return the lowest threshold of the curve that has this precision, to the three places that tables show."""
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
    """How far lexweave's F1 and P@1 lie above another system's, by the paired bootstrap."""

    f1: float
    interval: tuple[float, float]  # 95%
    p_value: float
    p_at_1: float
    p_at_1_interval: tuple[float, float]
    p_at_1_p_value: float


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The scores of lexweave, the baselines and any predictions, on one split."""

    pair: str  # as the user typed it
    languages: tuple[str, str]  # canonical codes
    split: str  # "pair", "share" or "gold"
    held_out: str  # the split in words
    match_pos: bool
    hidden_entries: int  # rows taken out of the inputs
    gold_pairs: int
    findable_pairs: int
    test_words: int  # all the gold's headwords
    unknown_words: int  # test words that no visible entry has
    judged_words: int
    untagged_pairs: int  # of the gold, which match_pos sets aside
    golds: list[GoldFacts]  # empty unless the split is "gold"
    scores: Performance
    baselines: dict[str, Performance]  # by method
    predictions: dict[str, Performance]  # by the name of their table
    leads: dict[str, Lead]  # over each of those
    signature: str
    stages: dict[str, int]  # counts, from the visible entries to the kept pairs
    dictionaries: list[tuple[str, str, int]]  # the visible graph: two languages and the links between them
    sources: list[SourceFacts]
    settings: dict[str, Any]
    outcomes: dict[str, list[Any]] = field(default_factory=dict, compare=False)  # the columns of `words`

    def __repr__(self) -> str:
        scores = ", ".join(f"{system.name} {system.p_at_1:.3f} and {system.f1:.3f}" for system in self.systems)
        return f"<Evaluation of {self.pair} on {self.test_words:,} words. P@1 and F1: {scores}>"

    @property
    def systems(self) -> list[Performance]:
        """Return lexweave's scores, then those of the predictions, then the baselines'."""
        return [self.scores, *self.predictions.values(), *self.baselines.values()]

    @property
    def left_out(self) -> str:
        """Return a sentence on the test words that are not judged words, or "" if there are none."""
        reasons = {
            "are in no input": self.unknown_words,
            "are in only one gold": self.test_words - self.unknown_words - self.judged_words,
        }
        told = " and ".join(f"{count:,} that {reason}" for reason, count in reasons.items() if count)
        return f"Of the {self.test_words:,} test words, this leaves out {told}." if told else ""

    def words(self) -> "DataFrame":
        """Return what became of each test word, with a row for each word and system.

        `gold` and `answers` are lists. `rank` is the place of the first right answer, or 0 if there is none. `known`
        says whether the visible entries have the word.
        """
        from pandas import DataFrame  # the command line does without it

        return DataFrame(self.outcomes)

    def as_json(self) -> dict[str, Any]:
        """Return all but the words, as plain dicts, lists, strings and numbers."""
        plain: dict[str, Any] = json.loads(json.dumps(asdict(replace(self, outcomes={})), allow_nan=False))
        del plain["outcomes"]
        return plain
