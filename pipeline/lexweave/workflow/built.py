"""Loads the last build of a pair whole: its inputs, its graph, its scores and decisions, and its entries."""

from dataclasses import dataclass, field
from typing import Any

from lexweave.dictionary.filters import Filters
from lexweave.dictionary.model import Reading
from lexweave.errors import LexweaveError
from lexweave.graph.languages import LanguageGraph
from lexweave.graph.model import Graph
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.project.pairs import Pair, require_route
from lexweave.project.plan import Plan
from lexweave.project.settings import Settings
from lexweave.scorer.model import Model
from lexweave.store.records import load_record
from lexweave.workflow.citations import COLUMNS, Citations
from lexweave.workflow.inference import Inference
from lexweave.workflow.ingest import READING, Input, as_words, given_input
from lexweave.workflow.outcome import Outcome
from lexweave.workflow.pipeline import EVIDENCE, Pipeline
from lexweave.workflow.run import pipeline_for
from lexweave.workflow.step import Step
from lexweave.workflow.stored import Chain, LastBuild, Stored, load_last_build, remedy


@dataclass
class Built:
    inference: Inference
    model: Model | None = None
    notes: list[str] = field(default_factory=list)  # where it is not what the user may expect


def last_built(context: Context, pair: Pair, progress: Progress = SILENT) -> Built:
    """Return the last build, with a note if it is out of date."""
    built = load_last_build(context, pair, lambda last: _loaded(context, pair, last), progress)
    built.notes += _changes(context, pair, built)
    return built


def outcome_of(pipeline: Pipeline, pair: Pair) -> Outcome:
    """Return a pair's scores and decisions, which are made if the pipeline lacks them."""
    return Outcome(
        pipeline.decided_view(pair),
        pipeline.score(pair).value(),
        pipeline.decide(pair).value(),
        pipeline.model.value() if pipeline.learns else None,
        pipeline.settings.cut,
        pipeline.settings.one_to_one,
        pipeline.filters,
        pipeline.entries_of(pair).value().rows,
    )


def citations_of(read: dict[str, Reading]) -> Citations:
    """Return the means to cite the rows of these inputs, given by name."""
    tables = {name: table.select(COLUMNS) for name, table in zip(read, as_words([*read.values()]), strict=True)}
    return Citations(tables, [reading.entries for reading in read.values()])


def _loaded(context: Context, pair: Pair, last: LastBuild) -> Built:
    read = {name: READING.load(stored.folder()) for name, stored in last.readings.items()}
    citations = citations_of(read)
    graph, model = load_record(Graph, last.graph.folder()), last.model and load_record(Model, last.model.folder())
    if not last.chain:
        if not {pair.source, pair.target} <= set(graph.languages):
            require_route(pair, LanguageGraph(graph.language_pairs()))
        return Built(Inference(pair.source, pair.target, graph, citations, None), model, last.notes)
    weights = last.graph.recipe.settings
    inputs = [given_input(name, each, weights.get(f"the weight of {name}", 1)) for name, each in read.items()]
    pipeline = _as_it_was(context, pair, last.chain, inputs, graph, model)
    outcome, entries = outcome_of(pipeline, pair), pipeline.entries_of(pair).value()
    return Built(
        Inference(pair.source, pair.target, outcome.view.graph, citations, outcome, entries), model, last.notes
    )


def _as_it_was(
    context: Context, pair: Pair, chain: Chain, inputs: list[Input], graph: Graph, model: Model | None
) -> Pipeline:
    """Return a pipeline in memory that has the values of a build's steps.

    It makes again what was not kept: a run of all pairs keeps no arrays, and a run makes entries in one direction.
    """
    settings = Settings(method=chain.scored.recipe.settings["method"], **chain.decided.recipe.settings)
    filters = Filters(**chain.entries.recipe.settings) if chain.entries else Filters()
    entries = chain.entries if chain.pair[1:] == pair[1:] and chain.entries and chain.entries.is_kept else None
    had_evidence = any(name.startswith(EVIDENCE) for name in chain.decided.recipe.inputs)
    evidence, verdicts = (
        (context.plan.evidence if had_evidence and not entries else ()),
        None if entries else context.verdicts,
    )
    pipeline = pipeline_for(
        Plan(settings=settings, filters=filters, verdicts=verdicts, evidence=evidence), given=inputs
    )
    pipeline.graph.assume(graph)
    pipeline.model.assume(model)
    steps: list[tuple[Step[Any], Stored | None]] = [(pipeline.entries_of(pair), entries)]
    if chain.pair[1:] == pair[1:] or not (chain.own_graph or pipeline.graph_of(pair) is not pipeline.graph):
        steps += [(pipeline.graph_of(pair), chain.own_graph), (pipeline.score(pair), chain.scored)]
        steps += [(pipeline.decide(pair), chain.decided)]
    for step, stored in steps:
        if stored and stored.is_kept:
            step.assume(step.codec.load(stored.folder()))
    return pipeline


def _changes(context: Context, pair: Pair, built: Built) -> list[str]:
    """Return a note if a new build would differ, with the reason."""
    try:
        pipeline = pipeline_for(context.plan, context.workspace)
        reasons = [f"{source.name}: {why}" for source in pipeline.inputs if (why := source.step.staleness())]
        steps: list[Step[Any]] = [pipeline.graph]
        if built.inference.outcome:
            steps += [pipeline.propagate(pair), pipeline.score(pair), pipeline.decide(pair)]
        reason = "; ".join(reasons[:3]) or next(filter(None, (step.staleness() for step in steps)), "")
    except LexweaveError as error:
        reason = str(error)
    return [f"This is the last build, and it is out of date ({reason}). Run {remedy(context)}."] if reason else []
