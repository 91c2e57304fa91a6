"""`lexweave explain` and `lexweave lookup`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.cli.options import JsonOption, PairArgument
from lexweave.cli.places import ProjectOption, WorkspaceOption


def explain(
    pair: PairArgument,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A word of the first language.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A word of the second.")],
    paths: Annotated[int, typer.Option(metavar="N", min=1, help="Show at most so many paths.")] = 8,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say why a pair of words is, or is not, in the dictionary."""
    from lexweave.cli.explain_output import Printer

    Printer(pair, workspace, project, as_json).explain(source, target, paths)


def lookup(
    pair: PairArgument,
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word of the first language.")],
    everything: Annotated[bool, typer.Option("--all", help="Also list dropped and rejected candidates.")] = False,
    graphml: Annotated[Path | None, typer.Option(metavar="FILE", help="Write its neighbourhood as GraphML.")] = None,
    radius: Annotated[int, typer.Option(metavar="N", min=1, help="How many links the GraphML reaches.")] = 2,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List a word's translations, given and inferred. Exits with 1 if there are none."""
    from lexweave.cli.explain_output import Printer

    if not Printer(pair, workspace, project, as_json).lookup(word, everything, graphml, radius):
        raise typer.Exit(1)


def open_build(context: Any, pair: str) -> Any:
    from lexweave.cli.explain_output import open_build

    return open_build(context, pair)
