"""Writes a report: one HTML file that needs no network and runs no script."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexweave.evaluation.model import MEASURE_NAMES, ROW_MEASURE_NAMES
from lexweave.report.charts import calibration_chart, precision_recall_chart
from lexweave.report.language_ring import language_ring, language_rows
from lexweave.version import __version__

Row = Mapping[str, Any]  # a table's column headings -> text, numbers or None


def write_page(path: Path, template: str, **values: Any) -> None:
    """Fill in a template. The same values give the same bytes."""
    path.write_bytes(_TEMPLATES.get_template(template).render(values).encode("utf-8", "backslashreplace"))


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
            return ", ".join(map(_cell, value)) or "not set"
        case Mapping():
            return ", ".join(f"{name}: {_cell(item)}" for name, item in value.items())
    return str(value)


def _columns(rows: Sequence[Row]) -> dict[str, bool]:
    """Return the columns that hold something, and whether each holds numbers."""
    names = dict.fromkeys(name for row in rows for name in row)
    filled = {name: [row[name] for row in rows if row.get(name) not in (None, "")] for name in names}
    return {name: all(type(value) in (int, float) for value in values) for name, values in filled.items() if values}


_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters |= {"cell": _cell, "score": "{:.3f}".format, "columns": _columns}
_TEMPLATES.globals.update(
    {helper.__name__: helper for helper in (calibration_chart, precision_recall_chart, language_ring, language_rows)},
    zip=zip,
    version=__version__,
    MEASURE_NAMES=MEASURE_NAMES,
    ROW_MEASURE_NAMES=ROW_MEASURE_NAMES,
)
