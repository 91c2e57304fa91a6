"""`lexweave review`."""

import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import remark, say
from lexweave.cli.verdicts import AuthorOption
from lexweave.project.context import locate
from lexweave.project.pairs import named_pair
from lexweave.review.prepare import Builds, corpus_for, only_pair
from lexweave.review.server import ReviewServer
from lexweave.review.session import Review
from lexweave.workflow.stored import remedy


def review(
    pair: Annotated[str | None, typer.Argument(metavar="[PAIR]", help="Default: the only pair that is built.")] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Put this text's frequent words first. Default: the project's corpus."),
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The corpus's, if it is misdetected.")] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 is any free port.")] = 0,
    launch: Annotated[bool, typer.Option("--open", help="Open the page in the default browser.")] = False,
    author: AuthorOption = "",
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
) -> None:
    """Correct the entries on a local page."""
    context = locate(workspace, project)
    named = named_pair(pair or only_pair(context))
    with shown_progress() as progress:
        builds = Builds(context, named, corpus_for(context, named, corpus, encoding), progress)
    for note in builds.current.notes:
        remark(f"note: {note}")
    with ReviewServer(Review(builds, author), port) as server, suppress(KeyboardInterrupt):
        pairs = len(builds.current.questions)
        remark(f"{pairs:,} pairs to review. Verdicts go to {context.verdicts}. Press Ctrl-C to stop.")
        say(server.address)
        sys.stdout.flush()
        if launch:
            webbrowser.open(server.address)
        server.serve_forever()
    remark(f"\nRun {remedy(context)} to bring the output in line with the verdicts.")
