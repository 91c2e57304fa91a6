"""`lexweave run`, one command for each of its stages, and `status`."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexweave.cli.options import JsonOption, settings_options, worker_options
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.source_options import expands, filter_options, source_options
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.dictionary.filters import Filters
from lexweave.errors import LexweaveError
from lexweave.store.workspace import Workspace
from lexweave.workers import Workers

if TYPE_CHECKING:
    from lexweave.dictionary.model import SourceOptions
    from lexweave.project.plan import Plan
    from lexweave.workflow.run import PairResult

PAIR = typer.Option("--pair", metavar="SRC-TGT", help="The pair to infer, such as eng-fra, or `all`. Repeatable.")
_PATHS = typer.Argument(metavar="[PATH]...", help="Dictionaries or folders. Default: the project's, or the last run's.")
FormatsOption = Annotated[
    list[str] | None, typer.Option("--format", metavar="NAME", help="Also write xlsx, dix, tei, lift, tiad or turtle.")
]

_RUN_HELP = "Infer a dictionary, redoing only the stages that are stale."
_STAGE_NOTE = "Earlier stages run first if they are stale. What is not given is as in the project, or as last time."
STAGE_HELP = {
    "ingest": "Read the dictionaries.",
    "graph": "Join their words in one graph.",
    "propagate": "Spread translations through the graph to find candidates.",
    "score": "Weigh the evidence for and against each candidate.",
    "decide": "Keep or drop each candidate.",
    "export": "Write the kept pairs.",
}


def stage_command(stage: str) -> Callable[..., None]:
    """The command for one of STAGE_HELP, or `run`."""

    def command(
        paths: Annotated[list[Path] | None, _PATHS] = None,
        pairs: Annotated[list[str] | None, PAIR] = None,
        workspace: WorkspaceOption = None,
        project: ProjectOption = None,
        formats: FormatsOption = None,
        *,
        settings: dict[str, Any],
        filters: Filters,
        options: "SourceOptions",
        workers: AbstractContextManager[Workers],
    ) -> None:
        plan, space = _starting_point(workspace, project, paths, options, afresh=stage == "run")
        plan = replace(
            _amended(plan, pairs, settings),
            formats=split_formats(formats) or plan.formats,
            filters=filters if filters != Filters() else plan.filters,
        )
        if not plan.pairs and stage not in ("ingest", "graph"):
            raise LexweaveError(f"say which pair to infer, as in: lexweave {stage} PATH... --pair eng-fra")
        _execute(plan, space, "export" if stage == "run" else stage, workers)

    command.__name__ = stage
    command.__doc__ = _RUN_HELP if stage == "run" else f"{STAGE_HELP[stage]}\n\n{_STAGE_NOTE}"
    return expands(settings=settings_options, filters=filter_options, options=source_options, workers=worker_options)(
        command
    )


run = stage_command("run")


@expands(settings=settings_options, options=source_options)
def status(
    paths: Annotated[list[Path] | None, _PATHS] = None,
    pairs: Annotated[list[str] | None, PAIR] = None,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    *,
    settings: dict[str, Any],
    options: "SourceOptions",
) -> None:
    """Say which stages are stale, and why."""
    from lexweave.workflow.run import status as freshness

    plan, space = _starting_point(workspace, project, paths, options)
    steps = list(freshness(_amended(plan, pairs, settings), space))
    if as_json:
        say_json([step._asdict() for step in steps])
    else:
        rows = [(stage, subject, f"stale: {reason}" if reason else "fresh") for stage, subject, reason in steps]
        say_table(("stage", "of", "state"), rows)


def split_formats(values: list[str] | None) -> tuple[str, ...]:
    return tuple(item.strip().lower() for value in values or () for item in value.split(","))


def _starting_point(
    workspace: Path | None,
    project: Path | None,
    paths: list[Path] | None,
    options: "SourceOptions",
    afresh: bool = False,
) -> "tuple[Plan, Workspace]":
    from lexweave.project.context import locate, plan_for_paths

    if paths:
        return plan_for_paths(paths, options, workspace, project, afresh)
    context = locate(workspace, project)
    return context.plan, context.workspace


def _amended(plan: "Plan", pairs: list[str] | None, settings: dict[str, Any]) -> "Plan":
    return replace(plan, pairs=tuple(pairs or plan.pairs), settings=replace(plan.settings, **settings))


def _execute(plan: "Plan", workspace: Workspace, until: str, workers: AbstractContextManager[Workers]) -> None:
    from lexweave.cli.bars import shown_progress
    from lexweave.workflow.run import run as run_plan

    with workers as pool, shown_progress() as progress:
        result = run_plan(plan, workspace, until, pool, progress)
    line = f"{len(result.sources):,} sources, {sum(source['entries'] for source in result.sources.values()):,} entries"
    say(line + (f", {result.graph['words']:,} words, {result.graph['links']:,} links" if result.graph else ""))
    for done in result.pairs:
        show_pair(done)


def show_pair(done: "PairResult") -> None:
    line = f"{done.pair.name}: {done.summaries['propagate']['candidates']:,} candidates"
    if (decided := done.summaries.get("decide")) and decided["proven"]:
        gap = "an estimated gap of" if decided["gap_is_estimate"] else "a total gap of at most"
        share = decided["proven"] * 1000 // decided["decisions"] / 10  # rounded down, so that 100% means all
        line += f"; {share}% of the decisions proven optimal, with {gap} {decided['gap']:.3g}"
    say(line)
    if done.files:
        pairs = done.summaries["export"]["pairs"]
        say(f"{done.pair.name}: {pairs:,} new pair{'s' * (pairs != 1)} in {', '.join(map(str, done.files))}")
        if not pairs:
            remark(
                f"warning: {done.pair.name} is empty. Every candidate is already listed, filtered out or below the "
                "threshold; lower --threshold, or add dictionaries"
            )
