"""`lexweave explain` and `lexweave lookup`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import networkx
import typer

from lexweave.cli.bars import Lines
from lexweave.cli.options import JsonOption, PairArgument
from lexweave.cli.output_files import output_file
from lexweave.cli.places import ProjectOption, WorkspaceOption
from lexweave.cli.terminal import remark, say, say_json, say_table
from lexweave.entries.result import VerdictsByHeadword
from lexweave.explain.explanation import Explanation
from lexweave.explain.explanation import explain as explain_pair
from lexweave.explain.lookup import Lookup, look_up
from lexweave.explain.neighbourhood import neighbourhood
from lexweave.graph.words import absence
from lexweave.project.context import Context, locate
from lexweave.project.pairs import named_pair
from lexweave.project.verdicts import read_verdicts
from lexweave.text.spelling import normalise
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
    built, verdicts = _open(locate(workspace, project), pair)
    explanation = explain_pair(built.inference, _typed(source), _typed(target), verdicts, paths)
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


def lookup(
    pair: PairArgument,
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word of the first language.")],
    everything: Annotated[bool, typer.Option("--all", help="Also list dropped and rejected candidates.")] = False,
    graphml: Annotated[Path | None, typer.Option(metavar="FILE", help="Write its neighbourhood as GraphML.")] = None,
    radius: Annotated[int, typer.Option(metavar="N", min=1, help="How many links the GraphML reaches.")] = 2,
    workspace: WorkspaceOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List a word's translations, given and inferred. Exits with 1 if there are none."""
    built, verdicts = _open(locate(workspace, project), pair)
    found = look_up(built.inference, _typed(word), verdicts)
    if graphml and (found.known or found.translations):
        drawn = neighbourhood(built.inference, found, radius)
        with output_file(graphml, (), workspace, project) as draft:
            networkx.write_graphml(drawn, draft, named_key_ids=True)
        cut = "; the farthest words were left out" if drawn.graph["truncated"] else ""
        remark(f"Wrote {len(drawn):,} words and {drawn.size():,} links to {graphml}{cut}")
    if as_json:
        say_json(asdict(found) | {"notes": built.notes})
    else:
        _show_lookup(found, built, everything)
    if not found.translations:
        raise typer.Exit(1)


def open_build(context: Context, pair: str) -> Built:
    """The last build, with its notes shown."""
    built = last_built(context, named_pair(pair), Lines())
    for note in built.notes:
        remark(f"note: {note}")
    return built


def _open(context: Context, pair: str) -> tuple[Built, VerdictsByHeadword]:
    built = open_build(context, pair)
    return built, built.inference.verdicts_by_headword(read_verdicts(context.verdicts))


def _typed(word: str) -> str:
    return normalise(word.encode(errors="replace").decode())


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


def _show_lookup(found: Lookup, built: Built, everything: bool) -> None:
    inference = built.inference
    if not found.known and not found.translations:
        say(absence(inference.graph, inference.source_lang, found.word.spelling, inference.target_lang))
        return
    rows = [
        (
            pair.target,
            ", ".join(pair.pos),
            "inferred" if pair.status == "kept" else pair.status,
            "" if pair.confidence is None else f"{pair.confidence:.3f}",
            pair.sense or "",
            ", ".join(map(str, pair.listed_in)),
        )
        for pair in found.translations + (found.dismissed if everything else [])
    ]
    if rows:
        say_table((inference.target_lang, "part of speech", "status", "confidence", "sense", "listed in"), rows)
    meanings = {pair.sense: text for pair in found.translations if pair.sense and (text := pair.definition or pair.cue)}
    meanings |= {blank.sense: f"{blank.definition} (untranslated: {blank.reason})" for blank in found.blank_senses}
    if meanings:
        say("".join(f"\nSense {number}: {text}" for number, text in sorted(meanings.items())))
    if not found.translations:
        hint = " Add --all to see what was dropped." if found.dismissed and not everything else ""
        near = f" Near spellings: {', '.join(found.near_spellings)}." if found.near_spellings else ""
        say(f"{found.word} has no translation into {inference.target_lang}.{hint}{near}")
    if found.other_languages:
        say(f"\nIn other languages: {', '.join(map(str, found.other_languages))}")
