"""`lexweave update`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import JsonOption, expands, worker_options
from lexweave.cli.outcomes import reporting_failures
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import remark, say, say_json
from lexweave.dictionary.verdicts import describe
from lexweave.project.context import locate_project
from lexweave.releases.changes import KINDS
from lexweave.releases.guards import GuardError
from lexweave.releases.update import Outcome
from lexweave.releases.update import update as run_update
from lexweave.report.release import write_release_report
from lexweave.workers import Workers

_STRANDED_SHOWN = 10


@expands(workers=worker_options)
def update(
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="Publish despite the guards, and compare with this from now on.")
    ] = False,
    resume: Annotated[bool, typer.Option("--resume", help="End a rollback, though its cause is still there.")] = False,
    use_last_good: Annotated[
        bool, typer.Option("--use-last-good", help="Where a download fails or is refused, use its last good copy.")
    ] = False,
    fail_if_held: Annotated[
        bool, typer.Option("--fail-if-held", help="Exit with 3 while a rollback holds, so that a scheduler tells you.")
    ] = False,
    as_json: JsonOption = False,
    *,
    workers: AbstractContextManager[Workers],
) -> None:
    """Redo what has changed in the project, and publish it as a release.

    Exit codes: 0 published or nothing to do, 1 a fault in the project, 3 stopped by a guard, 4 another lexweave is at
    work, 5 a download failed, 6 the disk or the system failed.
    """
    with reporting_failures(as_json):
        context = locate_project(workspace, project)
        with workers as pool, shown_progress() as progress:
            outcome = run_update(context, write_release_report, accept_changes, resume, pool, progress, use_last_good)
    code = GuardError.exit_code if fail_if_held and outcome.status == "held" else 0
    if as_json:
        say_json(_as_json(outcome, context.workspace.root, code))
    else:
        _show(outcome, context.workspace.root)
    _warn(outcome)
    if code:
        raise typer.Exit(code)


def _as_json(outcome: Outcome, root: Path, code: int) -> dict[str, Any]:
    manifest, is_new = outcome.release.manifest, outcome.status == "published"
    return {
        "status": outcome.status,
        "exit_code": code,
        "release": manifest.number,
        "folder": str(outcome.release.folder),
        "outputs": [str(root / name) for name in manifest.outputs],
        "pairs": {
            name: {"pairs": pair.pairs} | {kind: getattr(pair, kind) if is_new else 0 for kind in KINDS}
            for name, pair in manifest.pairs.items()
        },
        "quality": manifest.quality and manifest.quality.model_dump(exclude={"evaluation"}),
        "accepted": manifest.accepted if is_new else [],
        "stranded_verdicts": [verdict._asdict() for verdict in manifest.stranded],
        "held_by": dict(outcome.held_by),
        "last_good": dict(outcome.last_good),
    }


def _show(outcome: Outcome, root: Path) -> None:
    manifest = outcome.release.manifest
    if outcome.status != "published":
        reason = "Nothing has changed" if outcome.status == "unchanged" else "The rollback holds"
        say(f"{reason}: release {manifest.number} stays current.")
        return
    say(f"Published release {manifest.number}. Its report and changes are in {outcome.release.folder}")
    for pair in manifest.pairs.values():
        counts = f"{pair.added:,} added, {pair.removed:,} removed, {pair.rescored:,} rescored"
        size = f"{pair.pairs:,} pair{'s' * (pair.pairs != 1)}"
        say(f"{root / pair.file}: {size}; {counts if pair.compared else 'its changes are unknown'}")
    if manifest.quality:
        say(f"Held-out F1 on {manifest.quality.hidden}: {manifest.quality.f1:.3f}")
    for guard, cause in manifest.restarted.items():
        say(f"The {guard} guard starts again from this release: {cause}")
    for finding in manifest.accepted:
        say(f"Accepted: {finding}")


def _warn(outcome: Outcome) -> None:
    manifest = outcome.release.manifest
    for name in (name for name, pair in manifest.pairs.items() if not pair.pairs):
        remark(f"warning: {name} is empty; lower the threshold, loosen the filters or add dictionaries")
    for verdict in manifest.stranded[:_STRANDED_SHOWN]:
        remark(f"warning: this verdict is kept, but a word of it is in no source: {describe(verdict)}")
    if more := manifest.stranded[_STRANDED_SHOWN:]:
        remark(f"warning: so are {len(more):,} more, which `lexweave update --json` lists")
