"""Lists the commands. A command's module is imported only when it runs, which keeps `--help` quick."""

import io
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lexweave.cli.terminal import complain
from lexweave.errors import LexweaveError
from lexweave.version import __version__

# name: its module in this folder, and its line in the help. The module has a function or a Typer of that name.
COMMANDS = {
    "demo": ("demo", "Infer English-French from a small sample."),
    "run": ("run", "Infer a dictionary, redoing only the stages that are stale."),
    "ingest": ("run", "Read the dictionaries."),
    "graph": ("run", "Join their words in one graph."),
    "propagate": ("run", "Spread translations through the graph to find candidates."),
    "score": ("run", "Weigh the evidence for and against each candidate."),
    "decide": ("run", "Keep or drop each candidate."),
    "entries": ("run", "File the translations under senses, and apply the verdicts."),
    "export": ("run", "Write the entries."),
    "status": ("run", "Say which stages are stale, and why."),
    "get": ("get", "Download the FreeDict dictionaries that help a pair most."),
    "suggest": ("suggest", "Ask a translator for each sense, and write its answers as evidence."),
    "fit": ("fit", "Adapt the model to your dictionaries."),
    "init": ("init", "Write a project file, lexweave.toml, in the current folder."),
    "update": ("update", "Redo what has changed in the project, and publish it."),
    "releases": ("releases", "List, compare, roll back and prune the releases."),
    "accept": ("verdicts", "Keep a pair in the dictionary for good."),
    "reject": ("verdicts", "Keep a pair out of the dictionary for good."),
    "withdraw": ("verdicts", "Take back the verdict on a pair."),
    "verdicts": ("verdicts", "List verdicts, arrange senses, and exchange review sheets."),
    "explain": ("explain", "Say why a pair of words is, or is not, in the dictionary."),
    "lookup": ("lookup", "List a word's translations, given and inferred."),
    "audit": ("audit", "Rank the entries of an input that the others contradict."),
    "review": ("review", "Accept and reject pairs on a local page."),
    "evaluate": ("evaluate", "Hide a dictionary, infer it again, and score the result."),
    "simulate": ("simulate", "Measure how many labels the SDP recovers from noisy edges."),
    "check": ("check", "Report what each dictionary holds, and what can be inferred."),
    "convert": ("convert", "Turn a dictionary into another format."),
}
_TAKE_WORDS = ("accept", "reject", "withdraw")  # which may start with a hyphen
_PLAIN: dict[str, Any] = {"add_completion": False, "pretty_exceptions_enable": False, "rich_markup_mode": None}


class _LazyGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in COMMANDS:
            module = import_module(f"lexweave.cli.{COMMANDS[name][0]}")
            command = getattr(module, name)
            holder = typer.Typer(**_PLAIN)
            if isinstance(command, typer.Typer):
                holder.add_typer(command, name=name)
            else:
                help = command.__doc__ or COMMANDS[name][1]
                holder.command(name, help=help, context_settings={"ignore_unknown_options": name in _TAKE_WORDS})(
                    command
                )
            self.commands[name] = typer.main.get_group(holder).commands[name]
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_LazyGroup, help="Infer new bilingual dictionaries from existing ones.", no_args_is_help=True, **_PLAIN
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"lexweave {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


for _name, (_, _line) in COMMANDS.items():
    app.command(_name, short_help=_line)(lambda: None)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a scheduler's locale may not hold every word
            stream.reconfigure(errors="backslashreplace")
    try:
        app(windows_expand_args=False)  # or ${NAME} in a URL would become the password itself
    except LexweaveError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
