"""Parses and writes spot-checks.tsv, which lies beside the verdicts. It loses no row and no added column."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Subject
from lexweave.errors import InputError, LexweaveError
from lexweave.project.verdict_file import BOM, unicode_text, words_in
from lexweave.store.files import replacing, taking_turns
from lexweave.store.versions import require_format
from lexweave.text.spreadsheets import FORMULA_OR_VALUE, protected, unprotected

SPOT_CHECKS_FILE = "spot-checks.tsv"
FORMAT = 1
COLUMNS = ("source_lang", "target_lang", "source", "target", "asked", "check", "seed", "drawn", "out_of")


class Draw(NamedTuple):
    number: int  # from 1, for each language pair
    seed: str
    date: str  # only shown, so a spreadsheet may reword it
    population: int


class Row(NamedTuple):
    words: Subject
    asked: bool
    draw: Draw
    own: dict[str, str]  # the user's further columns


def read_rows(verdicts: Path) -> list[Row]:
    """Return the rows of the spot checks that lie beside a file of verdicts."""
    path = verdicts.resolve().with_name(SPOT_CHECKS_FILE)
    if not path.exists():
        return []
    first, _, table = unicode_text(path)[0].removeprefix(BOM).partition("\n")
    if not (stated := re.match(r'"?# lexweave spot checks format (\d{1,9})', first)):
        raise InputError(path, "it does not start as lexweave wrote it; restore it, or give it another name", 1)
    require_format(path, int(stated[1]), FORMAT)
    reader = csv.DictReader(io.StringIO(table, newline=""), dialect="excel-tab", restval="")
    try:
        return [_row(cells) for cells in reader if any(cells.values())]
    except (LexweaveError, LookupError, ValueError, csv.Error):
        raise InputError(path, "this row is not as lexweave wrote it; restore it", reader.line_num + 1) from None


def _row(cells: dict[str, str]) -> Row:
    words = words_in(cells | {side: unprotected(cells[side], FORMULA_OR_VALUE) for side in ("source", "target")})
    draw = Draw(int(cells["check"]), cells["seed"], cells["drawn"], int(cells["out_of"]))
    if draw.population < 1 or None in cells:  # a cell beyond the header would be lost in writing
        raise ValueError
    return Row(words, cells["asked"].strip().lower() == "yes", draw, {n: cells[n] for n in cells if n not in COLUMNS})


@contextmanager
def editing(verdicts: Path) -> Iterator[list[Row]]:
    """Yield the rows, and write them if they have changed. Writers take turns."""
    path = verdicts.resolve().with_name(SPOT_CHECKS_FILE)
    with taking_turns(path.parent):
        rows = read_rows(verdicts)
        before = list(rows)
        yield rows
        if rows == before:
            return
        own = list(rows[0].own)
        with replacing(path.resolve()) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, "excel-tab", lineterminator="\n")
            writer.writerows([[f"# lexweave spot checks format {FORMAT}"], [*COLUMNS, *own]])
            for row in rows:
                words = (protected(word, FORMULA_OR_VALUE) for word in row.words)
                writer.writerow([*words, "yes" if row.asked else "", *row.draw, *map(row.own.get, own)])
