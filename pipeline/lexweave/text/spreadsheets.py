"""Keeps a spreadsheet from running or converting a cell of a text file, by an apostrophe before it."""

import re

# Each also matches its own protected form, so that a word that starts with an apostrophe is protected in turn.
FORMULA = re.compile(r"""['"]*[=+\-@＝＋－＠].*""")
FORMULA_OR_VALUE = re.compile(rf"{FORMULA.pattern}|'*([.,]?[0-9][0-9.,:/%e -]*|true|false)", re.IGNORECASE)


def protected(text: str, risky: re.Pattern[str] = FORMULA) -> str:
    return f"'{text}" if risky.fullmatch(text) else text


def unprotected(cell: str, risky: re.Pattern[str] = FORMULA) -> str:
    return cell[1:] if cell.startswith("'") and risky.fullmatch(cell[1:]) else cell
