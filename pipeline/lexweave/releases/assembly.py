"""Gathers a release's files: the dictionaries, the changes, the verdicts and the report."""

import shutil
from collections.abc import Sequence
from typing import Any

from lexweave.dictionary.verdicts import Verdict, describe
from lexweave.project.verdicts import VERDICTS_FILE, record_verdicts
from lexweave.releases.changes import KINDS, Change, change_lines
from lexweave.releases.folders import Release, drafting, seal
from lexweave.releases.manifest import Manifest
from lexweave.report.summary import Summary, write_report
from lexweave.store.workspace import Workspace
from lexweave.workflow.run import PairResult, Result

CHANGES = "changes.tsv"
REPORT = "report.html"
_STRANDED_SHOWN = 20


def assemble(
    workspace: Workspace, manifest: Manifest, result: Result, changes: Sequence[Change], verdicts: Sequence[Verdict]
) -> Release:
    files = [path for done in result.pairs for path in done.files]
    with drafting(workspace) as draft:
        for path in files:
            shutil.copyfile(path, draft / path.name)
        (draft / CHANGES).write_text("".join(f"{line}\n" for line in change_lines(changes)), "utf-8", newline="\n")
        record_verdicts(draft / VERDICTS_FILE, verdicts)
        write_report(draft / REPORT, _summary(manifest, result, changes))
        return seal(workspace, draft, manifest, [path.name for path in files])


def _summary(manifest: Manifest, result: Result, changes: Sequence[Change]) -> Summary:
    diff: dict[str, dict[str, list[dict[str, Any]]]] = {}
    for change in sorted(changes, key=_interest, reverse=True):
        row = {"source": change.source, "target": change.target, "before": change.before, "after": change.after}
        diff.setdefault(change.pair, {kind: [] for kind in KINDS})[change.change].append(row)
    sources = [
        {"source": name, "entries": source.entries, "skipped": source.skipped, "licence": source.licence}
        | {"SHA-256": next(iter(source.sha256.values()))[:12]}
        for name, source in manifest.sources.items()
    ]
    return Summary(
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
