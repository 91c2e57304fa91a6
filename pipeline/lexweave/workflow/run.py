"""Makes the pipeline of a plan, and runs it up to any stage."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lexweave.errors import LexweaveError
from lexweave.formats.imprint import newest_date
from lexweave.outside.table import outside_file
from lexweave.progress import SILENT, Progress
from lexweave.project.pairs import ALL_PAIRS, Pair
from lexweave.project.plan import Plan, remember_plan
from lexweave.project.verdicts import read_verdicts
from lexweave.store.outputs import copy_output, retire_outdated
from lexweave.store.workspace import READER_PATIENCE, Workspace
from lexweave.workers import Workers
from lexweave.workflow.exporting import check_export, pair_steps
from lexweave.workflow.ingest import Input, inputs_of
from lexweave.workflow.pipeline import NoCandidatesError, Pipeline
from lexweave.workflow.remote import build_on_cluster
from lexweave.workflow.stale_outputs import retire_contradicted

STAGES = ("ingest", "graph", "propagate", "score", "decide", "entries", "export")
Done = TypeVar("Done")


class PairResult(NamedTuple):
    pair: Pair
    summaries: dict[str, dict[str, Any]]  # by stage
    files: list[Path]  # in the export checkpoint; `run` replaces them by their copies in the workspace


@dataclass
class Result:
    sources: dict[str, dict[str, Any]]
    graph: dict[str, Any] = field(default_factory=dict)
    pairs: list[PairResult] = field(default_factory=list)


def pipeline_for(
    plan: Plan,
    workspace: Workspace | None = None,
    workers: Workers | None = None,
    progress: Progress = SILENT,
    given: Sequence[Input] = (),
) -> Pipeline:
    """Make the pipeline of a plan. Without a workspace it stays in memory. `given` are inputs that are no files."""
    for path in plan.passed_over:
        progress.note(
            f"warning: {path} was inferred by lexweave, or holds verdicts, so it is no source; "
            "to use it, name it by itself"
        )
    cache = workspace.cache if workspace else None
    inputs = [*inputs_of(plan, cache, workers), *given]
    verdicts = read_verdicts(plan.verdicts) if plan.verdicts else []
    date = newest_date(source.path for source in plan.sources)
    options = (
        ALL_PAIRS in plan.pairs,
        plan.model,
        plan.filters,
        [outside_file(path, progress) for path in plan.evidence],
    )
    return Pipeline(inputs, plan.settings, cache, verdicts, workers or Workers(), progress, *options, date=date)


def for_each_pair(pipeline: Pipeline, names: Sequence[str], work: Callable[[Pair], Done]) -> list[Done]:
    """Do the work for each pair. One without candidates is an error if it was named, and is passed over in `all`."""
    done = []
    for pair in pipeline.pairs(names):
        try:
            done.append(work(pair))
            if crowded := pipeline.propagate(pair).summary()["crowded"]:
                pipeline.progress.note(f"warning: in {pair.name}, {crowded}")
        except NoCandidatesError as error:
            if pair.name in names:
                raise
            pipeline.progress.note(str(error))
        pipeline.forget(pair)
    return done


def build(pipeline: Pipeline, plan: Plan, until: str = "export") -> Result:
    """Bring the checkpoints up to date. The caller holds the workspace's lock."""
    stages = STAGES[: STAGES.index(until) + 1]

    def build_pair(pair: Pair) -> PairResult:
        steps = [step for step in pair_steps(pipeline, plan, pair) if step.stage in stages]
        summaries = {step.stage: step.summary() for step in steps}
        for report in summaries.get("decide", {}).get("evidence", ()):
            pipeline.progress.note(report)
        for problem in summaries.get("entries", {}).get("problems", ()):
            pipeline.progress.note(f"warning: the verdict {problem}")
        files = [steps[-1].checkpoint().folder / name for name in summaries.get("export", {}).get("files", ())]
        return PairResult(pair, summaries, files)

    result = Result(dict(zip((source.name for source in pipeline.inputs), pipeline.ingest(), strict=True)))
    if "graph" in stages:
        result.graph = pipeline.graph.summary()
    if "propagate" in stages:
        check_export(plan, pairs := pipeline.pairs(plan.pairs))
        if pipeline.workers.remote and pipeline.cache and "score" in stages:
            build_on_cluster(pipeline, plan, pairs, stages)
        result.pairs = for_each_pair(pipeline, plan.pairs, build_pair)
    return result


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
            made = list(done.files)
            done.files[:] = [copy_output(path, folder / path.name, workspace, progress) for path in made]
            for path in made:
                if pipeline.lean and path.is_relative_to(workspace.cache):
                    path.unlink()
        if until == "export":
            retire_contradicted(pipeline, workspace, {path for done in result.pairs for path in done.files})
            if folder != workspace.root:
                progress.note(
                    f"{workspace.root} holds releases, which only `lexweave update` replaces; this is a trial"
                )
        return result


def require_sources_apart(plan: Plan, workspace: Workspace) -> None:
    folders = {workspace.root.resolve(), workspace.trial.resolve()}
    names = {name.casefold() for name in plan.pairs}
    for file in (*(source.path for source in plan.sources), *plan.export.files, *plan.evidence):
        for path in (file, file.resolve()):
            stem, *suffixes = path.name.casefold().split(".")
            if path.parent.resolve() in folders and (names & {stem, ALL_PAIRS} or "merged" in suffixes):
                raise LexweaveError(
                    f"{file} is an input, and the output could overwrite it; choose another --workspace"
                )


def keep_plan(pipeline: Pipeline, plan: Plan, workspace: Workspace) -> None:
    """Remember what was built, and forget the sources that it no longer has."""
    remember_plan(plan, workspace)
    for slot in set((workspace.cache / "ingest").iterdir()) - {source.step.slot for source in pipeline.inputs}:
        shutil.rmtree(slot, ignore_errors=True)
