"""`lexweave evaluate`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexweave.cli.options import JsonOption, PathsArgument, WorkspaceOption, settings_options, worker_options
from lexweave.cli.source_options import expands, source_options
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.evaluation.model import MEASURE_NAMES, METHOD_NAMES, Evaluation
from lexweave.project.settings import Settings
from lexweave.store.workspace import DEFAULT_WORKSPACE
from lexweave.workers import Workers

if TYPE_CHECKING:
    from lexweave.dictionary.model import SourceOptions


@expands(settings=settings_options, options=source_options, workers=worker_options)
def evaluate(
    paths: PathsArgument,
    pairs: Annotated[list[str], typer.Option("--pair", metavar="SRC-TGT", help="The pair to score, such as eng-spa.")],
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The right answers. Their headwords' translations are hidden.")
    ] = None,
    share: Annotated[
        float | None, typer.Option(metavar="P", help="Hide only this share of the pair's headwords, such as 0.2.")
    ] = None,
    match_pos: Annotated[
        bool, typer.Option("--match-pos", help="A right pair needs the right part of speech.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The HTML report. Default: SRC-TGT.evaluation.html in DIR.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
    *,
    settings: dict[str, Any],
    options: "SourceOptions",
    workers: AbstractContextManager[Workers],
) -> None:
    """Hide a dictionary, infer it again, and score the result beside plain pivoting and OTIC."""
    from lexweave.cli.bars import shown_progress
    from lexweave.evaluation import evaluate as workflow
    from lexweave.project.pairs import named_pair
    from lexweave.project.plan import sources_under
    from lexweave.report.evaluation import report_path, write_evaluation_report
    from lexweave.workflow.ingest import file_input
    from lexweave.workflow.run import reading_notes

    name, chosen = workflow.only_pair(pairs), Settings(**settings)
    report = report_path(report or workspace / f"{named_pair(name).name}.evaluation.html")
    inputs = [file_input(source) for source in sources_under(paths, options)]
    with workers as pool, shown_progress() as progress:
        result = workflow.evaluate(
            inputs, name, chosen, gold=gold, share=share, match_pos=match_pos, workers=pool, progress=progress
        )
    for source in inputs:
        for note in reading_notes(source.name, source.step.summary()):
            remark(note)
    if as_json:
        say_json(result.as_json())
    else:
        _show(result)
    write_evaluation_report(report, result)
    remark(f"Report: {report}")


def _show(result: Evaluation) -> None:
    main, systems = result.scores, [result.scores, *result.baselines.values()]
    say(
        f"With {result.held_out} hidden ({result.hidden_entries:,} entries), {result.findable_pairs:,} of the "
        f"{result.gold_pairs:,} right answers can be found."
    )
    say()
    rows = [
        _row(
            label,
            [f"{getattr(system, name):.3f}" for system in systems],
            "{:.3f} to {:.3f}".format(*main.intervals[name]),
        )
        for name, label in MEASURE_NAMES.items()
    ]
    rows.append(_row("calibration error", [f"{main.calibration_error:.3f}", *["-"] * len(result.baselines)]))
    rows += [_row(f"pairs {name}", [f"{getattr(system, name):,}" for system in systems]) for name in ("kept", "judged")]
    say_table(_row("", [METHOD_NAMES[system.method] for system in systems], "95% interval"), rows)
    say()
    for method, lead in result.leads.items():
        low, high = lead.interval
        say(f"F1 over {METHOD_NAMES[method]}: {lead.f1:+.3f} (95% interval {low:+.3f} to {high:+.3f})")
    say()
    say_table(
        ("part of speech", "to find", "precision", "recall", "F1"),
        [(r.pos, f"{r.findable:,}", f"{r.precision:.3f}", f"{r.recall:.3f}", f"{r.f1:.3f}") for r in main.by_pos],
    )
    say()
    say(f"Signature: {result.signature}")


def _row(label: str, cells: list[str], interval: str = "") -> list[str]:
    return [label, cells[0], interval, *cells[1:]]
