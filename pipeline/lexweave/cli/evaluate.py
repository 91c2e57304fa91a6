"""`lexweave evaluate`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import JsonOption, PathsArgument, WorkspaceOption, expands, settings_options, worker_options
from lexweave.cli.output_files import output_file
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.dictionary.model import SourceOptions
from lexweave.evaluation import evaluate as evaluating
from lexweave.evaluation.hold_out import gold_file
from lexweave.evaluation.model import (
    MEASURE_NAMES,
    METHOD_NAMES,
    MORE_GOLDS,
    ROW_MEASURE_NAMES,
    WANTED_PRECISIONS,
    Evaluation,
)
from lexweave.project.pairs import named_pair
from lexweave.project.plan import Plan, plan_for
from lexweave.project.settings import Settings
from lexweave.report.evaluation import report_path, write_evaluation_report
from lexweave.store.workspace import DEFAULT_WORKSPACE
from lexweave.workers import Workers
from lexweave.workflow.run import pipeline_for


@expands(settings=settings_options, options=source_options, workers=worker_options)
def evaluate(
    paths: PathsArgument,
    pairs: Annotated[list[str], typer.Option("--pair", metavar="SRC-TGT", help="The pair to score, such as eng-spa.")],
    gold: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The right answers, whose headwords are hidden. May be repeated."),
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
    options: SourceOptions,
    workers: AbstractContextManager[Workers],
) -> None:
    """Hide a dictionary, infer it again, and score the result beside plain pivoting and OTIC."""
    name, golds = evaluating.only_pair(pairs), list(map(gold_file, gold or ()))
    plan = plan_for(paths, options, Plan(settings=Settings(**settings)))
    report = report_path(report or workspace / f"{named_pair(name).name}.evaluation.html")
    destination = output_file(report, [*(source.path for source in plan.sources), *(gold or ())])
    with workers as pool, shown_progress() as progress:
        pipeline = pipeline_for(plan, None, pool, progress)
        result = evaluating.evaluate(pipeline, name, golds=golds, share=share, match_pos=match_pos)
    if as_json:
        say_json(result.as_json())
    else:
        _show(result)
    with destination as draft:
        write_evaluation_report(draft, result)
    remark(f"Report: {report}")


def _show(result: Evaluation) -> None:
    main, methods = result.scores, [result.scores, *result.baselines.values()]

    def row(label: str, name: str, form: str = ".3f") -> list[str]:
        own, *others = (format(getattr(method, name), form) for method in methods)
        return [label, own, "{:.3f} to {:.3f}".format(*main.intervals[name]) if name in main.intervals else "", *others]

    def calibration(error: float) -> list[str]:
        return ["calibration error", f"{error:.3f}", "", *["-"] * len(result.baselines)]

    header = ["", METHOD_NAMES[main.method], "95% interval", *map(METHOD_NAMES.__getitem__, result.baselines)]
    say(f"With {result.held_out} hidden ({result.hidden_entries:,} entries):\n")
    say(f"First answers and all rows of {result.judged_words:,} words. A row that no gold lists counts as wrong.")
    rows = [row(label, name) for name, label in ROW_MEASURE_NAMES.items() if getattr(main, name) is not None]
    say_table(header, [*rows, calibration(main.row_calibration_error), row("rows", "rows", ",")])
    say()
    if len(result.golds) > 1:
        golds = [(g.name, f"{g.pairs:,}", f"{g.own_pairs:,}", f"{g.rows_right:.3f}") for g in result.golds]
        say_table(("gold", "pairs", "in no other", "rows right by it alone"), golds)
    else:
        say(MORE_GOLDS)
    say(f"\nPairs whose two words the gold has. Of its {result.gold_pairs:,}, {result.findable_pairs:,} can be found.")
    rows = [*(row(label, name) for name, label in MEASURE_NAMES.items()), calibration(main.calibration_error)]
    say_table(header, rows + [row(f"pairs {name}", name, ",") for name in ("kept", "judged")])
    say()
    for method, lead in result.leads.items():
        low, high = lead.interval
        say(f"F1 over {METHOD_NAMES[method]}: {lead.f1:+.3f} (95% interval {low:+.3f} to {high:+.3f})")
    for wanted in WANTED_PRECISIONS:
        point = main.reaching(wanted)
        how = (
            f"--threshold {point.threshold}, with a recall of {point.recall:.3f}" if point else "no threshold gives it"
        )
        say(f"For a both-word precision of {wanted:.0%}: {how}")
    say()
    say_table(
        ("part of speech", "to find", "precision", "recall", "F1"),
        [(r.pos, f"{r.findable:,}", f"{r.precision:.3f}", f"{r.recall:.3f}", f"{r.f1:.3f}") for r in main.by_pos],
    )
    say(f"\nSignature: {result.signature}")
