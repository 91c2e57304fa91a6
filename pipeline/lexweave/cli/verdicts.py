"""`lexweave accept`, `reject` and `withdraw`, and `lexweave verdicts` for lists, senses and review sheets."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from lexweave.cli.bars import Lines
from lexweave.cli.options import JsonOption, PairArgument
from lexweave.cli.output_files import output_file
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import command, remark, say, say_json, say_table
from lexweave.dictionary.verdicts import Verdict, describe, ruling_word, subject_of
from lexweave.errors import InputError, LexweaveError
from lexweave.formats.folders import SHEET_SUFFIX
from lexweave.project.context import Context, locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdict_file import COLUMNS, read_file, words_in
from lexweave.project.verdicts import read_notes, read_verdicts, record_verdicts, verdicts_of
from lexweave.review.desk import Desk, Loader, any_entries, last_entries, words_only
from lexweave.review.entry import Change, Entry
from lexweave.review.outputs import case_variants, listing
from lexweave.review.typed import translations_in
from lexweave.text.languages import split_pair
from lexweave.text.pos import known_part_of_speech
from lexweave.text.spelling import normalise
from lexweave.workflow.stored import remedy

SENSE_HELP = "its number, as `lookup` shows it, or its definition, cue or gloss, or a part of one"

SourceArgument = Annotated[str, typer.Argument(metavar="SOURCE", help="A word of the first language.")]
TargetArgument = Annotated[str, typer.Argument(metavar="TARGET", help="A word of the second.")]
SenseOption = Annotated[
    str | None, typer.Option("--sense", metavar="TEXT_OR_NUMBER", help=f"Only this sense of SOURCE: {SENSE_HELP}.")
]
FromOption = Annotated[
    str | None, typer.Option("--sense", metavar="TEXT_OR_NUMBER", help="The sense that it leaves, if it is in several.")
]
NoteOption = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="A remark to keep with the verdict.")]
AuthorOption = Annotated[
    str, typer.Option("--author", metavar="NAME", envvar="LEXWEAVE_AUTHOR", help="Who gives the verdicts.")
]

verdicts = typer.Typer(
    help="List verdicts, arrange senses, and exchange review sheets.", no_args_is_help=True, rich_markup_mode=None
)
_TAKES_WORDS = {"ignore_unknown_options": True}  # which may start with a hyphen


def accept(
    pair: PairArgument,
    source: SourceArgument,
    target: TargetArgument,
    sense: SenseOption = None,
    pos: Annotated[str, typer.Option("--pos", metavar="POS", help="TARGET's part of speech.")] = "",
    usual: Annotated[bool, typer.Option("--usual", help="Put TARGET first, as the default translation.")] = False,
    note: NoteOption = None,
    author: AuthorOption = "",
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Keep a translation in the dictionary for good."""
    load: Loader = last_entries if sense is not None else any_entries if usual else words_only
    context, entry, target = _open(load, workspace, project, pair, source, target)
    key, pos = _key(entry, sense, target), pos and known_part_of_speech(pos)
    if not (words := translations_in(target, entry.is_word)):
        raise LexweaveError("a verdict needs its target")
    change = entry.correct(dict.fromkeys(words, True), key, pos, words[0] if usual else "")
    _record(context, entry, change, author, note, words)


def reject(
    pair: PairArgument,
    source: SourceArgument,
    target: TargetArgument,
    sense: SenseOption = None,
    note: NoteOption = None,
    author: AuthorOption = "",
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Keep a translation out of the dictionary for good."""
    load: Loader = words_only if sense is None else last_entries
    context, entry, target = _open(load, workspace, project, pair, source, target)
    _record(context, entry, entry.reject(target, _key(entry, sense, target)), author, note, [target])


def withdraw(
    pair: PairArgument,
    source: SourceArgument,
    target: TargetArgument,
    sense: SenseOption = None,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Take back the verdicts on a pair, or with --sense, the one for that sense."""
    load: Loader = words_only if sense is None else any_entries
    context, entry, target = _open(load, workspace, project, pair, source, target)
    subject = subject_of((*entry.words, target))
    lines = (line for line in read_file(context.verdicts).lines if line.decided)
    standing = [line.verdict for line in lines if subject_of(line.verdict) == subject]
    standing += [verdict for verdict in entry.clear(target, "").clear if subject_of(verdict) != subject]  # respelt
    if sense is not None:  # a sense that is gone is named by its key
        sensed = [verdict for verdict in standing if verdict.sense and verdict[:3] == entry.words]
        named = [verdict for verdict in sensed if verdict.sense == normalise(sense)]
        key = "" if named or not sensed else _key(entry, sense, target)
        standing = named or [verdict for verdict in sensed if key in (verdict.sense, entry.key_for(verdict.sense))]
    if not standing:
        about = "that pair" if sense is None else "that pair for that sense alone"
        raise InputError(context.verdicts, f"it has no verdict on {about}; `lexweave verdicts list` shows them all")
    _withdraw(context, standing)


@verdicts.command(context_settings=_TAKES_WORDS)
def move(
    pair: PairArgument,
    source: SourceArgument,
    target: TargetArgument,
    to: Annotated[str, typer.Argument(metavar="SENSE", help=f"Where it belongs: {SENSE_HELP}.")],
    sense: FromOption = None,
    author: AuthorOption = "",
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Move a translation to another sense."""
    context, entry, target = _open(last_entries, workspace, project, pair, source, target)
    _record(
        context,
        entry,
        entry.move(target, _key(entry, sense, target) or entry.place_of(target), _key(entry, to)),
        author,
    )


@verdicts.command(context_settings=_TAKES_WORDS)
def split(
    pair: PairArgument,
    source: SourceArgument,
    target: TargetArgument,
    cue: Annotated[str, typer.Argument(metavar="CUE", help="A few words that tell the new sense from the others.")],
    sense: FromOption = None,
    author: AuthorOption = "",
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Move a translation to a new sense."""
    context, entry, target = _open(last_entries, workspace, project, pair, source, target)
    _record(context, entry, entry.split(target, _key(entry, sense, target) or entry.place_of(target), cue), author)


@verdicts.command(context_settings=_TAKES_WORDS)
def join(
    pair: PairArgument,
    source: SourceArgument,
    sense: Annotated[str, typer.Argument(metavar="SENSE", help=f"A sense of SOURCE: {SENSE_HELP}.")],
    other: Annotated[str, typer.Argument(metavar="OTHER", help="The sense that becomes part of it.")],
    author: AuthorOption = "",
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Make two senses one."""
    context, entry, _ = _open(last_entries, workspace, project, pair, source)
    _record(context, entry, entry.join(_key(entry, other), _key(entry, sense)), author)


@verdicts.command(context_settings=_TAKES_WORDS)
def unjoin(
    pair: PairArgument,
    source: SourceArgument,
    sense: SenseOption = None,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Take back the joins of a word's senses."""
    context, entry, _ = _open(words_only if sense is None else last_entries, workspace, project, pair, source)
    if not (joins := entry.joins_of(_key(entry, sense))):
        raise InputError(context.verdicts, "it has no such join; `lexweave verdicts list` shows them all")
    _withdraw(context, joins)


def _open(
    load: Loader, workspace: Path | None, project: Path | None, pair: str, source: str, target: str = ""
) -> tuple[Context, Entry, str]:
    """Return the context, the headword's entry and the target, as lexweave spells them."""
    words = words_in(dict(zip(COLUMNS, (*split_pair(pair), source, target), strict=False)))
    context = locate(workspace, project)
    return context, Desk(context, load, Lines()).entry(words), words[3]


def _key(entry: Entry, sense: str | None, target: str = "") -> str:
    return "" if sense is None else entry.sense_named(sense, target).key


def _record(
    context: Context, entry: Entry, change: Change, author: str, note: str | None = None, noted: list[str] | None = None
) -> None:
    given = [verdict for verdict in change.add if noted is None or verdict.target in noted]
    notes = {(*verdict[:4], verdict.sense): note for verdict in given} if note is not None else None
    record_verdicts(context.verdicts, change.add, notes=notes, clear=change.clear, author=author)
    say(f"Recorded in {context.verdicts}: {'; '.join(map(describe, given))}. {_when(context)}")
    slips = (warning for verdict in given for warning in entry.slips_in(verdict))
    for warning in dict.fromkeys([*slips, *entry.problems_with(change)]):
        remark(f"warning: {warning}")
    _warn_of_variants(context, given)


def _withdraw(context: Context, standing: list[Verdict]) -> None:
    record_verdicts(context.verdicts, (), standing)
    say(f"Withdrawn from {context.verdicts}: {'; '.join(dict.fromkeys(map(describe, standing)))}. {_when(context)}")


def _warn_of_variants(context: Context, recorded: list[Verdict]) -> None:
    rejected = [verdict for verdict in recorded if not verdict.accepted]
    with suppress(LexweaveError, OSError):  # the verdict stands, whatever state the outputs are in
        if variants := case_variants(context.workspace, rejected, verdicts_of(read_file(context.verdicts))):
            lines = [f"{variant.source} - {variant.target}" for variant in variants]
            remark(f"warning: case counts, so these stay in the output unless you reject them too:{listing(lines)}")


def _when(context: Context) -> str:
    return f"The outputs follow at the next {remedy(context)}."


@verdicts.command("list")
def list_verdicts(
    project: ProjectOption = None, workspace: WorkspaceOption = None, as_json: JsonOption = False
) -> None:
    """Check verdicts.tsv, and print the verdicts as lexweave reads them."""
    found = read_verdicts(locate(workspace, project).verdicts)
    if as_json:
        say_json([verdict._asdict() for verdict in found])
    else:
        say_table((*COLUMNS, "sense", "pos"), [(*v[:4], ruling_word(v), v.sense, v.pos) for v in found])


@verdicts.command()
def sheet(
    pair: PairArgument,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Default: PAIR.review.xlsx.")] = None,
    order: Annotated[
        Literal["doubt", "dictionary"], typer.Option(help="The least sure senses first, or as the dictionary has them.")
    ] = "doubt",
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N rows.")] = None,
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write an XLSX sheet for a speaker, with a row for each sense."""
    from lexweave.review.sheets import sheet_rows, write_sheet

    named = named_pair(pair)
    path, languages = file or Path(named.name + SHEET_SUFFIX), (named.source, named.target)
    if os.path.lexists(path):
        raise InputError(path, "it exists already, and may hold verdicts; import it, move it, or name another file")
    if path.suffix.lower() != ".xlsx":
        raise InputError(path, "a review sheet is a workbook; end its name in .xlsx")
    destination, context = output_file(path, workspace=workspace, project=project), locate(workspace, project)
    read_verdicts(context.verdicts)  # refuses a contradiction
    inference, standing = Desk(context, last_entries, Lines()).open(languages)
    assert inference is not None
    rows = sheet_rows(inference, standing, order == "doubt", limit)
    with destination as draft:
        write_sheet(rows, draft)
    say(f"Wrote {len(rows):,} rows to {path}. When it is filled in: {command('verdicts', 'import', path)}")


@verdicts.command("import")
def import_sheet(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A filled-in review sheet.")],
    overrule: Annotated[bool, typer.Option("--overrule", help="Let the sheet reverse standing verdicts.")] = False,
    author: AuthorOption = "",
    project: ProjectOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Record the verdicts, corrections and notes of a review sheet."""
    from lexweave.review.answers import read_sheet

    context = locate(workspace, project)
    answers = read_sheet(file, Desk(context, any_entries, Lines()).entry, read_notes(context.verdicts))
    for warning in answers.warnings:
        remark(f"warning: {warning}")
    if not answers.given and not answers.notes:
        raise InputError(file, "its verdict column is empty; write accept or reject in it, and save the workbook")
    if answers.overturned and not overrule:
        raise InputError(
            file,
            f"nothing was imported, because it goes against these verdicts in {context.verdicts}; delete those rows, "
            f"or let the sheet win with --overrule:{listing(list(map(describe, answers.overturned)))}",
        )
    record_verdicts(context.verdicts, answers.change.add, (), answers.notes, answers.change.clear, author)
    given = [verdict for _, verdict in answers.given.values()]
    accepted = sum(verdict.accepted for verdict in given)
    counts = f"{accepted:,} accepted, {len(given) - accepted:,} rejected, {len(answers.notes):,} with a note"
    say(f"Recorded in {context.verdicts}: {counts}. {_when(context)}")
    _warn_of_variants(context, given)
