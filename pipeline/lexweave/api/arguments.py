"""Turns the arguments of the Python interface into what the command line would have made of its own."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from pandas import DataFrame

from lexweave.dictionary.model import Dictionary, Reading, SourceOptions
from lexweave.errors import InputError, LexweaveError, LexweaveWarning
from lexweave.evaluation.hold_out import GoldSource, gold_file
from lexweave.formats.registry import write_dictionary
from lexweave.formats.tables.frame import frame_grids, read_frame
from lexweave.outside.table import OutsideTable, outside_file
from lexweave.progress import Progress
from lexweave.project.plan import Plan, plan_for
from lexweave.store.writing import writing
from lexweave.workflow.ingest import Input, given_input

PathLike: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = DataFrame | PathLike
Tables: TypeAlias = Table | Iterable[Table] | Mapping[str, Table]  # among dictionaries, a path may be a folder's
Weights: TypeAlias = Mapping[str, float] | Sequence[float]
MOST_WEIGHT = 1e6


class _Warnings(Progress):
    def note(self, message: str) -> None:
        warnings.warn(message.removeprefix("warning: "), LexweaveWarning, stacklevel=2)


WARNINGS = _Warnings()


def sources_of(
    dictionaries: Tables, weights: Weights | None = None, options: SourceOptions | None = None
) -> tuple[Plan, list[Input]]:
    """Return a plan with the files as its sources, and the frames as further inputs."""
    if not (items := named(dictionaries)):
        raise LexweaveError("no dictionary was given; pass data frames, files or folders")
    options, unused = options or SourceOptions(), _by_name(weights, list(items))
    weight_of = dict(unused)

    def weight(*names: object) -> float:
        found = [str(name) for name in names if str(name) in weight_of]
        for name in found:
            unused.pop(name, None)
        return weight_of[found[0]] if found else 1.0

    paths = {name: as_path(item) for name, item in items.items() if not isinstance(item, DataFrame)}
    plan, sources = plan_for(list(paths.values()), options), []
    for source in plan.sources:
        path = source.path
        holders = [(name, given) for name, given in paths.items() if path.is_relative_to(given)]
        own = weight(path, path.name, path.name.partition(".")[0], *(name for both in holders for name in both))
        sources.append(replace(source, options=replace(source.options, weight=own)))
    frames = {name: item for name, item in items.items() if name not in paths}
    given = [given_input(name, _read_frame(frame, name, options), weight(name)) for name, frame in frames.items()]
    if unused:
        known = ", ".join([*frames, *(source.path.name for source in sources)])
        raise LexweaveError(f"weights names {min(unused)!r}, which is none of the dictionaries: {known}")
    return replace(plan, sources=tuple(sources)), given


def _by_name(weights: Weights | None, names: list[str]) -> dict[str, float]:
    if weights is not None and not isinstance(weights, Mapping):
        if not isinstance(weights, Sequence) or len(weights) != len(names):
            raise LexweaveError(f"weights takes a dict by name, or a list of {len(names)}: one for each dictionary")
        weights = dict(zip(names, weights, strict=True))
    found = named(weights or {})
    for name, weight in found.items():
        if not (isinstance(weight, Real) and 0 < float(weight) <= MOST_WEIGHT):
            raise LexweaveError(f"the weight of {name} must lie above 0 and up to {MOST_WEIGHT:,.0f}, not {weight!r}")
    return {name: float(weight) for name, weight in found.items()}


def golds_of(golds: Tables | None) -> list[GoldSource]:
    """Return the gold dictionaries, unread."""
    return [
        GoldSource(name, partial(_read_frame, item, name)) if isinstance(item, DataFrame) else gold_file(as_path(item))
        for name, item in named(golds).items()
    ]


def outside_tables(tables: Tables | None, progress: Progress) -> list[OutsideTable]:
    """Return the tables of evidence or predictions, unread. A dict's key names a file too."""
    found = []
    for name, item in named(tables).items():
        if isinstance(item, DataFrame):
            found.append(OutsideTable(name, partial(frame_grids, item.copy())))
        else:
            table = outside_file(as_path(item), progress)
            found.append(table._replace(name=name) if isinstance(tables, Mapping) else table)
    return found


def write_files(dictionary: Dictionary, path: Path, format: str, inputs: Sequence[Path], progress: Progress) -> None:
    """Write a dictionary with any files that its format puts beside it. If one is refused, none is replaced."""
    with writing(path, progress, inputs) as draft, ExitStack() as drafts:
        write_dictionary(dictionary, draft, format)
        for file in sorted(set(draft.parent.iterdir()) - {draft}):
            file.replace(drafts.enter_context(writing(path.with_name(file.name), progress, inputs)))


def named(items: Any) -> dict[str, Any]:
    """Return one item, several or none by name. Frames without a key are numbered."""
    if isinstance(items, Mapping):
        return {"-".join(map(str, key)) if isinstance(key, tuple) else str(key): item for key, item in items.items()}
    if isinstance(items, DataFrame | str | bytes) or not isinstance(items, Iterable):
        return {} if items is None else {"the data frame": items}
    return {f"data frame {number}": item for number, item in enumerate(items, 1)}


def as_path(item: object) -> Path:
    """Return a path argument as a Path."""
    if not isinstance(item, str | os.PathLike):
        raise LexweaveError(f"expected a pandas data frame or a path, not a value of type {type(item).__name__}")
    return Path(item).expanduser()


def pair_names(pair: Any) -> tuple[str, ...]:
    """Return the names of one language pair or of several."""
    names = tuple(pair) if isinstance(pair, list | tuple) else (pair,)
    if not names or not all(isinstance(name, str) for name in names):
        raise LexweaveError(f"{pair!r} is not a language pair; write two languages with a hyphen, such as 'eng-fra'")
    return names


def _read_frame(frame: DataFrame, name: str, options: SourceOptions) -> Reading:
    try:
        return read_frame(frame, name, options)
    except InputError as error:
        hint = ". In Python, a dict's key is a frame's name, and options are keywords of lexweave.read"
        raise InputError(name, error.problem + ("" if error.line else hint), error.line, code=error.code) from None
