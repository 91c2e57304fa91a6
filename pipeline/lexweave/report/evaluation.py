"""The report of an evaluation."""

from pathlib import Path

from lexweave.errors import InputError
from lexweave.evaluation.model import (
    MORE_GOLDS,
    RANK_MEASURE_NAMES,
    WANTED_PRECISIONS,
    Evaluation,
    Performance,
    Point,
    SourceFacts,
)
from lexweave.report.charts import colour_class
from lexweave.report.page import Row, write_page
from lexweave.text.lists import some

_NAMED = 5


def report_path(path: Path) -> Path:
    """Return the path if it is a web page's, so that a slip cannot replace a dictionary."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(path, "the report needs the name of a file that ends in .html")
    return path


def write_evaluation_report(path: Path, evaluation: Evaluation) -> None:
    sources = [
        {"source": source.name, "entries": source.entries, "hidden": _hidden(source)}
        | {"skipped": source.skipped, "licence": source.licence}
        for source in evaluation.sources
    ]
    golds = [
        {"gold": gold.name, "pairs": gold.pairs, "in no other": gold.own_pairs}
        | {"rows right by it alone": round(gold.rows_right, 3)}
        for gold in evaluation.golds
    ]
    write_page(
        path,
        "evaluation.html",
        evaluation=evaluation,
        hidden=some([source.name for source in evaluation.sources if source.hidden], _NAMED),
        golds=golds,
        leads=lead_rows(evaluation),
        thresholds=[_threshold_row(point, point.threshold) for point in evaluation.scores.curve],
        own_row=_threshold_row(evaluation.scores, "this run"),
        sources=sources,
        settings=[{"setting": name.replace("_", " "), "value": value} for name, value in evaluation.settings.items()],
        colour_class=colour_class,
        MORE_GOLDS=MORE_GOLDS,
        RANK_MEASURE_NAMES=RANK_MEASURE_NAMES,
        WANTED_PRECISIONS=WANTED_PRECISIONS,
    )


def lead_rows(evaluation: Evaluation) -> list[Row]:
    """Return the paired tests of lexweave against each other system, as the rows of a table."""
    rows: list[Row] = []
    for system in evaluation.systems[1:]:
        lead = evaluation.leads[system.method]
        for measure, difference, (low, high), p_value in (
            ("P@1", lead.p_at_1, lead.p_at_1_interval, lead.p_at_1_p_value),
            ("F1", lead.f1, lead.interval, lead.p_value),
        ):
            figures = {"by": f"{difference:+.3f}", "95% interval": f"{low:+.3f} to {high:+.3f}", "p": f"{p_value:.3f}"}
            rows.append({"lead over": system.name, "in": measure} | figures)
    return rows


def _hidden(source: SourceFacts) -> str:
    return "" if not source.hidden else "all" if source.hidden == source.entries else f"{source.hidden:,} entries"


def _threshold_row(point: Point | Performance, threshold: float | str) -> Row:
    shares = {"precision": point.precision, "recall": point.recall}
    shares |= {"words answered": point.answered, "rows right": point.rows_right}
    return {"threshold": threshold, "pairs": point.kept} | {name: round(x, 3) for name, x in shares.items()}
