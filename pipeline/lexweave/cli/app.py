"""Registers the commands. Their modules import the heavy libraries only when a command runs."""

import io
import sys

import typer

from lexweave.cli.audit import audit
from lexweave.cli.check import check
from lexweave.cli.convert import convert
from lexweave.cli.demo import demo
from lexweave.cli.evaluate import evaluate
from lexweave.cli.explain import explain, lookup
from lexweave.cli.process import tune_process
from lexweave.cli.project import init, update
from lexweave.cli.releases import releases
from lexweave.cli.review import review
from lexweave.cli.run import STAGE_HELP, run, stage_command, status
from lexweave.cli.simulate import simulate
from lexweave.cli.terminal import complain
from lexweave.cli.verdicts import RULING_HELP, WORDS_MAY_START_WITH_A_HYPHEN, ruling_command, verdicts
from lexweave.errors import LexweaveError

app = typer.Typer(
    help="Infer new bilingual dictionaries from existing ones.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


app.command()(demo)
app.command()(run)
for stage in STAGE_HELP:
    app.command()(stage_command(stage))
app.command()(status)
app.command()(init)
app.command()(update)
app.add_typer(releases, name="releases")
for ruling in RULING_HELP:
    app.command(context_settings=WORDS_MAY_START_WITH_A_HYPHEN)(ruling_command(ruling))
app.add_typer(verdicts, name="verdicts")
app.command()(explain)
app.command()(lookup)
app.command()(audit)
app.command()(review)
app.command()(evaluate)
app.command()(simulate)
app.command()(check)
app.command()(convert)


def launch() -> None:
    """`main`, as a process of its own."""
    tune_process()
    main()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a scheduler's locale may not hold every word
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except LexweaveError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
