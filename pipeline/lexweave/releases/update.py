"""An update: redo what has changed, let the guards judge it, and publish it as a release."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from lexweave.dictionary.verdicts import Verdict, describe, rulings_on
from lexweave.errors import InputError
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.project.file import GuardLimits
from lexweave.project.plan import Plan
from lexweave.project.sources import download_sources, find_project_sources, origins_of, plan_of
from lexweave.project.spot_checks import estimate
from lexweave.releases import guards
from lexweave.releases.assembly import Contents, ReportWriter, assemble
from lexweave.releases.changes import (
    VERDICTS,
    VERSION,
    Change,
    Kept,
    changes_between,
    differences,
    kept_in,
    read_kept,
    tally,
)
from lexweave.releases.folders import Release, current_release, is_copy, next_number, readable_releases
from lexweave.releases.guards import GuardError, findings_in
from lexweave.releases.hold import find_hold
from lexweave.releases.manifest import FORMAT, GuardRecord, Inputs, Manifest, PairRecord, Quality
from lexweave.releases.publishing import publishing, switch
from lexweave.releases.quality import measure_quality
from lexweave.releases.rollback import broken_verdicts, trusted_current
from lexweave.releases.sampling import gone_for_each_present, pair_hashes, sample_of
from lexweave.releases.survey import require_present, require_readable, survey_sources, survey_verdicts
from lexweave.store.checkpoints import json_digest
from lexweave.version import __version__
from lexweave.workers import Workers
from lexweave.workflow.exporting import export_record
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.run import PairResult, Result, build, keep_plan, pipeline_for, require_sources_apart
from lexweave.workflow.stale_outputs import retire_contradicted

RESUME = "Repair that, or publish all the same with `lexweave update --resume`."


@dataclass(frozen=True)
class Outcome:
    status: Literal["published", "unchanged", "held"]  # held: a rollback is in force
    release: Release  # the current one


@dataclass
class _Update:
    """What one update knows. `last` is the release that it would replace."""

    context: Context
    plan: Plan
    pipeline: Pipeline
    limits: GuardLimits
    last: Release | None
    accept: bool
    inputs: Inputs
    lost_verdicts: list[str]
    checks: list[GuardRecord]
    changes: list[Change] = field(default_factory=list)

    @cached_property
    def causes(self) -> dict[str, str]:
        return differences(self.last.manifest, self.inputs) if self.last else {}

    @cached_property
    def result(self) -> Result:
        self.judge()
        return build(self.pipeline, self.plan)

    @cached_property
    def outputs(self) -> dict[str, Kept]:
        return {done.pair.name: read_kept(done.files[0]) for done in self.result.pairs}

    def same_settings(self, *ignored: str) -> bool:
        names = (self.last.manifest.settings if self.last else {}) | self.inputs.settings
        return not any(name in self.causes for name in names if name not in ignored)

    def judge(self) -> None:
        if (findings := findings_in(self.checks)) and not self.accept:
            upgrade = f"The cause may be that {self.causes[VERSION]}. " if VERSION in self.causes else ""
            raise GuardError(findings, upgrade + guards.ACCEPT)


def update(
    context: Context,
    write_report: ReportWriter,
    accept_changes: bool = False,
    resume: bool = False,
    workers: Workers | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Raises GuardError if a guard stops it. Whatever goes wrong, the current release stays whole."""
    workspace = context.workspace
    workspace.require_apart_from(context.verdicts)
    with publishing(workspace, progress):
        job = _survey(context, accept_changes, workers, progress)
        if job.last and not resume and _is_held(job, job.last):
            return Outcome("held", job.last)
        rolled_back = bool(job.last and next(readable_releases(workspace, job.last.number), None))
        if job.last and _is_unchanged(job, job.last) and not (resume and rolled_back):
            keep_plan(job.pipeline, job.plan, workspace)
            retire_contradicted(job.pipeline, workspace)
            return Outcome("unchanged", job.last)
        manifest, previous = _assess(job), job.last.manifest if job.last else None
        contents = Contents(manifest, previous, job.result, job.changes, job.pipeline.verdicts)
        release = assemble(workspace, contents, write_report)
        keep_plan(job.pipeline, job.plan, workspace)
        switch(workspace, job.last, release, progress)
        retire_contradicted(job.pipeline, workspace)
        if VERSION in job.causes:
            progress.note(
                f"{job.causes[VERSION]}, so pairs are added, removed and rescored even where no source has changed. "
                "`lexweave releases diff` lists them, and `lexweave releases rollback` goes back."
            )
        if rolled_back:
            progress.note(f"This ends the rollback to release {manifest.previous}.")
        return Outcome("published", release)


def _survey(context: Context, accept: bool, workers: Workers | None, progress: Progress) -> _Update:
    """All that can be known before any inference."""
    project, workspace = context.project, context.workspace
    assert project is not None
    last, limits = trusted_current(workspace) if accept else current_release(workspace), project.contents.guards
    download_sources(project, workspace.downloads, progress)
    found = find_project_sources(project, workspace)
    require_present(found)
    plan = plan_of(project, found, context.verdicts)
    require_sources_apart(plan, workspace)
    pipeline = pipeline_for(plan, workspace, workers, progress)
    require_readable(pipeline, found)
    old = last.manifest.sources if last else {}
    upgraded = bool(last and (last.manifest.format, last.manifest.lexweave) != (FORMAT, __version__))
    sources, checks = survey_sources(pipeline, found, old, limits, upgraded)
    lost, on_verdicts = survey_verdicts(context.verdicts, next(readable_releases(workspace), None))
    checks += [*guards.vanished(old, sources, origins_of(project)), *on_verdicts]
    inputs = Inputs(
        lexweave=__version__,
        settings=_settings(plan),
        sources=sources,
        verdicts=json_digest(pipeline.verdicts),
        verdict_count=len(pipeline.verdicts),
    )
    return _Update(context, plan, pipeline, limits, last, accept, inputs, lost, checks)


def _settings(plan: Plan) -> dict[str, Any]:
    lists = {"pairs": plan.pairs, "formats": sorted(set(plan.formats))}
    thresholds = {"threshold": plan.settings.cut}
    if plan.settings.first_choice_cut != plan.settings.cut:
        thresholds["first_choice_threshold"] = plan.settings.first_choice_cut
    return lists | asdict(plan.settings) | thresholds | asdict(plan.filters) | export_record(plan)


def _is_held(job: _Update, last: Release) -> bool:
    if (hold := find_hold(job.context.workspace, job.inputs, lambda: job.outputs)) is None:
        return False
    cause = f"{hold.release.number} was rolled back, and what it brought in is unchanged: {', '.join(hold.unchanged)}"
    broken = broken_verdicts(last, job.pipeline.verdicts)
    if broken and hold.release.manifest.verdicts != job.inputs.verdicts:
        raise GuardError(broken, f"The verdicts wait, because release {cause}. {RESUME}")
    for finding in broken:
        job.pipeline.progress.note(f"warning: {finding}")
    job.pipeline.progress.note(f"Release {cause}. Other changes wait. {RESUME}")
    return True


def _is_unchanged(job: _Update, last: Release) -> bool:
    if job.causes or findings_in(job.checks):
        return False
    files = [path for done in job.result.pairs for path in done.files]
    if damaged := last.damaged():
        job.pipeline.progress.note(f"warning: release {last.number} is damaged ({', '.join(damaged)}); making another")
    return not damaged and all(is_copy(path, last.manifest.outputs.get(path.name, "")) for path in files)


def _assess(job: _Update) -> Manifest:
    """The next release's manifest, if the guards let it pass."""
    built = job.result.pairs
    pairs, quality = job.pipeline.workers.together(
        lambda: {done.pair.name: _assess_pair(job, done) for done in built}, lambda: _quality(job)
    )
    for name in sorted(job.last.manifest.pairs.keys() - pairs.keys()) if job.last else ():
        old = _kept_before(job, name) or {}
        job.changes += changes_between(name, old, {})
        if job.same_settings("formats"):
            job.checks.append(guards.lost_pairs(name, len(old), len(old), 0, 0, job.limits))
    job.judge()
    if quality:
        job.checks.append(guards.worse_quality(quality, job.limits))
    job.judge()
    sources = job.inputs.sources
    manifest = Manifest(
        **dict(job.inputs),
        number=next_number(job.context.workspace),
        created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        previous=job.last.number if job.last else None,
        inputs=json_digest([job.inputs.settings, {name: [s.sha256, s.options] for name, s in sources.items()}]),
        stranded=list(_stranded(job.pipeline)),
        lost_verdicts=job.lost_verdicts,
        pairs=pairs,
        quality=quality,
        guards=job.checks,
        accepted=[str(finding) for finding in findings_in(job.checks)],
    )
    return manifest.as_baseline() if job.accept else manifest


def _kept_before(job: _Update, name: str) -> Kept | None:
    try:
        return kept_in(job.last, name) if job.last else {}
    except InputError as error:
        job.pipeline.progress.note(f"warning: {error}, so the changes to {name} cannot be listed")
        return None


def _assess_pair(job: _Update, done: PairResult) -> PairRecord:
    name, languages = done.pair.name, (done.pair.source, done.pair.target)
    old, new = _kept_before(job, name), job.outputs[name]
    rulings = rulings_on(languages, job.pipeline.current_verdicts)
    counted = [*new, *(words for words, verdict in rulings.items() if not verdict.accepted)]
    hashes = pair_hashes(*([(languages[side], words[side]) for words in counted] for side in (0, 1)))
    most, past = len(counted), sample_of(hashes)
    last = job.last.manifest.pairs.get(name) if job.last else None
    if last and job.same_settings("pairs", "formats"):
        with_past, removed = sample_of(hashes, last.past_sample), len((old or {}).keys() - set(counted))
        gone = max(last.most_pairs - len(counted), gone_for_each_present(with_past, hashes) * len(counted))
        check = guards.lost_pairs(name, removed, len(old or ()), gone, max(most, last.most_pairs), job.limits)
        # What new verdicts or a new lexweave alone bring about was meant, and the guard starts again from it.
        if check.passed or not (job.causes and job.causes.keys() <= {VERDICTS, VERSION}):
            job.checks.append(check)
        if check.passed and not job.accept and VERSION not in job.causes:
            most, past = max(most, last.most_pairs), with_past
    _note_unwritten(job, rulings, new)
    for note in done.summaries["export"]["notes"]:
        job.pipeline.progress.note(note)
    changes = [] if old is None else changes_between(name, old, new)
    job.changes += changes
    return PairRecord(
        languages=languages,
        file=done.files[0].name,
        pairs=len(new),
        most_pairs=most,
        past_sample=past,
        spot_check=str(estimate(job.context.verdicts, languages, new) or "") or None,
        compared=old is not None,
        **tally(changes),
    )


def _note_unwritten(job: _Update, rulings: Mapping[tuple[str, str], Verdict], kept: Kept) -> None:
    if left_out := [verdict for words, verdict in rulings.items() if verdict.accepted and words not in kept]:
        job.pipeline.progress.note(
            f"{len(left_out):,} accepted pairs are not written, because a source already lists them; "
            f"the first is {describe(left_out[0])}"
        )


def _quality(job: _Update) -> Quality | None:
    before = job.last.manifest.quality if job.last else None
    if job.last and job.causes.keys() <= {VERDICTS}:  # verdicts play no part in it
        return before
    if before and job.causes.keys() & {VERSION, "first_choice_threshold", *asdict(job.plan.settings)}:
        before = before.model_copy(update={"best_f1": 0.0})
    return measure_quality(job.pipeline, [done.pair for done in job.result.pairs], before)


def _stranded(pipeline: Pipeline) -> list[Verdict]:
    def is_known(language: str, word: str) -> bool:
        return pipeline.graph.value().find(language, word) is not None

    verdicts = pipeline.current_verdicts
    return [v for v in verdicts if not (is_known(v.source_lang, v.source) and is_known(v.target_lang, v.target))]
