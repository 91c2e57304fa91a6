"""Where the marks of the report's charts go. The template draws them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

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
    method: str
    line: str  # SVG points
    marks: list[Mark]


class Chart(NamedTuple):
    x: Axis
    y: Axis
    series: list[Series]
    diagonal: bool = False


def precision_recall_chart(systems: Sequence[Mapping[str, Any]]) -> Chart:
    """The axes start below the worst of the systems' own results. Curves that run further are cut at the frame."""
    systems = [system for system in systems if system["judged"]]
    x = Axis("recall", _tenth_below([system["recall"] - 0.2 for system in systems]), LEFT, RIGHT)
    y = Axis("precision", _tenth_below([system["precision"] - 0.1 for system in systems]), BOTTOM, TOP)
    series = []
    for system in systems:
        line = " ".join(f"{x.at(point['recall'])},{y.at(point['precision'])}" for point in system["curve"])
        title = f"precision {system['precision']:.3f}, recall {system['recall']:.3f}"
        series.append(
            Series(system["method"], line, [Mark(x.at(system["recall"]), y.at(system["precision"]), 6, title)])
        )
    return Chart(x, y, series)


def calibration_chart(system: Mapping[str, Any]) -> Chart:
    bins = system["calibration"]
    low = _tenth_below([min(bin["confidence"], bin["right"]) - 0.02 for bin in bins])
    x, y = Axis("confidence", low, LEFT, RIGHT), Axis("share that is right", low, BOTTOM, TOP)
    most = max((bin["pairs"] for bin in bins), default=1)
    marks = [
        Mark(
            x.at(bin["confidence"]),
            y.at(bin["right"]),
            round(max(3, 13 * math.sqrt(bin["pairs"] / most)), 1),
            f"{bin['pairs']:,} pairs of mean confidence {bin['confidence']:.3f}; {bin['right']:.1%} are right",
        )
        for bin in bins
    ]
    return Chart(x, y, [Series(system["method"], " ".join(f"{m.x},{m.y}" for m in marks), marks)], diagonal=True)


def _tenth_below(values: Sequence[float]) -> int:
    return max(0, min(7, math.floor(min(values, default=0) * 10)))
