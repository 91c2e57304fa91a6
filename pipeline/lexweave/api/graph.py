"""Dictionaries that are read and joined once, and then asked many times."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, NamedTuple, TypedDict, Unpack

import pyarrow as pa
from pandas import DataFrame

from lexweave.api.arguments import (
    WARNINGS,
    PathLike,
    Tables,
    Weights,
    as_path,
    golds_of,
    outside_tables,
    pair_names,
    sources_of,
    write_files,
)
from lexweave.api.frames import candidate_frame, top_frame
from lexweave.dictionary.filters import Filters
from lexweave.errors import InputError, LexweaveError
from lexweave.evaluation.evaluate import evaluate, only_pair
from lexweave.evaluation.hold_out import hold_out
from lexweave.evaluation.model import Evaluation
from lexweave.evidence.features import EVIDENCE
from lexweave.explain.explanation import Explanation, explain
from lexweave.formats.registry import output_format
from lexweave.formats.tables.frame import to_frame
from lexweave.outside.table import OutsideTable
from lexweave.progress import Progress
from lexweave.project.pairs import ALL_PAIRS, Pair, named_pair
from lexweave.project.plan import Export
from lexweave.project.settings import Settings
from lexweave.project.source_options import Items, items, parts_of_speech
from lexweave.project.verdicts import read_verdicts
from lexweave.report.evaluation import report_path, write_evaluation_report
from lexweave.scorer.model import model_digests
from lexweave.store.writing import is_one_of, require_writable, writing
from lexweave.text.lists import some
from lexweave.text.spelling import normalise
from lexweave.workers import Workers
from lexweave.workflow.built import citations_of, outcome_of
from lexweave.workflow.citations import Citations
from lexweave.workflow.exporting import dictionary_of
from lexweave.workflow.inference import Inference
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline
from lexweave.workflow.run import pipeline_for

KINDS = tuple(EVIDENCE)


class Options(TypedDict, total=False):
    """The keywords that every question takes. Each but `without` is the command line's option of that name.

    Attributes:
        threshold: The confidence that a pair needs.
        method: "mad", "adsorption", "otic" or "pivot".
        consistency: "sdp", "two-stage" or "none".
        one_to_one: Keep at most one translation of each word.
        model: A file from `lexweave fit`.
        evidence: Tables of outside translations, with the columns source and target, and perhaps score and sense.
        without: Kinds of evidence for the scorer to leave out, from `Graph.kinds`.
    """

    threshold: float | None
    method: str
    consistency: str
    one_to_one: bool
    model: PathLike | None
    evidence: Tables | None
    without: Items


class OutputOptions(Options, total=False):
    """The further keywords of the questions about a dictionary. `evaluate` has no use for them.

    Attributes:
        verdicts: A project's verdicts.tsv.
        pos: Keep only these parts of speech.
        proper_names: Keep proper names.
        multiwords: Keep pairs with a space in a word.
        min_confidence: Leave out less confident pairs.
    """

    verdicts: PathLike | None
    pos: Items
    proper_names: bool
    multiwords: bool
    min_confidence: float


class Split(NamedTuple):
    """What an evaluation's inference may see, and what it should find."""

    visible: dict[str, DataFrame]  # each dictionary's other entries, by its name
    gold: DataFrame


class Graph:
    """Dictionaries, joined in memory. A question redoes only the stages that its options change.

    Args:
        dictionaries: A data frame, a file or a folder, or a list or dict of them.
        weights: The trust in each, where it is not 1: a dict by key or file name, or a list in their order.
        threads: By default, one for each core.
        progress: Hears of each stage and remark. By default, remarks are `LexweaveWarning`s.

    Example:
        >>> graph = lexweave.Graph("data/sample", weights={"cat-eng": 0.8})
        >>> graph.languages
        ['cat', 'eng', 'fra', 'ita', 'spa']
    """

    kinds = KINDS

    def __init__(
        self,
        dictionaries: Tables,
        *,
        weights: Weights | None = None,
        threads: int | None = None,
        progress: Progress = WARNINGS,
    ) -> None:
        if threads is not None and threads < 1:
            raise LexweaveError(f"threads must be at least 1, not {threads}")
        self._plan, given = sources_of(dictionaries, weights)
        self._progress, self._last = progress, pipeline_for(self._plan, None, Workers(threads), progress, given)
        self._summaries = self._last.ingest()
        self._digests = model_digests(), self._last.evidence_digests()

    def __repr__(self) -> str:
        entries = sum(summary["entries"] for summary in self._summaries)
        return f"<Graph of {entries:,} entries in {some(self.languages, 10)}>"

    @property
    def languages(self) -> list[str]:
        """Return the codes of the dictionaries' languages."""
        return sorted({code for summary in self._summaries for code in summary["languages"]})

    def infer(
        self, pair: str | Sequence[str], *, with_listed: bool = False, **options: Unpack[OutputOptions]
    ) -> DataFrame:
        """Return the rows and columns that `lexweave run` writes to its TSV.

        Args:
            pair: A pair such as "eng-fra", a list of pairs, or "all".
            with_listed: Also return the pairs that the dictionaries list.
            options: See `Options` and `OutputOptions`.

        Example:
            >>> french = graph.infer("eng-fra", threshold=0.8, pos="noun")
            >>> french[french.source == "butterfly"].target.tolist()
            ['papillon']
        """
        names, tables = pair_names(pair), []
        with self._asking(options) as pipeline:
            for each in pipeline.pairs(names):
                try:
                    tables.append(self._decided(pipeline, each).dictionary(each, with_listed).entries)
                except NoCandidatesError as error:
                    if each.name in names:
                        raise
                    self._progress.note(str(error))
                if ALL_PAIRS in names:
                    pipeline.forget(each)
        if not tables:
            raise NoCandidatesError("nothing can be inferred for any pair: the dictionaries have no word in common")
        if not any(map(len, tables)):
            self._progress.note(
                "the result is empty: every candidate is already listed, filtered out or below the threshold"
            )
        rows = pa.concat_tables(tables, promote_options="default")
        return to_frame(rows).astype({"sense": int}).fillna({"definition": "", "cue": ""})

    def candidates(self, pair: str, **options: Unpack[OutputOptions]) -> DataFrame:
        """Return a row for each candidate, kept or not, with its `status` and then the scorer's features.

        Features lie from 0 to 1, and are NaN for a pair that was not scored. `attrs["kinds"]` gives each one's kind.

        Args:
            pair: A pair such as "eng-fra".
            options: See `Options` and `OutputOptions`.

        Example:
            >>> frame = graph.candidates("eng-fra")
            >>> sorted(set(frame.status)), frame.attrs["kinds"]["pivots"]
            (['dropped', 'kept'], 'shared pivots')
        """
        with self._about(pair, options) as (pipeline, named):
            return candidate_frame(pipeline.entries_of(named).value().rows, pipeline.score(named).value().features)

    def top(self, pair: str, words: str | Iterable[str], k: int = 5, **options: Unpack[OutputOptions]) -> DataFrame:
        """Return each word's best translations with their `rank`: those of its entry, then those below the threshold.

        Args:
            pair: A pair such as "eng-fra".
            words: Words of its first language. A warning names those without a candidate.
            k: The most translations for each.
            options: See `Options` and `OutputOptions`.

        Example:
            >>> graph.top("eng-fra", ["house", "butterfly"], k=1).target.tolist()
            ['maison', 'papillon']
        """
        if k < 1:
            raise LexweaveError(f"k must be at least 1, not {k}")
        wanted = list(dict.fromkeys(normalise(str(word)) for word in ([words] if isinstance(words, str) else words)))
        with self._about(pair, options) as (pipeline, named):
            frame = top_frame(pipeline.entries_of(named).value().rows, wanted, k)
        if missing := sorted(set(wanted) - set(frame["source"])):
            self._progress.note(f"{len(missing):,} of the {len(wanted):,} words have no candidate: {some(missing, 5)}")
        return frame

    def explain(self, pair: str, source: str, target: str, **options: Unpack[OutputOptions]) -> Explanation:
        """Return why two words are, or are not, in the dictionary, with the fields of `lexweave explain --json`.

        Args:
            pair: A pair such as "eng-fra".
            source: A word of its first language.
            target: A word of its second.
            options: See `Options` and `OutputOptions`.

        Example:
            >>> why = graph.explain("eng-fra", "house", "maison")
            >>> why.status, "casa (spa)" in map(str, why.pivots)
            ('kept', True)
        """
        with self._about(pair, options) as (pipeline, named):
            outcome, entries = outcome_of(pipeline, named), pipeline.entries_of(named).value()
            inference = Inference(named.source, named.target, outcome.view.graph, self._citations, outcome, entries)
            verdicts = inference.verdicts_by_headword(pipeline.verdicts)
            return explain(inference, normalise(source), normalise(target), verdicts)

    def write(
        self,
        pair: str,
        path: PathLike,
        *,
        format: str | None = None,
        with_listed: bool | None = None,
        **options: Unpack[OutputOptions],
    ) -> None:
        """Write the inferred dictionary, with its senses and its sources' credits.

        Args:
            pair: A pair such as "eng-fra".
            path: The file. One that lexweave did not write is set aside, and a source is never replaced.
            format: A name that `--format` takes. By default the path's suffix gives it.
            with_listed: Also write the pairs that the dictionaries list. By default, only formats for reading do.
            options: See `Options` and `OutputOptions`.

        Example:
            >>> graph.write("eng-fra", folder / "eng-fra.html")
        """
        destination, inputs = as_path(path), [source.path for source in self._plan.sources]
        format = output_format(destination, format)
        with self._about(pair, options) as (pipeline, named):
            dictionary = dictionary_of(pipeline, replace(self._plan, export=Export(with_listed)), named, format)
            inputs += filter(None, (table.path for table in pipeline.evidence))
        write_files(dictionary, destination, format, inputs, self._progress)

    def split(self, pair: str, *, gold: Tables | None = None, share: float | None = None) -> Split:
        """Return the split that `evaluate` makes with the same arguments, for another system to be trained on.

        Args:
            pair: A pair such as "eng-spa".
            gold: The right answers, whose headwords are hidden.
            share: Else, the share of the pair's headwords to hide. By default, all.

        Example:
            >>> visible, gold = graph.split("eng-spa", share=0.2)
            >>> set(gold.source) & set(visible["data/sample/eng-spa.tsv.gz"].source)
            set()
        """
        held = hold_out(
            self._last.inputs, named_pair(only_pair(pair_names(pair))), golds_of(gold), share, self._progress
        )
        visible = {source.name: to_frame(source.step.value().entries) for source in held.inputs}
        return Split(visible, to_frame(pa.concat_tables(held.answers)))

    def evaluate(
        self,
        pair: str,
        *,
        gold: Tables | None = None,
        share: float | None = None,
        predictions: Tables | None = None,
        match_pos: bool = False,
        report: PathLike | None = None,
        **options: Unpack[Options],
    ) -> Evaluation:
        """Hide translations, infer them again, and return the scores beside the baselines'.

        Args:
            pair: A pair such as "eng-spa".
            gold: The right answers, whose headwords are hidden.
            share: Else, the share of the pair's headwords to hide. By default, all.
            predictions: Other systems' tables of source, target and perhaps score, to score beside lexweave.
            match_pos: A right pair needs the right part of speech.
            report: An HTML file to write.
            options: See `Options`.

        Example:
            >>> gold = graph.split("eng-spa", share=0.2).gold
            >>> result = graph.evaluate("eng-spa", share=0.2, predictions={"oracle": gold})
            >>> result.predictions["oracle"].p_at_1, result.leads["oracle"].p_at_1 < 0
            (1.0, True)
        """
        name, destination = only_pair(pair_names(pair)), None if report is None else report_path(as_path(report))
        if destination:
            require_writable(destination)
        theirs = self._outside(predictions)
        with self._asking(options, Options) as pipeline:
            result = evaluate(
                pipeline, name, golds=golds_of(gold), share=share, match_pos=match_pos, predictions=theirs
            )
        if destination:
            with writing(destination, self._progress) as draft:
                write_evaluation_report(draft, result)
        return result

    @cached_property
    def _citations(self) -> Citations:
        return citations_of({source.name: source.step.value() for source in self._last.inputs})

    def _outside(self, tables: Tables | None) -> list[OutsideTable]:
        found, sources = outside_tables(tables, self._progress), [source.path for source in self._plan.sources]
        for path in (table.path for table in found if table.path and is_one_of(table.path, sources)):
            raise InputError(path, "it is among the dictionaries too, where it counts as right; move it out of them")
        return found

    @contextmanager
    def _about(self, pair: str, options: OutputOptions) -> Iterator[tuple[Pipeline, Pair]]:
        if len(names := pair_names(pair)) > 1 or ALL_PAIRS in names:
            raise LexweaveError("this takes one pair, such as 'eng-fra'")
        with self._asking(options) as pipeline:
            (named,) = pipeline.pairs(names)
            yield self._decided(pipeline, named), named

    def _decided(self, pipeline: Pipeline, pair: Pair) -> Pipeline:
        """Return the pipeline, once it has the pair's entries and the user has heard what a run would remark."""
        remarks = list(pipeline.decide(pair).summary()["evidence"])
        remarks += [f"the verdict {problem}" for problem in pipeline.entries_of(pair).summary()["problems"]]
        if crowded := pipeline.propagate(pair).summary()["crowded"]:
            remarks.append(f"in {pair.name}, {crowded}")
        for remark in remarks:
            self._progress.note(remark)
        return pipeline

    @contextmanager
    def _asking(self, options: Options, allowed: type = OutputOptions) -> Iterator[Pipeline]:
        """Yield a pipeline with these options, and keep its stages for the next question if this one succeeds."""
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        if unknown := sorted(options.keys() - allowed.__annotations__.keys()):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
        ignored = tuple(sorted(set(filter(None, items(options.get("without"))))))
        if unknown := sorted(set(ignored) - set(KINDS)):
            raise LexweaveError(f"{unknown[0]!r} is no kind of evidence; choose from {', '.join(KINDS)}")
        model, verdicts = (as_path(given[name]) if name in given else None for name in ("model", "verdicts"))
        for path in filter(None, (model, verdicts)):
            if not path.is_file():
                raise InputError(path, "there is no such file; without one, leave the keyword out")
        given["pos"] = parts_of_speech(given.get("pos"))
        settings, filters = (
            kind(**{field.name: given[field.name] for field in fields(kind) if field.name in given})
            for kind in (Settings, Filters)
        )
        last, evidence = self._last, self._outside(options.get("evidence"))
        digests = model_digests(model), {table.name: table.digest() for table in evidence}
        if digests[0] != self._digests[0]:  # its file may have the last one's name
            last = last.variant(model_file=None)
        pipeline = last.variant(
            settings=settings,
            filters=filters,
            model_file=model,
            ignored=ignored,
            evidence=last.evidence if digests[1] == self._digests[1] else evidence,
            verdicts=read_verdicts(verdicts) if verdicts else [],
            progress=self._progress,
        )
        yield pipeline
        self._last, self._digests = pipeline, digests
