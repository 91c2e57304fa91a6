"""Reads a project's sources, and compares them with those of the last release."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from lexweave.errors import InputError
from lexweave.project.file import GuardLimits
from lexweave.project.sources import Found
from lexweave.releases import guards
from lexweave.releases.guards import Finding, GuardError
from lexweave.releases.manifest import SourceRecord
from lexweave.releases.sampling import pair_hashes, sample_of, share_gone
from lexweave.workflow.ingest import Input
from lexweave.workflow.pipeline import Pipeline

REPAIR = "Restore or repair each source. If it is meant to go, take it out of the project file, or out of its folder."


def require_present(found: Found) -> None:
    if found.missing:
        raise GuardError([Finding("vanished", name, "there is no dictionary there") for name in found.missing], REPAIR)


def require_readable(pipeline: Pipeline, found: Found) -> None:
    try:
        pipeline.ingest()
    except (InputError, OSError):
        sources = zip(pipeline.inputs, found.sources, strict=True)
        if findings := [finding for read, source in sources for finding in _unreadable(read, source.path)]:
            raise GuardError(findings, REPAIR) from None
        raise


def _unreadable(source: Input, path: Path) -> Iterator[Finding]:
    try:
        source.step.summary()
    except InputError as error:
        yield Finding("unreadable", source.name, f"line {error.line}: {error.problem}" if error.line else error.problem)
    except OSError as error:
        if str(error.filename) != str(path):  # the fault lies in the workspace
            raise
        yield Finding("unreadable", source.name, f"cannot be read: {error.strerror}")


def survey_sources(
    pipeline: Pipeline, found: Found, old: Mapping[str, SourceRecord], limits: GuardLimits
) -> tuple[dict[str, SourceRecord], list[Finding]]:
    """Each source's record for the next release, and what the guards find in it."""
    records, findings = {}, list[Finding]()
    for read, source in zip(pipeline.inputs, found.sources, strict=True):
        before, facts = old.get(source.name), read.step.summary()
        record = SourceRecord(
            origin=found.origins[source.name],
            sha256=read.step.outside(),
            options={name: _as_json(value) for name, value in asdict(source.options).items()},
            licence=facts["credit"][1],
            entries=facts["entries"],
            skipped=facts["skipped"],
            most_entries=max(facts["entries"], before.most_entries if before else 0),
            sample=before.sample if before else "",
        )
        if record != before:
            hashes = pair_hashes(read.step.value().entries)
            record = record.model_copy(update={"sample": sample_of(hashes)})
            if before:
                findings += guards.rewritten(source.name, before, record, share_gone(before.sample, hashes), limits)
        findings += guards.shrunken(source.name, record, limits)
        records[source.name] = record
    return records, findings


def _as_json(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
