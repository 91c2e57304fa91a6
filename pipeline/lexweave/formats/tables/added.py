"""The two columns that a copy of a table gains for a language: the new glosses, and their status."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexweave.formats.drafts import DRAFT, Marked
from lexweave.text.spelling import normalise
from lexweave.text.spreadsheets import unprotected

ACCEPTED = "accepted"
NO_DRAFT = "no draft"  # the status of an empty cell, where there is no header to show what the columns are

_HEADING = re.compile(rf"(?:s([2-9])\.)?(\S+)(?: \S+)? \({DRAFT}\)", re.IGNORECASE)
_LABEL = r"(?:([a-z]{2,3}(?:-[A-Za-z0-9]+)*): )"
_STATUS = re.compile(rf"{_LABEL}(?:{DRAFT}|{ACCEPTED}|{NO_DRAFT})\b.*|{DRAFT}, confidence .*")
_COPY_NAME = re.compile(r"[a-z]{2,3}-([a-z]{2,3})\.[^.]+\.")


class AddedColumns(NamedTuple):
    gloss: int
    status: int  # -1 if the user has deleted that column, so that no gloss is known to be checked
    tag: str  # "" if version 0.2.0 copied a table without a header, and the copy was renamed
    sense: int = 1

    def headings(self, is_first: bool) -> tuple[str, str]:
        """Return the two headings. Only the first language's status goes without its tag, so that no two are alike."""
        prefix = f"s{self.sense}." if self.sense > 1 else ""
        return f"{prefix}{self.tag} ({DRAFT})", f"{prefix}status{'' if is_first else f' {self.tag}'} ({DRAFT})"


def find_added(rows: Sequence[Sequence[str]], file_name: str) -> list[AddedColumns]:
    """Return the added columns among a table's first rows, by their headings or else by the statuses."""
    for row in rows:
        named = {index: found for index, cell in enumerate(row) if (found := _HEADING.fullmatch(cell))}
        statuses = [index for index, found in named.items() if found[2].lower() == "status"]
        if glosses := [index for index in named if index not in statuses]:
            following = dict(zip(glosses, [*glosses[1:], len(row)], strict=True))
            return [
                AddedColumns(
                    index,
                    next((status for status in statuses if index < status < following[index]), -1),
                    named[index][2],
                    int(named[index][1] or 1),
                )
                for index in glosses
            ]
    tags: dict[int, str] = {}
    for row in rows:
        for index, cell in enumerate(row[3:], 3):
            if found := _STATUS.fullmatch(cell):
                tags[index] = tags.get(index) or found[1] or ""
    if not tags and {cell for row in rows for cell in row[3:][-1:]} - {""} == {ACCEPTED}:
        tags[max(map(len, rows)) - 1] = ""
    in_name = found[1] if (found := _COPY_NAME.match(file_name)) else ""
    return [AddedColumns(index - 1, index, tag or in_name) for index, tag in sorted(tags.items())]


def cells_as_marked(gloss: str, status: str) -> Marked:
    """Return a row's two cells without the guard against formulas, and without the status's language."""
    return Marked(
        unprotected(gloss).strip(), re.sub(f"^{_LABEL}(?={DRAFT}|{ACCEPTED}|{NO_DRAFT})", "", normalise(status))
    )


def checked_gloss(cells: Marked) -> str:
    """Return the gloss if it is a person's, or else ""."""
    return "" if DRAFT in cells.mark and cells.is_draft else cells.text
