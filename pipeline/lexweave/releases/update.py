"""An update: redo what has changed, let the guards judge it, and publish it as a release."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

from lexweave.errors import LexweaveError
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.releases.assembly import Contents, ReportWriter, assemble
from lexweave.releases.assessment import assess
from lexweave.releases.changes import VERDICTS, VERSION, Kept, verdict_changes
from lexweave.releases.folders import Release, current_release, is_copy, readable_releases
from lexweave.releases.guards import GuardError, findings_in
from lexweave.releases.hold import State, find_hold
from lexweave.releases.job import Job, survey
from lexweave.releases.last_good import LAST_GOOD, Downloads
from lexweave.releases.publishing import publishing, switch
from lexweave.releases.rollback import broken_verdicts, trusted_current
from lexweave.workers import Workers
from lexweave.workflow.run import build, keep_plan
from lexweave.workflow.stale_outputs import retire_contradicted

RESUME = "Repair that, or publish all the same with `lexweave update --resume`."


@dataclass(frozen=True)
class Outcome:
    status: Literal["published", "unchanged", "held"]  # held: a rollback is in force
    release: Release  # the current one
    held_by: Mapping[str, str] = field(default_factory=dict)  # what is left of the damage, by input
    last_good: Mapping[str, str] = field(default_factory=dict)  # why a download was not used, by source


def update(
    context: Context,
    write_report: ReportWriter,
    accept_changes: bool = False,
    resume: bool = False,
    workers: Workers | None = None,
    progress: Progress = SILENT,
    use_last_good: bool = False,
) -> Outcome:
    """Publish a release if an input has changed, or raise GuardError. The current release always stays whole."""
    project, workspace = context.project, context.workspace
    assert project is not None
    workspace.require_apart_from(context.verdicts)
    with publishing(workspace, progress):
        last = trusted_current(workspace) if accept_changes else current_release(workspace)
        earlier = (release for release in readable_releases(workspace) if last and release.number <= last.number)
        downloads = Downloads(project, workspace, list(islice(earlier, 2)), progress)

        def attempt() -> Outcome:
            job = survey(context, last, accept_changes, downloads.passed_over, workers, progress)
            return replace(_publish(job, write_report, resume), last_good=downloads.passed_over)

        try:
            outcome = _with_downloads(attempt, downloads, use_last_good, progress)
        except LexweaveError:
            _go_back(downloads, context, last, workers)
            raise
        except KeyboardInterrupt:
            downloads.restore()
            raise
        if outcome.status == "held":
            _go_back(downloads, context, last, workers)
        return outcome


def _with_downloads(
    attempt: Callable[[], Outcome], downloads: Downloads, use_last_good: bool, progress: Progress
) -> Outcome:
    """Try the new downloads. Where one is at fault, try again with its last good copy, or else advise that."""
    downloads.fetch(use_last_good)
    while True:
        try:
            if (outcome := attempt()).status != "held":
                return outcome
            if not ((faults := downloads.among(outcome.held_by)) and use_last_good):
                advice = f"{RESUME} {LAST_GOOD}" if faults else RESUME
                progress.note(f"{_held(outcome.held_by)}. Other changes wait. {advice}")
                return outcome
        except GuardError as error:
            if not (faults := downloads.among(error.faults)):
                raise
            if not use_last_good:
                raise GuardError(error.findings, f"{error.advice}\n{LAST_GOOD}") from None
        downloads.pass_over(faults)


def _go_back(downloads: Downloads, context: Context, last: Release | None, workers: Workers | None) -> None:
    """Return to the good copies and to their build, which is what the other commands show."""
    if downloads.restore():
        with suppress(LexweaveError):
            job = survey(context, last, False, {}, workers, SILENT)
            if job.causes.keys() <= {VERDICTS}:
                build(job.pipeline, job.plan)


def _publish(job: Job, write_report: ReportWriter, resume: bool) -> Outcome:
    workspace, progress, last = job.context.workspace, job.pipeline.progress, job.last
    if last and not resume and (causes := _held_by(job, last)):
        return Outcome("held", last, causes)
    if last and _is_unchanged(job, last) and not (resume and job.rolled_back):
        keep_plan(job.pipeline, job.plan, workspace)
        retire_contradicted(job.pipeline, workspace)
        return Outcome("unchanged", last)
    manifest, changes = assess(job)
    verdicts = job.pipeline.verdicts
    contents = Contents(
        manifest, last and last.manifest, job.result, changes, verdicts, verdict_changes(last, verdicts), job.pairs
    )
    release = assemble(workspace, contents, write_report)
    keep_plan(job.pipeline, job.plan, workspace)
    switch(workspace, last, release, progress)
    retire_contradicted(job.pipeline, workspace)
    if VERSION in job.causes:
        progress.note(
            f"{job.causes[VERSION]}, so pairs are added, removed and rescored even where no source has changed. "
            "`lexweave releases diff` lists them, and `lexweave releases rollback` goes back."
        )
    if manifest.rolled_back:
        progress.note(f"This ends the rollback to release {manifest.previous}.")
    return Outcome("published", release)


def _held_by(job: Job, last: Release) -> Mapping[str, str]:
    """Return what keeps a rollback in force. Raises GuardError if that keeps a new verdict from being published."""

    def outputs() -> dict[str, Kept]:
        job.judge()  # nothing is built from sources that a guard has refused
        return job.outputs

    hold = find_hold(job.context.workspace, State(job.inputs, lambda: job.pairs), outputs)
    if hold is None:
        return {}
    causes = {name: f"release {hold.release.number} was rolled back, and {text}" for name, text in hold.causes.items()}
    broken = broken_verdicts(last, job.pipeline.verdicts)
    if broken and hold.release.manifest.verdicts != job.inputs.verdicts:
        raise GuardError(broken, f"{_held(causes)}. The verdicts wait. {RESUME}", causes)
    for finding in broken:
        job.pipeline.progress.note(f"warning: {finding}")
    return causes


def _held(causes: Mapping[str, str]) -> str:
    return f"The update is held: {'; '.join(causes.values())}"


def _is_unchanged(job: Job, last: Release) -> bool:
    if job.causes or findings_in(job.checks):
        return False
    files = [path for done in job.result.pairs for path in done.files]
    if damaged := last.damaged():
        job.pipeline.progress.note(f"warning: release {last.number} is damaged ({', '.join(damaged)}); making another")
    if damaged or {path.name for path in files} != last.manifest.outputs.keys():
        return False
    # Other formats may carry the date of the sources' files, which a new checkout or download changes.
    return all(is_copy(path, last.manifest.outputs[path.name]) for path in files if path.suffix in (".tsv", ".dix"))
