"""The report of a release."""

from pathlib import Path
from typing import Any

from lexweave.dictionary.verdicts import Verdict, describe
from lexweave.releases.assembly import Contents
from lexweave.releases.changes import KINDS, Change
from lexweave.releases.manifest import Manifest
from lexweave.report.summary import Summary, write_report
from lexweave.workflow.run import PairResult, Result

_STRANDED_SHOWN = 20


def write_release_report(path: Path, contents: Contents) -> None:
    manifest, _, result, changes, _ = contents
    diff: dict[str, dict[str, list[dict[str, Any]]]] = {}
    for change in sorted(changes, key=_interest, reverse=True):
        row = {"source": change.source, "target": change.target, "before": change.before, "after": change.after}
        diff.setdefault(change.pair, {kind: [] for kind in KINDS})[change.change].append(row)
    sources = [
        {"source": name, "entries": source.entries, "skipped": source.skipped, "licence": source.licence}
        | {"SHA-256": next(iter(source.sha256.values()))[:12]}
        for name, source in manifest.sources.items()
    ]
    summary = Summary(
        title=f"Release {manifest.number}",
        dictionaries=result.graph["dictionaries"],
        pairs=[pair.languages for pair in manifest.pairs.values()],
        evaluations=[manifest.quality.evaluation] if manifest.quality else [],
        stages={done.pair.name: _stages(manifest, result, done) for done in result.pairs},
        sources=sources,
        settings=manifest.settings,
        diff=diff,
        notes=_notes(manifest),
    )
    write_report(path, summary)


def _interest(change: Change) -> float:
    return abs((change.after or 0) - (change.before or 0))


def _stages(manifest: Manifest, result: Result, done: PairResult) -> dict[str, int]:
    return {
        "entries": sum(source.entries for source in manifest.sources.values()),
        "words": result.graph["words"],
        "links": result.graph["links"],
        "candidates": done.summaries["propagate"]["candidates"],
        "kept": manifest.pairs[done.pair.name].pairs,
    }


def _notes(manifest: Manifest) -> list[str]:
    notes = [f"Accepted despite a guard: {finding}." for finding in manifest.accepted]
    if manifest.previous:
        notes.append(f"Changes are counted from release {manifest.previous}.")
    if not manifest.quality:
        notes.append("No dictionary of this project can be hidden and inferred again, so quality was not measured.")
    if manifest.stranded:
        first = "; ".join(describe(Verdict(*verdict)) for verdict in manifest.stranded[:_STRANDED_SHOWN])
        notes.append(f"Verdicts that are kept, on a word that no source has ({len(manifest.stranded):,}): {first}.")
    return notes
