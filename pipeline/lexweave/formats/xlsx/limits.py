"""Refuses a workbook that would take too much memory, before the parser, which cannot recover from that, sees it."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexweave.errors import InputError
from lexweave.formats.limits import (
    MAX_EXPANSION_RATIO,
    MAX_SHEET_CELLS,
    MAX_SHEET_TEXT,
    MEGABYTE,
    expansion_limit,
)
from lexweave.formats.streams import BLOCK, UNPACKING_ERRORS

# Columns A to T of a full sheet are within MAX_SHEET_CELLS.
_NOT_PLAINLY_NEAR = re.compile(rb'<c(?! r="[A-T](?:\d{1,6}|10[0-4]\d{4})")[\s>]')
_PREFIXED_CELL = re.compile(rb":c[\s>]")
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s(?:[^<>]*?\s)?r=[\"']([A-Za-z]+)(\d+)[\"'][^<>]*(?<!/)>")
_ROW = re.compile(rb"<(?:\w+:)?row\s(?:[^<>]*?\s)?r=[\"'](\d+)[\"'][^<>]*(?<!/)>")
_CELL_WITHOUT_PLACE = re.compile(rb"<(?:\w+:)?c(?:>|\s(?![^<>]*\br=))")
_SHARED_CELL = re.compile(rb"\st=[\"']s[\"'][^<>]*>\s*<(?:\w+:)?v>\s*(\d{1,9})")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_DECLARED_COUNT = re.compile(rb"uniqueCount=[\"'](\d+)")


def check_workbook(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.lower().endswith(".xml")]
            if sum(part.file_size for part in archive.infolist()) > expansion_limit(path.stat().st_size):
                raise InputError(path, f"it unpacks to over {MAX_EXPANSION_RATIO} times its size, which is the limit")
            shared = [part for part in parts if "sharedstrings" in part.filename.lower()]
            lengths = _shared_lengths(path, _pieces(path, archive, shared[0])) if shared else np.zeros(1, np.int64)
            for part in parts:
                if part not in shared and _check_text(path, _pieces(path, archive, part), part.file_size, lengths):
                    _check_area(path, _pieces(path, archive, part))
    except UNPACKING_ERRORS as error:
        problem = f"is truncated, protected by a password or not a workbook ({error}); save it again as .xlsx"
        raise InputError(path, problem) from None


def _pieces(path: Path, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """The part's XML, cut only after a row or a shared string."""
    rest = b""
    with archive.open(part) as stream:
        while data := stream.read(BLOCK):
            data = rest + data
            if b"<!DOCTYPE" in data:
                raise InputError(path, "it declares XML entities, which no spreadsheet program does; save it again")
            cut = max(data.rfind(b"row>") + 4, data.rfind(b"si>") + 3)
            yield data[:cut]
            rest = data[cut:]
            if len(rest) > 16 * MEGABYTE and (b"<c " in rest or b"<t" in rest):
                raise InputError(path, "a cell or a row is far over the size limit; shorten or remove it")
    yield rest


def _shared_lengths(path: Path, pieces: Iterator[bytes]) -> NDArray[np.int64]:
    """At least the length of each shared string."""
    lengths: list[int] = []
    for piece in pieces:
        lengths += map(len, _SHARED_STRING.split(piece)[1:])
        if max([len(lengths), *map(int, _DECLARED_COUNT.findall(piece))]) > MAX_SHEET_CELLS:
            raise _too_large(path)
    return np.array([*lengths, 0], np.int64)


def _check_text(path: Path, pieces: Iterator[bytes], size: int, shared_lengths: NDArray[np.int64]) -> bool:
    """Also says whether any cell may lie far out, which spares most sheets the much slower `_check_area`."""
    text, far_out = 0, False
    # One shared string can fill many cells, each of which takes at least 20 bytes.
    may_overflow = int(shared_lengths.max()) * (size // 20) + size // 4 > MAX_SHEET_TEXT
    for piece in pieces:
        far_out = far_out or bool(_NOT_PLAINLY_NEAR.search(piece) or _PREFIXED_CELL.search(piece))
        if may_overflow:
            used = np.array(list(map(int, _SHARED_CELL.findall(piece))), np.int64)
            text += int(shared_lengths[np.minimum(used, len(shared_lengths) - 1)].sum())
        text += len(piece) // 4
        if text > MAX_SHEET_TEXT:
            raise _too_large(path)
    return far_out


def _check_area(path: Path, pieces: Iterator[bytes]) -> None:
    rows = columns = 0
    for piece in pieces:
        if cells := _FILLED_CELL.findall(piece):
            letters, numbers = zip(*cells, strict=True)
            columns = max(columns, *map(_column_number, set(letters)))
            rows = max(rows, *map(int, set(numbers)))
        if _CELL_WITHOUT_PLACE.search(piece):  # such cells follow one another, in rows that may do so too
            by_row = re.split(rb"<(?:\w+:)?row[\s/>]", piece)
            rows = max([rows + len(by_row), *map(int, _ROW.findall(piece))])
            columns = max(columns, *(len(re.findall(rb"<(?:\w+:)?c[\s/>]", row)) for row in by_row))
        if rows * columns > MAX_SHEET_CELLS:
            raise _too_large(path)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:8]))


def _too_large(path: Path) -> InputError:
    return InputError(
        path,
        f"a sheet is over the limit of {MAX_SHEET_CELLS:,} cells or {MAX_SHEET_TEXT // MEGABYTE} MB of text; "
        "delete any stray cell far from the table, or save the table as TSV",
    )
