"""Works out the cells that change in a copy of a table, be it a text file or a sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexweave.errors import InputError
from lexweave.formats.copies.revision import Reviser
from lexweave.formats.drafts import DRAFT, Marked
from lexweave.formats.limits import MAX_COLUMNS
from lexweave.formats.tables.added import ACCEPTED, NO_DRAFT, AddedColumns, cells_as_marked, checked_gloss
from lexweave.formats.tables.header import Head
from lexweave.formats.tables.layout import Layout
from lexweave.formats.tables.table import is_placeholder, place_of
from lexweave.text.languages import language_code

Cells = dict[int, str]  # by column, from 0

_OUR_STATUS = re.compile(rf"^(?:{ACCEPTED}|{NO_DRAFT})(?:; |$)")


@dataclass
class TableCopy:
    """The new language's columns in one table. They are added after the first `width`, unless it has them already."""

    head: Head
    layout: Layout
    sheet: str
    width: int
    tag: str
    reviser: Reviser

    def __post_init__(self) -> None:
        self._columns: dict[int, list[AddedColumns]] = {}  # for each sense of a row. Version 0.2.0 piled them up
        self.headings: Cells = {}  # of the columns that are new
        for sense in (1, *self.layout.later_senses):
            found = [added for added in self.layout.added if added.sense == sense and self._is_new(added.tag)]
            if not found:
                found.append(AddedColumns(self.width, self.width + 1, self.tag, sense))
                self.headings |= enumerate(found[0].headings(is_first=not self.layout.added), self.width)
                self.width += 2
            self._columns[sense] = found
        if self.width > MAX_COLUMNS:
            problem = "it has a value in its last columns, which leaves none for the new glosses; move or delete that"
            raise InputError(self.head.path, f"sheet {self.sheet!r}: {problem}" if self.sheet else problem)

    def changes(self, line: int, row: Sequence[str]) -> Cells:
        """Return the new text of the row's cells that change."""
        header = self.layout.header
        if header is not None and line == self.head.lines[header]:
            return self.headings
        cells = dict(enumerate(row))
        return {
            index: text
            for sense in self._columns
            if (place := place_of(self.sheet, line, sense)) in self.reviser.glosses
            for index, text in self._revised(place, sense, cells)
        }

    def _is_new(self, tag: str | int) -> bool:
        return isinstance(tag, str) and language_code(tag or self.tag) == language_code(self.tag)

    def _revised(self, place: str, sense: int, cells: Cells) -> Iterator[tuple[int, str]]:
        columns = self._columns[sense]
        first, *later = found = [cells_as_marked(cells.get(c.gloss, ""), cells.get(c.status, "")) for c in columns]
        words = self.layout.words if sense == 1 else self.layout.later_senses[sense]
        own = [cells.get(column.index, "") for column in words if self._is_new(column.language)]
        movable, fixed = (
            [text for text in texts if text.strip() and not is_placeholder(text)]
            for texts in ([checked_gloss(first)], [*own, *map(checked_gloss, later)])
        )
        drafts = [cell for cell in found if DRAFT in cell.mark and not checked_gloss(cell)]
        # The first status is written anew, so whatever a person has typed there is handed over with it.
        marks = [_OUR_STATUS.sub("", cell.mark) for cell in found if cell is first or cell in drafts]
        old = Marked("; ".join(cell.text for cell in drafts), "; ".join(filter(None, marks)))
        accepted, draft, remark, reorders = self.reviser.revise(place, movable, fixed, old)
        text = accepted if reorders else "; ".join(filter(None, (checked_gloss(first), accepted)))
        if draft and not text:
            text, status = draft
        else:  # a question mark that the user has typed in the cell stays too
            is_labelled = self.layout.header is None or accepted or first.mark.startswith(ACCEPTED)
            status = "; ".join(filter(None, ((ACCEPTED if text else NO_DRAFT) if is_labelled else "", remark)))
        if self.layout.header is None:
            status = f"{self.tag}: {status}"
        stale = [added for added, cell in zip(columns[1:], later, strict=True) if cell in drafts]
        for added, new in ((columns[0], (text, status)), *((added, ("", "")) for added in stale)):
            if new[0] != cells_as_marked(cells.get(added.gloss, ""), "").text:
                yield added.gloss, new[0]
            if new[1] != cells.get(added.status, ""):
                yield added.status, new[1]
