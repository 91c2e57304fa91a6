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
from lexweave.errors import InputError, LexweaveError, LexweaveWarning
from lexweave.evaluation import evaluate as evaluating
from lexweave.evaluation.hold_out import GoldSource, gold_file
from lexweave.evaluation.model import Evaluation
from lexweave.formats.tables.frame import read_frame, to_frame
from lexweave.progress import Progress
from lexweave.project.pairs import Pair
from lexweave.project.plan import Export, Plan, plan_for
from lexweave.project.settings import Settings
from lexweave.project.source_options import Items, parse_source_options, parts_of_speech
from lexweave.report.evaluation import report_path, write_evaluation_report
from lexweave.store.writing import require_writable, writing
from lexweave.workers import Workers
from lexweave.workflow.exporting import dictionary_of
from lexweave.workflow.ingest import given_input
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline
from lexweave.workflow.run import for_each_pair, pipeline_for

PathLike: TypeAlias = str | os.PathLike[str]
Dictionary: TypeAlias = DataFrame | PathLike  # a path names a file or a folder
Dictionaries: TypeAlias = Dictionary | Iterable[Dictionary] | Mapping[str, Dictionary]


class _Warnings(Progress):
    def note(self, message: str) -> None:
        warnings.warn(message, LexweaveWarning, stacklevel=2)


_WARNINGS = _Warnings()


def read(
    dictionaries: Dictionaries,
    *,
    languages: Items = (),
    columns: Items = (),
    pos_map: Mapping[str, str] | Items = None,
    input_format: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    split_on: str | None = None,
    progress: Progress = _WARNINGS,
) -> DataFrame:
    """The dictionaries' clean entries, in a frame that `infer` takes. The keywords are the command line's options."""
    options = parse_source_options(
        input_format=input_format,
        languages=languages,
        columns=columns,
        sheet=sheet,
        encoding=encoding,
        delimiter=delimiter,
        split_on=split_on,
        pos_map=pos_map,
    )
    inputs = _pipeline(dictionaries, Plan(), None, progress, options).inputs
    return to_frame(pa.concat_tables(source.step.value().entries for source in inputs))


def infer(
    dictionaries: Dictionaries,
    pair: str | Sequence[str],
    *,
    verdicts: PathLike | None = None,
    threshold: float | None = None,
    method: str = Settings.method,
    consistency: str = Settings.consistency,
    one_to_one: bool = False,
    pos: Items = (),
    proper_names: bool = True,
    multiwords: bool = True,
    min_confidence: float = 0.0,
    with_listed: bool = False,
    threads: int | None = None,
    progress: Progress = _WARNINGS,
) -> DataFrame:
    """The rows that `lexweave run` writes for a pair such as "eng-fra", for several, or for "all". Writes no file."""
    plan = Plan(
        pairs=_pair_names(pair),
        settings=Settings(threshold, method, consistency, one_to_one),
        filters=Filters(parts_of_speech(pos), proper_names, multiwords, min_confidence),
        verdicts=None if verdicts is None else _path(verdicts),
        export=Export(with_listed),
    )
    if plan.verdicts and not plan.verdicts.is_file():
        raise InputError(plan.verdicts, "there is no such file; without any verdicts, leave the keyword out")
    pipeline = _pipeline(dictionaries, plan, threads, progress)

    def entries(pair: Pair) -> pa.Table:
        return dictionary_of(pipeline, plan, pair).entries

    tables = for_each_pair(pipeline, plan.pairs, entries)
    if not tables:
        raise NoCandidatesError("nothing can be inferred for any pair: the dictionaries have no word in common")
    if not any(map(len, tables)):
        progress.note("the result is empty: every candidate is already listed, filtered out or below the threshold")
    return to_frame(pa.concat_tables(tables)).astype({"sense": int}).fillna({"definition": "", "cue": ""})


def evaluate(
    dictionaries: Dictionaries,
    pair: str,
    *,
    gold: Dictionaries | None = None,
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
    name = evaluating.only_pair(_pair_names(pair))
    destination = None if report is None else report_path(_path(report))
    if destination:
        require_writable(destination)
    pipeline = _pipeline(dictionaries, Plan(settings=settings), threads, progress)
    golds = [
        GoldSource(label, partial(_read_frame, item, label)) if isinstance(item, DataFrame) else gold_file(_path(item))
        for label, item in _named([] if gold is None else gold).items()
    ]
    result = evaluating.evaluate(pipeline, name, golds=golds, share=share, match_pos=match_pos)
    if destination:
        with writing(destination, progress) as draft:
            write_evaluation_report(draft, result)
    return result


def _pipeline(
    dictionaries: Dictionaries,
    plan: Plan,
    threads: int | None,
    progress: Progress,
    options: SourceOptions = SourceOptions(),  # noqa: B008
) -> Pipeline:
    """With its dictionaries read."""
    if threads is not None and threads < 1:
        raise LexweaveError(f"threads must be at least 1, not {threads}")
    if not (named := _named(dictionaries)):
        raise LexweaveError("no dictionary was given; pass data frames, files or folders")
    frames = {name: item for name, item in named.items() if isinstance(item, DataFrame)}
    plan = plan_for([_path(item) for name, item in named.items() if name not in frames], options, plan)
    given = [given_input(name, _read_frame(frame, name, options)) for name, frame in frames.items()]
    pipeline = pipeline_for(plan, None, Workers(threads), progress, given)
    pipeline.ingest()
    return pipeline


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
        raise InputError(name, error.problem + ("" if error.line else hint), error.line, code=error.code) from None


def _path(item: object) -> Path:
    if not isinstance(item, str | os.PathLike):
        raise LexweaveError(f"expected a pandas data frame or a path, not a value of type {type(item).__name__}")
    return Path(item).expanduser()


def _pair_names(pair: Any) -> tuple[str, ...]:
    names = tuple(pair) if isinstance(pair, list | tuple) else (pair,)
    if not names or not all(isinstance(name, str) for name in names):
        raise LexweaveError(f"{pair!r} is not a language pair; write two languages with a hyphen, such as 'eng-fra'")
    return names
