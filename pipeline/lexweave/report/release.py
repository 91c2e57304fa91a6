"""The report of a release: what changed, why, and whether to trust it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from lexweave.dictionary.verdicts import describe
from lexweave.releases.assembly import CHANGES, Contents
from lexweave.releases.changes import KINDS, RESCORED_BY, Change, differences, source_change, tally
from lexweave.releases.manifest import Manifest
from lexweave.report.page import Row, write_page
from lexweave.text.lists import some
from lexweave.workflow.run import PairResult

FIRST_ROWS = 20  # of each list of changes; the next ones are a click away
MOST_ROWS = 500  # so that the first release of a large dictionary still opens at once
_STRANDED_SHOWN = 20


def write_release_report(path: Path, contents: Contents) -> None:
    manifest, previous = contents.manifest, contents.previous
    causes = differences(previous, manifest) if previous else {}
    guards = [
        {"guard": record.guard, "subject": record.subject, "result": "passed" if record.passed else "overridden"}
        | {"measured": record.measured}
        for record in sorted(manifest.guards, key=lambda record: record.passed)
    ]
    write_page(
        path,
        "release.html",
        manifest=manifest,
        previous=previous,
        date=_date(manifest),
        previous_date=previous and _date(previous),
        totals=tally(contents.changes),
        causes=causes,
        changes=_changes_by_pair(contents.changes),
        guards=guards,
        verdicts=contents.verdict_changes,
        stranded=some([describe(verdict) for verdict in manifest.stranded], _STRANDED_SHOWN),
        sources=[_source(name, manifest, previous, name in causes) for name in manifest.sources],
        settings=[
            {"setting": name.replace("_", " "), "value": value}
            | {"before": previous.settings.get(name) if previous and name in causes else None}
            for name, value in manifest.settings.items()
        ],
        dictionaries=contents.result.graph["dictionaries"],
        stages={done.pair.name: _stages(contents, done) for done in contents.result.pairs},
        limits={"first": FIRST_ROWS, "most": MOST_ROWS, "rescored": RESCORED_BY},
        changes_file=CHANGES,
    )


def _date(manifest: Manifest) -> str:
    return f"{datetime.fromisoformat(manifest.created):%Y-%m-%d at %H:%M} UTC"


def _changes_by_pair(changes: Sequence[Change]) -> dict[str, dict[str, list[Row]]]:
    """Return the rows of each kind of change, with the largest moves of confidence first."""
    rows: dict[str, dict[str, list[Row]]] = defaultdict(lambda: {kind: [] for kind in KINDS})
    for change in sorted(changes, key=lambda change: (change.pair, -abs((change.after or 0) - (change.before or 0)))):
        row = {"source": change.source, "target": change.target, "before": change.before, "after": change.after}
        rows[change.pair][change.change].append(row)
    return rows


def _source(name: str, manifest: Manifest, previous: Manifest | None, changed: bool) -> Row:
    source, before = manifest.sources[name], previous.sources.get(name) if previous else None
    change = "" if not changed else source_change(before, source) if before else "new"
    row = {"source": name, "change": change, "entries": source.entries, "skipped": source.skipped}
    return row | {"licence": source.licence, "SHA-256": next(iter(source.sha256.values()))[:12]}


def _stages(contents: Contents, done: PairResult) -> dict[str, int]:
    return {
        "entries": sum(source.entries for source in contents.manifest.sources.values()),
        "words": contents.result.graph["words"],
        "links": contents.result.graph["links"],
        "candidates": done.summaries["propagate"]["candidates"],
        "kept": contents.manifest.pairs[done.pair.name].pairs,
    }
