"""An update: redo what has changed, let the guards judge it, and publish it as a release."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from lexweave.dictionary.verdicts import Verdict, describe, rulings_on
from lexweave.errors import InputError
from lexweave.progress import SILENT, Progress
from lexweave.project.context import Context
from lexweave.project.file import GuardLimits
from lexweave.project.plan import Plan
from lexweave.project.sources import download_sources, find_project_sources, origins_of, plan_of
from lexweave.project.verdicts import VERDICTS_FILE
from lexweave.releases import guards
from lexweave.releases.assembly import Contents, ReportWriter, assemble
from lexweave.releases.changes import Change, Kept, changes_between, kept_in, read_kept, tally
from lexweave.releases.folders import Release, current_release, next_number, readable_releases
from lexweave.releases.guards import Finding, GuardError
from lexweave.releases.manifest import Manifest, PairRecord, Quality, SourceRecord
from lexweave.releases.publishing import publishing, switch
from lexweave.releases.rollback import broken_verdicts, trusted_current, withdrawn_release
from lexweave.releases.survey import require_present, require_readable, survey_sources
from lexweave.store.checkpoints import json_digest
from lexweave.store.files import has_digest
from lexweave.version import __version__
from lexweave.workers import Workers
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.run import PairResult, Result, build, keep_plan, pipeline_for, require_sources_apart

RESUME = "Repair the sources or settings, or publish from them as they are with `lexweave update --resume`."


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
    sources: dict[str, SourceRecord] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    @property
    def settings(self) -> dict[str, Any]:
        plan = self.plan
        filters = asdict(plan.filters) | {"pos": list(plan.filters.pos)}
        lists = {"pairs": list(plan.pairs), "formats": sorted(set(plan.formats))}
        return lists | asdict(plan.settings) | {"threshold": plan.settings.cut} | filters

    @property
    def inputs(self) -> str:
        sources = {name: [source.sha256, source.options] for name, source in self.sources.items()}
        return json_digest([self.settings, sources])

    @property
    def verdicts(self) -> str:
        return json_digest(self.pipeline.verdicts)

    def same_settings(self, *ignored: str) -> bool:
        old = self.last.manifest.settings if self.last else {}
        return all(old.get(name) == value for name, value in self.settings.items() if name not in ignored)

    def judge(self) -> None:
        if self.findings and not self.accept:
            raise GuardError(self.findings)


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
        job.judge()
        result = build(job.pipeline, job.plan)
        rolled_back = bool(job.last and next(readable_releases(workspace, job.last.number), None))
        if job.last and _is_unchanged(job, job.last, result) and not (resume and rolled_back):
            keep_plan(job.pipeline, job.plan, workspace)
            return Outcome("unchanged", job.last)
        manifest = _assess(job, result)
        previous = job.last.manifest if job.last else None
        contents = Contents(manifest, previous, result, job.changes, job.pipeline.verdicts)
        release = assemble(workspace, contents, write_report)
        keep_plan(job.pipeline, job.plan, workspace)
        switch(workspace, job.last, release, progress)
        if rolled_back:
            progress.note(f"This ends the rollback to release {manifest.previous}.")
        return Outcome("published", release)


def _survey(context: Context, accept: bool, workers: Workers | None, progress: Progress) -> _Update:
    """All that can be known before any inference."""
    project, workspace = context.project, context.workspace
    assert project is not None
    last = trusted_current(workspace) if accept else current_release(workspace)
    download_sources(project, workspace.downloads, progress)
    found = find_project_sources(project, workspace)
    require_present(found)
    plan = plan_of(project, found, context.verdicts)
    require_sources_apart(plan, workspace)
    job = _Update(
        context, plan, pipeline_for(plan, workspace, workers, progress), project.contents.guards, last, accept
    )
    require_readable(job.pipeline, found)
    old = last.manifest.sources if last else {}
    job.sources, job.findings = survey_sources(job.pipeline, found, old, job.limits)
    job.findings += guards.vanished(old, job.sources, origins_of(project))
    if last and VERDICTS_FILE in last.manifest.records and _is_blank(context):
        problem = f"it is gone or blank; {last.folder / VERDICTS_FILE} has the verdicts of the last release"
        job.findings.append(Finding("verdicts", str(context.verdicts), problem))
    return job


def _is_blank(context: Context) -> bool:
    """Withdrawing every verdict still leaves the header."""
    return not context.verdicts.exists() or not context.verdicts.stat().st_size


def _is_held(job: _Update, last: Release) -> bool:
    withdrawn = withdrawn_release(job.context.workspace, last, job.inputs, job.verdicts)
    if withdrawn is None:
        return False
    broken = broken_verdicts(last, job.pipeline.verdicts)
    if broken and withdrawn.manifest.verdicts != job.verdicts:
        raise GuardError(broken, f"The verdicts wait, because release {withdrawn.number} was rolled back. {RESUME}")
    for finding in broken:
        job.pipeline.progress.note(f"warning: {finding}")
    job.pipeline.progress.note(f"Release {withdrawn.number} was rolled back, and its inputs are unchanged. {RESUME}")
    return True


def _is_unchanged(job: _Update, last: Release, result: Result) -> bool:
    old = last.manifest
    if (old.inputs, old.verdicts) != (job.inputs, job.verdicts) or job.findings:
        return False
    if damaged := last.damaged():
        job.pipeline.progress.note(f"warning: release {last.number} is damaged ({', '.join(damaged)}); making another")
    files = (path for done in result.pairs for path in done.files)
    return not damaged and all(has_digest(path, old.outputs.get(path.name, "")) for path in files)


def _assess(job: _Update, result: Result) -> Manifest:
    """The next release's manifest, if the guards let it pass."""
    pairs = {done.pair.name: _assess_pair(job, done) for done in result.pairs}
    for name in sorted(job.last.manifest.pairs.keys() - pairs.keys()) if job.last else ():
        old = _kept_before(job, name)
        job.changes += changes_between(name, old, {})
        if job.same_settings("formats"):
            job.findings += guards.lost_pairs(name, len(old), len(old), 0, 0, job.limits)
    job.judge()
    quality = _quality(job, result)
    job.findings += guards.worse_quality(quality, job.limits)
    job.judge()
    manifest = Manifest(
        number=next_number(job.context.workspace),
        created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        lexweave=__version__,
        previous=job.last.number if job.last else None,
        settings=job.settings,
        sources=job.sources,
        inputs=job.inputs,
        verdicts=job.verdicts,
        stranded=list(_stranded(job.pipeline)),
        pairs=pairs,
        quality=quality,
        accepted=[str(finding) for finding in job.findings],
    )
    return _as_new_baseline(manifest) if job.accept else manifest


def _kept_before(job: _Update, name: str) -> Kept:
    try:
        return kept_in(job.last, name) if job.last else {}
    except InputError as error:
        job.pipeline.progress.note(f"warning: {error}, so every pair counts as added")
        return {}


def _assess_pair(job: _Update, done: PairResult) -> PairRecord:
    name, languages, file = done.pair.name, (done.pair.source, done.pair.target), done.files[0]
    old, new = _kept_before(job, name), read_kept(file)
    rulings = rulings_on(languages, job.pipeline.verdicts)
    rejected = {words for words, verdict in rulings.items() if not verdict.accepted}
    most = count = len(new) + len(rejected)
    last = job.last.manifest if job.last else None
    if last and name in last.pairs and job.same_settings("pairs", "formats"):
        most, removed = last.pairs[name].most_pairs, len(old.keys() - new.keys() - rejected)
        losses = list(guards.lost_pairs(name, removed, len(old), count, most, job.limits))
        if last.inputs != job.inputs or last.verdicts == job.verdicts:
            job.findings += losses
        elif losses:  # what the verdicts alone bring about, rivals included, was meant
            most = count
    _note_unwritten(job, rulings, new)
    changes = changes_between(name, old, new)
    job.changes += changes
    most = count if job.accept else max(most, count)
    return PairRecord(languages=languages, file=file.name, pairs=len(new), most_pairs=most, **tally(changes))


def _note_unwritten(job: _Update, rulings: Mapping[tuple[str, str], Verdict], kept: Kept) -> None:
    if left_out := [verdict for words, verdict in rulings.items() if verdict.accepted and words not in kept]:
        job.pipeline.progress.note(
            f"{len(left_out):,} accepted pairs are not written, because a source already lists them; "
            f"the first is {describe(left_out[0])}"
        )


def _quality(job: _Update, result: Result) -> Quality | None:
    last = job.last.manifest if job.last else None
    if last and (last.inputs, last.lexweave) == (job.inputs, __version__):  # verdicts play no part in it
        return last.quality
    from lexweave.releases.quality import measure_quality

    before = last.quality if last else None
    if before and last and any(last.settings.get(name) != job.settings[name] for name in asdict(job.plan.settings)):
        before = before.model_copy(update={"best_f1": 0.0})
    return measure_quality(job.pipeline, [done.pair for done in result.pairs], before)


def _stranded(pipeline: Pipeline) -> list[Verdict]:
    def is_known(language: str, word: str) -> bool:
        return pipeline.graph.value().find(language, word) is not None

    return [
        v for v in pipeline.verdicts if not (is_known(v.source_lang, v.source) and is_known(v.target_lang, v.target))
    ]


def _as_new_baseline(manifest: Manifest) -> Manifest:
    sources = {name: old.model_copy(update={"most_entries": old.entries}) for name, old in manifest.sources.items()}
    quality = manifest.quality and manifest.quality.model_copy(update={"best_f1": manifest.quality.f1})
    return manifest.model_copy(update={"sources": sources, "quality": quality})
