"""Knows by their contents the files that hold lexweave's guesses, or verdicts on them, which are no evidence."""

import re
import zipfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

from lexweave.formats.streams import START, UNPACKING_ERRORS, file_start, zip_members
from lexweave.text.pos import PARTS_OF_SPEECH

# Any of a table's first lines may be its header: a spreadsheet's user may have put a title above it.
_HEADERS = (
    {b"source_lang", b"basis", b"proven"},  # an inferred dictionary
    {b"source_lang", b"target_lang", b"verdict"},  # verdicts, spot checks or a review sheet
    {b"headword", b"guess", b"other_guesses"},  # the words that a run left untranslated
    {b"lemma", b"translations", b"paradigm", b"like"},  # those that a monolingual dictionary lacks
    {b"word", b"count", b"forms", b"reason", b"guess"},  # a corpus's words that a merge left unknown
    {b"sentence", b"before", b"after"},  # the translations that a merge changes
    {b"source_lang", b"sense", b"asked"},  # a translator's answers
)
# `convert` writes these formats too, from dictionaries that have no confidences.
_INFERRED = re.compile(
    rb'(?s)(?:<\?xml[^>]*>\s*<!--\s*Written by lexweave(?:(?!<section).)*+<section[^>]*>\s*<e [^>]*\bc="[01]'
    rb'|(?=.{0,4000}?<p>Written by lexweave).*<note type="score">'
    rb'|(?=.{0,4000}?<lift [^>]*producer="lexweave).*<annotation name="confidence"'
    rb"|(?=.{0,4000}?<urn:lexweave:).*lexinfo:confidence"
    rb"|\W*lexweave (?:verdicts|spot checks)\W+format|pair\tchange\tsource\ttarget\t)"
)
_DESCRIBED_AS_INFERRED = re.compile(rb"(?is)(?=.*\blexweave\b).*\binferred by (?:machine|lexweave)")
_SUBMISSION_ROW = re.compile(rb".+([\t,;]).+\1(?P<pos>[a-zA-Z]*)\1(?P<confidence>1|0(?:[.,]\d{1,3})?)")
_LINES_JUDGED = 200


def is_own_file(path: Path) -> bool:
    """Return whether the file holds lexweave's guesses or verdicts on them, whatever it is named."""
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        return _is_header(_first_cells(path)) and _has_header_row(path)
    if "index.json" in zip_members(path):
        return bool(_DESCRIBED_AS_INFERRED.match(b"".join(_member_starts(path, r"^index\.json$"))))
    start = file_start(path)
    if start.startswith(b"StarDict"):
        return bool(_DESCRIBED_AS_INFERRED.match(start))
    lines = start.splitlines()[:_LINES_JUDGED]
    has_header = any(_is_header(re.findall(rb"\w+", line[:2000])) for line in lines[:10])
    return has_header or bool(_INFERRED.match(start)) or _is_submission(lines)


def _is_submission(lines: list[bytes]) -> bool:
    """Return whether these are TIAD's rows, which have no header, with confidences such as an inference gives."""
    rows = [_SUBMISSION_ROW.fullmatch(line[:500]) for line in lines if line.strip()]
    if len(rows) > 20:
        rows.pop()  # it may be cut short
    names = {b"", *(name.encode() for name in PARTS_OF_SPEECH)}
    return all(row and row["pos"] in names for row in rows) and any(row and row["confidence"] != b"1" for row in rows)


def _is_header(cells: list[bytes]) -> bool:
    return any(header <= set(cells) for header in _HEADERS)


def _has_header_row(path: Path) -> bool:
    """Return whether the telltale cells share a row, since a dictionary may have `verdict` among its words."""
    from lexweave.formats.xlsx.workbook import open_sheets  # slow to import, and seldom needed

    with open_sheets(path) as sheets:
        return any(_is_header([cell.encode() for cell in row]) for sheet in sheets for row in islice(sheet.rows, 10))


def _first_cells(path: Path) -> list[bytes]:
    """Return the first texts of each sheet, without loading the workbook."""
    starts = _member_starts(path, r"(sheet\d*|sharedStrings|content)\.xml$")
    return [cell for start in starts for cell in re.findall(rb">(\w+)</(?:\w+:)?[tp]>", start)]


def _member_starts(path: Path, pattern: str) -> list[bytes]:
    """Return the start of each member of a zip file whose name matches. Damage is left for the reader to report."""
    starts = []
    with suppress(*UNPACKING_ERRORS), zipfile.ZipFile(path) as archive:
        for name in [name for name in archive.namelist() if re.search(pattern, name)][:50]:
            with archive.open(name) as stream:
                starts.append(stream.read(START))
    return starts
