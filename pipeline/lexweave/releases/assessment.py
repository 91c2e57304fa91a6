"""Puts an update's changes before the guards, and makes the manifest of the release if they let it pass."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict
from datetime import UTC, datetime

from lexweave.dictionary.verdicts import Verdict, describe, judged_pairs
from lexweave.errors import InputError
from lexweave.project.spot_checks import estimate
from lexweave.releases import guards
from lexweave.releases.changes import EVIDENCE, MODEL, VERDICTS, VERSION, Change, Kept, changes_between, kept_in, tally
from lexweave.releases.folders import next_number
from lexweave.releases.guards import findings_in
from lexweave.releases.job import Job
from lexweave.releases.manifest import Manifest, PairRecord, Quality, SourceRecord
from lexweave.releases.quality import measure_quality
from lexweave.releases.sampling import NO_PAIRS, Pairs, gone_for_each_present, hashes_in, pair_hashes, sample_of
from lexweave.releases.source_pairs import counterpart
from lexweave.store.checkpoints import json_digest
from lexweave.workflow.pipeline import Pipeline
from lexweave.workflow.run import PairResult


def assess(job: Job) -> tuple[Manifest, list[Change]]:
    """Return the next release's manifest and its changes, or raise GuardError. The cheapest guards come first."""
    if any(finding.guard != "vanished" for finding in findings_in(job.checks)):
        job.judge()  # a vanished source may be a renamed one, whose damage must show before the user accepts
    sources = job.inputs.sources | dict(_judge_new_pairs(job))
    job.judge()
    built, changes, restarted = job.result.pairs, list[Change](), _restarted(job)
    pairs, quality = job.pipeline.workers.together(
        lambda: {done.pair.name: _assess_pair(job, done, changes, restarted) for done in built},
        lambda: _quality(job, "quality" in restarted),
    )
    for name in sorted(job.last.manifest.pairs.keys() - pairs.keys()) if job.last else ():
        old = _kept_before(job, name) or {}
        changes += changes_between(name, old, {})
        if "pairs" not in restarted and "pairs" not in job.causes:
            job.checks.append(guards.lost_pairs(name, len(old), len(old), 0, 0, job.limits))
    job.judge()
    if quality and "quality" not in restarted:
        job.checks.append(guards.worse_quality(quality, job.limits))
    job.judge()
    manifest = Manifest(
        **dict(job.inputs.model_copy(update={"sources": sources})),
        number=next_number(job.context.workspace),
        created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        previous=job.last.number if job.last else None,
        rolled_back=job.rolled_back,
        inputs=json_digest([job.inputs.settings, {name: [s.sha256, s.options] for name, s in sources.items()}]),
        stranded=_stranded(job.pipeline),
        lost_verdicts=job.lost_verdicts,
        pairs=pairs,
        quality=quality,
        guards=job.checks,
        restarted=restarted,
        accepted=[str(finding) for finding in findings_in(job.checks)],
    )
    return manifest.as_baseline() if job.accept else manifest, changes


def _judge_new_pairs(job: Job) -> Iterator[tuple[str, SourceRecord]]:
    """Check each changed source against the others, and yield its record with what they contradict."""
    changed = {}
    for name, source in job.inputs.sources.items() if job.last else ():
        assert job.last is not None
        former = counterpart(name, job.pairs, job.last_pairs) or ""
        before, old = job.last.manifest.sources.get(former), job.last_pairs.get(former, NO_PAIRS)
        if not (before and before.is_same(source)) and len(job.pairs[name].without(old)):
            doubted = Pairs(hashes_in(before.doubted if before else ""))  # they count as new until they are judged
            changed[name] = Pairs(old.without(doubted), old.bound)
    if not changed:
        return
    from lexweave.releases.contradictions import Witnesses

    # The graph replaces its checkpoint only when the build goes on, so after a refusal the last build can be reviewed.
    step = job.pipeline.graph
    graph = step.make() if step.staleness() else step.value()
    step.make = [graph].pop
    with job.pipeline.progress.task("Checking new pairs against the other dictionaries"):
        witnesses = Witnesses(graph, job.pairs)
        tallies = {name: witnesses.tallies(name, old) for name, old in changed.items()}
    for name, found in tallies.items():
        worst = max(found, key=lambda each: (not guards.contradicted(name, each, job.limits).passed, each.share))
        job.checks.append(check := guards.contradicted(name, worst, job.limits))
        sample = sample_of(worst.contradicted) if worst.share > job.limits.contradiction else ""
        marks = {"doubted": "", "contradicted": ""} | {"doubted" if check.passed else "contradicted": sample}
        yield name, job.inputs.sources[name].model_copy(update=marks)


def _restarted(job: Job) -> dict[str, str]:
    """Return the guards that cannot compare with the last release, because the user has changed the method, and why."""
    if job.last is None:
        return {}
    method = {*asdict(job.plan.settings), "first_choice_threshold", MODEL}
    settings = job.last.manifest.settings.keys() ^ job.inputs.settings.keys()
    choice = {*asdict(job.plan.filters), "with_listed", *(name for name in settings if name.startswith(EVIDENCE))}
    restarted = {"pairs": _causes_among(job, method | choice)}
    if job.last.manifest.quality:
        restarted["quality"] = _causes_among(job, method | {VERSION})
    return {guard: cause for guard, cause in restarted.items() if cause}


def _causes_among(job: Job, names: Collection[str]) -> str:
    return "; ".join(cause for name, cause in job.causes.items() if name in names)


def _kept_before(job: Job, name: str) -> Kept | None:
    try:
        return kept_in(job.last, name) if job.last else {}
    except InputError as error:
        job.pipeline.progress.note(f"warning: {error}, so the changes to {name} cannot be listed")
        return None


def _assess_pair(job: Job, done: PairResult, changes: list[Change], restarted: dict[str, str]) -> PairRecord:
    """Check one output for lost pairs, and add what has changed in it to `changes`."""
    name, languages = done.pair.name, (done.pair.source, done.pair.target)
    old, new = _kept_before(job, name), job.outputs[name]
    rulings = judged_pairs(languages, job.pipeline.current_verdicts)
    counted = new.keys() | {words for words, verdict in rulings.items() if not verdict.accepted}
    hashes = pair_hashes(*([(languages[side], words[side]) for words in counted] for side in (0, 1)))
    most, past = len(counted), sample_of(hashes)
    last = job.last.manifest.pairs.get(name) if job.last else None
    # What new verdicts or a new lexweave alone bring about was meant.
    meant = bool(job.causes) and job.causes.keys() <= {VERDICTS, VERSION}
    if last and (meant or "pairs" not in restarted):
        with_past, removed = sample_of(hashes, last.past_sample), len((old or {}).keys() - counted)
        gone = max(last.most_pairs - len(counted), gone_for_each_present(with_past, hashes) * len(counted))
        check = guards.lost_pairs(name, removed, len(old or ()), gone, max(most, last.most_pairs), job.limits)
        if meant and not check.passed:
            restarted["pairs"] = _causes_among(job, job.causes)
        else:
            job.checks.append(check)
        if check.passed and not job.accept and VERSION not in job.causes:
            most, past = max(most, last.most_pairs), with_past
    _note_unwritten(job, rulings, new)
    for note in done.summaries["export"]["notes"]:
        job.pipeline.progress.note(note)
    own = [] if old is None else changes_between(name, old, new)
    changes += own
    return PairRecord(
        languages=languages,
        file=done.files[0].name,
        pairs=len(new),
        most_pairs=most,
        past_sample=past,
        spot_check=str(estimate(job.context.verdicts, languages, new) or "") or None,
        compared=old is not None,
        **tally(own),
    )


def _note_unwritten(job: Job, rulings: Mapping[tuple[str, str], Verdict], kept: Kept) -> None:
    if left_out := [verdict for words, verdict in rulings.items() if verdict.accepted and words not in kept]:
        job.pipeline.progress.note(
            f"{len(left_out):,} accepted pairs are not written: a source already lists them, or their sense is gone; "
            f"the first is {describe(left_out[0])}"
        )


def _quality(job: Job, restart: bool) -> Quality | None:
    before = job.last.manifest.quality if job.last else None
    if job.last and job.causes.keys() <= {VERDICTS}:  # verdicts play no part in it
        return before
    if before and restart:
        before = before.model_copy(update={"best_f1": 0.0})
    return measure_quality(job.pipeline, [done.pair for done in job.result.pairs], before)


def _stranded(pipeline: Pipeline) -> list[Verdict]:
    """Return the verdicts on a word that no source has."""

    def is_known(language: str, word: str) -> bool:
        return pipeline.graph.value().find(language, word) is not None

    verdicts = (verdict for verdict in pipeline.current_verdicts if not verdict.joins)
    return [v for v in verdicts if not (is_known(v.source_lang, v.source) and is_known(v.target_lang, v.target))]
