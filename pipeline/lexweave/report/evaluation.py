"""The report of an evaluation."""

from pathlib import Path

from lexweave.errors import InputError
from lexweave.evaluation.model import MORE_GOLDS, WANTED_PRECISIONS, Evaluation, Performance, Point, SourceFacts
from lexweave.report.page import Row, write_page
from lexweave.text.lists import some

_NAMED = 5


def report_path(path: Path) -> Path:
    """Only a web page's name will do, so that a slip cannot replace a dictionary."""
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
        thresholds=[_threshold_row(point, point.threshold) for point in evaluation.scores.curve],
        own_row=_threshold_row(evaluation.scores, "this run"),
        sources=sources,
        settings=[{"setting": name.replace("_", " "), "value": value} for name, value in evaluation.settings.items()],
        MORE_GOLDS=MORE_GOLDS,
        WANTED_PRECISIONS=WANTED_PRECISIONS,
    )


def _hidden(source: SourceFacts) -> str:
    return "" if not source.hidden else "all" if source.hidden == source.entries else f"{source.hidden:,} entries"


def _threshold_row(point: Point | Performance, threshold: float | str) -> Row:
    shares = {"precision": point.precision, "recall": point.recall}
    shares |= {"words answered": point.answered, "rows right": point.rows_right}
    return {"threshold": threshold, "pairs": point.kept} | {name: round(x, 3) for name, x in shares.items()}
