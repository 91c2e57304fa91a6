"""The report of a release or an evaluation: one HTML file that needs no network and runs no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from lexweave.evaluation.model import MEASURE_NAMES, METHOD_NAMES
from lexweave.report.summary_charts import calibration_chart, precision_recall_chart
from lexweave.report.summary_languages import language_ring, language_rows
from lexweave.store.files import replacing
from lexweave.version import __version__

Row = Mapping[str, Any]  # a table's column headings -> text, numbers or None

SHOWN_ROWS = 500  # of each table, so that the first release of a large dictionary still opens at once


@dataclass(frozen=True)
class Summary:
    """Plain data, as JSON gives it back. A section with nothing in it is left out."""

    title: str
    dictionaries: Sequence[Sequence[Any]] = ()  # [language, language, links], as in the graph step's summary
    pairs: Sequence[Sequence[str]] = ()  # [source, target] of each inferred pair, in canonical codes
    evaluations: Sequence[Mapping[str, Any]] = ()  # each from Evaluation.as_json()
    stages: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # pair -> what was counted -> how many
    sources: Sequence[Row] = ()
    settings: Row = field(default_factory=dict)
    # pair -> "added", "removed" or "rescored" -> all such rows, those most worth reading first
    diff: Mapping[str, Mapping[str, Sequence[Row]]] = field(default_factory=dict)
    notes: Sequence[str] = ()  # shown at the top


def write_report(path: Path, summary: Summary) -> None:
    """The same summary gives the same bytes."""
    with replacing(path) as draft:
        draft.write_bytes(render_report(summary).encode("utf-8", "backslashreplace"))


def render_report(summary: Summary) -> str:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"cell": _cell, "score": "{:.3f}".format, "columns": _columns}
    template = environment.from_string(files(__package__).joinpath("summary.html").read_text("utf-8"))
    return template.render(
        summary=summary,
        ring=language_ring(summary.dictionaries, summary.pairs),
        languages=language_rows(summary.dictionaries),
        precision_recall_chart=precision_recall_chart,
        calibration_chart=calibration_chart,
        names=METHOD_NAMES,
        measures=MEASURE_NAMES,
        zip=zip,
        shown_rows=SHOWN_ROWS,
        version=__version__,
    ).lstrip()


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3f}" if round(value, 3) == value else f"{value:g}"
        case list() | tuple():
            return ", ".join(map(_cell, value))
        case Mapping():
            return ", ".join(f"{name}: {_cell(item)}" for name, item in value.items())
    return str(value)


def _columns(rows: Sequence[Row]) -> dict[str, bool]:
    """The columns that hold something, and whether each holds numbers."""
    names = dict.fromkeys(name for row in rows for name in row)
    filled = {name: [row[name] for row in rows if row.get(name) not in (None, "")] for name in names}
    return {name: all(type(value) in (int, float) for value in values) for name, values in filled.items() if values}
