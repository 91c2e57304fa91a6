"""Gathers a release's files: the dictionaries, the changes, the verdicts and the report."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lexweave.dictionary.verdicts import Verdict
from lexweave.project.verdicts import write_verdicts
from lexweave.releases.changes import Change, change_lines
from lexweave.releases.folders import Release, seal
from lexweave.releases.manifest import Manifest
from lexweave.releases.sampling import Pairs
from lexweave.releases.source_pairs import write_source_pairs
from lexweave.store.files import LOCK, drafting
from lexweave.store.workspace import VERDICTS_FILE, Workspace
from lexweave.workflow.run import Result

CHANGES = "changes.tsv"
REPORT = "report.html"


class Contents(NamedTuple):
    manifest: Manifest
    previous: Manifest | None  # of the release that this one replaces
    result: Result
    changes: Sequence[Change]
    verdicts: Sequence[Verdict]
    verdict_changes: Sequence[str]
    source_pairs: Mapping[str, Pairs]


ReportWriter = Callable[[Path, Contents], None]


def assemble(workspace: Workspace, contents: Contents, write_report: ReportWriter) -> Release:
    files = [path for done in contents.result.pairs for path in done.files]
    with drafting(workspace.releases / "release") as draft:
        for path in files:
            shutil.copyfile(path, draft / path.name)
        lines = change_lines(contents.changes)
        (draft / CHANGES).write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
        write_verdicts(draft / VERDICTS_FILE, contents.verdicts)
        (draft / LOCK).unlink(missing_ok=True)
        write_source_pairs(contents.source_pairs, draft)
        write_report(draft / REPORT, contents)
        return seal(workspace, draft, contents.manifest, [path.name for path in files])
