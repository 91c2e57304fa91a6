"""Errors that the user can repair. The command line prints them without a traceback."""

from pathlib import Path
from typing import Any

NO_SUCH_HEADING = "no-such-heading"  # the code of a file that lacks a heading or marker which --columns names


class LexweaveError(Exception):
    """The message names the cause and what to do about it. Programs read `code` and `data`, never the message."""

    exit_code = 1

    def __init__(self, *args: object, code: str = "", **data: Any) -> None:
        super().__init__(*args)
        self.code, self.data = code, data


class LexweaveWarning(UserWarning):
    """What the command line would remark, such as the rows that it skipped."""


class InputError(LexweaveError):
    """A fault in one of the user's files."""

    def __init__(self, path: Path | str, problem: str, line: int | None = None, *, code: str = "", **data: Any) -> None:
        super().__init__(path, problem, line, code=code, **data)
        self.path, self.problem, self.line = path, problem, line

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{place}: {self.problem}"


class ProblemError(LexweaveError, ValueError):
    """A graph, a set of labels or a parameter that an algorithm cannot take."""
