"""`lexweave suggest`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import PathsArgument, expands
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import say
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import InputError, LexweaveError
from lexweave.project.pairs import named_pair
from lexweave.project.plan import plan_for
from lexweave.store.writing import is_one_of, require_writable, writing
from lexweave.suggest.asking import ask
from lexweave.suggest.chat import KEY_VARIABLE, ChatServer
from lexweave.suggest.program import Program
from lexweave.suggest.questions import as_lexicons, language_in, questions_for, with_candidates
from lexweave.suggest.translator import Translator
from lexweave.text.languages import language_code
from lexweave.workflow.run import pipeline_for

_URL_HELP = f"A server with OpenAI's chat interface, such as http://localhost:11434/v1. Any key goes in {KEY_VARIABLE}."
_FROM_HELP = "The language to send: that of the glosses, or of the headwords. Default: that of most glosses."


@expands(options=source_options)
def suggest(
    paths: PathsArgument,
    pair_name: Annotated[str, typer.Option("--pair", metavar="SRC-TGT", help="The pair to infer, such as tet-fra.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The table to write or complete, a .tsv or .csv.")],
    command: Annotated[
        str | None, typer.Option(metavar="'PROGRAM ARGS'", help="A program that translates lines into lines.")
    ] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help=_URL_HELP)] = None,
    model_name: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model that the server should use.")
    ] = None,
    language: Annotated[str | None, typer.Option("--from", metavar="LANG", help=_FROM_HELP)] = None,
    batch: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Questions at a time. Default: 500, or 20 with --url.")
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.001, max=1e6, help="For one batch.")] = 600,
    *,
    options: SourceOptions,
) -> None:
    """Ask a translator for each sense's gloss, or else each headword, and write its answers for --evidence.

    Run it again to go on after a stop, or to ask about the senses that are new or changed.
    """
    if (command is None) == (url is None) or (url is None) != (model_name is None):
        raise LexweaveError("name one translator: --command 'PROGRAM ARGS', or --url URL with --model-name NAME")
    if output.suffix.lower() not in (".tsv", ".csv", ".txt", ""):
        raise InputError(output, "the answers are a table of text; give --output a name that ends in .tsv or .csv")
    pair, plan = named_pair(pair_name), plan_for(paths, options)
    plan = replace(plan, passed_over=tuple(path for path in plan.passed_over if not is_one_of(path, [output])))
    require_writable(output, inputs := [source.path for source in plan.sources])
    with shown_progress() as progress:
        translator: Translator
        if url is not None and model_name is not None:
            translator = ChatServer(url, model_name, pair.target, timeout, progress, batch)
        else:
            translator = Program(command or "", pair.target, timeout, batch)
        given = language_code(language) if language else language_in(command or "", pair)
        pipeline = pipeline_for(plan, progress=progress)
        if lexicons := as_lexicons(plan, pipeline, pair, given):
            pipeline = pipeline_for(lexicons)
            pipeline.ingest()
            pipeline.progress = progress  # the user has heard what there is to say of the files
        if not (questions := questions_for(pipeline, pair, given, for_model=bool(url))):
            raise LexweaveError(f"no {pair.source} sense has a gloss to ask about")
        hints = partial(with_candidates, pipeline=pipeline, pair=pair) if url else list
        tally = ask(questions, hints, translator, pair, output, partial(writing, output, progress, inputs), progress)
    counts = {"had an answer already": tally.earlier, "have no translation": tally.unknown}
    counts["got a malformed answer, and will be asked again next time"] = tally.failed
    others = "".join(f"; {count:,} {fate}" for fate, count in counts.items() if count)
    say(f"Of {len(questions):,} questions, {tally.translated:,} were translated now{others}.")
    say(f"The answers are in {output}. Give that file to `lexweave run` as --evidence.")
