"""Reads a project's sources and verdicts, and compares them with those of earlier releases."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa

from lexweave.errors import InputError
from lexweave.formats.registry import detect_format, source_files
from lexweave.formats.streams import BLOCK, open_binary, zip_members
from lexweave.project.file import GuardLimits
from lexweave.project.plan import Source
from lexweave.project.sources import Found
from lexweave.project.verdicts import accounted_for
from lexweave.releases import guards
from lexweave.releases.folders import Release, text_digest
from lexweave.releases.guards import Finding, GuardError
from lexweave.releases.manifest import FORMAT, GuardRecord, SourceRecord
from lexweave.releases.sampling import Pairs, gone_for_each_present, pair_hashes, sample_of, share_gone
from lexweave.store.workspace import VERDICTS_FILE
from lexweave.version import __version__
from lexweave.workflow.ingest import Input
from lexweave.workflow.pipeline import Pipeline

REPAIR = "Restore or repair each source. If it is meant to go, take it out of the project file, or out of its folder."
LAST_PAIRS = 8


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
    pipeline: Pipeline, found: Found, last: Release | None, last_pairs: Mapping[str, Pairs], limits: GuardLimits
) -> tuple[dict[str, SourceRecord], dict[str, Pairs], list[GuardRecord]]:
    """Return each source's record for the next release, its pairs, and what the guards make of it by itself."""
    records, pairs, checks = {}, {}, list[GuardRecord]()
    upgraded = last and (last.manifest.format, last.manifest.lexweave) != (FORMAT, __version__)
    for read, source in zip(pipeline.inputs, found.sources, strict=True):
        name, facts = source.name, read.step.summary()
        before = last.manifest.sources.get(name) if last else None
        stated = {
            "origin": found.origins[name],
            "sha256": read.step.outside(),
            "options": asdict(source.options),
            "licence": facts["credit"][1],
            "entries": facts["entries"],
            "skipped": facts["skipped"],
        }
        blank = {"most_entries": facts["entries"], "sample": ""}
        record = SourceRecord.model_validate((before.model_dump() if before else blank) | stated)
        if record != before or upgraded or not last_pairs[name].is_whole:
            record, pairs[name], found_in_it = _examine(source, read.step.value().entries, record, before, limits)
            checks += found_in_it
        else:
            pairs[name] = last_pairs[name]
        checks.append(guards.shrunken(name, record, limits))
        records[name] = record
    return records, pairs, checks


def _examine(
    source: Source, entries: pa.Table, record: SourceRecord, before: SourceRecord | None, limits: GuardLimits
) -> tuple[SourceRecord, Pairs, list[GuardRecord]]:
    """Complete the record of a source that is new or may have changed."""
    words = {name: entries[name].to_pylist() for name in ("source_lang", "source", "target_lang", "target")}
    hashes = pair_hashes(*(zip(words[f"{side}_lang"], words[side], strict=True) for side in ("source", "target")))
    last_rows = np.argsort(entries["line"].to_numpy(), kind="stable")[-LAST_PAIRS:]
    ending, last_byte = [(words["source"][row], words["target"][row]) for row in last_rows], _last_byte(source.path)
    record = record.model_copy(
        update={
            "text_sha256": [text_digest(path) for path in source_files(source.path, source.options)],
            "sample": sample_of(hashes),
            "ending": ending if last_byte in b"\r\n" else [],
        }
    )
    is_read_anew = (
        before and record.is_same(before) and (record.sample, len(entries)) != (before.sample, before.entries)
    )
    if before is None or is_read_anew:  # by another lexweave, so that the old figures cannot be compared
        return record.as_baseline(), Pairs(hashes), []
    past, now = sample_of(hashes, before.past_sample or before.sample), record.entries
    sudden = guards.rewritten(
        source.name, share_gone(before.sample, hashes) * before.entries, before.entries, now, limits
    )
    most = max(before.most_entries, now)
    slow = guards.rewritten(source.name, gone_for_each_present(past, hashes) * now, most, now, limits)
    checks = [slow if sudden.passed else sudden]
    if before.ending and last_byte not in b"\r\n>":  # XML that can be read is whole
        present = set(zip(words["source"], words["target"], strict=True))
        if _is_cut(ending[-1], before.ending, [pair for pair in before.ending if pair not in present]):
            checks.append(guards.cut_off(source.name, ending[-1]))
    elif not (before.text_sha256 or last_byte in b"\r\n" or record.is_same(before)) and _is_text_table(source):
        checks.append(guards.perhaps_cut_off(source.name, ending[-1]))  # format 1 did not record how a file ends
    return record.model_copy(update={"past_sample": past, "most_entries": most}), Pairs(hashes), checks


def _is_text_table(source: Source) -> bool:
    return (source.options.format or detect_format(source.path)) in ("tsv", "csv", "muse")


def _last_byte(path: Path) -> bytes:
    """Return a file's last byte, or in UTF-16 that of its last character. An archive that opens is whole."""
    if len(zip_members(path)) > 1:
        return b"\n"
    end = b""
    with open_binary(path) as stream:
        while data := stream.read(BLOCK):
            end = (end + data[-2:])[-2:]
    return end.removesuffix(b"\0")[-1:]


def _is_cut(last: tuple[str, str], ending: list[tuple[str, str]], gone: list[tuple[str, str]]) -> bool:
    """Say whether the old ending is gone altogether, or the last pair is only the start of a pair of it."""
    return gone == ending or any(all(map(str.startswith, pair, last)) for pair in gone)


def survey_verdicts(path: Path, newest: Release | None) -> tuple[list[str], list[GuardRecord]]:
    """Return digests of the verdicts that releases had and the file has lost, and what the guard makes of that.

    The newest release counts even if it was rolled back, since a rollback takes no verdict back.
    """
    if newest is None:
        return [], []
    copy, had = newest.folder / VERDICTS_FILE, set(newest.manifest.lost_verdicts)
    with suppress(InputError):
        had |= accounted_for(copy)
    lost, total = had - accounted_for(path), len(had)
    if VERDICTS_FILE in newest.manifest.records and not had and not accounted_for(path):  # the copy is lost too
        return [], [guards.lost_verdicts(str(path), 1, 1, str(copy))]
    return sorted(lost), [guards.lost_verdicts(str(path), len(lost), total, str(copy))] if had else []
