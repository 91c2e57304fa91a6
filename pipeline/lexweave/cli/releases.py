"""`lexweave releases`: list, compare, roll back and prune."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.cli.bars import Lines
from lexweave.cli.options import JsonOption
from lexweave.cli.outcomes import reporting_failures
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.project.context import has_project, locate_project
from lexweave.project.verdicts import read_verdicts
from lexweave.releases.changes import KINDS, change_lines, compare_releases, differences, tally, verdict_changes
from lexweave.releases.folders import (
    Release,
    current_number,
    is_rolled_back,
    open_release,
    readable_releases,
    release_numbers,
)
from lexweave.releases.rollback import prune as prune_releases
from lexweave.releases.rollback import require_releases, roll_back
from lexweave.store.workspace import DEFAULT_WORKSPACE, VERDICTS_FILE, Workspace
from lexweave.text.lists import some

_VERDICTS_SHOWN = 10

releases = typer.Typer(rich_markup_mode=None)


def _workspace(workspace: Path | None, project: Path | None) -> Workspace:
    """Return the workspace. Releases can be read without their project."""
    if workspace is None and has_project(project):
        return locate_project(None, project).workspace
    return Workspace(workspace or DEFAULT_WORKSPACE)


@releases.callback(invoke_without_command=True)
def overview(
    invocation: typer.Context,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List, compare, roll back and prune the releases."""
    if invocation.invoked_subcommand is None:
        list_releases(project, workspace, as_json)
    elif project or workspace or as_json:
        raise typer.BadParameter(f"put the options after `{invocation.invoked_subcommand}`")


@releases.command("list")
def list_releases(
    project: ProjectOption = None, workspace: WorkspaceOption = None, as_json: JsonOption = False
) -> None:
    """List the releases, oldest first."""
    with reporting_failures(as_json):
        space = _workspace(workspace, project)
        current, rows = current_number(space) or 0, list[dict[str, Any]]()
        for release in readable_releases(space):
            state = "rolled back" if release.number > current or is_rolled_back(space, release.number) else "earlier"
            rows.insert(0, _row(release, "current" if release.number == current else state))
    for number in sorted(set(release_numbers(space)) - {row["release"] for row in rows}):
        remark(f"warning: release {number} is damaged")
    if as_json:
        say_json(rows)
    elif rows:
        say_table(list(rows[0]), [["" if value is None else value for value in row.values()] for row in rows])
    else:
        say(f"{space.root} has no release yet; make one with `lexweave update`.")


def _row(release: Release, state: str) -> dict[str, Any]:
    manifest = release.manifest
    counts = {kind: sum(getattr(pair, kind) for pair in manifest.pairs.values()) for kind in ("pairs", *KINDS)}
    quality = {"f1": manifest.quality and round(manifest.quality.f1, 3)}
    return {"release": release.number, "created": manifest.created, **counts, **quality, "state": state}


@releases.command()
def diff(
    old: Annotated[int | None, typer.Argument(metavar="[OLD]", help="Default: the one that NEW replaced.")] = None,
    new: Annotated[int | None, typer.Argument(metavar="[NEW]", help="Default: the current release.")] = None,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the pairs added, removed and rescored between two releases, as TSV."""
    with reporting_failures(as_json):
        space = _workspace(workspace, project)
        after = open_release(space, require_releases(space) if new is None else new)
        old = after.manifest.previous if old is None else old
        before = None if old is None else open_release(space, old)
        changes = compare_releases(before, after)
        verdicts = verdict_changes(before, read_verdicts(after.folder / VERDICTS_FILE))
    causes = list(differences(before.manifest, after.manifest).values()) if before else []
    if as_json:
        pairs = [change._asdict() for change in changes]
        why = {"inputs": causes, "verdicts": verdicts}
        say_json({"old": old, "new": after.number, **why, **tally(changes), "changes": pairs})
        return
    for line in change_lines(changes):
        say(line)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in tally(changes).items())
    heading = f"From {f'release {old}' if old else 'nothing'} to release {after.number}: {counts}"
    remark("\n  ".join([heading, *causes, *[some(verdicts, _VERDICTS_SHOWN, "\n  ")] * bool(verdicts)]))


@releases.command()
def rollback(
    number: Annotated[int | None, typer.Argument(metavar="[RELEASE]", help="Default: the one before.")] = None,
    ignore_verdicts: Annotated[
        bool, typer.Option("--ignore-verdicts", help="Go back even to a release that later verdicts contradict.")
    ] = False,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make an earlier release the current one. Updates leave it so while the damage is in their inputs."""
    with reporting_failures(as_json):
        context = locate_project(workspace, project)
        release = roll_back(context.workspace, number, read_verdicts(context.verdicts), ignore_verdicts, Lines())
    if as_json:
        say_json({"status": "rolled back", "exit_code": 0, "release": release.number})
    else:
        say(f"Release {release.number} is now the current one.")


@releases.command()
def prune(
    keep: Annotated[int, typer.Option(metavar="N", min=1, help="How many of the newest releases to keep.")] = 30,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete old releases. The current one always stays."""
    with reporting_failures(as_json):
        deleted = prune_releases(_workspace(workspace, project), keep, Lines())
    if as_json:
        say_json({"status": "pruned", "exit_code": 0, "deleted": deleted})
    else:
        say(f"Deleted releases: {', '.join(map(str, deleted)) or 'none'}.")
