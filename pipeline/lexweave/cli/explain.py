"""`lexweave explain`."""

from dataclasses import asdict
from typing import Annotated

import typer

from lexweave.cli.bars import Lines
from lexweave.cli.options import JsonOption, PairArgument, typed_word
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.explain.explanation import Explanation
from lexweave.explain.explanation import explain as explain_pair
from lexweave.project.context import Context, locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdicts import read_verdicts
from lexweave.workflow.built import Built, last_built


def explain(
    pair: PairArgument,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A word of the first language.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A word of the second.")],
    paths: Annotated[int, typer.Option(metavar="N", min=1, help="Show at most so many paths.")] = 8,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say why a pair of words is, or is not, in the dictionary."""
    built = open_build(context := locate(workspace, project), pair)
    verdicts = built.inference.verdicts_by_headword(read_verdicts(context.verdicts))
    explanation = explain_pair(built.inference, typed_word(source), typed_word(target), verdicts, paths)
    if as_json:
        say_json(asdict(explanation) | {"notes": built.notes})
        return
    say("\n".join([f"{explanation.source} – {explanation.target}: {explanation.status}", *explanation.reasons]))
    if explanation.sense:
        meaning = explanation.definition or explanation.cue
        say(f"It is in sense {explanation.sense}{f': {meaning}' if meaning else '.'}")
    for ground in explanation.grounds:
        say(f"  {'For:    ' if ground.favours else 'Against:'} {ground.text}")
    _show_paths(explanation)
    _show_evidence(explanation)


def open_build(context: Context, pair: str) -> Built:
    """Return the last build, and show its notes."""
    built = last_built(context, named_pair(pair), Lines())
    for note in built.notes:
        remark(f"note: {note}")
    return built


def _show_paths(explanation: Explanation) -> None:
    if explanation.paths:
        pivots, longer = len(explanation.pivots), explanation.three_link_paths
        say(f"\nPaths (shared pivots: {pivots:,}; paths of three links: {longer:,})")
    for path in explanation.paths:
        steps = (f" {'≈' if step.by == 'spelling' else '–'} {step.to}" for step in path)
        say(f"  {explanation.source}{''.join(steps)}")
        rows = ("spelt alike" if step.by == "spelling" else " and ".join(map(str, step.rows)) or "?" for step in path)
        say(f"      {', '.join(rows)}")


def _show_evidence(explanation: Explanation) -> None:
    if not explanation.evidence:
        return
    say()
    terms = [(term.kind, f"{term.log_odds:+8.2f}", term.fact) for term in explanation.evidence]
    total = "in all", f"{explanation.log_odds:+8.2f}", f"a confidence of {explanation.confidence:.3f}"
    say_table(("evidence", "log-odds", ""), [*terms, total])
    if explanation.ties:
        say()
        rows = [
            (
                f"{tied.source} – {tied.target}",
                tied.role,
                tied.status,
                f"{tied.confidence:.3f}",
                f"{tied.log_odds:+z.2f}",
            )
            for tied in explanation.ties
        ]
        say_table(("rivals and allies", "role", "status", "confidence", "adds"), rows)
    say(f"\nCertificate: {explanation.proof}. {explanation.certificate}")
