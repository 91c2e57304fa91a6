"""What `lexweave run` and `lexweave evaluate` do, with data frames in and out. docs/python.md has examples."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
from pandas import DataFrame

from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import Reading, SourceOptions
from lexweave.errors import InputError, LexweaveError
from lexweave.evaluation import evaluate as evaluating
from lexweave.evaluation.model import Evaluation
from lexweave.formats.tables.frame import read_frame, to_frame
from lexweave.progress import Progress
from lexweave.project.plan import sources_under
from lexweave.project.settings import Settings
from lexweave.report.evaluation import report_path, write_evaluation_report
from lexweave.text.pos import known_part_of_speech
from lexweave.workers import Workers
from lexweave.workflow.ingest import Input, file_input, given_input
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline
from lexweave.workflow.run import reading_notes

PathLike: TypeAlias = str | os.PathLike[str]
Dictionary: TypeAlias = DataFrame | PathLike  # a path names a file or a folder
Dictionaries: TypeAlias = Dictionary | Iterable[Dictionary] | Mapping[str, Dictionary]


class _Warnings(Progress):
    def note(self, message: str) -> None:
        warnings.warn(message, stacklevel=2)


_WARNINGS = _Warnings()


def read(
    dictionaries: Dictionaries,
    *,
    languages: str | Sequence[str] = (),
    columns: str | Sequence[str] = (),
    pos_map: Mapping[str, str] | None = None,
    input_format: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    split_on: str | None = None,
    progress: Progress = _WARNINGS,
) -> DataFrame:
    """The dictionaries' clean entries, in a frame that `infer` takes. The keywords are the command line's options."""
    options = SourceOptions(
        format=input_format,
        languages=_items(languages),
        columns=_items(columns),
        sheet=None if sheet is None else str(sheet),
        encoding=encoding,
        delimiter=delimiter,
        split_on=split_on,
        pos_map={label: known_part_of_speech(name) for label, name in (pos_map or {}).items()},
    )
    inputs = _inputs(dictionaries, options, Workers(), progress)
    return to_frame(pa.concat_tables(source.step.value().entries for source in inputs))


def infer(
    dictionaries: Dictionaries,
    pair: str | Sequence[str],
    *,
    threshold: float | None = None,
    method: str = Settings.method,
    consistency: str = Settings.consistency,
    one_to_one: bool = False,
    pos: str | Sequence[str] = (),
    proper_names: bool = True,
    multiwords: bool = True,
    min_confidence: float = 0.0,
    threads: int | None = None,
    progress: Progress = _WARNINGS,
) -> DataFrame:
    """The rows that `lexweave run` writes for a pair such as "eng-fra", for several, or for "all". Writes no file."""
    settings = Settings(threshold=threshold, method=method, consistency=consistency, one_to_one=one_to_one)
    filters, names = Filters(_items(pos), proper_names, multiwords, min_confidence), _pair_names(pair)
    workers = _workers(threads)
    pipeline = Pipeline(
        _inputs(dictionaries, SourceOptions(), workers, progress), settings, None, (), workers, progress
    )
    tables = []
    for one in pipeline.pairs(names):
        try:
            pipeline.prepare(one)
            tables.append(pipeline.dictionary(one, filters).entries)
        except NoCandidatesError as error:
            if one.name in names:
                raise
            progress.note(str(error))
        pipeline.forget(one)
    if not tables:
        raise NoCandidatesError("nothing can be inferred for any pair: the dictionaries have no word in common")
    if not any(map(len, tables)):
        progress.note("the result is empty: every candidate is already listed, filtered out or below the threshold")
    return to_frame(pa.concat_tables(tables))


def evaluate(
    dictionaries: Dictionaries,
    pair: str,
    *,
    gold: Dictionary | None = None,
    share: float | None = None,
    match_pos: bool = False,
    threshold: float | None = None,
    method: str = Settings.method,
    consistency: str = Settings.consistency,
    one_to_one: bool = False,
    report: PathLike | None = None,
    threads: int | None = None,
    progress: Progress = _WARNINGS,
) -> Evaluation:
    """Hide the pair, a `share` of its headwords or those of `gold`, infer them again, and score the result."""
    settings = Settings(threshold=threshold, method=method, consistency=consistency, one_to_one=one_to_one)
    name, workers = evaluating.only_pair(_pair_names(pair)), _workers(threads)
    destination = None if report is None else report_path(_path(report))
    inputs = _inputs(dictionaries, SourceOptions(), workers, progress)
    answers = (
        partial(_read_frame, gold, "gold") if isinstance(gold, DataFrame) else None if gold is None else _path(gold)
    )
    result = evaluating.evaluate(
        inputs, name, settings, gold=answers, share=share, match_pos=match_pos, workers=workers, progress=progress
    )
    if destination:
        write_evaluation_report(destination, result)
    return result


def _inputs(dictionaries: Dictionaries, options: SourceOptions, workers: Workers, progress: Progress) -> list[Input]:
    named = _named(dictionaries)
    if not named:
        raise LexweaveError("no dictionary was given; pass data frames, files or folders")
    paths = [_path(item) for item in named.values() if not isinstance(item, DataFrame)]
    inputs = [file_input(source) for source in sources_under(paths, options)]
    inputs += [
        given_input(name, _read_frame(item, name, options))
        for name, item in named.items()
        if isinstance(item, DataFrame)
    ]
    summaries = workers.map(lambda _, source: source.step.summary(), None, inputs)
    for source, summary in zip(inputs, summaries, strict=True):
        for note in reading_notes(source.name, summary):
            progress.note(note)
    return inputs


def _named(dictionaries: Any) -> dict[str, Any]:
    if isinstance(dictionaries, Mapping):
        return {"-".join(map(str, key)) if isinstance(key, tuple) else str(key): v for key, v in dictionaries.items()}
    if isinstance(dictionaries, DataFrame | str | bytes) or not isinstance(dictionaries, Iterable):
        return {"the data frame": dictionaries}
    return {f"data frame {number}": item for number, item in enumerate(dictionaries, 1)}


def _read_frame(frame: DataFrame, name: str, options: SourceOptions) -> Reading:
    try:
        return read_frame(frame, name, options)
    except InputError as error:
        hint = ". In Python, a dict's key is a frame's name, and options are keywords of lexweave.read"
        raise InputError(name, error.problem + (hint if " --" in error.problem else ""), error.line) from None


def _path(item: object) -> Path:
    if not isinstance(item, str | os.PathLike):
        raise LexweaveError(f"expected a pandas data frame or a path, not a value of type {type(item).__name__}")
    return Path(item).expanduser()


def _items(values: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(item.strip() for item in (values.split(",") if isinstance(values, str) else values))


def _pair_names(pair: Any) -> list[str]:
    names = list(pair) if isinstance(pair, list | tuple) else [pair]
    if not names or not all(isinstance(name, str) for name in names):
        raise LexweaveError(f"{pair!r} is not a language pair; write two languages with a hyphen, such as 'eng-fra'")
    return names


def _workers(threads: int | None) -> Workers:
    if threads is not None and threads < 1:
        raise LexweaveError(f"threads must be at least 1, not {threads}")
    return Workers(threads)
