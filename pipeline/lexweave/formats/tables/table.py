"""Reads pairs from rows of cells, whether they came from a text file or a workbook."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexweave.dictionary.notes import read_notes, split_items, without_html
from lexweave.dictionary.sense_numbers import MEANING
from lexweave.errors import InputError
from lexweave.formats.collect import MALFORMED, Collector
from lexweave.formats.limits import MAX_CELL, MAX_COLUMNS
from lexweave.formats.selection import Wanted
from lexweave.formats.tables.added import cells_as_marked, checked_gloss
from lexweave.formats.tables.delimited import SAMPLE_LINES
from lexweave.formats.tables.grid import NOT_TEXT, Grid
from lexweave.formats.tables.header import Head, has_capitals_alone, read_header
from lexweave.formats.tables.layout import Layout, WordColumn
from lexweave.formats.tables.meanings import Synonyms, add_meanings
from lexweave.formats.tables.preamble import PYGLOSSARY_KEY
from lexweave.text.columns import from_numpy, mapped, rows_holding, string, strings, take, to_numpy
from lexweave.text.languages import language_tag
from lexweave.text.spelling import normalise, normalise_column

_PLACEHOLDER = "(?i)^[\\s\xa0]*([-–—?._…]+|#?n/a)[\\s\xa0]*$"  # would join every word that lacks a translation
_SEPARATORS = ";；、|"
_SENSE_IN_WORDS = r"\pL\pM*[^\PLIVXivx]\pM*\pL|\p{Lo}"  # as `1a` and `III` are not
_NUMBERED = r"(?s)^\s*1[.)]\s*\pL.*[\s>;,]2[.)]\s*\pL"  # 1. time 2. weather
_NUMBER = re.compile(r"(?:^|(?<=[\s>;,]))\d{1,2}[.)]\s*(?=[^\W\d])")
_OF_HEADWORD = ("source_pronunciation", "source_inflections", "homonym")
_ALTERNATIVES = re.compile(r", |\w ?/ ?\w|\w \(.*\)$")


def read_head(collector: Collector, grids: Iterable[Grid]) -> tuple[Head, Iterator[Grid]]:
    """Return the first rows that are not blank, and all the grids still to be read."""
    remaining = iter(grids)
    for grid in remaining:
        if len(grid) and grid.widths.max() > MAX_COLUMNS:
            line = int(grid.lines[grid.widths.argmax()])
            raise InputError(collector.path, f"the row has over {MAX_COLUMNS:,} columns, which is the limit", line)
        start = grid.select(slice(SAMPLE_LINES))
        rows = {int(start.lines[index]): start.row(index) for index in range(len(start))}
        if not all(map(any, rows.values())):
            start = grid.select(np.flatnonzero(grid.filled())[:SAMPLE_LINES])
            rows = {int(start.lines[index]): start.row(index) for index in range(len(start))}
        rows = {line: row for line, row in rows.items() if normalise("".join(row))}
        if rows:
            return Head(collector.path, collector.options, list(rows.values()), list(rows)), chain([grid], remaining)
    raise InputError(collector.path, "it is empty; replace it or leave it out")


def regular_rows(collector: Collector, grid: Grid, least: int, width: int) -> Grid:
    """Return the rows that have from `least` to `width` cells, and report the others unless they are blank."""
    odd = (grid.widths < least) | (grid.widths > width)
    if not odd.any():
        return grid
    regular = ~odd
    for index in np.flatnonzero(odd & (grid.filled() > 0)):
        row = grid.row(index)
        if len(row) > width and not "".join(row[width:]).strip():
            regular[index] = True
        elif len(row) == 1 and row[0].startswith(("# ", "##")):
            collector.skip(grid.lines[index], "comment", row[0])
        elif normalise("".join(row)):
            found = f"{len(row)} column" + "s" * (len(row) > 1)
            collector.skip(grid.lines[index], MALFORMED, f"{found} instead of {width}: {' | '.join(row[:12])}")
    return grid.select(regular)


def is_placeholder(cell: str) -> bool:
    return bool(re.match(_PLACEHOLDER, cell))


def place_of(sheet: str, line: int, sense: int) -> str:
    """Return the `place` of a row's sense. `sheet` is "" in a text file, and is quoted so that it is not normalised."""
    return f"{quote(sheet)}!{line}.{sense}"


class Table:
    def __init__(self, collector: Collector, head: Head, layout: Layout, sheet: str = "") -> None:
        self.collector, self.head, self.layout, self.sheet = collector, head, layout, sheet
        languages = collector.options.languages
        self.wanted = Wanted([*languages, *(added.tag for added in layout.added if added.tag and languages[1:])])
        chosen = collector.options.split_on
        # MUSE lists and files that name the languages on every row are written by programs, with one word in a cell.
        self.splits_by_default = chosen is None and not layout.names_languages_by_row and collector.format != "muse"
        self.separators = _SEPARATORS if self.splits_by_default else (chosen or "").replace("\\n", "\n")
        collector.exact, collector.reads_notes = (
            layout.names_languages_by_row,
            not layout.own and collector.format != "tiad",
        )
        self.split_lines: list[int] = []
        self.uneven_lines: list[int] = []
        self.noted_lines: list[int] = []

    def read(self, grids: Iterable[Grid]) -> None:
        layout = self.layout
        needed = [column.index for column in layout.words]
        needed += [column.language for column in layout.words if isinstance(column.language, int)]
        for whole in grids:
            grid = regular_rows(self.collector, self._body(whole), max(needed) + 1, layout.width)
            uneven = (grid.widths != layout.width) & (grid.widths != self.head.width)
            self.uneven_lines += [] if layout.added else grid.lines[uneven][:1].tolist()
            grid = self._with_words(grid)
            self._add(grid, layout.words, 1)
            for sense, columns in layout.later_senses.items():
                filled = np.any([to_numpy(pc.binary_length(grid.column(c.index))) for c in columns[1:]], axis=0)
                self._add(grid.select(filled), columns, sense)
        self._take_notes()

    def _body(self, grid: Grid) -> Grid:
        header = self.layout.header
        if not self.layout.names_languages_by_row and self.collector.format not in ("tiad", "muse"):
            comments = to_numpy(pc.match_substring_regex(grid.column(0), rf"^\s*(##\w|{PYGLOSSARY_KEY}\s*$)"))
            for index in np.flatnonzero(comments):
                self.collector.skip(grid.lines[index], "comment", " ".join(grid.row(index)[:12]))
            grid = grid.select(~comments)
        if header is None:
            return grid
        if len(grid) and grid.lines[0] <= self.head.lines[header]:
            for line, row in zip(self.head.lines[:header], self.head.rows, strict=False):
                self.collector.skip(line, "title-row", " ".join(filter(None, row)))
        grid = grid.select(grid.lines > self.head.lines[header])
        first, heading = next((at, cell) for at, cell in enumerate(self.head.rows[header]) if cell)
        alike = pc.equal(pc.utf8_trim_whitespace(grid.column(first)), string(heading))
        kept = np.ones(len(grid), np.bool_)
        for index in np.flatnonzero(to_numpy(alike)):
            cells = dict(enumerate(map(normalise, grid.row(index))))
            if all(
                cells.get(at) == self.head.rows[header][at] for at in (column.index for column in self.layout.words)
            ):
                self.collector.skip(grid.lines[index], "repeated-header", "")
                kept[index] = False
        return grid.select(kept)

    def _with_words(self, grid: Grid) -> Grid:
        """Leave out the rows in which a word cannot be trusted."""
        if grid.plain:
            return grid
        kept = np.ones(len(grid), np.bool_)
        pattern = r"^\x00" if "\n" in self.separators else r"^\x00|\S\s*\n\s*\S"
        for column in self.layout.words:
            cells = grid.column(column.index)
            faulty = to_numpy(pc.match_substring_regex(cells, pattern))
            for index in np.flatnonzero(faulty & kept & ~self._numbered(cells)):
                cell = cells[index].as_py()
                if cell.startswith(NOT_TEXT):
                    problem = f"the spreadsheet holds {cell[1:]} in place of a word (format the cell as text)"
                else:
                    problem = f"a word runs over several lines (a stray quote? or use --split-on '\\n'): {cell!r}"
                self.collector.skip(grid.lines[index], MALFORMED, problem)
                kept[index] = False
        return grid.select(kept)

    def _cells(self, grid: Grid, column: WordColumn) -> pa.Array:
        """Return a column's text without HTML and sense numbers. These and HTML's line breaks separate words."""
        cells = grid.column(column.index)
        if column.added:
            statuses = grid.column(column.added.status).to_pylist()
            checked = map(checked_gloss, map(cells_as_marked, cells.to_pylist(), statuses))
            cells = strings(["" if text.startswith(NOT_TEXT) else text.replace("\n", ";") for text in checked])
        if (rows := self._numbered(cells)).any():
            lists = [_NUMBER.sub(";", text) for text in cells.filter(from_numpy(rows)).to_pylist()]
            cells = pc.replace_with_mask(cells, from_numpy(rows), strings(lists))
        if not self.collector.reads_notes or not (rows := rows_holding(cells, "<&[")).any():
            return cells
        texts = cells.filter(from_numpy(rows)).to_pylist()
        shown = [text if len(text) > MAX_CELL else without_html(text, self.separators[:1] + " ") for text in texts]
        return pc.replace_with_mask(cells, from_numpy(rows), strings(shown))

    def _numbered(self, cells: pa.Array) -> NDArray[np.bool_]:
        if self.splits_by_default and rows_holding(cells, "2").any():
            return to_numpy(pc.match_substring_regex(cells, _NUMBERED))
        return np.zeros(len(cells), np.bool_)

    def _add(self, grid: Grid, columns: list[WordColumn], sense: int) -> None:
        cells = [self._cells(grid, column) for column in columns]
        for added in self.layout.added:
            column = WordColumn(added.gloss, language_tag(added.tag), columns[-1].pos, added)
            if added.sense == sense and added.tag and any((checked := self._cells(grid, column)).to_pylist()):
                columns, cells = [*columns, column], [*cells, checked]
        if not self.layout.names_languages_by_row and self.collector.format != "tiad":
            cells = [pc.if_else(pc.match_substring_regex(column, _PLACEHOLDER), string(""), column) for column in cells]
        blank = np.all([to_numpy(pc.binary_length(column)) == 0 for column in cells], axis=0)
        if blank.any():
            for index in np.flatnonzero(blank & (grid.filled() > 0)):
                self.collector.skip(grid.lines[index], "empty-word", " ".join(grid.row(index)[:12]).strip())
            grid, cells = grid.select(~blank), [column.filter(from_numpy(~blank)) for column in cells]
        details = self._details(grid)
        if self.collector.options.lexicon:
            details["place"] = strings([place_of(self.sheet, line, sense) for line in grid.lines.tolist()])
        only_pairs = len(cells) == 2 and not (self.wanted.languages or self.layout.later_senses)
        if only_pairs and not any(rows_holding(column, self.separators).any() for column in cells):
            self._add_pairs(grid, cells, details)
        elif len(grid):
            add_meanings(self.collector, self._words(grid, columns, cells, details), self.wanted)

    def _add_pairs(self, grid: Grid, cells: list[pa.Array], details: dict[str, pa.Array]) -> None:
        columns: dict[str, pa.Array | str] = dict(details)
        for side, column, words in zip(("source", "target"), self.layout.words, cells, strict=True):
            columns[side] = words
            columns[f"{side}_pos"] = "" if column.pos is None else grid.column(column.pos)
            language = column.language
            columns[f"{side}_lang"] = grid.column(language) if isinstance(language, int) else language
        self.collector.add_columns(grid.lines, columns)

    def _words(
        self, grid: Grid, columns: list[WordColumn], cells: list[pa.Array], details: dict[str, pa.Array]
    ) -> Synonyms:
        parts = [self._split(grid, column) for column in cells]
        columns_filled = np.bincount(np.concatenate([np.unique(rows) for rows, _ in parts]), minlength=len(grid))
        for index in np.flatnonzero(columns_filled < 2):
            if row := normalise(" ".join(grid.row(index)[:12])):
                self.collector.skip(grid.lines[index], "empty-word", row)
        rows = np.concatenate([rows for rows, _ in parts])
        order = np.argsort(rows, kind="stable")
        rows = rows[order]
        spelling, pos, language = (
            take(pa.concat_arrays(list(pieces)), order)
            for pieces in zip(
                *(
                    self._word_columns(grid.select(at), column, words)
                    for column, (at, words) in zip(columns, parts, strict=True)
                ),
                strict=True,
            )
        )
        details = {name: take(column, rows) for name, column in details.items()}
        is_headword = from_numpy(order < len(parts[0][0]))
        for name in details.keys() & _OF_HEADWORD:
            details[name] = pc.if_else(is_headword, details[name], string(""))
        if (
            "sense" not in details and not self.layout.own
        ):  # a lone pair in a table of two columns says nothing of senses
            shared = np.bincount(rows)[rows] > (2 if len(cells) == 2 and not self.layout.later_senses else 0)
            texts = pc.binary_join_element_wise(*map(normalise_column, cells), string("\t")).to_pylist()
            details[MEANING] = from_numpy(np.fromiter(map(hash, texts), np.int64)[rows], shared)
        return Synonyms(rows, grid.lines[rows], spelling, pos, language, details)

    def _word_columns(self, grid: Grid, column: WordColumn, words: pa.Array) -> tuple[pa.Array, pa.Array, pa.Array]:
        pos = pa.repeat(string(""), len(grid)) if column.pos is None else grid.column(column.pos)
        if isinstance(column.language, str):
            return words, pos, pa.repeat(string(column.language), len(grid))
        return words, pos, mapped(grid.column(column.language), language_tag)

    def _split(self, grid: Grid, cells: pa.Array) -> tuple[NDArray[Any], pa.Array]:
        """Return the words in a column, after the row of each."""
        several = rows_holding(cells, self.separators)
        rows = np.flatnonzero(~several).tolist()
        words: list[str] = []
        for index, cell in zip(
            np.flatnonzero(several).tolist(), cells.filter(from_numpy(several)).to_pylist(), strict=True
        ):
            parts = split_items(cell, self.separators) if len(cell) <= MAX_CELL else [cell]
            if len(parts) > 1 and not self.split_lines:
                self.split_lines.append(int(grid.lines[index]))
            rows += [index] * len(parts)
            words += parts
        spellings = normalise_column(pa.concat_arrays([cells.filter(from_numpy(~several)), strings(words)]))
        filled = to_numpy(pc.binary_length(spellings)) > 0
        return np.array(rows, np.int64)[filled], spellings.filter(from_numpy(filled))

    def _details(self, grid: Grid) -> dict[str, pa.Array]:
        details = {name: grid.column(index) for name, index in self.layout.details.items()}
        if "target_label" in details and not self.layout.own:
            self.noted_lines += grid.lines[to_numpy(pc.binary_length(details["target_label"])) > 0][:1].tolist()
        if self.layout.own:
            pass
        elif "sense" in details:
            is_text = pc.match_substring_regex(details["sense"], _SENSE_IN_WORDS)
            details.setdefault("definition", pc.if_else(is_text, details["sense"], string("")))
        elif "definition" in details:
            texts = normalise_column(details["definition"]).to_pylist()
            details[MEANING] = from_numpy(
                np.fromiter(map(hash, texts), np.int64), np.fromiter(map(bool, texts), np.bool_)
            )
        if "confidence" in details:
            written = pc.dictionary_encode(details["confidence"])
            numbers = np.array([_confidence(text) for text in written.dictionary.to_pylist()])[
                to_numpy(written.indices)
            ]
            if np.isinf(numbers).any():
                index = np.isinf(numbers).argmax()
                self.collector.note(
                    f"confidences that are not from 0 to 1 were left blank, first on line {grid.lines[index]}"
                )
            details["confidence"] = from_numpy(numbers, np.isfinite(numbers))
        return details

    def _is_guessed(self, header: int) -> bool:
        """Say whether only its capitals made a row the header."""
        is_named = any("=" in item or item in self.head.rows[header] for item in self.collector.options.columns)
        is_understood = is_named or any(heading.role for heading in read_header(self.head, header))
        return not is_understood and has_capitals_alone(self.head, header)

    def _take_notes(self) -> None:
        note, layout = self.collector.note, self.layout
        if layout.unread:
            unread = ", ".join(map(repr, layout.unread[:10]))
            unread += f" and {len(layout.unread) - 10:,} more" if layout.unread[10:] else ""
            note(f"not read: {unread}; if a column holds words, name its language with --columns HEADING=CODE")
        if layout.header is not None and self._is_guessed(layout.header):
            headings = ", ".join(filter(None, self.head.rows[layout.header]))[:100]
            note(f"{headings!r} was read as its header; if that is a pair, put a header above it")
        if self.uneven_lines:
            note(f"some rows have more or fewer cells than the rest; check line {self.uneven_lines[0]}")
        if self.noted_lines:
            note(f"a cell after the two words was read as a note on them, first on line {self.noted_lines[0]}")
        if self.splits_by_default:
            if self.split_lines:
                note(f"lists in cells were split, first on line {self.split_lines[0]}; --split-on '' keeps them whole")
            cells = [cell for column in layout.words for cell in self.head.values(column.index, layout.header)]
            items = (item for cell in cells for item in split_items(without_html(cell[:MAX_CELL]), self.separators))
            words = (read_notes(item.strip(), remarks=False)[0] for item in items if not re.match(_PLACEHOLDER, item))
            if whole := next(filter(_ALTERNATIVES.search, words), ""):
                note(
                    f"text such as {whole[:60]!r} is one word; if commas or slashes separate translations, use "
                    "--split-on ';,/', and move remarks in brackets to a column of their own"
                )


def _confidence(text: str) -> float:
    """Return a cell's number: NaN if it is empty, and infinity if it cannot be a confidence."""
    text = normalise(text).replace(",", ".")
    if not text:
        return np.nan
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return np.inf
    return number if 0 <= number <= 1 else np.inf
