"""`lexweave check`."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from lexweave.cli.options import expands
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import complain, say, say_json, say_table
from lexweave.dictionary.model import SourceOptions
from lexweave.text.lists import some
from lexweave.workflow.check import CheckReport, SourceReport
from lexweave.workflow.check import check as check_sources

_LISTED = 8
_PAIRS_LISTED = 80
_ROUTES_LISTED = 12


@expands(options=source_options)
def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Dictionaries, or folders of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every skipped row.")] = False,
    *,
    options: SourceOptions,
) -> None:
    """Report what each dictionary holds, and which language pairs can be inferred."""
    report = check_sources(paths, options)
    if as_json:
        say_json(_as_json(report))
    else:
        for source in report.sources:
            _show_source(source)
        if report.passed_over:
            say(f"Inferred, not bilingual or in no known format: {some(list(map(str, report.passed_over)), _LISTED)}")
        _show_connections(report)
    for source in report.sources:
        if source.error:
            complain(source.error)
    if report.failed:
        raise typer.Exit(1)


def _show_source(source: SourceReport) -> None:
    if source.error:
        say(f"{source.path}: cannot be read")
        return
    say(f"{source.path}: {source.format}, {some(['-'.join(pair) for pair in source.language_pairs], _LISTED)}")
    say(f"  {source.read:,} read, {source.merged:,} merged, {len(source.skipped):,} skipped, {source.kept:,} kept")
    by_code = defaultdict(list)
    for skip in source.skipped:
        by_code[skip.code].append(skip)
    for code, skips in sorted(by_code.items()):
        lines = [str(line) for line in dict.fromkeys(skip.line for skip in skips)]
        example = f" ({skips[0].detail})" if skips[0].detail else ""
        say(f"  {len(skips):,} {code}: line{'s' * (len(lines) > 1)} {some(lines, _LISTED)}{example}")
    for note in source.notes:
        say(f"  note: {note.removeprefix(str(source.path)).lstrip(':, ')}")
    for warning in source.warnings:
        say(f"  warning: {warning}")


def _show_connections(report: CheckReport) -> None:
    if not report.groups:
        return
    say()
    if len(report.groups) > 1:
        groups = [some(group, _LISTED) for group in report.groups]
        say(f"No dictionary connects these groups: {some(groups, _LISTED, ' | ')}")
    if not report.connections:
        say("No pair can be inferred yet: that takes two language pairs with a language in common.")
        return
    shown = sorted(report.connections[:_PAIRS_LISTED], key=lambda pair: (pair.has_dictionary, pair.source, pair.target))
    say("Pairs that can be inferred:")
    rows = [
        (
            f"{pair.source}-{pair.target}",
            "extend" if pair.has_dictionary else "new",
            ", ".join(" > ".join(route) for route in pair.routes[:_ROUTES_LISTED])
            + ", ..." * (len(pair.routes) > _ROUTES_LISTED),
        )
        for pair in shown
    ]
    say_table(("pair", "dictionary", "through"), rows)
    if more := len(report.connections) - len(shown):
        say(f"and {'' if report.complete else 'over '}{more:,} more among languages with fewer entries (see --json)")


def _as_json(report: CheckReport) -> dict[str, object]:
    sources = [
        {
            **{
                name: getattr(source, name)
                for name in ("error", "format", "title", "licence", "read", "merged", "kept", "notes", "warnings")
            },
            "path": str(source.path),
            "pairs": [{"source": a, "target": b, "entries": count} for (a, b), count in source.language_pairs.items()],
            "skipped": [skip._asdict() for skip in source.skipped],
        }
        for source in report.sources
    ]
    return {
        "sources": sources,
        "passed_over": list(map(str, report.passed_over)),
        "groups": report.groups,
        "inferable": [connection._asdict() for connection in report.connections],
        "inferable_is_complete": report.complete,
    }
