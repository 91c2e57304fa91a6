"""Scores several methods against one gold standard."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lexweave.compiled import Array
from lexweave.evaluation.answers import Answers, Gold, WordPair
from lexweave.evaluation.bootstrap import interval, resampled_totals
from lexweave.evaluation.confidence import calibration, calibration_error, curve, found_at_90
from lexweave.evaluation.counts import COUNTS, count, judged_pairs, judged_rows, measures
from lexweave.evaluation.model import GoldFacts, Lead, Performance, PosPerformance


class Output(NamedTuple):
    """What one method infers."""

    method: str
    threshold: float
    kept: Answers
    candidates: Sequence[WordPair] = ()
    kept_at: Mapping[float, Array] = {}  # for each of the curve's thresholds, which candidates it keeps


def compare(
    main: Output, baselines: Sequence[Output], gold: Gold
) -> tuple[Performance, dict[str, Performance], dict[str, Lead]]:
    outputs = [main, *baselines]
    counts = [count(output.kept, gold) for output in outputs]
    samples = [measures(totals) for totals in resampled_totals(counts)]
    first, *others = (_performance(*parts, gold) for parts in zip(outputs, counts, samples, strict=True))
    leads = {
        other.method: Lead(first.f1 - other.f1, interval(samples[0]["f1"] - drawn["f1"]))
        for other, drawn in zip(others, samples[1:], strict=True)
    }
    return first, {other.method: other for other in others}, leads


def gold_facts(names: Sequence[str], answers: Answers, gold: Gold) -> list[GoldFacts]:
    rows = judged_rows(answers, gold)
    return [
        GoldFacts(name, len(listed), len(listed - gold.agreed), len(listed.intersection(rows)) / max(len(rows), 1))
        for name, listed in zip(names, gold.lists, strict=False)
    ]


def _performance(output: Output, counts: Array, samples: dict[str, Array], gold: Gold) -> Performance:
    totals, kept = counts.sum(0), output.kept
    bins, row_bins = (calibration(judged(kept, gold), kept, gold) for judged in (judged_pairs, judged_rows))
    by_pos = [_by_pos(pos, counts[headwords].sum(0)) for pos, headwords in gold.by_pos.items()]
    values: dict[str, Any] = {name: float(value) for name, value in measures(totals).items()}
    values |= {name: int(totals[COUNTS.index(name)]) for name in ("judged", "right", "rows")}
    if not gold.everyday:
        values["usual_first"] = None
    return Performance(
        method=output.method,
        threshold=output.threshold,
        kept=len(kept),
        **values,
        found_at_90=found_at_90(kept, gold),
        calibration_error=calibration_error(bins),
        row_calibration_error=calibration_error(row_bins),
        intervals={name: interval(drawn) for name, drawn in samples.items() if values[name] is not None},
        calibration=bins,
        row_calibration=row_bins,
        curve=curve(output.candidates, output.kept_at, gold),
        by_pos=sorted((row for row in by_pos if row.findable), key=lambda row: (-row.findable, row.pos)),
    )


def _by_pos(pos: str, totals: Array) -> PosPerformance:
    values = measures(totals)
    findable, judged = (int(totals[COUNTS.index(name)]) for name in ("findable", "judged"))
    return PosPerformance(pos, findable, judged, *(float(values[name]) for name in ("precision", "recall", "f1")))
