"""Everything that reaches the terminal. Users' text stays text: control characters are shown, never obeyed."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PASSWORD = re.compile(r"(?<=\w):(?!\\)[^\s'\"]{1,500}@(?=[\w-]+[\w.:-]*/)")


def printable(text: str) -> str:
    """Return the text with its control characters spelt out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def command(*arguments: object) -> str:
    """Return a `lexweave` command, quoted so that it can be pasted into this platform's shell."""
    return " ".join(["lexweave", *map(_windows_quote if sys.platform == "win32" else shlex.quote, map(str, arguments))])


def _windows_quote(word: str) -> str:
    """Quote a word for both cmd and PowerShell. Backslashes count as escapes only before a quotation mark."""
    if re.fullmatch(r"[\w./\\:=-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def say(text: str = "") -> None:
    """Print a result."""
    print(printable(text))


def remark(text: str) -> None:
    """Print something that is not the result, so that it stays out of pipes."""
    print(printable(text), file=sys.stderr, flush=True)


def complain(text: str) -> None:
    """Print an error. It may quote a mistyped address that was taken for a path, so a password in it is left out."""
    remark(f"error: {_PASSWORD.sub(':...@', text)}")


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns."""
    lines = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())
