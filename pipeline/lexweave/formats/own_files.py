"""Knows by their contents the files that hold lexweave's guesses, or verdicts on them, which are no evidence."""

import re
import zipfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

from lexweave.formats.streams import START, UNPACKING_ERRORS, file_start

# Any of a table's first lines may be its header: a spreadsheet's user may have put a title above it.
_HEADERS = (
    {b"source_lang", b"basis", b"proven"},  # an inferred dictionary
    {b"source_lang", b"target_lang", b"verdict"},  # verdicts, spot checks or a review sheet
    {b"headword", b"guess", b"other_guesses"},  # the words that a run left untranslated
    {b"lemma", b"translations", b"paradigm", b"like"},  # those that a monolingual dictionary lacks
)
# `convert` writes these formats too, from dictionaries that have no confidences.
_INFERRED = re.compile(
    rb'(?s)(?:<\?xml[^>]*>\s*<!--\s*Written by lexweave(?:(?!<section).)*+<section[^>]*>\s*<e [^>]*\bc="[01]'
    rb'|(?=.{0,4000}?<p>Written by lexweave).*<note type="score">'
    rb'|(?=.{0,4000}?<lift [^>]*producer="lexweave).*<annotation name="confidence"'
    rb"|\W*lexweave (?:verdicts|spot checks)\W+format|pair\tchange\tsource\ttarget\t)"
)
_SUBMISSION_ROW = re.compile(rb"([^\t]+)\t[^\t]+\t[a-zA-Z]*\t(1|0(?:\.\d{1,3})?)")


def is_own_file(path: Path) -> bool:
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _is_header(_first_cells(path)) and _has_header_row(path)
    start = file_start(path)
    lines = start.splitlines()[:200]
    if "tiad" in path.name.lower() and all(rows := list(map(_SUBMISSION_ROW.fullmatch, lines))):  # it has no header
        words = [row[1] for row in rows if row]
        return words == sorted(words) and any(row and row[2] != b"1" for row in rows)
    return bool(_INFERRED.match(start)) or any(_is_header(re.findall(rb"\w+", line[:2000])) for line in lines[:10])


def _is_header(cells: list[bytes]) -> bool:
    return any(header <= set(cells) for header in _HEADERS)


def _has_header_row(path: Path) -> bool:
    """A dictionary may have `verdict` among its words."""
    from lexweave.formats.xlsx.workbook import open_sheets  # slow to import, and seldom needed

    with open_sheets(path) as sheets:
        return any(_is_header([cell.encode() for cell in row]) for sheet in sheets for row in islice(sheet.rows, 10))


def _first_cells(path: Path) -> list[bytes]:
    """The first texts of each sheet, without loading the workbook. One that is damaged is left to its reader."""
    cells: list[bytes] = []
    with suppress(*UNPACKING_ERRORS), zipfile.ZipFile(path) as archive:
        for name in [name for name in archive.namelist() if re.search(r"(sheet\d*|sharedStrings)\.xml$", name)][:50]:
            with archive.open(name) as stream:
                cells += re.findall(rb">(\w+)</(?:\w+:)?t>", stream.read(START))
    return cells
