"""Puts outputs in a workspace, and sets aside those that are edited or out of date."""

import glob
import os
import shutil
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from lexweave.progress import Progress
from lexweave.store.files import file_digest, has_digest, naming_failures, replacing
from lexweave.store.workspace import Workspace
from lexweave.store.writing import move_aside


def set_aside(path: Path, workspace: Workspace, progress: Progress) -> None:
    if not os.path.lexists(path):
        return
    place = move_aside(path, workspace)
    progress.note(
        f"warning: {path} was not as lexweave wrote it, and is now {place}. "
        "Corrections last only as verdicts: see `lexweave accept` and `lexweave reject`"
    )


def retire_outdated(
    coming: Mapping[Path, Path], workspace: Workspace, progress: Progress, spared: Iterable[Path] = ()
) -> None:
    """Set aside what runs wrote of a pair in formats that are no longer asked for, before its TSV changes.

    `coming` gives each output's place and its new content.
    """
    for table, new in coming.items():
        if table.suffix == ".tsv" and table.is_file() and not has_digest(table, file_digest(new)):
            kept = {*coming, *spared}
            retire(table, workspace, progress, "is out of date", "Ask for its format to renew it", kept)


def retire(
    table: Path, workspace: Workspace, progress: Progress, reason: str, advice: str, spared: Container[Path] = ()
) -> None:
    """Set aside a pair's TSV, and what runs wrote beside it."""
    turned = "-".join(table.stem.split("-")[::-1])  # a merged bidix keeps its own order of the languages
    patterns = f"{glob.escape(table.stem)}.*", f"{glob.escape(turned)}.merged.dix"
    for path in sorted(path for pattern in patterns for path in table.parent.glob(pattern)):
        if path not in spared and workspace.ledger.has(path):
            progress.note(f"warning: {path} {reason}, and is now {move_aside(path, workspace)}. {advice}")


def copy_output(source: Path, destination: Path, workspace: Workspace, progress: Progress) -> Path:
    """Put a checkpoint's file in the workspace, and set aside any file of the user's that is there."""
    workspace.ledger.add(digest := file_digest(source))
    if not has_digest(destination, digest):
        with naming_failures(destination), replacing(destination) as draft:
            shutil.copyfile(source, draft)
            if not workspace.ledger.has(destination):
                set_aside(destination, workspace, progress)
    return destination
