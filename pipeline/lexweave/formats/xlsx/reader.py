"""Reads the tables in a workbook."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError
from lexweave.formats.collect import Collector
from lexweave.formats.tables.grid import Grid, grid_of_rows
from lexweave.formats.tables.header import Head
from lexweave.formats.tables.layout import Layout, find_layout
from lexweave.formats.tables.table import Table, read_head
from lexweave.formats.xlsx import CREDITS_HEADER, CREDITS_SHEET
from lexweave.formats.xlsx.workbook import Sheet, open_sheets

_CELLS_PER_GRID = 500_000


class Found(NamedTuple):
    name: str
    head: Head
    layout: Layout
    grids: Iterator[Grid]


def read(path: Path, options: SourceOptions) -> Reading:
    """Read the chosen sheet; or else each visible sheet with a header; or else the first that can be read."""
    collector = Collector(path, options, "xlsx")
    problems: dict[str, InputError] = {}
    read_names = []
    with open_sheets(path) as all_sheets:
        sheets = chosen_sheets(path, all_sheets, options.sheet)
        for table in tables_in(collector, sheets, problems):
            collector.place = f"sheet {table.name!r}: " if len(sheets) > 1 else ""
            Table(collector, table.head, table.layout, table.name).read(table.grids)
            read_names.append(table.name)
    collector.place = ""
    if not read_names:
        raise next(iter(problems.values()), InputError(path, "the workbook is empty; replace it or leave it out"))
    if unread := [name for name in problems if name not in read_names]:
        collector.note(f"sheets not read: {', '.join(map(repr, unread))}; choose one with --sheet to learn why")
    return collector.finish()


def chosen_sheets(path: Path, sheets: list[Sheet], chosen: str | None) -> list[Sheet]:
    if chosen is None:
        return [sheet for sheet in sheets if sheet.visible]
    names = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    names |= {sheet.name.strip().casefold(): sheet for sheet in sheets}
    if chosen.strip().casefold() not in names:
        raise InputError(path, f"it has no sheet {chosen!r}; choose from {', '.join(repr(s.name) for s in sheets)}")
    return [names[chosen.strip().casefold()]]


def tables_in(collector: Collector, sheets: list[Sheet], problems: dict[str, InputError]) -> Iterator[Found]:
    headless, headed = None, False
    for name, _, rows in sheets:
        first = next(rows, None)
        if first is None or (name, first) == (CREDITS_SHEET, CREDITS_HEADER):
            continue
        try:
            head, grids = read_head(collector, _grids(chain([first], rows), len(first)))
            table = Found(name, head, find_layout(head), grids)
        except InputError as error:
            problems[name] = InputError(error.path, f"sheet {name!r}: {error.problem}", error.line)
            continue
        if table.layout.header is None:
            problems[name] = InputError(collector.path, f"sheet {name!r} has no header")
            headless = headless or table
        else:
            headed = True
            yield table
    if headless and not headed:
        yield headless


def _grids(rows: Iterator[list[str]], width: int) -> Iterator[Grid]:
    line = 1
    while batch := list(islice(rows, 1 + _CELLS_PER_GRID // width)):
        yield grid_of_rows(range(line, line + len(batch)), batch)
        line += len(batch)
