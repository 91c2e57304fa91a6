"""The report of an evaluation."""

from pathlib import Path

from lexweave.errors import InputError
from lexweave.evaluation.model import Evaluation
from lexweave.report.summary import Summary, write_report


def report_path(path: Path) -> Path:
    """Only a web page's name will do, so that a slip cannot replace a dictionary."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(path, "the report needs the name of a file that ends in .html")
    return path


def write_evaluation_report(path: Path, evaluation: Evaluation) -> None:
    summary = Summary(
        title=f"Evaluation of {evaluation.pair}",
        dictionaries=evaluation.dictionaries,
        pairs=[evaluation.languages],
        evaluations=[evaluation.as_json()],
        stages={evaluation.pair: evaluation.stages},
        sources=evaluation.sources,
        settings=evaluation.settings,
    )
    write_report(path, summary)
