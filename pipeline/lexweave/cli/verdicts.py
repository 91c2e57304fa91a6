"""`lexweave accept`, `reject` and `withdraw`, and `lexweave verdicts` for lists and review sheets."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from lexweave.cli.options import JsonOption, PairArgument
from lexweave.cli.output_files import output_file
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.dictionary.verdicts import Verdict, describe, ruling_word, subject_of
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.folders import SHEET_SUFFIX
from lexweave.project.context import Context, locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdict_file import COLUMNS, verdict_in
from lexweave.project.verdicts import read_notes, read_verdicts, record_verdicts
from lexweave.review.answers import listing, read_sheet, reversals
from lexweave.review.outputs import case_twins
from lexweave.review.sheets import sheet_rows, write_sheet
from lexweave.text.languages import split_pair
from lexweave.workflow.run import pipeline_for

verdicts = typer.Typer(
    help="List the verdicts, and exchange review sheets.", no_args_is_help=True, rich_markup_mode=None
)


def _ruling_command(ruling: str) -> Callable[..., None]:
    def command(
        pair: PairArgument,
        source: Annotated[str, typer.Argument(metavar="SOURCE", help="A word of the first language.")],
        target: Annotated[str, typer.Argument(metavar="TARGET", help="A word of the second.")],
        project: ProjectOption = None,
        workspace: WorkspaceOption = None,
    ) -> None:
        cells = (*split_pair(pair), source, target, "accept" if ruling == "accept" else "reject")
        act = _withdraw if ruling == "withdraw" else _rule
        act(locate(workspace, project), verdict_in(dict(zip(COLUMNS, cells, strict=True))))

    return command


accept, reject, withdraw = map(_ruling_command, ("accept", "reject", "withdraw"))


def _rule(context: Context, verdict: Verdict) -> None:
    record_verdicts(context.verdicts, [verdict])
    say(f"Recorded in {context.verdicts}: {describe(verdict)}. {_when(context)}")
    with suppress(LexweaveError, OSError):  # the verdict stands, whatever state the sources are in
        _warn_of_slips(context, verdict)
    _warn_of_twins(context, [verdict])


def _warn_of_twins(context: Context, recorded: list[Verdict]) -> None:
    rejected = [verdict for verdict in recorded if not verdict.accepted]
    with suppress(LexweaveError, OSError):
        if twins := case_twins(context.workspace, rejected, read_verdicts(context.verdicts)):
            lines = [f"{twin.source} - {twin.target}" for twin in twins]
            remark(f"warning: case counts, so these stay in the output unless you reject them too:{listing(lines)}")


def _warn_of_slips(context: Context, verdict: Verdict) -> None:
    step = pipeline_for(context.plan, context.workspace).graph
    if step.staleness():
        return
    graph, sides = step.value(), (verdict, verdict.flipped())
    source, target = words = [graph.find(side.source_lang, side.source) for side in sides]
    for side in (side for side, word in zip(sides, words, strict=True) if word is None):
        swapped = graph.find(side.target_lang, side.source) is not None
        hint = f", but one has it in {side.target_lang}. Are the words swapped?" if swapped else "."
        remark(f"warning: no source has {side.source!r} in {side.source_lang}{hint} If it is a slip, `withdraw` it")
    if not verdict.accepted and source is not None and target in graph.neighbours(source).tolist():
        remark(
            "warning: a source lists this pair, and goes on serving as evidence for other pairs. To stop that, "
            "correct the source; `lexweave explain` gives the file and line"
        )


def _withdraw(context: Context, verdict: Verdict) -> None:
    standing = [other for other in read_verdicts(context.verdicts) if subject_of(other) == subject_of(verdict)]
    if not standing:
        raise InputError(context.verdicts, "it has no verdict on that pair; `lexweave verdicts list` shows them all")
    record_verdicts(context.verdicts, (), standing)
    say(f"Withdrawn from {context.verdicts}: {describe(standing[0])}. {_when(context)}")


def _when(context: Context) -> str:
    return f"The outputs follow at the next `lexweave {'update' if context.project else 'run'}`."


@verdicts.command("list")
def list_verdicts(
    project: ProjectOption = None, workspace: WorkspaceOption = None, as_json: JsonOption = False
) -> None:
    """Check verdicts.tsv, and print the verdicts as lexweave reads them."""
    found = read_verdicts(locate(workspace, project).verdicts)
    if as_json:
        say_json([verdict._asdict() for verdict in found])
    else:
        say_table(COLUMNS, [(*verdict[:4], ruling_word(verdict)) for verdict in found])


@verdicts.command()
def sheet(
    pair: PairArgument,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Default: PAIR.review.xlsx.")] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N rows.")] = None,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write an XLSX sheet for a speaker: the pairs without a verdict, then the untranslated headwords."""
    path = file or Path(named_pair(pair).name + SHEET_SUFFIX)
    if os.path.lexists(path):
        raise InputError(path, "it exists already, and may hold verdicts; import it, move it, or name another file")
    if path.suffix.lower() != ".xlsx":
        raise InputError(path, "a review sheet is a workbook; end its name in .xlsx")
    destination = output_file(path, workspace=workspace, project=project)
    rows = sheet_rows(locate(workspace, project), pair, limit)
    with destination as draft:
        write_sheet(rows, draft)
    say(f"Wrote {len(rows):,} rows to {path}. When it is filled in: lexweave verdicts import {path}")


@verdicts.command("import")
def import_sheet(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A filled-in review sheet.")],
    overrule: Annotated[bool, typer.Option("--overrule", help="Let the sheet reverse standing verdicts.")] = False,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Record the verdicts, corrections and notes of a review sheet."""
    context = locate(workspace, project)
    found, notes = read_sheet(file, read_notes(context.verdicts))
    if not found and not notes:
        raise InputError(file, "its verdict column is empty; write accept or reject in it, and save the workbook")
    if (against := reversals(found, read_verdicts(context.verdicts))) and not overrule:
        raise InputError(
            file,
            f"nothing was imported, because it goes against these verdicts in {context.verdicts}; clear those rows, "
            f"or let the sheet win with --overrule:{listing(list(map(describe, against)))}",
        )
    record_verdicts(context.verdicts, found, notes=notes)
    accepted = sum(verdict.accepted for verdict in found)
    counts = f"{accepted:,} accepted, {len(found) - accepted:,} rejected, {len(notes):,} with a note"
    say(f"Recorded in {context.verdicts}: {counts}. {_when(context)}")
    _warn_of_twins(context, found)
