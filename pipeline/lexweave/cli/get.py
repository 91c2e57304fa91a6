"""`lexweave get`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import expands
from lexweave.cli.places import ProjectOption
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import command, remark, say, say_table
from lexweave.dictionary.model import SourceOptions
from lexweave.errors import LexweaveError
from lexweave.project.catalogues.choice import choose
from lexweave.project.catalogues.copies import copy_in, is_current, require_installable
from lexweave.project.catalogues.freedict import FREEDICT
from lexweave.project.catalogues.offers import Offer
from lexweave.project.catalogues.wikdict import WIKDICT
from lexweave.project.context import has_project, locate_project
from lexweave.project.downloads import DownloadLimits
from lexweave.project.editing import add_source
from lexweave.project.file import DownloadSection
from lexweave.project.pairs import named_pair
from lexweave.project.source_options import stated
from lexweave.workflow.get import fetch_all, fetch_offers, own_sizes

FOLDER = "dictionaries"


@expands(options=source_options)
def get(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help="Dictionaries that you have.")] = None,
    pairs: Annotated[
        list[str] | None, typer.Option("--pair", metavar="PAIR", help="Such as eng-fra. Default: the project's.")
    ] = None,
    into: Annotated[Path | None, typer.Option(metavar="DIR", help=f"Default: {FOLDER}.")] = None,
    catalogue: Annotated[str, typer.Option(metavar="URL", help="A mirror's freedict-database.json.")] = FREEDICT,
    wikdict: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="A mirror of WikDict's TEI folder. Default: its own, or none with --catalogue."
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the choice.")] = False,
    project: ProjectOption = None,
    *,
    options: SourceOptions,
) -> None:
    found = locate_project(None, project).project if has_project(project) else None
    wanted = [named_pair(name) for name in pairs or (found.contents.pairs if found else ())]
    if not wanted:
        raise LexweaveError("say which dictionary you want, as in --pair eng-fra")
    into = into or (found.folder if found else Path()) / FOLDER
    require_installable(into)
    wikdict = wikdict or (WIKDICT if catalogue == FREEDICT else None)
    limits = DownloadLimits(**(found.contents.downloads if found else DownloadSection()).model_dump())
    with shown_progress() as progress:
        own = own_sizes(paths or [], options, found, into, progress)
        offers = fetch_offers(catalogue, wikdict, wanted, own, limits, progress)
    chosen: dict[Offer, str] = {}
    for pair in wanted:
        choice = choose(pair, offers, own)
        chosen |= choice.offers
        if not choice.routes:
            remark(f"warning: no third language joins {pair.name}, so nothing can be inferred beyond what is listed")
    if not chosen:
        say("The catalogue has nothing that would add much to your own dictionaries for this.")
        return
    stale = [offer for offer in chosen if not is_current(offer, into / offer.folder)]
    _show_choice(chosen, stale)
    if dry_run:
        return
    with shown_progress() as progress:
        fetch_all(stale, into, limits, progress)
    _show_licences(list(chosen), into)
    if found and add_source(found, into):
        say(f"Added {into} to the sources in {found.path}.")
    if found:
        say(f"Next: {command('update', *(['--project', project] if project else []))}")
    else:
        words = [*dict.fromkeys([*(paths or ()), into]), *(word for pair in wanted for word in ("--pair", pair.name))]
        words += [*_as_arguments(options), *["--with-listed"] * ("direct" in chosen.values())]
        say(f"Next: {command('run', *words)}")


def _as_arguments(options: SourceOptions) -> Iterator[str]:
    for name, value in stated(options).items():
        option = "--input-format" if name == "format" else f"--{name.replace('_', '-')}"
        if isinstance(value, dict):
            yield from (f"{option}={label}={meaning}" for label, meaning in value.items())
        else:
            yield f"{option}={','.join(value) if isinstance(value, tuple) else value}"


def _show_choice(chosen: dict[Offer, str], stale: list[Offer]) -> None:
    rows = [
        (
            offer.folder + f" (listed as {offer.listed_as})" * (offer.listed_as != offer.name),
            f"{offer.headwords:,}" if offer.sha512 else f"about {float(f'{offer.headwords:.2g}'):,.0f}",
            decimal(offer.size),
            reason,
            "to fetch" if offer in stale else "up to date",
        )
        for offer, reason in chosen.items()
    ]
    say_table(("dictionary", "headwords", "size", "why", "state"), rows)
    say(f"{decimal(sum(offer.size for offer in stale))} to fetch." if stale else "Nothing has changed.")


def _show_licences(offers: list[Offer], into: Path) -> None:
    by_licence: dict[str, list[str]] = {}
    for offer in offers:
        copy = copy_in(into / offer.folder)
        by_licence.setdefault((copy and copy.licence) or "not stated; see its folder", []).append(offer.folder)
    say("Licences, which bind what you infer from them too:")
    for licence, names in by_licence.items():
        say(f"  {', '.join(names)}: {licence}")
