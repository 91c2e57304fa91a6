"""The choices that shape an inferred dictionary."""

from dataclasses import dataclass

from lexweave.errors import LexweaveError

METHODS = ("mad", "adsorption", "otic", "pivot")
BASELINES = ("otic", "pivot")
CONSISTENCIES = ("sdp", "two-stage", "none")
DEFAULT_THRESHOLD = 0.45
FIRST_CHOICE_THRESHOLD = 0.2  # by default, for the best candidate of a word or of one of its senses
OTIC_THRESHOLD = 0.5


@dataclass(frozen=True)
class Settings:
    threshold: float | None = None  # None is the method's own default
    method: str = "mad"
    consistency: str = "sdp"
    one_to_one: bool = False

    def __post_init__(self) -> None:
        problems = []
        if self.threshold is not None and not 0 < self.threshold < 1:
            problems.append(f"the threshold is a probability above 0 and below 1, not {self.threshold}")
        for name, value, choices in (
            ("method", self.method, METHODS),
            ("consistency", self.consistency, CONSISTENCIES),
        ):
            if value not in choices:
                problems.append(f"{value!r} is not a {name}; choose from {', '.join(choices)}")
        if problems:
            raise LexweaveError("; ".join(problems))

    @property
    def cut(self) -> float:
        """Return the threshold in force."""
        return self.threshold or (OTIC_THRESHOLD if self.method == "otic" else DEFAULT_THRESHOLD)

    @property
    def first_choice_cut(self) -> float:
        """Return the threshold for a word's best candidate. One that the user sets holds for every pair."""
        return self.threshold or FIRST_CHOICE_THRESHOLD
