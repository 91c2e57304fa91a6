"""Scores several methods against one gold standard."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lexweave.compiled import Array
from lexweave.evaluation.answers import Answers, Gold, WordPair
from lexweave.evaluation.bootstrap import interval, p_value, resampled_totals
from lexweave.evaluation.confidence import calibration, calibration_error, curve, found_at_90
from lexweave.evaluation.counts import COUNTS, count, judged_pairs, judged_rows, measures, ranks
from lexweave.evaluation.model import GoldFacts, Lead, Performance, PosPerformance


class Output(NamedTuple):
    """What one method infers."""

    method: str
    threshold: float | None
    kept: Answers
    candidates: Sequence[WordPair] = ()
    kept_at: Mapping[float, Array] = {}  # for each of the curve's thresholds, which candidates it keeps
    has_confidences: bool = True


def compare(outputs: Sequence[Output], gold: Gold) -> tuple[list[Performance], dict[str, Lead]]:
    """Return each output's scores, and the first one's lead over each of the others."""
    counts = [count(output.kept, gold) for output in outputs]
    samples = [measures(totals) for totals in resampled_totals(counts)]
    scores = [_performance(*parts, gold) for parts in zip(outputs, counts, samples, strict=True)]

    def lead(other: int, measure: str) -> tuple[float, tuple[float, float], float]:
        observed = getattr(scores[0], measure) - getattr(scores[other], measure)
        differences = samples[0][measure] - samples[other][measure]
        return observed, interval(differences), p_value(differences, observed)

    return scores, {scores[n].method: Lead(*lead(n, "f1"), *lead(n, "p_at_1")) for n in range(1, len(scores))}


def outcomes(outputs: Sequence[Output], gold: Gold) -> dict[str, list[Any]]:
    """Return the columns of `Evaluation.words`."""

    def by_word(pairs: Iterable[WordPair]) -> list[list[str]]:
        found: dict[str, list[str]] = {word: [] for word in gold.headwords}
        for source, target in pairs:
            found.get(source, []).append(target.partition("\t")[0])
        return list(found.values())

    words, times = [word.partition("\t") for word in gold.headwords], len(outputs)
    return {
        "system": [output.method for output in outputs for _ in words],
        "source": [spelling for spelling, _, _ in words] * times,
        **({"source_pos": [pos for _, _, pos in words] * times} if gold.match_pos else {}),
        "known": [word in gold.known_words for word in gold.headwords] * times,
        "gold": by_word(sorted(gold.pairs)) * times,
        "answers": [answers for output in outputs for answers in by_word(output.kept)],
        "rank": [rank for output in outputs for rank in ranks(output.kept, gold).tolist()],
    }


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
    values |= {"calibration_error": calibration_error(bins), "row_calibration_error": calibration_error(row_bins)}
    values["found_at_90"] = found_at_90(kept, gold)
    if not output.has_confidences:
        values |= dict.fromkeys(("calibration_error", "row_calibration_error", "found_at_90"))
        bins = row_bins = []
    return Performance(
        method=output.method,
        threshold=output.threshold,
        kept=len(kept),
        **values,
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
