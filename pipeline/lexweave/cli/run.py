"""`lexweave run`, one command for each of its stages, and `status`."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import PAIR, JsonOption, expands, plan_options, worker_options
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.export.untranslated import SUFFIX
from lexweave.project.context import locate
from lexweave.project.plan import Plan
from lexweave.workers import Workers
from lexweave.workflow.run import STAGES, PairResult
from lexweave.workflow.run import run as run_plan
from lexweave.workflow.status import freshness

_PATHS = typer.Argument(metavar="[PATH]...", help="Dictionaries or folders. Default: the project's, or the last run's.")
_STAGE_HELP = """Bring the {} stage up to date.

Earlier stages run first if they are stale. What is not given is as in the project, or as last time."""


def _stage_command(stage: str) -> Callable[..., None]:
    @expands(given=plan_options, options=source_options, workers=worker_options)
    def command(
        paths: Annotated[list[Path] | None, _PATHS] = None,
        pairs: Annotated[list[str] | None, PAIR] = None,
        workspace: WorkspaceOption = None,
        project: ProjectOption = None,
        *,
        given: dict[str, Any],
        options: SourceOptions,
        workers: AbstractContextManager[Workers],
    ) -> None:
        context = replace(locate(workspace, project, paths, options), afresh=stage == "run")
        plan = context.plan.amended(pairs=pairs, **given)
        if not plan.pairs and stage not in ("ingest", "graph"):
            raise LexweaveError(f"say which pair to infer, as in: lexweave {stage} PATH... --pair eng-fra")
        with workers as pool, shown_progress() as progress:
            result = run_plan(plan, context.workspace, "export" if stage == "run" else stage, pool, progress)
        rows = sum(source["entries"] for source in result.sources.values())
        graph = f", {result.graph['words']:,} words, {result.graph['links']:,} links" if result.graph else ""
        say(f"{len(result.sources):,} sources, {rows:,} entries{graph}")
        for done in result.pairs:
            _show_pair(done, result.graph, plan)

    command.__doc__ = None if stage == "run" else _STAGE_HELP.format(stage)
    return command


run, ingest, graph, propagate, score, decide, entries, export = map(_stage_command, ("run", *STAGES))


@expands(given=plan_options, options=source_options)
def status(
    paths: Annotated[list[Path] | None, _PATHS] = None,
    pairs: Annotated[list[str] | None, PAIR] = None,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    *,
    given: dict[str, Any],
    options: SourceOptions,
) -> None:
    context = locate(workspace, project, paths, options)
    steps = list(freshness(context.plan.amended(pairs=pairs, **given), context.workspace))
    if as_json:
        say_json([step._asdict() for step in steps])
    else:
        rows = [(stage, subject, f"stale: {reason}" if reason else "fresh") for stage, subject, reason in steps]
        say_table(("stage", "of", "state"), rows)


def _show_pair(done: PairResult, graph: dict[str, Any], plan: Plan) -> None:
    line = f"{done.pair.name}: {done.summaries['propagate']['candidates']:,} candidates"
    if (decided := done.summaries.get("decide")) and decided["proven"]:
        gap = "an estimated gap of" if decided["gap_is_estimate"] else "a total gap of at most"
        share = decided["proven"] * 1000 // decided["decisions"] / 10  # rounded down, so that 100% means all
        line += f"; {share}% of the decisions proven optimal, with {gap} {decided['gap']:.3g}"
    say(line)
    if done.files:
        export = done.summaries["export"]
        files = [str(path) for path in done.files if not path.name.endswith(SUFFIX)]
        pairs = export["pairs"] - export["listed"]
        listed = f" and {export['listed']:,} listed" if plan.export.with_listed else ""
        say(f"{done.pair.name}: {pairs:,} new{listed} pair{'s' * (pairs != 1)} in {', '.join(files)}")
        for *languages, links in graph["dictionaries"]:
            if tuple(languages) == done.pair.languages and not listed:
                say(
                    f"{done.pair.name}: the pairs that the inputs already list ({links:,}) are left out of the TSV; "
                    "add --with-listed for the whole dictionary"
                )
        for note in export["notes"]:
            say(note)
        if not export["pairs"]:
            remark(
                f"warning: {done.pair.name} is empty. Every candidate is already listed, filtered out or below the "
                "threshold; lower --threshold, or add dictionaries"
            )
