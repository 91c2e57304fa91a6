"""`lexweave init`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import PAIR, expands, plan_options
from lexweave.cli.places import WorkspaceOption
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import say
from lexweave.dictionary.model import SourceOptions
from lexweave.project.plan import Plan
from lexweave.store.workspace import DEFAULT_WORKSPACE, PROJECT_FILE
from lexweave.workflow.init import init_project


@expands(given=plan_options, options=source_options)
def init(
    places: Annotated[list[str], typer.Argument(metavar="PATH...", help="Dictionaries, folders, globs or URLs.")],
    pairs: Annotated[list[str], PAIR],
    workspace: WorkspaceOption = None,
    *,
    given: dict[str, Any],
    options: SourceOptions,
) -> None:
    plan = Plan().amended(pairs=pairs, **given)
    with shown_progress() as progress:
        found = init_project(Path(PROJECT_FILE), places, options, plan, workspace or DEFAULT_WORKSPACE, progress)
    say(f"Wrote {PROJECT_FILE}: {len(found):,} sources, {sum(found.values()):,} entries. Next: lexweave update")
