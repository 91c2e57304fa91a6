"""Runs a plan in a workspace, up to any stage."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lexweave.errors import LexweaveError
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import Pair, named_pair
from lexweave.project.plan import Plan, remember_plan
from lexweave.project.verdicts import read_verdicts
from lexweave.store.files import file_digest, has_digest
from lexweave.store.outputs import copy_output, retire_outdated
from lexweave.store.workspace import READER_PATIENCE, Workspace
from lexweave.workers import Workers
from lexweave.workflow.ingest import file_input
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline
from lexweave.workflow.step import Step

STAGES = ("ingest", "graph", "propagate", "score", "decide", "export")


class PairResult(NamedTuple):
    pair: Pair
    summaries: dict[str, dict[str, Any]]  # by stage
    files: list[Path]  # in the export checkpoint; `run` replaces them by their copies in the workspace


@dataclass
class Result:
    sources: dict[str, dict[str, Any]]
    graph: dict[str, Any] = field(default_factory=dict)
    pairs: list[PairResult] = field(default_factory=list)


class Freshness(NamedTuple):
    stage: str
    subject: str
    stale_because: str  # "" if it is fresh


def pipeline_for(
    plan: Plan, workspace: Workspace, workers: Workers | None = None, progress: Progress = SILENT
) -> Pipeline:
    inputs = [file_input(source, workspace.cache) for source in plan.sources]
    verdicts = read_verdicts(plan.verdicts) if plan.verdicts else []
    return Pipeline(inputs, plan.settings, workspace.cache, verdicts, workers, progress)


def _pair_steps(pipeline: Pipeline, plan: Plan, pair: Pair) -> list[Step[Any]]:
    steps: list[Step[Any]] = [pipeline.propagate(pair), pipeline.score(pair), pipeline.decide(pair)]
    return [*steps, pipeline.export(pair, plan.formats, plan.filters)]


def build(pipeline: Pipeline, plan: Plan, until: str = "export") -> Result:
    """Bring the checkpoints up to date. The caller holds the workspace's lock."""
    stages = STAGES[: STAGES.index(until) + 1]
    result = Result(dict(zip((source.name for source in plan.sources), pipeline.ingest(), strict=True)))
    for name, summary in result.sources.items():
        for note in reading_notes(name, summary):
            pipeline.progress.note(note)
    if "graph" in stages:
        result.graph = pipeline.graph.summary()
    for pair in pipeline.pairs(plan.pairs) if "propagate" in stages else ():
        steps = [step for step in _pair_steps(pipeline, plan, pair) if step.stage in stages]
        try:
            if "score" in stages:
                pipeline.prepare(pair)
            summaries = {step.stage: step.summary() for step in steps}
        except NoCandidatesError as error:
            if pair.name in plan.pairs:
                raise
            pipeline.progress.note(str(error))
            continue
        files = [steps[-1].checkpoint().folder / name for name in summaries.get("export", {}).get("files", ())]
        result.pairs.append(PairResult(pair, summaries, files))
        pipeline.forget(pair)
    return result


def reading_notes(name: str, summary: dict[str, Any]) -> Iterator[str]:
    yield from summary["notes"]
    if summary["skipped"]:
        line, code, _ = summary["first_skipped"]
        yield f"{name}: {summary['skipped']:,} skipped, first at line {line} ({code}); `lexweave check` lists them"


def run(
    plan: Plan, workspace: Workspace, until: str = "export", workers: Workers | None = None, progress: Progress = SILENT
) -> Result:
    """Redo what is stale, and put the exported files in the workspace."""
    require_sources_apart(plan, workspace)
    with workspace.locked(READER_PATIENCE):
        pipeline = pipeline_for(plan, workspace, workers, progress)
        result = build(pipeline, plan, until)
        keep_plan(pipeline, plan, workspace)
        folder = workspace.run_outputs
        for done in result.pairs:
            retire_outdated({folder / path.name: path for path in done.files}, workspace, progress)
            done.files[:] = [copy_output(path, folder / path.name, workspace, progress) for path in done.files]
        if folder != workspace.root and until == "export":
            progress.note(f"{workspace.root} holds releases, which only `lexweave update` replaces; this is a trial")
        return result


def require_sources_apart(plan: Plan, workspace: Workspace) -> None:
    for source in plan.sources:
        if workspace.root.resolve() in (source.path.resolve().parent, source.path.parent.resolve()):
            stem = source.path.name.partition(".")[0].casefold()
            if any(name.casefold() in (stem, "all") for name in plan.pairs):
                raise LexweaveError(
                    f"{source.name} is an input, and the output could overwrite it; choose another --workspace"
                )


def keep_plan(pipeline: Pipeline, plan: Plan, workspace: Workspace) -> None:
    """Remember what was built, and forget the sources that it no longer has."""
    remember_plan(plan, workspace)
    for slot in set((workspace.cache / "ingest").iterdir()) - {source.step.slot for source in pipeline.inputs}:
        shutil.rmtree(slot, ignore_errors=True)


def status(plan: Plan, workspace: Workspace) -> Iterator[Freshness]:
    """What `run` would redo, and why. Changes nothing."""
    pipeline = pipeline_for(plan, workspace)
    graph_is_fresh = not pipeline.graph.staleness()
    pairs = pipeline.pairs(plan.pairs) if graph_is_fresh else [named_pair(name) for name in plan.pairs if name != "all"]
    steps: list[Step[Any]] = [*(source.step for source in pipeline.inputs), pipeline.graph]
    steps += [pipeline.model] if pairs and pipeline.learns else []
    yield from (Freshness(step.stage, step.subject, step.staleness()) for step in steps)
    for pair in pairs:
        for step in _pair_steps(pipeline, plan, pair):
            reason = step.staleness()
            if step.stage == "export" and not reason:
                reason = _output_fault(step, workspace)
            yield Freshness(step.stage, pair.name, reason)


def _output_fault(step: Step[Any], workspace: Workspace) -> str:
    for name in step.summary()["files"]:
        output, digest = workspace.root / name, file_digest(step.checkpoint().folder / name)
        if not any(has_digest(path, digest) for path in (output, workspace.run_outputs / name)):
            return f"{output} is not what it wrote" if output.is_file() else f"{output} is missing"
    return ""
