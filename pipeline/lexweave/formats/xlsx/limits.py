"""Refuses a workbook that would take too much memory, before the parser, which cannot recover from that, sees it.

The parser holds every cell from A1 to the last value, each with its own copy of its text.
"""

import zipfile
from functools import lru_cache
from pathlib import Path
from typing import IO
from xml.parsers import expat

from lexweave.errors import InputError
from lexweave.formats.limits import MAX_EXPANSION_RATIO, MAX_SHEET_CELLS, MAX_SHEET_TEXT, MEGABYTE, expansion_limit
from lexweave.formats.streams import UNPACKING_ERRORS

_MARKUP_RATIO = 4  # a sheet's XML is at least this many times as long as its text

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first and last cell, from 0


def check_workbook(path: Path) -> dict[str, list[Merge]] | None:
    """Raise InputError unless the file is a sound workbook within the limits.

    For an OpenDocument file, return each sheet's merged cells, which the count passes and the parser cannot tell.
    """
    merges = None
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.lower().endswith(".xml")]
            if sum(part.file_size for part in archive.infolist()) > expansion_limit(path.stat().st_size):
                raise InputError(path, f"it unpacks to over {MAX_EXPANSION_RATIO} times its size, which is the limit")
            lengths: list[int] = []
            for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
                kind = _SharedStrings if "sharedstrings" in part.filename.lower() else _ExcelSheet
                count = (_OpenDocument if part.filename == "content.xml" else kind)(path, lengths)
                with archive.open(part) as stream:
                    count.read(stream, part)
                merges = count.merges if isinstance(count, _OpenDocument) else merges
    except (*UNPACKING_ERRORS, expat.ExpatError, LookupError) as error:
        problem = f"is truncated, protected by a password or not a workbook ({error}); save it again as .xlsx"
        raise InputError(path, problem) from None
    return merges


class _Count:
    """The cells and the text of one part, counted as its XML streams past. `lengths` are the shared strings'."""

    def __init__(self, path: Path, lengths: list[int]) -> None:
        self.path, self.lengths, self.parser = path, lengths, expat.ParserCreate()
        self.row = self.column = self.rows = self.columns = self.text = 0

    def read(self, stream: IO[bytes], part: zipfile.ZipInfo) -> None:
        self.text = part.file_size // _MARKUP_RATIO
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.StartDoctypeDeclHandler = self.start, self._refuse_entities
        while data := stream.read(MEGABYTE):
            self.parser.Parse(data)
            self.check(self.rows * self.columns)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def check(self, cells: int) -> None:
        if cells > MAX_SHEET_CELLS or self.text > MAX_SHEET_TEXT:
            raise InputError(
                self.path,
                f"a sheet is over the limit of {MAX_SHEET_CELLS:,} cells or {MAX_SHEET_TEXT // MEGABYTE} MB of text; "
                "delete any stray cell far from the table, or save the table as TSV",
            )

    def _refuse_entities(self, *_: object) -> None:
        raise InputError(self.path, "it declares XML entities, which no spreadsheet program does; save it again")


class _SharedStrings(_Count):
    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "si" or name.endswith(":si"):
            self.lengths.append(0)
            self.parser.CharacterDataHandler = self._add_text
        elif "uniqueCount" in attributes:  # the parser reserves this many
            self.check(int(attributes["uniqueCount"]))

    def _add_text(self, text: str) -> None:
        self.lengths[-1] += len(text)


class _ExcelSheet(_Count):
    """A row or a cell without an address follows the one before it."""

    is_shared = False  # of the latest cell

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "c":
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                self.row, self.column = int(address[len(letters) :] or self.row), _column_number(letters)
            else:
                self.column += 1
            if (attributes.get("t") == "s") != self.is_shared:
                self.is_shared = not self.is_shared
                self.parser.CharacterDataHandler = self._add_shared if self.is_shared else None
        elif name == "v" or name == "is":
            if self.row > self.rows:
                self.rows = self.row
            if self.column > self.columns:
                self.columns = self.column
        elif name == "row":
            self.row, self.column = int(attributes.get("r") or self.row + 1), 0
        elif ":" in name:
            self.start(name.rpartition(":")[2], attributes)

    def _add_shared(self, text: str) -> None:
        if text.strip().isdecimal() and int(text) < len(self.lengths):
            self.text += self.lengths[int(text)]


class _OpenDocument(_Count):
    """Rows, cells and spaces may each stand for many. The parser loads all the sheets at once."""

    def __init__(self, path: Path, lengths: list[int]) -> None:
        super().__init__(path, lengths)
        self.down = self.across = 1
        self.earlier, self.sheet = 0, ""  # the cells in the sheets before this one, and its name
        self.merges: dict[str, list[Merge]] = {}

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self.earlier += self.rows * self.columns
            self.row = self.rows = self.columns = 0
            self.sheet = attributes.get("table:name", "")
        elif name == "table:table-row":
            self.down = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = self.row + self.down, 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            self.across = int(attributes.get("table:number-columns-repeated", 1))
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                last = self.row + height - 2, self.column + int(attributes.get("table:number-columns-spanned", 1)) - 1
                self.merges.setdefault(self.sheet, []).append(((self.row - 1, self.column), last))
            self.column += self.across
            self.parser.CharacterDataHandler = lambda text: self._add(len(text))
            if "table:formula" in attributes or any(key.startswith("office:") for key in attributes):
                self.rows, self.columns = self.row, max(self.columns, self.column)
                self._add(len(attributes.get("office:string-value", "")))
                self.check(self.earlier + self.rows * self.columns)
        elif name == "text:s":
            self._add(int(attributes.get("text:c", 1)))

    def _add(self, characters: int) -> None:
        self.text += characters * self.down * self.across


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:8]))
