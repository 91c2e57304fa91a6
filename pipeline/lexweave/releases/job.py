"""What one update knows: its inputs, how they differ from the current release's, and what it has built."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from lexweave.errors import InputError
from lexweave.progress import Progress
from lexweave.project.context import Context
from lexweave.project.file import GuardLimits
from lexweave.project.plan import Plan
from lexweave.project.sources import find_project_sources, origins_of, plan_of
from lexweave.releases import guards
from lexweave.releases.changes import EVIDENCE, MODEL, VERSION, Kept, differences, read_kept
from lexweave.releases.folders import Release, readable_releases, text_digest
from lexweave.releases.guards import GuardError, findings_in
from lexweave.releases.manifest import GuardRecord, Inputs, verdicts_digest
from lexweave.releases.sampling import Pairs
from lexweave.releases.source_pairs import source_pairs_of
from lexweave.releases.survey import require_present, require_readable, survey_sources, survey_verdicts
from lexweave.version import __version__
from lexweave.workers import Workers
from lexweave.workflow.exporting import export_record
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.run import Result, build, pipeline_for, require_sources_apart


@dataclass
class Job:
    context: Context
    plan: Plan
    pipeline: Pipeline
    limits: GuardLimits
    last: Release | None  # the release that it would replace
    accept: bool
    inputs: Inputs
    pairs: dict[str, Pairs]  # of each source
    last_pairs: dict[str, Pairs]
    lost_verdicts: list[str]
    checks: list[GuardRecord]

    @cached_property
    def causes(self) -> dict[str, str]:
        """Describe how the inputs differ from those of the last release."""
        return differences(self.last.manifest, self.inputs) if self.last else {}

    @cached_property
    def rolled_back(self) -> list[int]:
        """Return the releases that the user went back from, to the last one."""
        later = readable_releases(self.context.workspace, self.last.number) if self.last else ()
        return sorted(release.number for release in later)

    @cached_property
    def result(self) -> Result:
        return build(self.pipeline, self.plan)

    @cached_property
    def outputs(self) -> dict[str, Kept]:
        return {done.pair.name: read_kept(done.files[0]) for done in self.result.pairs}

    def judge(self) -> None:
        """Raise GuardError if a check so far has failed, unless the user accepts the changes."""
        if (findings := findings_in(self.checks)) and not self.accept:
            upgrade = f"The cause may be that {self.causes[VERSION]}. " if VERSION in self.causes else ""
            raise GuardError(findings, upgrade + guards.ACCEPT)


def survey(
    context: Context,
    last: Release | None,
    accept: bool,
    passed_over: Mapping[str, str],
    workers: Workers | None,
    progress: Progress,
) -> Job:
    """Find out all that can be known before any inference. `passed_over` says why downloads are not used."""
    project, workspace = context.project, context.workspace
    assert project is not None
    limits, found = project.contents.guards, find_project_sources(project, workspace)
    require_present(found)
    plan = plan_of(project, found, context.verdicts)
    require_sources_apart(plan, workspace)
    pipeline = pipeline_for(plan, workspace, workers, progress)
    require_readable(pipeline, found)
    last_pairs = source_pairs_of(last) if last else {}
    sources, pairs, checks = survey_sources(pipeline, found, last, last_pairs, limits)
    sources = {name: s.model_copy(update={"last_good": passed_over.get(name, "")}) for name, s in sources.items()}
    lost, on_verdicts = survey_verdicts(context.verdicts, next(readable_releases(workspace), None))
    checks += [*guards.vanished(last.manifest.sources if last else {}, sources, origins_of(project)), *on_verdicts]
    inputs = Inputs(
        lexweave=__version__,
        settings=_settings(plan) | _other_files(plan),
        sources=sources,
        verdicts=verdicts_digest(pipeline.verdicts),
        verdict_count=len(pipeline.verdicts),
    )
    return Job(context, plan, pipeline, limits, last, accept, inputs, pairs, last_pairs, lost, checks)


def _settings(plan: Plan) -> dict[str, Any]:
    lists = {"pairs": plan.pairs, "formats": sorted(set(plan.formats))}
    thresholds = {"threshold": plan.settings.cut}
    if plan.settings.first_choice_cut != plan.settings.cut:
        thresholds["first_choice_threshold"] = plan.settings.first_choice_cut
    return lists | asdict(plan.settings) | thresholds | asdict(plan.filters) | export_record(plan)


def _other_files(plan: Plan) -> dict[str, str]:
    """Return a digest of each input that is no source."""
    files = [(MODEL, plan.model), ("the corpus", plan.export.corpus)]
    files += [(f"{EVIDENCE}{path.name}", path) for path in plan.evidence]
    digests = dict[str, str]()
    for name, path in files:
        if path and not path.is_file():
            raise InputError(path, "there is no such file")
        if path:
            digests[f"{name} ({len(digests)})" if name in digests else name] = text_digest(path)
    return digests
