"""Writes a copy of the user's own file, with the inferred glosses under their senses."""

from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.dictionary.filters import select_pair
from lexweave.dictionary.model import ENTRY_SCHEMA, SIDES, Dictionary, SourceOptions
from lexweave.errors import InputError
from lexweave.export.listed import LISTED
from lexweave.export.placement import OwnSense, Row, fitting_senses, own_senses
from lexweave.formats.copies.drafts import Draft
from lexweave.formats.language_tags import LanguageTags
from lexweave.formats.registry import detect_format
from lexweave.formats.values import confidence_text
from lexweave.text.columns import string

MOST_GLOSSES = 3  # for one sense

# Each format's module in formats/copies, which is imported only when a file needs it.
_COPIERS = {"lift": "lift", "toolbox": "toolbox", "tsv": "table", "csv": "table", "xlsx": "workbook"}


def check_write_back(source: Path, options: SourceOptions) -> None:
    """Refuse, before any inference, a file of which no copy can be written."""
    if (options.format or detect_format(source)) not in _COPIERS:
        raise InputError(source, "glosses are written back only into LIFT, Toolbox and tables; use --format instead")


def write_back(
    source: Path,
    options: SourceOptions,
    own: pa.Table,
    inputs: pa.Table,
    inferred: Dictionary,
    languages: tuple[str, str],
    path: Path,
) -> str:
    """Returns a line for the user. `own` has the source's entries and `inputs` everybody's, with glosses expanded."""
    copier = _COPIERS[options.format or detect_format(source) or ""]
    own = own.select(ENTRY_SCHEMA.names)
    partners = {code for side in SIDES for code in own[f"{side}_lang"].unique().to_pylist()} - {languages[0]}
    rows = [row for code in sorted(partners) for row in select_pair(own, languages[0], code).to_pylist()]
    rows.sort(key=lambda row: row["line"])
    senses = own_senses(rows, ("place",) if all(row["place"] for row in rows) else ("line",))
    pairs = inferred.entries.filter(pc.not_equal(inferred.entries["basis"], string(LISTED)))
    drafts = [
        draft
        for sense, draft in _drafts(senses, pairs, inputs)
        if not any(language == languages[1] for language, _ in sense.glosses)
    ]
    write_copy = import_module(f"lexweave.formats.copies.{copier}").write_copy
    count = write_copy(source, options, drafts, LanguageTags(inferred.language_names)[languages[1]], path)
    return f"{path.name} is a copy of {source.name} with new glosses for {count:,} senses. Drafts are marked."


def _drafts(senses: Sequence[OwnSense], pairs: pa.Table, inputs: pa.Table) -> list[tuple[OwnSense, Draft]]:
    """A pair goes under its best sense, and under any other that it is known to fit and that would have no gloss."""
    best: dict[int, list[Row]] = defaultdict(list)
    spare: dict[int, list[Row]] = defaultdict(list)
    for row, (ranked, known) in zip(pairs.to_pylist(), fitting_senses(pairs, senses, inputs), strict=True):
        row["accepted"] = known and row["basis"] == "verdict"
        for place, index in enumerate(ranked if known else ranked[:1]):
            (spare if place else best)[index].append(row | {"accepted": False} if place else row)
    return [(senses[index], _draft(senses[index], rows)) for index, rows in sorted((spare | best).items())]


def _draft(sense: OwnSense, rows: list[Row]) -> Draft:
    """What a person has accepted stands alone."""
    accepted = [row for row in rows if row["accepted"]]
    words = list(dict.fromkeys(row["target"] for row in accepted or rows))
    confidence = "" if accepted else confidence_text(rows[0]["confidence"])
    shown = words if accepted else words[:MOST_GLOSSES]
    return Draft(sense.first["source"], sense.last_line, sense.first["sense_path"], shown, confidence)
