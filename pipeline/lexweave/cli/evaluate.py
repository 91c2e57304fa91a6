"""`lexweave evaluate`."""

from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from lexweave.cli.bars import shown_progress
from lexweave.cli.options import (
    EvidenceOption,
    JsonOption,
    ModelOption,
    PathsArgument,
    WorkspaceOption,
    expands,
    settings_options,
    worker_options,
)
from lexweave.cli.output_files import output_file
from lexweave.cli.source_options import source_options
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.dictionary.model import SourceOptions
from lexweave.evaluation import evaluate as evaluating
from lexweave.evaluation.hold_out import gold_file
from lexweave.evaluation.model import (
    MEASURE_NAMES,
    MORE_GOLDS,
    RANK_MEASURE_NAMES,
    ROW_MEASURE_NAMES,
    WANTED_PRECISIONS,
    Evaluation,
)
from lexweave.outside.table import outside_file
from lexweave.project.pairs import named_pair
from lexweave.project.plan import Plan, plan_for
from lexweave.project.settings import Settings
from lexweave.report.evaluation import lead_rows, report_path, write_evaluation_report
from lexweave.store.workspace import DEFAULT_WORKSPACE
from lexweave.store.writing import is_one_of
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
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Another system's table of source, target and perhaps score. Repeatable."),
    ] = None,
    model: ModelOption = None,
    evidence: EvidenceOption = None,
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
    """Hide a dictionary, infer it again, and score the result beside plain pivoting, OTIC and any other system."""
    name, golds = evaluating.only_pair(pairs), list(map(gold_file, gold or ()))
    plan = plan_for(paths, options, Plan(settings=Settings(**settings))).amended(model=model, evidence=evidence)
    # Another system's answers are no dictionary, though they lie in a folder of them.
    plan = replace(
        plan,
        sources=tuple(each for each in plan.sources if not is_one_of(each.path, predictions or ())),
        passed_over=tuple(path for path in plan.passed_over if not is_one_of(path, predictions or ())),
    )
    report = report_path(report or workspace / f"{named_pair(name).name}.evaluation.html")
    destination = output_file(report, [*(source.path for source in plan.sources), *(gold or ()), *(predictions or ())])
    with workers as pool, shown_progress() as progress:
        theirs = [outside_file(path, progress) for path in predictions or ()]
        pipeline = pipeline_for(plan, None, pool, progress)
        result = evaluating.evaluate(pipeline, name, golds=golds, share=share, match_pos=match_pos, predictions=theirs)
    if as_json:
        say_json(result.as_json())
    else:
        _show(result)
    with destination as draft:
        write_evaluation_report(draft, result)
    remark(f"Report: {report}")


def _show(result: Evaluation) -> None:
    main, (_, *others) = result.scores, result.systems

    def table(labels: dict[str, str]) -> None:
        rows = []
        for name, label in labels.items():
            # A baseline's scores are no probabilities.
            shown = [main, *result.predictions.values()] if "calibration" in name else result.systems
            own, *theirs = (_figure(getattr(each, name) if each in shown else None) for each in result.systems)
            spread = "{:.3f} to {:.3f}".format(*main.intervals[name]) if name in main.intervals else ""
            rows += [[label, own, spread, *theirs]] if getattr(main, name) is not None else []
        say_table(["", main.name, "95% interval", *(other.name for other in others)], rows)
        say()

    say(f"With {result.held_out} hidden ({result.hidden_entries:,} entries):\n")
    if result.untagged_pairs:
        say(f"--match-pos sets aside {result.untagged_pairs:,} of the gold's pairs, which have no part of speech.")
    say(f"All {result.test_words:,} test words. A word without an answer counts as wrong.")
    table(RANK_MEASURE_NAMES)
    say(f"First answers and all rows of {result.judged_words:,} words. A row that no gold lists counts as wrong.")
    if result.left_out:
        say(result.left_out)
    table(ROW_MEASURE_NAMES | {"row_calibration_error": "calibration error", "rows": "rows"})
    if len(result.golds) > 1:
        golds = [(g.name, f"{g.pairs:,}", f"{g.own_pairs:,}", f"{g.rows_right:.3f}") for g in result.golds]
        say_table(("gold", "pairs", "in no other", "rows right by it alone"), golds)
    else:
        say(MORE_GOLDS)
    say(f"\nPairs whose two words the gold has. Of its {result.gold_pairs:,}, {result.findable_pairs:,} can be found.")
    table(MEASURE_NAMES | {"calibration_error": "calibration error", "kept": "pairs kept", "judged": "pairs judged"})
    leads = lead_rows(result)
    say_table(list(leads[0]), [list(row.values()) for row in leads])
    say()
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


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
