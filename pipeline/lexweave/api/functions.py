"""What the commands do, as one call each, with data frames in and out."""

from collections.abc import Mapping, Sequence
from typing import Unpack

import pyarrow as pa
from pandas import DataFrame

from lexweave.api.arguments import WARNINGS, PathLike, Tables, Weights, as_path, sources_of, write_files
from lexweave.api.graph import Graph, Options, OutputOptions
from lexweave.dictionary.model import Credit, Dictionary, Reading, SourceOptions
from lexweave.evaluation.model import Evaluation
from lexweave.formats.registry import output_format
from lexweave.formats.tables.frame import to_frame
from lexweave.progress import Progress
from lexweave.project.source_options import Items, parse_source_options
from lexweave.workflow.run import pipeline_for


def read(
    dictionaries: Tables,
    *,
    languages: Items = (),
    columns: Items = (),
    pos_map: Mapping[str, str] | Items = None,
    input_format: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    split_on: str | None = None,
    progress: Progress = WARNINGS,
) -> DataFrame:
    """Return the dictionaries' clean entries, in a frame that every other function takes.

    Args:
        dictionaries: A data frame, a file or a folder, or a list or dict of them.
        languages: The languages of a table that does not name them, such as "eng-spa".
        columns: What each column holds, such as "eng,pos,spa".
        pos_map: What the tables' own labels for parts of speech mean.
        input_format: The format, where the files' names and contents do not show it.
        sheet: A workbook's sheet, by name or number.
        encoding: The encoding of text files.
        delimiter: What separates their columns.
        split_on: The characters that separate the words in a cell.
        progress: Hears of each remark. By default, remarks are `LexweaveWarning`s.

    Example:
        >>> frame = pandas.DataFrame([["moth", "n", "arna"]])
        >>> lexweave.read(frame, columns="eng,pos,cat").loc[0, ["source", "source_pos", "target_lang"]].tolist()
        ['moth', 'noun', 'cat']
    """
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
    return to_frame(pa.concat_tables(reading.entries for reading in _readings(dictionaries, options, progress)))


def write(frame: DataFrame, path: PathLike, *, format: str | None = None, progress: Progress = WARNINGS) -> None:
    """Write a frame of entries in any format, as `lexweave convert` would.

    Args:
        frame: Rows from `infer` or `read`, perhaps edited, or any frame that `read` takes.
        path: The file. One that lexweave did not write is set aside.
        format: A name that `--format` takes. By default the path's suffix gives it.
        progress: Hears of each remark.

    Example:
        >>> lexweave.write(graph.infer("eng-fra").query("confidence > 0.9"), folder / "sure.xlsx")
    """
    destination = as_path(path)
    format, (reading, *_) = output_format(destination, format), _readings({"the data frame": frame}, None, progress)
    write_files(Dictionary(reading.entries, (Credit(destination.stem, ""),)), destination, format, (), progress)


def infer(
    dictionaries: Tables,
    pair: str | Sequence[str],
    *,
    with_listed: bool = False,
    weights: Weights | None = None,
    threads: int | None = None,
    progress: Progress = WARNINGS,
    **options: Unpack[OutputOptions],
) -> DataFrame:
    """Return the rows that `lexweave run` writes to its TSV. This is `Graph(...).infer(...)` in one call.

    Args:
        dictionaries: A data frame, a file or a folder, or a list or dict of them.
        pair: A pair such as "eng-fra", a list of pairs, or "all".
        with_listed: Also return the pairs that the dictionaries list.
        weights: The trust in each dictionary, where it is not 1: a dict by key or file name, or a list.
        threads: By default, one for each core.
        progress: Hears of each stage and remark. By default, remarks are `LexweaveWarning`s.
        options: `threshold`, `method`, `consistency`, `one_to_one`, `model`, `evidence` and `without`, as in
            `Options`; `verdicts`, `pos`, `proper_names`, `multiwords` and `min_confidence`, as in `OutputOptions`.

    Example:
        >>> english, french = pandas.DataFrame([["dog", "gos"]]), pandas.DataFrame([["gos", "chien"]])
        >>> lexweave.infer({"eng-cat": english, "cat-fra": french}, "eng-fra").target.tolist()
        ['chien']
    """
    graph = Graph(dictionaries, weights=weights, threads=threads, progress=progress)
    return graph.infer(pair, with_listed=with_listed, **options)


def evaluate(
    dictionaries: Tables,
    pair: str,
    *,
    gold: Tables | None = None,
    share: float | None = None,
    predictions: Tables | None = None,
    match_pos: bool = False,
    report: PathLike | None = None,
    weights: Weights | None = None,
    threads: int | None = None,
    progress: Progress = WARNINGS,
    **options: Unpack[Options],
) -> Evaluation:
    """Hide translations, infer them again, and return the scores. This is `Graph(...).evaluate(...)` in one call.

    Args:
        dictionaries: A data frame, a file or a folder, or a list or dict of them.
        pair: A pair such as "eng-spa".
        gold: The right answers, whose headwords are hidden.
        share: Else, the share of the pair's headwords to hide. By default, all.
        predictions: Other systems' tables of source, target and perhaps score, to score beside lexweave.
        match_pos: A right pair needs the right part of speech.
        report: An HTML file to write.
        weights: The trust in each dictionary, where it is not 1: a dict by key or file name, or a list.
        threads: By default, one for each core.
        progress: Hears of each stage and remark. By default, remarks are `LexweaveWarning`s.
        options: `threshold`, `method`, `consistency`, `one_to_one`, `model`, `evidence` and `without`; see `Options`.

    Example:
        >>> result = lexweave.evaluate("data/sample", "eng-spa", share=0.2)
        >>> result.scores.p_at_1 > result.baselines["otic"].p_at_1
        True
    """
    graph = Graph(dictionaries, weights=weights, threads=threads, progress=progress)
    return graph.evaluate(
        pair, gold=gold, share=share, predictions=predictions, match_pos=match_pos, report=report, **options
    )


def _readings(dictionaries: Tables, options: SourceOptions | None, progress: Progress) -> list[Reading]:
    plan, given = sources_of(dictionaries, None, options)
    pipeline = pipeline_for(plan, None, None, progress, given)
    pipeline.ingest()
    return [source.step.value() for source in pipeline.inputs]
