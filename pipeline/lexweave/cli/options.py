"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexweave.project.settings import CONSISTENCIES, DEFAULT_THRESHOLD, METHODS
from lexweave.workers import Workers

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

WorkspaceOption = Annotated[Path, typer.Option("--workspace", metavar="DIR", help="Where outputs and checkpoints go.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
PairArgument = Annotated[str, typer.Argument(metavar="PAIR", help="The two languages, such as eng-fra.")]
PathsArgument = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Dictionaries, or folders of them.")]


def _choice(values: tuple[str, ...], help: str) -> Any:
    return typer.Option(metavar="|".join(values), help=f"{help} Default: {values[0]}.", show_default=False)


def settings_options(
    *,
    threshold: Annotated[
        float | None, typer.Option(metavar="P", help=f"The confidence that a pair needs. Default: {DEFAULT_THRESHOLD}.")
    ] = None,
    method: Annotated[str | None, _choice(METHODS, "How to find and score candidates.")] = None,
    consistency: Annotated[str | None, _choice(CONSISTENCIES, "How to decide between them.")] = None,
    one_to_one: Annotated[
        bool | None, typer.Option("--one-to-one/--many-to-many", help="Keep at most one translation of each word.")
    ] = None,
) -> dict[str, Any]:
    """The fields of Settings that the user gave."""
    given = {"threshold": threshold, "method": method, "consistency": consistency, "one_to_one": one_to_one}
    return {name: value for name, value in given.items() if value is not None}


def worker_options(
    *,
    threads: Annotated[int | None, typer.Option(metavar="N", min=1, help="Default: one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the block work on Dask.")] = None,
) -> "AbstractContextManager[Workers]":
    return _workers(threads, scheduler)


@contextmanager
def _workers(threads: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield Workers(threads)
        return
    from lexweave.cluster import cluster_workers

    with cluster_workers(scheduler) as workers:
        yield workers
