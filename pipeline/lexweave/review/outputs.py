"""Finds and reads the tables that a workspace holds for a language pair."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lexweave.dictionary.verdicts import Verdict, rulings_on
from lexweave.errors import InputError, LexweaveError
from lexweave.releases.changes import output_rows
from lexweave.store.workspace import Workspace
from lexweave.text.languages import parse_pair


def outputs_of(workspace: Workspace, languages: tuple[str, str]) -> Iterator[Path]:
    """The pair's dictionaries, however its name is spelt."""
    for path in sorted(workspace.root.glob("*-*.tsv")):
        with suppress(LexweaveError):
            if "." not in path.stem and parse_pair(path.stem) == languages:
                yield path


def rows_of(path: Path) -> list[dict[str, str]]:
    """With at least a source, a target and a confidence, which is empty or a number."""
    try:
        rows = list(output_rows(path))
        for row in rows:
            row["source"], row["target"], float(row["confidence"] or 0)
    except (ValueError, KeyError):
        raise InputError(path, "it is not as lexweave wrote it; update or run again") from None
    return rows


def case_twins(workspace: Workspace, rejected: Iterable[Verdict], standing: list[Verdict]) -> list[Verdict]:
    """The pairs of the outputs that have no verdict, and differ from a rejected pair in case alone."""
    twins, rejected = set(), list(rejected)
    for languages in {verdict[:2] for verdict in rejected}:
        folded = {(source.casefold(), target.casefold()) for source, target in rulings_on(languages, rejected)}
        ruled = rulings_on(languages, standing)
        for order, sides in ((languages, ("source", "target")), (languages[::-1], ("target", "source"))):
            for row in (row for path in outputs_of(workspace, order) for row in rows_of(path)):
                source, target = (row[side] for side in sides)
                if (source.casefold(), target.casefold()) in folded and (source, target) not in ruled:
                    twins.add(Verdict(*languages, source, target, False))
    return sorted(twins)
