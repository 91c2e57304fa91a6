"""Scores several systems against one gold standard."""

from collections.abc import Sequence
from typing import NamedTuple

from lexweave.compiled import Array
from lexweave.evaluation.answers import Answers, Gold
from lexweave.evaluation.bootstrap import interval, resampled_totals
from lexweave.evaluation.confidence import calibration, calibration_error, curve
from lexweave.evaluation.counts import COUNTS, count, measures
from lexweave.evaluation.model import Lead, Performance, PosPerformance


class Output(NamedTuple):
    method: str
    threshold: float
    kept: Answers
    candidates: Answers  # kept or not


def compare(
    main: Output, baselines: Sequence[Output], gold: Gold
) -> tuple[Performance, dict[str, Performance], dict[str, Lead]]:
    systems = [main, *baselines]
    counts = [count(system.kept, gold) for system in systems]
    samples = [measures(totals) for totals in resampled_totals(counts)]
    first, *others = (_scores(*parts, gold) for parts in zip(systems, counts, samples, strict=True))
    leads = {
        other.method: Lead(first.f1 - other.f1, interval(samples[0]["f1"] - drawn["f1"]))
        for other, drawn in zip(others, samples[1:], strict=True)
    }
    return first, {other.method: other for other in others}, leads


def _scores(system: Output, counts: Array, samples: dict[str, Array], gold: Gold) -> Performance:
    totals, bins = counts.sum(0), calibration(system.kept, gold)
    by_pos = [_pos_scores(pos, counts[headwords].sum(0)) for pos, headwords in gold.by_pos.items()]
    return Performance(
        method=system.method,
        threshold=system.threshold,
        kept=len(system.kept),
        judged=int(totals[COUNTS.index("judged")]),
        right=int(totals[COUNTS.index("right")]),
        **{name: float(value) for name, value in measures(totals).items()},
        calibration_error=calibration_error(bins),
        intervals={name: interval(drawn) for name, drawn in samples.items()},
        calibration=bins,
        curve=curve(system.candidates, gold),
        by_pos=sorted((row for row in by_pos if row.findable), key=lambda row: (-row.findable, row.pos)),
    )


def _pos_scores(pos: str, totals: Array) -> PosPerformance:
    values = measures(totals)
    findable, judged = (int(totals[COUNTS.index(name)]) for name in ("findable", "judged"))
    return PosPerformance(pos, findable, judged, *(float(values[name]) for name in ("precision", "recall", "f1")))
