"""Where the marks of the report's charts go. The template draws them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lexweave.evaluation.model import METHOD_NAMES, Bin, Performance

LEFT, RIGHT, TOP, BOTTOM = 56, 444, 14, 314  # of the plot, in a picture of 460 by 360


class Axis(NamedTuple):
    """Runs from `low` tenths to 1."""

    title: str
    low: int
    start: int
    end: int

    def at(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * (value * 10 - self.low) / (10 - self.low), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(tenth / 10), f"{tenth / 10:.1f}") for tenth in range(self.low, 11)]


class Mark(NamedTuple):
    x: float
    y: float
    radius: float
    title: str


class Series(NamedTuple):
    kind: str  # a class of the style sheet
    line: str  # SVG points
    marks: list[Mark]


class Chart(NamedTuple):
    x: Axis
    y: Axis
    series: list[Series]
    diagonal: bool = False


def colour_class(system: Performance) -> str:
    """Return the class of the style sheet that gives a system its colour."""
    return system.method if system.method in METHOD_NAMES else "predictions"


def precision_recall_chart(methods: Sequence[Performance]) -> Chart:
    """Return the chart, whose axes start below the worst of the methods' own results. The frame cuts longer curves."""
    methods = [method for method in methods if method.judged]
    x = Axis("recall", _tenth_below([method.recall - 0.2 for method in methods]), LEFT, RIGHT)
    y = Axis("precision", _tenth_below([method.precision - 0.1 for method in methods]), BOTTOM, TOP)
    series = []
    for method in methods:
        line = " ".join(f"{x.at(point.recall)},{y.at(point.precision)}" for point in method.curve)
        title = f"{method.name}: precision {method.precision:.3f}, recall {method.recall:.3f}"
        series.append(Series(colour_class(method), line, [Mark(x.at(method.recall), y.at(method.precision), 6, title)]))
    return Chart(x, y, series)


def calibration_chart(method: Performance) -> Chart:
    lines = {"pairs": method.calibration, "rows": method.row_calibration}
    bins = lines["pairs"] + lines["rows"]
    low = _tenth_below([min(bin.confidence, bin.right) - 0.02 for bin in bins])
    x, y = Axis("confidence", low, LEFT, RIGHT), Axis("share that the gold lists", low, BOTTOM, TOP)
    most = max((bin.pairs for bin in bins), default=1)

    def mark(bin: Bin) -> Mark:
        title = f"{bin.pairs:,} pairs of mean confidence {bin.confidence:.3f}; the gold lists {bin.right:.1%}"
        radius = round(max(3, 13 * math.sqrt(bin.pairs / most)), 1)
        return Mark(x.at(bin.confidence), y.at(bin.right), radius, title)

    marks = {kind: list(map(mark, line)) for kind, line in lines.items()}
    return Chart(x, y, [Series(kind, " ".join(f"{m.x},{m.y}" for m in ms), ms) for kind, ms in marks.items()], True)


def _tenth_below(values: Sequence[float]) -> int:
    return max(0, min(7, math.floor(min(values, default=0) * 10)))
