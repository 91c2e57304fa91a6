"""Keeps a spreadsheet from running or converting a cell of a text file, by an apostrophe before it."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from lexweave.text.columns import from_numpy, rows_holding, single, strings

_SIGNS = "=+-@＝＋－＠"
# Each also matches its own protected form, so that a word that starts with an apostrophe is protected in turn.
FORMULA = re.compile(f"""['"]*[{re.escape(_SIGNS)}].*""")
FORMULA_OR_VALUE = re.compile(rf"{FORMULA.pattern}|'*([.,]?[0-9][0-9.,:/%e -]*|true|false)", re.IGNORECASE)


def protected(text: str, risky: re.Pattern[str] = FORMULA) -> str:
    return f"'{text}" if risky.fullmatch(text) else text


def protected_column(cells: pa.ChunkedArray) -> pa.Array:
    rows = from_numpy(rows_holding(cells, _SIGNS))
    return pc.replace_with_mask(single(cells), rows, strings(list(map(protected, cells.filter(rows).to_pylist()))))


def unprotected(cell: str, risky: re.Pattern[str] = FORMULA) -> str:
    return cell[1:] if cell.startswith("'") and risky.fullmatch(cell[1:]) else cell
