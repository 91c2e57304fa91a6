"""Finds and reads the tables that a workspace holds for a language pair."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexweave.dictionary.verdicts import Verdict, judged_pairs
from lexweave.errors import InputError, LexweaveError
from lexweave.releases.changes import output_rows
from lexweave.store.workspace import Workspace
from lexweave.text.languages import parse_pair
from lexweave.text.lists import some

_LISTED = 20


def listing(lines: list[str]) -> str:
    """Return the first lines of a list, indented below a message."""
    return "\n  " + some(lines, _LISTED, "\n  ")


def outputs_of(workspace: Workspace, languages: tuple[str, str]) -> Iterator[Path]:
    """Yield the pair's dictionaries, however its name is spelt."""
    for path in sorted(workspace.root.glob("*-*.tsv")):
        with suppress(LexweaveError):
            if "." not in path.stem and parse_pair(path.stem) == languages:
                yield path


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    """Name the table if the block fails to read it, since the user may have edited it."""
    try:
        yield
    except (ValueError, KeyError):
        raise InputError(path, "it is not as lexweave wrote it; update or run again") from None


def case_variants(workspace: Workspace, rejected: list[Verdict], standing: list[Verdict]) -> list[Verdict]:
    """Return the pairs of the outputs that have no verdict, and differ from a rejected pair in case alone."""
    variants = set[Verdict]()
    for languages in {verdict[:2] for verdict in rejected}:
        folded = {(source.casefold(), target.casefold()) for source, target in judged_pairs(languages, rejected)}
        ruled = judged_pairs(languages, standing)
        for order, sides in ((languages, ("source", "target")), (languages[::-1], ("target", "source"))):
            for path in outputs_of(workspace, order):
                with naming_damage(path):
                    pairs = {(row[sides[0]], row[sides[1]]) for row in output_rows(path)} - ruled.keys()
                variants |= {
                    Verdict(*languages, a, b, False) for a, b in pairs if (a.casefold(), b.casefold()) in folded
                }
    return sorted(variants)
