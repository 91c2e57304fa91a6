"""`lexweave audit`."""

from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from lexweave.audit.run import audit_dictionary, built_from
from lexweave.audit.suspects import Alternative, Findings
from lexweave.cli.bars import shown_progress
from lexweave.cli.explain import open_build
from lexweave.cli.options import JsonOption, expands, worker_options
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import say, say_json, say_table
from lexweave.dictionary.model import SourceOptions
from lexweave.project.context import locate
from lexweave.project.pairs import named_pair
from lexweave.project.source_options import stated
from lexweave.project.verdicts import read_verdicts
from lexweave.workers import Workers
from lexweave.workflow.run import pipeline_for

SHOWN = 50
_PATHS = typer.Argument(metavar="[PATH]...", help="Dictionaries, or folders of them. Default: those of the last build.")
_LIMIT = typer.Option(metavar="N", min=0, help=f"List so many; 0 lists all. Default: {SHOWN}, or all with --json.")


@expands(options=source_options, workers=worker_options)
def audit(
    pair: Annotated[str, typer.Option("--pair", metavar="SRC-TGT", help="The input dictionary, such as eng-spa.")],
    paths: Annotated[list[Path] | None, _PATHS] = None,
    limit: Annotated[int | None, _LIMIT] = None,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    *,
    options: SourceOptions,
    workers: AbstractContextManager[Workers],
) -> None:
    """Rank the entries of an input dictionary that the others contradict."""
    context = locate(workspace, project, paths, options)
    named, verdicts = named_pair(pair), read_verdicts(context.verdicts)
    built = None if paths or stated(options) else open_build(context, pair)
    with workers as pool, shown_progress() as progress:
        built = built or built_from(pipeline_for(context.plan, None, pool, progress), named)
        findings = audit_dictionary(built, named, verdicts, pool, progress)
    limit = SHOWN if limit is None and not as_json else limit
    findings = replace(findings, suspects=findings.suspects[: limit or None])
    if as_json:
        say_json(asdict(findings) | {"notes": built.notes})
    else:
        _show(findings, pair)


def _show(findings: Findings, pair: str) -> None:
    rows = [
        (
            f"{suspect.suspicion:.2f}",
            suspect.source,
            suspect.target,
            _alternative(suspect.better_target),
            _alternative(suspect.better_source),
            ", ".join(map(str, suspect.rows)),
        )
        for suspect in findings.suspects
    ]
    if rows:
        say_table(("suspicion", "source", "target", "better target", "better source", "listed in"), rows)
        say()
    silent = findings.entries - findings.supported - findings.contradicted
    say(
        f"{pair}: of {findings.entries:,} entries, the rest of the graph supports {findings.supported:,}, "
        f"contradicts {findings.contradicted:,} and says too little about {silent:,}."
        + (" Add --limit 0 to list them all." if len(rows) < findings.contradicted else "")
    )


def _alternative(alternative: Alternative | None) -> str:
    return f"{alternative.word} ({alternative.confidence:.2f})" if alternative else ""
