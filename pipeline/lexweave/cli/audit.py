"""`lexweave audit`."""

from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexweave.cli.explain import open_build
from lexweave.cli.options import JsonOption, worker_options
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.source_options import expands, source_options
from lexweave.cli.terminal import say, say_json, say_table
from lexweave.workers import Workers

if TYPE_CHECKING:
    from lexweave.audit.suspects import Alternative, Findings
    from lexweave.dictionary.model import SourceOptions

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
    options: "SourceOptions",
    workers: AbstractContextManager[Workers],
) -> None:
    """Rank the entries of an input dictionary that the others contradict."""
    from lexweave.audit.run import audit_dictionary, built_from
    from lexweave.cli.bars import shown_progress
    from lexweave.project.context import has_project, locate
    from lexweave.project.pairs import named_pair
    from lexweave.project.plan import sources_under
    from lexweave.project.verdicts import VERDICTS_FILE, read_verdicts
    from lexweave.workflow.ingest import file_input

    context = locate(workspace, project) if not paths or workspace or has_project(project) else None
    named, verdicts = named_pair(pair), read_verdicts(context.verdicts if context else Path(VERDICTS_FILE))
    built = open_build(context, pair) if context and not paths else None
    with workers as pool, shown_progress() as progress:
        if built is None:
            built = built_from(list(map(file_input, sources_under(paths or (), options))), named, pool, progress)
            for note in built.notes:
                progress.note(note)
        findings = audit_dictionary(built, named, verdicts, pool, progress)
    limit = SHOWN if limit is None and not as_json else limit
    findings = replace(findings, suspects=findings.suspects[: limit or None])
    if as_json:
        say_json(asdict(findings) | {"notes": built.notes})
    else:
        _show(findings, pair)


def _show(findings: "Findings", pair: str) -> None:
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


def _alternative(alternative: "Alternative | None") -> str:
    return f"{alternative.word} ({alternative.confidence:.2f})" if alternative else ""
